"""The tested model at work: the monthly list and the monthly check."""
