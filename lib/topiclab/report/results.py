"""The folder of results: fit a model into it, and bring it up to date with the topics' names."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topiclab.core.arrays import Matrix
from topiclab.evaluation.interpretation import join_passages
from topiclab.evaluation.stability import stability
from topiclab.report.contents import describe
from topiclab.report.folder import check_writable, locked, staging
from topiclab.report.output import as_typed, write_csv, write_page
from topiclab.selection import best_k, sweep
from topiclab.storage import load, save
from topiclab.text.corpus import Corpus
from topiclab.text.readers.tables import rows_of
from topiclab.text.stop_words import stop_lists
from topiclab.topics.lda.model import LDA

FILES = ["topics.csv", "documents.csv", "model.npz", "report.html", "report-data.json"]
FORMAT = 1
TOLERANCE = 0.02  # a few more topics must gain this much to be worth reading


def summarize_corpus(corpus: Corpus) -> list[str]:
    """Say what was read, in sentences for the terminal and the report."""
    tokens = np.bincount(corpus.source, corpus.lengths)
    V = corpus.shape[1]
    passages = f", cut into {len(corpus):,} passages" * (len(corpus) > len(tokens))
    notes = [f"Documents: {len(tokens):,}{passages}. Words: {V:,}. Tokens: {tokens.sum():,.0f}."]
    if corpus.texts and corpus.lexicon.language in stop_lists():
        notes.append(f"Removed the stop words of {corpus.lexicon.language.title()}.")
    elif corpus.texts:
        notes.append("No stop list suits this text. If small words fill the topics, --drop them.")
    if (tokens == 0).mean() > 0.05 and corpus.texts:
        notes.append("Many documents have only rare words. Try --stem, or --min-df 2.")
    if not tokens.all():
        notes.append(
            f"Documents with no counted word, which get no topics: {(tokens == 0).sum():,}."
        )
    return notes


def choose_k(corpus: Corpus, model: LDA) -> tuple[int, str]:
    """Sweep over K, and return the choice with a sentence that explains it."""
    corpus = corpus[~corpus.empty]
    least = max(2, len(model.seed_words or ()))
    if len(corpus) < 20:
        return (
            least,
            f"Chose {least} topics, as {len(corpus)} documents are too few to compare more.",
        )
    ks = [K for K in (2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 40, 50) if least < K <= len(corpus) / 5]
    test_size = 0.2 if len(corpus) < 2000 else 0.1
    table = sweep(corpus[:: 1 + len(corpus) // 20_000], [least, *ks], model, test_size=test_size)
    K = best_k(table, TOLERANCE)
    scores = ", ".join(f"{k}: {score:,.0f}" for k, score in table["perplexity"].items())
    return K, (
        f"Chose {K} topics: the fewest that predict held-out text within {TOLERANCE:.0%} of the "
        f"best. Perplexity by number of topics was {scores}."
        + " More topics might do better still."
        * bool(table.index[-1] == K)
    )


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that cannot take the results, or that holds some which must stay."""
    earlier = [name for name in FILES if (folder / name).exists()]
    if earlier and not overwrite:
        raise ValueError(
            f"{folder} already holds {earlier[0]}. Choose another --out, or add --overwrite."
        )
    check_writable(folder, earlier)


def write_results(
    model: LDA,
    corpus: Corpus,
    folder: Path,
    title: str,
    notes: list[str],
    say: Callable[[str], None],
    overwrite: bool,
) -> None:
    say("Refitting from another seed, to see which topics come back.")
    repeats, theta = stability(model, corpus, n_seeds=1), model.transform(corpus)
    data = describe(model, corpus, theta, repeats)
    skipped = [f"{name}: {reason}"[:300] for name, reason in corpus.skipped.items()]
    data |= {"format": FORMAT, "title": title, "notes": notes, "skipped": skipped[:1000]}
    with locked(folder), staging(folder) as scratch:
        check_destination(folder, overwrite)  # again: another run may have ended during this one
        write_csv(_topics_table(model, data), scratch / "topics.csv")
        _write_named(model, data, _documents_table(corpus, theta), scratch)


