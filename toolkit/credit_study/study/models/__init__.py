"""Fit a recipe to some rows. Every additive model ends as one lookup table for each input."""
