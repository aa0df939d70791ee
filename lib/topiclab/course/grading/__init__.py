"""Grade a class: find the notebooks, run their functions in a sandbox, and judge outside it."""