def apply_names(folder: Path) -> list[str]:
    """Rebuild the results with the names in topics.csv. Returns what there is to tell."""
    if missing := [
        name
        for name in ("topics.csv", "model.npz", "report-data.json")
        if not (folder / name).exists()
    ]:
        raise ValueError(
            f"{folder} has no {missing[0]}. Give the folder that `topiclab fit` wrote."
        )
    with locked(folder):  # from before the reading, so that no other run's files are mixed in
        return _rebuild(folder)


def _rebuild(folder: Path) -> list[str]:
    model, data = load(folder / "model.npz"), _read_data(folder / "report-data.json")
    model.name_topics(_read_names(folder / "topics.csv", model.n_components))
    table = folder / "documents.csv"
    untouched = table.exists() and _fingerprint(table) == data["documents"]
    documents = (
        pd.read_csv(table, dtype=str, na_filter=False, encoding="utf-8-sig") if untouched else None
    )
    with staging(folder) as scratch:
        _write_named(model, data, documents, scratch)
    kept = (
        [] if untouched else ["documents.csv has been edited or removed, so it is left as it is."]
    )
    return [f"Named {len(model.names_)} of {model.n_components} topics.", *kept]


def _write_named(
    model: LDA, data: dict[str, Any], documents: pd.DataFrame | None, folder: Path
) -> None:
    for k, topic in enumerate(data["topics"]):
        topic["name"] = model.names_.get(k, "")[:200]
    if documents is not None:
        main = pd.to_numeric(documents["main_topic"], errors="coerce")
        documents["main_topic_name"] = main.map(model.names_)
        write_csv(documents, folder / "documents.csv")
        data["documents"] = _fingerprint(folder / "documents.csv")
    save(model, folder / "model.npz")
    (folder / "report-data.json").write_text(json.dumps(data, separators=(",", ":")))
    write_page("report.html", folder / "report.html", data=data)


def _topics_table(model: LDA, data: dict[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(data["topics"], columns=["share", "coherence", "stability"])
    table.insert(0, "topic", table.index)
    table.insert(1, "name", [model.names_.get(k, "") for k in table.index])
    table.insert(2, "words", [", ".join(words) for words in model.top_words().to_numpy()])
    return table.assign(doubts=["; ".join(topic["flags"]) for topic in data["topics"]])


def _documents_table(corpus: Corpus, theta: Matrix) -> pd.DataFrame:
    """One row per input document. One with no counted word has no proportions."""
    documents, first = np.unique(corpus.source, return_index=True)
    tokens = np.bincount(corpus.source, corpus.lengths).astype(int)
    shares = join_passages(theta, corpus.lengths, corpus.source)
    starts = [" ".join(corpus.texts[d][:200].split()) if corpus.texts else "" for d in first]
    main = shares.idxmax(axis=1).astype("Int64").where(tokens > 0)
    own = pd.DataFrame(
        {
            "document": documents,
            "text_start": starts,
            "tokens": tokens,
            "main_topic": main,
            "main_topic_name": "",
        }
    )
    own = own.join(shares[tokens > 0].round(5).add_prefix("topic_"))
    metadata = corpus.metadata.iloc[first].reset_index(drop=True)
    metadata = metadata.rename(columns=lambda name: f"{name} (input)" if name in own else name)
    return pd.concat([own.iloc[:, :1], metadata, own.iloc[:, 1:]], axis=1)


def _read_names(path: Path, K: int) -> dict[int, str]:
    names: dict[int, str] = {}
    try:
        for row in rows_of(path):
            cells = {name.casefold(): cell.strip() for name, cell in row.items()}
            if not {"topic", "name"} <= cells.keys():
                raise ValueError("it needs the columns topic and name")
            if cells["topic"] not in map(str, range(K)) or int(cells["topic"]) in names:
                raise ValueError(
                    f"{cells['topic']!r} is repeated, or is not a topic from 0 to {K - 1}"
                )
            names[int(cells["topic"])] = as_typed(cells["name"])
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name}: {error}.") from error
    return names


def _read_data(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
        newer = data["format"] > FORMAT
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged. Run `topiclab fit` again.") from error
    if newer:
        raise ValueError(f"{path} is from a newer topiclab. Upgrade this one.")
    return data


def _fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
