"""How the page asks for results that take time, and gets them as they come."""
