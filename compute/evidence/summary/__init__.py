"""What one slide says of some groups, in words that need no statistics."""
