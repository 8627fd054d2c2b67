"""Whether islands are real, and what explains them. It knows nothing of caches or jobs."""
