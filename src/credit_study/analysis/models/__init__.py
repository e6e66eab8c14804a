"""Two additive classifiers. A fitted one is a lookup table for each input: see terms.py."""
