"""Ways of getting from V dimensions to K, and the geometry that makes them needed."""
