"""Claims that can fail: the card, the gate, and replay."""
