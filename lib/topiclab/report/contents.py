"""Work out everything that the report shows, as plain data."""

from typing import Any

import numpy as np
import pandas as pd

from topiclab.core.arrays import FLOOR, Matrix, Vector, largest
from topiclab.core.colours import colour
from topiclab.core.topics import Topics
from topiclab.evaluation.doubts import closeness_of, doubts, top_word_coherence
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

# These keep the page under 10 MB for any corpus.
MOST_TOPICS = 500
WORDS_SHOWN, WORDS_SEARCHED = 15, 20_000
DOCUMENTS_SHOWN, CHARACTERS_SHOWN = 600, 1200
MOST_GROUPS = 25


def describe(
    topics: Topics, corpus: Corpus, theta: Matrix, lengths: Vector, stability: Vector
) -> dict[str, Any]:
    """Return the topics that are shown, the search index and the trends.

    The index and the excerpts refer to a topic by its place in that list.
    """
    shown, all_shares = topics.shown, lengths @ theta / lengths.sum()
    place_of = {row: i for i, row in enumerate(shown)}
    numbers, beta = [topics.numbers[row] for row in shown], topics.components_[shown]
    shares, overall = all_shares[shown], np.maximum(all_shares @ topics.components_, FLOOR)
    scores, is_incoherent = (part[shown] for part in top_word_coherence(topics, corpus, lengths))
    stability = stability[shown]
    closeness = closeness_of(beta)
    places, words = topic_map(closeness), [str(word)[:60] for word in topics.vocabulary_]
    ranked = (relevance(topics.components_, all_shares, w)[shown] for w in np.linspace(0, 1, 11))
    candidates = np.hstack([largest(ranking, WORDS_SHOWN) for ranking in ranked])
    typical = most_typical(theta[:, shown], lengths, min(5, DOCUMENTS_SHOWN // len(beta)))
    by_source = tokens_by(theta[:, shown], lengths, corpus.source)
    # With only a few documents, every topic is bound to be mostly in one.
    concentration = (by_source.max() / by_source.sum()).to_numpy() * (len(by_source) >= 10)
    flags = doubts(numbers, shares, is_incoherent, stability, closeness, concentration)
    mark = word_marker(topics, corpus) if corpus.texts else lambda d, theta: []
    facts = _facts(corpus, np.unique(typical))

    def excerpt(d: int, row: int) -> dict[str, Any]:
        pieces = [(text, None if k is None else place_of[k]) for text, k in mark(d, theta[d])]
        return {"about": facts[d], "share": _short(theta[d, row]), "pieces": _beginning(pieces)}

    described = [
        {
            "number": number,
            "colour": colour(number),
            "share": _short(shares[i]),
            "coherence": _short(scores[i]),
            "stability": _short(stability[i]),
            "flags": flags[i],
            "place": [_short(x) for x in places[i]],
            "words": [
                [words[w], _short(beta[i, w]), _short(overall[w])] for w in np.unique(candidates[i])
            ],
            "documents": [excerpt(d, shown[i]) for d in typical[i]],
        }
        for i, number in enumerate(numbers)
    ]
    return {
        "topics": described,
        "index": search_index(shares[:, None] * beta, overall, words),
        "trends": trends(corpus, theta, lengths, shown),
    }


def search_index(joint: Matrix, overall: Vector, words: list[str]) -> list[Any]:
    """Return each common word with its likeliest topics, from P(k, w) and P(w)."""
    common = largest(overall, WORDS_SEARCHED)
    given_word = (joint[:, common] / overall[common]).T
    best = largest(given_word, 5)
    chances = np.take_along_axis(given_word, best, axis=1).tolist()
    return [
        [words[w], [[k, round(p, 2)] for k, p in zip(ks, ps, strict=True) if p >= 0.03]]
        for w, ks, ps in zip(common, best.tolist(), chances, strict=True)
    ]


def topic_map(closeness: Matrix) -> Matrix:
    """Place topics in the plane by PCA of their square roots, which keeps Hellinger distance."""
    centred = centre_gram(closeness.copy(), closeness.mean(axis=0))
    values, vectors = leading_eigenvectors(centred, min(2, len(centred)))
    places = vectors * np.sqrt(values.clip(0))
    return np.pad(places, ((0, 0), (0, 2 - places.shape[1])))


def trends(
    corpus: Corpus, theta: Matrix, lengths: Vector, shown: list[int]
) -> list[dict[str, Any]]:
    """Return each topic's share in the groups of each metadata column that forms any."""
    found = []
    for name, column in corpus.metadata.items():
        groups = _groups(column)
        if groups is None or (table := mean_by(theta, lengths, groups).dropna()).shape[0] < 2:
            continue
        sizes = pd.Series(corpus.source).groupby(groups, observed=True).nunique()[table.index]
        found.append(
            {
                "name": str(name)[:60],
                "groups": [str(group)[:60] for group in table.index],
                "sizes": sizes.tolist(),
                "shares": table.to_numpy().T[shown].round(4).tolist(),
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


def _facts(corpus: Corpus, rows: Vector) -> dict[int, list[str]]:
    """Return, for some rows, the document's number, its id and its first few metadata."""
    metadata = corpus.metadata.iloc[rows, :5].astype(object)
    facts = {}
    for d, values in zip(rows.tolist(), metadata.to_numpy(), strict=True):
        pairs = [] if corpus.ids is None else [("id", corpus.ids[d])]
        pairs += [(n, v) for n, v in zip(metadata, values, strict=True) if pd.isna(v) is not True]
        known = [f"{name}: {value}".removesuffix(" 00:00:00")[:80] for name, value in pairs]
        facts[d] = [f"document {corpus.source[d]}", *known]
    return facts


def _beginning(marked: Pieces) -> Pieces:
    pieces, room = [], CHARACTERS_SHOWN
    for text, topic in marked:
        pieces.append((text[:room] + "…" if len(text) > room else text, topic))
        if (room := room - len(text)) < 0:
            break
    return pieces


def _short(value: float) -> float | None:
    return None if np.isnan(value) else float(f"{value:.3g}")
