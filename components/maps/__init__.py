"""What the Maps tab draws."""
