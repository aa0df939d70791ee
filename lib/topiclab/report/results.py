"""The folder of results: write it, and bring it up to date with the topics' names."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topiclab.catalogue import MODELS
from topiclab.core.topic_model import HasTopics, topics_of
from topiclab.evaluation.interpretation import as_corpus
from topiclab.evaluation.stability import NO_REFITS, model_class, stability
from topiclab.report.contents import MOST_TOPICS, describe
from topiclab.report.folder import check_writable, locked, staging
from topiclab.report.methods import as_json, methods, record_of
from topiclab.report.notes import on_corpus, on_edits, on_fit
from topiclab.report.output import write_csv, write_page, write_text
from topiclab.report.tables import documents_table, read_names, topics_table
from topiclab.storage.archive import load, save

FILES = ["topics.csv", "documents.csv", "model.npz", "report.html", "report-data.json"]
FILES += ["settings.json", "methods.md"]
FORMAT = 2
REFITS = 2  # on all the documents: with one, an unlucky start makes a sound topic look unstable
OLD_STABILITY = (
    "Stability here is from one refit that began in nearly the same place, so it runs high."
)


def write_results(
    model: HasTopics,
    corpus: Any,
    folder: str | Path,
    *,
    title: str | None = None,
    notes: Sequence[str] = (),
    overwrite: bool = False,
) -> pd.DataFrame:
    """Write the folder that `topiclab fit` writes, and return its table of topics.

    The model is refitted three times on `corpus`, to see which of its topics come back.

    >>> import topiclab as tl
    >>> corpus = tl.datasets.toy()
    >>> list(tl.write_results(tl.LDA(2, random_state=0).fit(corpus), corpus, "results"))
    ['topic', 'name', 'words', 'share', 'coherence', 'stability', 'doubts']

    Args:
        title: What the report calls the documents. By default, their file's or the folder's name.
        notes: Sentences of your own, for the top of the report.
        overwrite: Replace earlier results, with any names that were typed into them.
    """
    folder, topics = Path(folder).expanduser(), topics_of(model)
    check_destination(folder, overwrite)
    if len(topics.shown) > MOST_TOPICS:
        raise ValueError(f"A report takes up to {MOST_TOPICS} topics, not {len(topics.shown)}.")
    corpus = as_corpus(corpus, topics)
    theta, lengths = topics.proportions(corpus)
    if not lengths.any():
        raise ValueError("No document has a word that the model knows.")
    if topics.vocabulary_ is None:  # it was fitted on this corpus's bare matrix
        topics = topics.replace(vocabulary_=corpus.vocabulary)

    can_refit = model_class(model) is not None
    repeats = stability(model, corpus, REFITS) if can_refit else np.full(theta.shape[1], np.nan)
    data = describe(topics, corpus, theta, lengths, repeats)
    data |= {
        "format": FORMAT,
        "title": title or corpus.reading.get("file", folder.resolve().name),
        "notes": [
            *on_corpus(corpus, lengths, len(topics.vocabulary_), topics.lexicon_),
            *topics.choices.get("notes", []),
            *notes,
            on_fit(topics.settings, len(topics.fitted)),
            *on_edits(topics.merged_into, topics.dropped),
            *([] if can_refit else [NO_REFITS]),
        ],
        "skipped": [f"{name}: {reason}"[:300] for name, reason in corpus.skipped.items()][:1000],
        "reading": corpus.reading,
    }
    saved = model if type(model) in MODELS.values() else topics
    table, record = topics_table(topics, data["topics"]), record_of(topics, corpus, lengths)
    with locked(folder), staging(folder) as scratch:
        check_destination(folder, overwrite)  # again: another run may have ended during this one
        write_csv(table, scratch / "topics.csv")
        write_text(as_json(record), scratch / "settings.json")
        write_text(methods(record, data["topics"]), scratch / "methods.md")
        _write_named(saved, data, documents_table(topics, corpus, theta, lengths), scratch)
    return table


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that cannot take the results, or that holds some which must stay."""
    earlier = [name for name in FILES if (folder / name).exists()]
    if earlier and not overwrite:
        raise ValueError(
            f"{folder} already holds {earlier[0]}. Choose another folder, or add --overwrite "
            "(in Python, overwrite=True)."
        )
    check_writable(folder, earlier)


def check_present(folder: Path, *names: str) -> None:
    """Require some of the results' files."""
    for name in names:
        if not (folder / name).exists():
            raise ValueError(f"{folder} has no {name}. Give the folder that `topiclab fit` wrote.")


def apply_names(folder: Path, encoding: str | None = None) -> list[str]:
    """Rebuild the results with the names in topics.csv. Returns what there is to tell."""
    check_present(folder, "topics.csv", "model.npz", "report-data.json")
    with locked(folder):  # from before the reading, so that no other run's files are mixed in
        return _rebuild(folder, encoding)


def read_data(folder: Path) -> dict[str, Any]:
    """Return what the report is built from, in today's format."""
    path = folder / "report-data.json"
    try:
        data = json.loads(path.read_bytes())
        if data["format"] == 1:
            numbered = [topic | {"number": k} for k, topic in enumerate(data["topics"])]
            data |= {"format": 2, "topics": numbered, "reading": {}}
            data["notes"].append(OLD_STABILITY)
        newer = data["format"] > FORMAT
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged. Run `topiclab fit` again.") from error
    if newer:
        raise ValueError(f"{path} is from a newer topiclab. Upgrade this one.")
    return data


def _rebuild(folder: Path, encoding: str | None) -> list[str]:
    model, data = load(folder / "model.npz"), read_data(folder)
    if [model.numbers[i] for i in model.shown] != [topic["number"] for topic in data["topics"]]:
        raise ValueError(
            f"model.npz has other topics than the report in {folder}. To report on an edited "
            "model, use tl.write_results."
        )
    model = model.name_topics(read_names(folder / "topics.csv", encoding, model))
    n_named = sum(topic["number"] in model.names_ for topic in data["topics"])
    told, table = [f"Named {n_named} of {len(data['topics'])} topics."], folder / "documents.csv"
    if table.exists() and _fingerprint(table) == data["documents"]:
        documents = pd.read_csv(table, dtype=str, na_filter=False, encoding="utf-8-sig")
        main = pd.to_numeric(documents["main_topic"], errors="coerce")
        documents["main_topic_name"] = main.map(model.names_)
    else:
        documents = None
        told.append("documents.csv has been edited or removed, so it is left as it is.")
    with staging(folder) as scratch:
        _write_named(model, data, documents, scratch)
    return told


def _write_named(
    model: HasTopics, data: dict[str, Any], documents: pd.DataFrame | None, folder: Path
) -> None:
    for topic in data["topics"]:
        topic["name"] = model.names_.get(topic["number"], "")[:200]
    if documents is not None:
        write_csv(documents, folder / "documents.csv")
        data["documents"] = _fingerprint(folder / "documents.csv")
    save(model, folder / "model.npz")
    (folder / "report-data.json").write_text(json.dumps(data, separators=(",", ":")))
    write_page("report.html", folder / "report.html", data=data)


def _fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
