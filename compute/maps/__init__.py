"""The methods that make maps, and their fidelity. Arrays in, arrays out."""
