"""The checks of each kind of claim."""
