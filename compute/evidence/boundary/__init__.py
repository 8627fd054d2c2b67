"""What lies between groups of rows in the reference space. docs/boundary-test.md has the method."""
