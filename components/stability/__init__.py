"""What the Stability tab draws."""
