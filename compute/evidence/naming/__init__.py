"""What a group of rows is, in a few words and in a few of its rows."""
