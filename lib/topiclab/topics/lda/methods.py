"""The four ways to fit LDA, each as steps from the same first topics and priors."""

from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Matrix
from topiclab.core.fitting import Steps
from topiclab.core.shards import Shards
from topiclab.core.validation import check_integer
from topiclab.topics.lda import cvb0, gibbs, online, variational
from topiclab.topics.lda.state import Posterior, Priors
from topiclab.topics.lda.warm_up import warm_up

# Online steps shrink, so that bound creeps on long after the topics have settled.
TOLERANCES = {"cvb0": 1e-5, "variational": 2e-5, "online": 2e-4, "gibbs": 0.0}
DOCUMENTS_FOR_PRIORS = 4096  # online inference learns its priors from at most this many


def steps_of(
    X: Counts, beta: Matrix, priors: Priors, settings: dict[str, Any], rng: np.random.Generator
) -> Steps[Posterior]:
    """Return the steps of the method that LDA's settings name."""
    max_iter = settings["max_iter"]
    match settings["inference"]:
        case "cvb0" if priors.learn_alpha or priors.learn_eta:
            return cvb0.cvb0_steps(X, warm_up(X, beta, priors, max_iter, rng))
        case "cvb0":
            return cvb0.cvb0_steps(X, cvb0.first_counts(X, beta, priors))
        case "variational":
            return variational.variational_steps(Shards([X]), beta, priors)
        case "online":
            check_integer("batch_size", settings["batch_size"])
            priors = online_priors(X, beta, priors, max_iter, rng)
            return online.online_steps(X, beta, priors, settings["batch_size"], rng)
        case _:
            burn_in = gibbs.sweeps_to_discard(settings["burn_in"], max_iter)
            return gibbs.gibbs_steps(X, beta, priors, burn_in, rng)


def online_priors(
    X: Counts, beta: Matrix, priors: Priors, max_iter: int, rng: np.random.Generator
) -> Priors:
    """Learn the priors that are not given from a sample of X, to be held fixed from then on."""
    if not (priors.learn_alpha or priors.learn_eta):
        return priors
    sample = X[rng.permutation(np.flatnonzero(X.sum(axis=1)))[:DOCUMENTS_FOR_PRIORS]]
    # Words that the sample has yet to meet would call for a smaller eta than the corpus needs.
    met = np.flatnonzero(sample.sum(axis=0))
    unseeded = priors._replace(seeds=None)
    learned = warm_up(sample[:, met], beta[:, met], unseeded, max_iter, rng).priors
    return learned._replace(seeds=priors.seeds)
