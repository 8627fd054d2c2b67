"""The cache, the workspace and the jobs."""
