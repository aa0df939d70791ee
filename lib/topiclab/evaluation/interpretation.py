"""Read a fitted topic model: its words, its documents, and where each topic is common."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from topiclab.core.arrays import FLOOR, Matrix, Vector, largest
from topiclab.core.documents import words_of
from topiclab.core.topic_model import HasTopics, topics_of
from topiclab.core.topics import Topics
from topiclab.core.validation import as_counts, check_integer, is_text
from topiclab.text.corpus import Corpus, ids_of, in_order_of

# A text, cut into pieces. Each has the row of its likeliest topic, or None if that is dropped or
# the piece is not a counted word.
type Pieces = list[tuple[str, int | None]]


def as_corpus(documents: Any, topics: Topics) -> Corpus:
    """Return raw texts, or a table or matrix of counts, as a Corpus that keeps their index."""
    if isinstance(documents, Corpus):
        return documents
    if is_text(documents):
        return Corpus.uncounted(documents)
    words = words_of(documents)
    if words is None:  # a bare matrix is in the topics' own columns
        counts = topics.check_documents(documents)
        return Corpus(counts, topics.words_at(np.arange(counts.shape[1])), ids=ids_of(documents))
    return Corpus(as_counts(documents), words, ids=ids_of(documents))


def document_topics(model: HasTopics, corpus: Any) -> pd.DataFrame:
    """Return each document's proportions, or blanks if it has no word that the model knows.

    Passages are summed back into their documents. The rows are labelled by the documents' ids if
    they have any, and otherwise numbered.

    >>> import pandas as pd
    >>> import topiclab as tl
    >>> texts = pd.Series({"a": "ship sea", "b": "tax loan", "c": "and so on"})
    >>> model = tl.Unigram().fit(tl.Corpus.from_texts(texts))
    >>> tl.document_topics(model, texts)[0].to_dict()
    {'a': 1.0, 'b': 1.0, 'c': nan}
    """
    topics = topics_of(model)
    corpus = as_corpus(corpus, topics)
    table = _shown(topics, mean_by(*topics.proportions(corpus), corpus.source))
    if corpus.ids is None:
        return table.rename_axis("document")
    ids = corpus.ids[np.unique(corpus.source, return_index=True)[1]]
    return table.set_axis(ids.rename(ids.name or "id"))


def prevalence(model: HasTopics, corpus: Any, by: Any = None) -> pd.DataFrame:
    """Return each topic's share of the tokens in each group of documents.

    `by` is a column of the metadata, or a label for each row or document. Unset, all are one group.

    >>> import topiclab as tl
    >>> corpus = tl.Corpus.from_texts(["ship", "tax tax tax", "ship"], {"year": [1, 1, 2]})
    >>> topics = tl.Topics([[1, 0], [0, 1]], ["ship", "tax"], alpha=1e-9)
    >>> tl.prevalence(topics, corpus, "year")[0].round(2).to_dict()
    {1: 0.25, 2: 1.0}
    """
    topics = topics_of(model)
    corpus = as_corpus(corpus, topics)
    groups = _groups(corpus, by)
    return _shown(topics, mean_by(*topics.proportions(corpus), groups).dropna())


def tokens_by(theta: Matrix, lengths: Vector, groups: Any) -> pd.DataFrame:
    """Return each topic's expected number of tokens in each group of documents."""
    return pd.DataFrame(theta * lengths[:, None]).groupby(groups, observed=True).sum()


def mean_by(theta: Matrix, lengths: Vector, groups: Any) -> pd.DataFrame:
    """Average the rows of theta in each group, by length. A group with no token gets NaN."""
    tokens = tokens_by(theta, lengths, groups)
    return tokens.div(tokens.sum(axis=1), axis=0)


def typical_documents(model: HasTopics, corpus: Any, topic: int, n: int = 5) -> pd.DataFrame:
    """Return the n rows that show a topic best, with their share of it, id, text and metadata.

    >>> import topiclab as tl
    >>> corpus = tl.datasets.toy()
    >>> model = tl.LDA(2, random_state=0).fit(corpus)
    >>> tl.typical_documents(model, corpus, model.topic_of("sea"), n=1).text.to_dict()
    {1: 'ship sea sea sea'}
    """
    check_integer("n", n)
    topics = topics_of(model)
    corpus = as_corpus(corpus, topics)
    column, (theta, lengths) = topics.row_of(topic), topics.proportions(corpus)
    best = most_typical(theta, lengths, n)[column]
    return corpus.describe_rows(pd.DataFrame({"share": theta[best, column]}, index=best))


