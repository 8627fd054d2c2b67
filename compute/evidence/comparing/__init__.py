"""What differs between two spaces of the same rows. docs/compare.md has the methods."""
