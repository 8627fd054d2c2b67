"""What is kept on disk: the workspace, which lasts, and the cache, which need not."""
