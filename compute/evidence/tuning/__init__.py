"""Which settings to recommend: what is tried, how it is scored, and what is said of it."""
