"""Reading, mathematics and jobs. Nothing here draws."""
