"""Find the documents that share a query's words (lecture 1)."""

import pandas as pd

from topiclab.core.arrays import largest
from topiclab.core.validation import check_integer
from topiclab.text.corpus import Corpus
from topiclab.text.weighting import inverse_document_frequency, tfidf


def search(corpus: Corpus, query: str, n: int = 10) -> pd.DataFrame:
    """Return up to n documents by falling TF-IDF cosine with the query, indexed by row.

    A document that shares no word with the query is never listed, so neither is an empty one.

    >>> import topiclab as tl
    >>> tl.search(tl.datasets.toy(), "sea", n=1).text.to_dict()
    {1: 'ship sea sea sea'}
    """
    check_integer("n", n)
    encoded = corpus.encode([query])
    if encoded.empty[0]:
        raise ValueError(f"No word of the query {query!r} is in the corpus's vocabulary.")
    idf = inverse_document_frequency(corpus)
    cosine = tfidf(corpus, idf) @ tfidf(encoded, idf).toarray()[0]
    best = largest(cosine, n)
    best = best[cosine[best] > 0]

    return corpus.describe_rows(pd.DataFrame({"cosine": cosine[best]}, index=best))
