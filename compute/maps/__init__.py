"""Neighbours, maps and their fidelity. Arrays in, arrays out."""
