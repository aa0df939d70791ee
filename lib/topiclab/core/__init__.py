"""What every model shares: the estimator base, the fitting loop and the sparse kernels."""
