"""The Islands tab."""
