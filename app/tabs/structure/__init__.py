"""The Structure tab."""
