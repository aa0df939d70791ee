"""The problems of each exercise: inputs, the right answer, and the usual wrong ones."""
