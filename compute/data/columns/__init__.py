"""What columns hold and what they are for, and joins of annotations."""
