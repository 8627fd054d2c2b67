"""From raw text or pictures to a column of vectors."""
