"""Latent Dirichlet allocation: the estimator, and one file for each way of fitting it."""
