"""Work out everything that the report shows, as plain data."""

from typing import Any

import numpy as np
import pandas as pd

from topiclab.core.arrays import Matrix, Vector, largest
from topiclab.core.colours import colour
from topiclab.evaluation.coherence import coherence
from topiclab.evaluation.interpretation import (
    Pieces,
    mean_by,
    most_typical,
    relevance,
    tokens_by,
    word_marker,
)
from topiclab.reduction.kernel_pca import centre_gram, leading_eigenvectors
from topiclab.text.corpus import Corpus
from topiclab.topics.lda.model import LDA

# These keep the page under 10 MB for any corpus and up to 500 topics.
WORDS_SHOWN, WORDS_SEARCHED = 15, 20_000
DOCUMENTS_SHOWN, CHARACTERS_SHOWN = 600, 1200
MOST_GROUPS = 25


def describe(model: LDA, corpus: Corpus, theta: Matrix, stability: Vector) -> dict[str, Any]:
    """Return the topics, the search index and the trends."""
    beta, lengths = model.components_, corpus.lengths
    shares, scores = lengths @ theta / lengths.sum(), coherence(model, corpus)
    closeness = np.sqrt(beta) @ np.sqrt(beta).T
    places, words = topic_map(closeness), [word[:60] for word in corpus.vocabulary]
    weights = np.linspace(0, 1, 11)
    candidates = np.hstack([largest(relevance(beta, shares, w), WORDS_SHOWN) for w in weights])
    overall = shares @ beta
    typical = most_typical(theta, lengths, min(5, DOCUMENTS_SHOWN // len(beta)))
    by_source = tokens_by(theta, lengths, corpus.source)
    # With only a few documents, every topic is bound to be mostly in one.
    concentration = (by_source.max() / by_source.sum()).to_numpy() * (len(by_source) >= 10)
    mark = word_marker(model, corpus) if corpus.texts else lambda d, theta: []
    facts = corpus.metadata.iloc[np.unique(typical), :5].astype(object).T.to_dict()
    topics = [
        {
            "colour": colour(k),
            "share": _short(shares[k]),
            "coherence": _short(scores[k]),
            "stability": _short(stability[k]),
            "flags": flags(k, shares, scores, stability, closeness, concentration),
            "place": [_short(x) for x in places[k]],
            "words": [
                [words[w], _short(beta[k, w]), _short(overall[w])] for w in np.unique(candidates[k])
            ],
            "documents": [
                _excerpt(corpus.source[d], facts[d], mark(d, theta[d]), theta[d, k])
                for d in typical[k]
            ],
        }
        for k in range(len(beta))
    ]
    common = largest(overall, WORDS_SEARCHED)
    given_word = (shares[:, None] * beta[:, common] / overall[common]).T
    best = largest(given_word, 5)
    chances = np.take_along_axis(given_word, best, axis=1).tolist()
    index = [
        [words[w], [[k, round(p, 2)] for k, p in zip(ks, ps, strict=True) if p >= 0.03]]
        for w, ks, ps in zip(common, best.tolist(), chances, strict=True)
    ]
    return {"topics": topics, "index": index, "trends": trends(corpus, theta)}


def topic_map(closeness: Matrix) -> Matrix:
    """Place topics in the plane by PCA of their square roots, which keeps Hellinger distance."""
    centred = centre_gram(closeness.copy(), closeness.mean(axis=0))
    values, vectors = leading_eigenvectors(centred, min(2, len(centred)))
    places = vectors * np.sqrt(values.clip(0))
    return np.pad(places, ((0, 0), (0, 2 - places.shape[1])))


def flags(
    k: int,
    shares: Vector,
    scores: Vector,
    stability: Vector,
    closeness: Matrix,
    concentration: Vector,
) -> list[str]:
    """Return the reasons to doubt topic k."""
    others = np.where(np.arange(len(shares)) == k, 0, closeness[k])
    reasons = {
        "its top words seldom occur together": scores[k] < 0.05,
        "other seeds do not find it": stability[k] < 0.4,
        "it is hardly used": shares[k] < 0.1 / len(shares),
        "most of it is in one document": concentration[k] > 0.5,
        f"it is much like topic {others.argmax()}": others.max() > 0.85,
    }
    return [reason for reason, holds in reasons.items() if holds]


def trends(corpus: Corpus, theta: Matrix) -> list[dict[str, Any]]:
    """Return each topic's share in the groups of each metadata column that forms any."""
    found, lengths = [], corpus.lengths
    for name, column in corpus.metadata.items():
        groups = _groups(column)
        if groups is None or (table := mean_by(theta, lengths, groups)).shape[0] < 2:
            continue
        sizes = pd.Series(corpus.source).groupby(groups, observed=True).nunique()[table.index]
        found.append(
            {
                "name": str(name)[:60],
                "groups": [str(group)[:60] for group in table.index],
                "sizes": sizes.tolist(),
                "shares": table.to_numpy().T.round(4).tolist(),
            }
        )
    return sorted(
        found,
        key=lambda trend: corpus.metadata.dtypes.get(trend["name"], object) in ("Int64", "Float64"),
    )[:12]


def _groups(column: pd.Series) -> pd.Series | None:
    distinct = column.nunique()
    if distinct < 2:
        return None
    if (
        column.dtype.kind == "i"
        and distinct > 12
        and set(column.dropna().diff().dropna()) <= {0, 1}
        and column.min() in (0, 1)
    ):
        return None  # row numbers
    if column.dtype.kind == "M":
        periods = (column.dt.to_period(unit) for unit in "DMQY")
        fitting = next((p for p in periods if p.nunique() <= MOST_GROUPS), None)
        return _groups(column.dt.year) if fitting is None else fitting
    if column.dtype.kind in "if" and distinct > MOST_GROUPS:
        span = float(column.max() - column.min())
        steps = (m * 10 ** int(np.floor(np.log10(span / MOST_GROUPS))) for m in (1, 2, 5, 10))
        step = next(step for step in steps if span / step <= MOST_GROUPS)
        return (column // step * step).round(10)
    if distinct > MOST_GROUPS:
        kept = column.isin(column.value_counts().index[:MOST_GROUPS])
        return column.where(kept) if kept.mean() > 0.5 and distinct < len(column) / 2 else None
    return column if distinct < column.count() or column.dtype.kind in "if" else None


def _excerpt(source: int, metadata: dict[Any, Any], marked: Pieces, share: float) -> dict[str, Any]:
    facts = [
        f"{name}: {value}".removesuffix(" 00:00:00")[:80]
        for name, value in metadata.items()
        if pd.isna(value) is not True
    ]
    pieces, room = [], CHARACTERS_SHOWN
    for text, topic in marked:
        pieces.append([text[:room] + "…" * (len(text) > room), topic])
        if (room := room - len(text)) < 0:
            break
    return {"about": [f"document {source}", *facts], "share": _short(share), "pieces": pieces}


def _short(value: float) -> float:
    return float(f"{value:.3g}")
