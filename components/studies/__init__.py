"""What the Stability and Structure tabs draw."""
