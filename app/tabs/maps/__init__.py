"""The Maps tab."""
