"""What the Claims tab and a report show of cards."""
