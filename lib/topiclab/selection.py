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
