"""How probable a matrix of counts is under P(w|d) = (theta beta)_dw."""

import numpy as np

from topiclab.core.arrays import Counts, Matrix
from topiclab.core.kernels import product_at_nonzeros


def log_likelihood(X: Counts, theta: Matrix, beta: Matrix) -> float:
    """Return sum_dw X_dw log (theta beta)_dw, which is -inf if a word that occurs is ruled out."""
    with np.errstate(divide="ignore"):
        return float((X.data * np.log(product_at_nonzeros(X, theta, beta))).sum())


def log_likelihood_from_ratio(X: Counts, R: Counts) -> float:
    """Return the same sum when R = X / (theta beta) is already at hand."""
    predicted = X.data / R.data
    return float(X.data @ np.log(predicted, out=predicted))


def perplexity_of(X: Counts, theta: Matrix, beta: Matrix) -> float:
    """Return the perplexity of the counts X under P(w|d) = (theta beta)_dw."""
    return per_token(log_likelihood(X, theta, beta), X)


def per_token(log_probability: float, X: Counts) -> float:
    """Turn the log-probability of X's tokens into a perplexity."""
    if X.nnz == 0:
        raise ValueError("No token is left to score: the documents are empty, or nearly so.")
    return float(np.exp(-log_probability / X.sum()))
