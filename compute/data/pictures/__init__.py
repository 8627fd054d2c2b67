"""Where the pictures of rows come from."""
