"""The exercises' checks, grading, and handing out the course."""
