"""What the Structure tab draws."""
