"""What the Islands tab draws."""
