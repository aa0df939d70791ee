"""`tl.find_topics`: what `topiclab fit` does between reading and writing."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np

from topiclab.core.arrays import Counts, Vector
from topiclab.core.threads import our_threads
from topiclab.core.topic_model import TopicModel
from topiclab.core.validation import check_choice, check_integer
from topiclab.study.general_words import general_words
from topiclab.study.number import choose_k
from topiclab.text.corpus import Corpus
from topiclab.text.repeats import counted_once, damped
from topiclab.text.stop_words import of_other_languages
from topiclab.topics.lda.model import LDA
from topiclab.topics.mixture import MixtureOfUnigrams

MODELS = ["auto", "lda", "mixture"]
MOST_TOKENS_FOR_MIXTURE = 25  # in the median text: so few are seldom about two things
WORDS_TOLD = 15

type Choices = dict[str, Any]


def find_topics(
    corpus: Corpus,
    n_topics: int | None = None,
    *,
    model: str = "auto",
    seed_words: Mapping[str, Sequence[str]] | None = None,
    keep: Collection[str] = (),
    clean: bool = True,
    random_state: int = 0,
    tell: Callable[[str], None] | None = print,
) -> TopicModel:
    """Return a fitted model, having made every choice that is not given.

    The choices and their reasons are in its `topics_.choices`, which `tl.write_results` writes out.

    >>> import topiclab as tl
    >>> beta = tl.datasets.random_topics(n_topics=3, n_words=200, random_state=0)
    >>> corpus = tl.datasets.sample_mixture([0.5, 0.3, 0.2], beta, 300, 8, random_state=0).corpus
    >>> model = tl.find_topics(corpus, tell=None)
    >>> type(model).__name__, model.n_components
    ('MixtureOfUnigrams', 3)

    Args:
        n_topics: K. By default it is chosen by perplexity, coherence, distinctness and stability.
        model: "lda" or "mixture". "auto" takes the mixture for short texts with no seed words.
        seed_words: Names for the first topics, each with words to steer it towards.
        keep: Words that must not be set aside.
        clean: Count copies and boilerplate once, damp a word's repeats within a text, and set aside
            the words that belong to no subject. Every document keeps its row.
        tell: What to do with each sentence about a choice.
    """
    if not isinstance(corpus, Corpus):
        raise TypeError("Expected a Corpus, as from tl.read_corpus or tl.Corpus.from_texts.")
    check_choice("model", model, MODELS)
    check_integer("random_state", random_state, least=0)
    if n_topics is not None:
        check_integer("n_topics", n_topics)
    if seed_words and model == "mixture":
        raise ValueError("Seed words steer LDA only, so they cannot go with the mixture.")
    if np.count_nonzero(corpus.counts.sum(axis=0)) < 2:
        raise ValueError("The corpus has only one word, and topics need at least two to differ in.")

    choices: Choices = {"clean": clean, "model": model, "n_topics": n_topics, "notes": []}

    def note(sentence: str) -> None:
        choices["notes"].append(sentence)
        if tell:
            tell(sentence)

    seeds = {name: _words(corpus, words) for name, words in (seed_words or {}).items()}
    choices["keep"] = _words(corpus, keep)
    X, columns = corpus.counts, np.arange(corpus.shape[1])
    if clean:
        wanted = [*choices["keep"], *(word for words in seeds.values() for word in words)]
        X, columns = _cleaned(corpus, wanted, random_state, choices, note)
    (rows,) = np.nonzero(np.diff(X.indptr))
    fitting = Corpus(
        X[rows], corpus.vocabulary[columns], lexicon=corpus.rules, source=corpus.source[rows]
    )

    estimator = _estimator(model, corpus, seeds, choices, note)
    estimator.set_params(random_state=random_state)
    if n_topics is None:
        n_topics, choices["tried"], why = choose_k(fitting, estimator, verbose=tell is not None)
        note(why)
    estimator.set_params(n_components=n_topics).fit(fitting)
    estimator.topics_ = estimator.topics_.replace(_choices=choices)
    return estimator


def _words(corpus: Corpus, typed: Collection[str]) -> list[str]:
    """Return the words of the vocabulary that some typed words are counted under, or are in."""
    if isinstance(typed, str):
        raise TypeError(f"Expected a list of words but got one string. Write [{typed!r}].")
    known, found = set(corpus.vocabulary), []
    phrases = sorted(corpus.lexicon.phrases & known)
    for each in typed:
        word = each if each in known else corpus.lexicon.word_typed(each)
        forms = [word] if word in known else []
        forms += [phrase for phrase in phrases if word in phrase.split(" ")]
        if not forms:
            raise ValueError(f"{each!r} is not counted: it is rare, absent or a stop word.")
        found += forms
    return list(dict.fromkeys(found))


def _cleaned(
    corpus: Corpus, wanted: list[str], seed: int, choices: Choices, note: Callable[[str], None]
) -> tuple[Counts, Vector]:
    """Return the counts to fit, and the corpus's columns that they have."""
    once = counted_once(corpus)
    choices |= {"copies": once.n_copies, "trimmed": once.n_trimmed}
    if once.n_copies or once.n_trimmed:
        note(
            f"Repeated text counts once in the fit. Copies of an earlier text: "
            f"{once.n_copies:,}. Others that share boilerplate: {once.n_trimmed:,}."
        )
    may_go = ~np.isin(corpus.vocabulary, wanted)
    boilerplate, general = once.boilerplate & may_go, np.zeros(corpus.shape[1], dtype=bool)
    rest = once.counts[:, ~boilerplate].astype(float)
    with our_threads():
        found = general_words(rest[rest.sum(axis=1) > 0], np.random.default_rng(seed))
    general[~boilerplate] = found
    # The small words of a second language keep to its texts, and so would pass for a subject.
    by_use = np.argsort(-corpus.counts.sum(axis=0), kind="stable")
    foreign = of_other_languages(corpus.vocabulary[by_use].tolist())
    general |= np.array([word in foreign for word in corpus.vocabulary])
    general &= may_go & ~boilerplate

    for name, mask, kind in [
        ("boilerplate_words", boilerplate, "are mostly in boilerplate"),
        ("general_words", general, "belong to no subject"),
    ]:
        words = choices[name] = corpus.vocabulary[by_use[mask[by_use]]].tolist()
        if words:
            more = f" and {len(words) - WORDS_TOLD:,} more" if len(words) > WORDS_TOLD else ""
            note(f"Set aside the words that {kind}: {', '.join(words[:WORDS_TOLD])}{more}.")
    (columns,) = np.nonzero(~(boilerplate | general))
    return damped(once.counts[:, columns]), columns


def _estimator(
    model: str,
    corpus: Corpus,
    seeds: dict[str, list[str]],
    choices: Choices,
    note: Callable[[str], None],
) -> TopicModel:
    if model == "auto" and not seeds:
        length = choices["median_tokens"] = float(np.median(corpus.lengths[~corpus.empty]))
        model = "mixture" if length <= MOST_TOKENS_FOR_MIXTURE else "lda"
        chosen = {
            "mixture": "the mixture of unigrams, which gives each text one topic",
            "lda": "LDA, in which a text can mix topics",
        }
        size = "too few to show a mix" if model == "mixture" else "enough for several"
        note(f"Chose {chosen[model]}: the median text has {length:g} counted words, {size}.")
    elif model == "auto":
        note("Chose LDA, as seed words need it.")
    if model == "mixture":
        return MixtureOfUnigrams(inference="collapsed", tol=1e-5)
    return LDA(seed_words=seeds or None)
