"""The monthly check: carry on, look, or refit."""
