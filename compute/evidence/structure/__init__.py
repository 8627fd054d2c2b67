"""The shape of the data: distances, density, axes, dimension, topology and order."""
