"""From raw text to a matrix of counts, and searching it."""
