"""Fits the ranking's weights on real games, and measures them by cross-validation."""
