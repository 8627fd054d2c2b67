"""From a file to a reference space."""
