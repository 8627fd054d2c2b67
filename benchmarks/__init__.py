"""Measurements for the docs. None of them runs in CI."""
