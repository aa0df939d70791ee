"""How near the learned priors come to planted ones, over the range that text has.

Usage: python -m benchmarks.priors
"""

from itertools import product

import pandas as pd

import topiclab as tl

PRIORS = [(0.03, 0.02), (0.03, 0.3), (0.4, 0.1), (1.5, 0.02), (1.5, 0.3)]  # alpha, eta
SIZES = [(1000, 15, 5, 500), (1500, 60, 10, 1000), (2000, 150, 20, 2000), (1000, 15, 20, 2000)]


def ratios(alpha: float, eta: float, size: tuple[int, ...], inference: str) -> dict[str, float]:
    """Return the learned priors over the true ones, and the overlap with the true topics."""
    D, length, K, V = size
    beta = tl.datasets.random_topics(K, V, eta, random_state=7)
    corpus = tl.datasets.sample_lda(alpha, beta, D, length, random_state=7).corpus
    model = tl.LDA(K, inference=inference, random_state=0).fit(corpus)
    overlap = tl.match_topics(beta, model)[1].mean()
    return {"alpha": model.alpha_.mean() / alpha, "eta": model.eta_ / eta, "overlap": overlap}


if __name__ == "__main__":
    rows = {
        (inference, str(size), *priors): ratios(*priors, size, inference)
        for inference, size, priors in product(["cvb0", "gibbs"], SIZES, PRIORS)
    }
    print(pd.DataFrame(rows).T.round(2).to_string())
