"""How well a map keeps its reference space."""
