"""What the Data tab draws."""
