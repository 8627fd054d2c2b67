"""One module for each kind of file. Each gives a Table."""