def most_typical(theta: Matrix, lengths: Vector, n: int) -> Matrix:
    """Rank documents for each topic by their share of it, discounted if they are very short."""
    (rows,) = np.nonzero(lengths)
    if len(rows) == 0:
        raise ValueError("No document has a word that the model knows.")
    return rows[largest(theta[rows].T * (lengths[rows] / (lengths[rows] + 10)), n)]


def relevant_words(model: HasTopics, corpus: Any, n: int = 10, weight: float = 0.6) -> pd.DataFrame:
    """Return each topic's n words of highest relevance (Sievert and Shirley 2014).

    A weight of 1 ranks by P(w|k) as `top_words` does, and 0 by P(w|k) / P(w).

    >>> import topiclab as tl
    >>> topics = tl.Topics([[3, 1, 0], [3, 0, 1]], ["state", "ship", "tax"])
    >>> tl.relevant_words(topics, [[6, 1, 1]], n=1, weight=0)[0].tolist()
    ['ship', 'tax']
    """
    check_integer("n", n)
    if not 0 <= weight <= 1:
        raise ValueError(f"weight must be from 0 to 1, got {weight}.")
    topics = topics_of(model)
    theta, lengths = topics.proportions(corpus)
    columns = largest(relevance(topics.components_, lengths @ theta / lengths.sum(), weight), n)
    return topics.word_table(columns)


def relevance(beta: Matrix, shares: Vector, weight: float) -> Matrix:
    """Return log beta_kw - (1 - weight) log P(w), where P(w) = sum_k shares_k beta_kw."""
    return np.log(np.maximum(beta, FLOOR)) - (1 - weight) * np.log(np.maximum(shares @ beta, FLOOR))


def word_marker(topics: Topics, corpus: Corpus) -> Callable[[int, Vector], Pieces]:
    """Return a function of a document's number and its theta, which gives each word its topic."""
    if corpus.texts is None:
        raise ValueError("This corpus has counts but no texts to show.")
    texts, beta, shown = corpus.texts, topics.components_, set(topics.shown)
    lexicon = (topics.lexicon_ or corpus.lexicon).with_tokenizer_from(corpus.rules)
    known = corpus.vocabulary if topics.vocabulary_ is None else topics.vocabulary_
    column_of = {word: w for w, word in enumerate(known)}

    def mark(d: int, theta: Vector) -> Pieces:
        text, done = lexicon.mended([texts[d]])[0], 0
        spans = [span for span in lexicon.spans(text) if span[0] in column_of]
        weights = theta * beta[:, [column_of[word] for word, _, _ in spans]].T
        pieces: Pieces = []
        for (_, start, end), row in zip(spans, weights.argmax(axis=1).tolist(), strict=True):
            if start >= done and row in shown:
                pieces += [(text[done:start], None), (text[start:end], row)]
                done = end
        return [*pieces, (text[done:], None)]

    return mark


def _groups(corpus: Corpus, by: Any) -> pd.Series:
    """Return the group of each row."""
    if isinstance(by, str):
        if by not in corpus.metadata:
            raise KeyError(f"The metadata has no {by!r}. It has {list(corpus.metadata)}.")
        return corpus.metadata[by]
    by = ["all"] * len(corpus) if by is None else by
    if len(by) == len(corpus):
        return pd.Series(in_order_of(corpus.ids, by)).reset_index(drop=True)
    _, first, place = np.unique(corpus.source, return_index=True, return_inverse=True)
    if len(by) != len(first):
        rows = f" in {len(corpus)} passages" if len(corpus) > len(first) else ""
        raise ValueError(f"There are {len(first)} documents{rows}, but {len(by)} labels.")
    ids = None if corpus.ids is None else corpus.ids[first]
    return pd.Series(in_order_of(ids, by)).iloc[place].reset_index(drop=True)


def _shown(topics: Topics, table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[:, topics.shown].set_axis(topics.topic_index, axis=1)
