"""Compare models, and numbers of topics, under one protocol (lecture 13)."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from topiclab.core.base import Model
from topiclab.core.progress import with_progress
from topiclab.core.splits import split_documents
from topiclab.core.topic_model import TopicModel
from topiclab.core.validation import as_counts, check_integer
from topiclab.evaluation.coherence import coherence, diversity
from topiclab.evaluation.perplexity import perplexity
from topiclab.text.corpus import Corpus
from topiclab.topics.lda.model import LDA

CANDIDATES = 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50
ROWS_PER_TOPIC = 5  # no K is tried that would leave a topic fewer
FEWEST_ROWS, MOST_ROWS = 20, 20_000  # to compare values of K on
FEWEST_DOCUMENTS = 10  # with fewer, holding out whole ones would lose too much of the subject
TOLERANCE = 0.02  # a few more topics must gain this much to be worth reading


def scoreboard(
    models: Mapping[Any, Model], train: Any, test: Any, *, verbose: bool = True
) -> pd.DataFrame:
    """Fit a copy of each model on `train`, and return a row of scores for each.

    The columns are `perplexity` by document completion on `test`, mean NPMI `coherence` on
    `train`, and `diversity`. A score that a model cannot have is NaN.

    >>> import topiclab as tl
    >>> models = {"unigram": tl.Unigram(), "LSI": tl.LSI(2)}
    >>> board = tl.scoreboard(models, *tl.datasets.toy().split(), verbose=False)
    >>> board.perplexity.notna().to_dict()
    {'unigram': True, 'LSI': False}
    """
    rows = {}
    for name, unfitted in with_progress(models.items(), "Fitting", verbose):
        model = clone(unfitted).fit(train)
        has_words = hasattr(model, "components_")
        rows[name] = {
            "perplexity": perplexity(model, test) if isinstance(model, TopicModel) else np.nan,
            "coherence": coherence(model, train).mean() if has_words else np.nan,
            "diversity": diversity(model) if has_words else np.nan,
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def sweep(
    X: Any,
    ks: Iterable[int] = (5, 10, 15, 20, 30, 50, 75, 100),
    model: Model | None = None,
    *,
    test_size: float = 0.1,
    random_state: int = 0,
    verbose: bool = True,
) -> pd.DataFrame:
    """Return the scoreboard of one model, by default LDA, at each K, on one split of X.

    A model that has no seed of its own gets `random_state`. A document's passages all go to one
    side of the split.

    >>> import topiclab as tl
    >>> corpus = tl.Corpus.from_texts(["ship sea sail mast", "tax loan debt coin"] * 20)
    >>> tl.sweep(corpus, [1, 2], verbose=False).perplexity.round().to_dict()
    {1: 8.0, 2: 4.0}
    """
    ks = list(ks)
    if not ks:
        raise ValueError("The list of values of K is empty.")
    for K in ks:
        check_integer("Each K", K)
    base = clone(LDA() if model is None else model)
    if base.get_params().get("random_state", 0) is None:
        base.set_params(random_state=random_state)
    X = X if isinstance(X, Corpus) else as_counts(X)
    source = X.source if isinstance(X, Corpus) else np.arange(X.shape[0])
    train, test = (X[rows] for rows in split_documents(source, test_size, random_state))
    models = {K: clone(base).set_params(n_components=K) for K in sorted(ks)}
    return scoreboard(models, train, test, verbose=verbose).rename_axis("K")


def best_k(table: pd.DataFrame, tolerance: float = 0.01) -> int:
    """Return the smallest K of a sweep whose perplexity is within 1% of the lowest.

    >>> import pandas as pd
    >>> import topiclab as tl
    >>> tl.best_k(pd.DataFrame({"perplexity": {5: 900, 10: 803, 20: 800}}))
    10
    """
    scores = table["perplexity"]
    if not np.isfinite(scores).any():
        raise ValueError("This model has no perplexity. Choose K by its coherence instead.")
    return int(scores.index[scores <= (1 + tolerance) * scores.min()].min())


def choose_k(corpus: Corpus, model: LDA) -> tuple[int, str]:
    """Sweep over K as `topiclab fit` does. Returns the choice, and sentences that explain it."""
    corpus = corpus[~corpus.empty]
    D, least = len(corpus), max(2, len(model.seed_words or ()))
    if D < FEWEST_ROWS:
        return least, f"Chose {least} topics, as {D} documents are too few to compare more."

    sample, remarks = corpus[:: 1 + D // MOST_ROWS], []
    if len(np.unique(sample.source)) < FEWEST_DOCUMENTS:
        sample.source = np.arange(len(sample)) * FEWEST_DOCUMENTS // len(sample)
        remarks.append("With so few documents, unbroken stretches of them were held out.")
    ks = [least, *(K for K in CANDIDATES if least < K <= D / ROWS_PER_TOPIC)]
    table = sweep(sample, ks, model, test_size=0.2 if D < 2000 else 0.1)
    K = best_k(table, TOLERANCE)
    if ks[-1] == K:
        remarks.append("More topics might do better still.")
    scores = ", ".join(f"{k}: {score:,.0f}" for k, score in table["perplexity"].items())
    why = (
        f"Chose {K} topics: the fewest that predict held-out text within {TOLERANCE:.0%} of the "
        f"best. Perplexity by number of topics was {scores}."
    )
    return K, " ".join([why, *remarks])
