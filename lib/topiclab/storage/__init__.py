"""Saved models: the file, the values in it, and files of earlier formats."""
