"""The Claims tab: drafts, cards and the report."""
