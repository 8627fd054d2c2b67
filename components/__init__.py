"""Values in, Dash trees or figures out."""
