"""Groups of rows, their verdicts, and those verdicts in words."""
