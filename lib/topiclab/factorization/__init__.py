"""Models that write the data as a product, X = W H."""
