"""What the Stability and Structure tabs ask for."""
