"""The Labels tab, and its overlay."""
