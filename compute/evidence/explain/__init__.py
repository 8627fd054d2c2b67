"""What sets groups apart, and which other variables go with them."""
