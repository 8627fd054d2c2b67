"""One 16:9 page: described once, and drawn for each format."""
