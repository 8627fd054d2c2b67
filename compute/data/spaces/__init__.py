"""Two spaces of the same rows: naming them, and lining their rows up."""
