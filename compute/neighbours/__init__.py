"""Metrics, and exact and approximate nearest neighbours."""
