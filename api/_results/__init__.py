"""What the Python functions give: the values of `compute`, made fit for a notebook."""
