"""Matplotlib figures, for notebooks, papers and slides."""
