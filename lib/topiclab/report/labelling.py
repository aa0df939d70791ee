"""Label new files with the model in a folder of results."""

from pathlib import Path
from typing import Any

import pandas as pd

from topiclab.core.files import replacing
from topiclab.core.topic_model import topics_of
from topiclab.report.folder import check_writable
from topiclab.report.output import write_csv
from topiclab.report.results import FILES, check_present, read_data
from topiclab.report.tables import documents_table
from topiclab.storage.archive import load
from topiclab.text.readers.read import read_uncounted


def label_files(
    folder: Path, path: Path, out: Path, reading: dict[str, Any], overwrite: bool
) -> pd.DataFrame:
    """Write and return a table like documents.csv for `path`, which is read as `reading` says.

    A table is taken to have its text where the fit's had, if it has that column. A file with the
    name of the fit's own is read with all the same options, but every row is labelled.
    """
    check_present(folder, "model.npz", "report-data.json")
    _check_out(out, [path, *(folder / name for name in FILES)], overwrite)
    topics, data = topics_of(load(folder / "model.npz")), read_data(folder)
    earlier = data["reading"] if path.resolve().name == data["reading"].get("file") else {}
    given = {name: value for name, value in reading.items() if value is not None}
    corpus = read_uncounted(path, data["reading"].get("text_column"), earlier | given)
    if corpus.texts and topics.lexicon_ is None:
        raise ValueError(
            f"The model in {folder} does not know how its text was counted: it was made from "
            "ready counts, or by topiclab 0.1. Fit it again from the texts."
        )
    table = documents_table(topics, corpus, *topics.proportions(corpus))
    with replacing(out) as draft:
        write_csv(table, draft)
    return table


def _check_out(out: Path, in_use: list[Path], overwrite: bool) -> None:
    if out.resolve() in [path.resolve() for path in in_use]:
        raise ValueError(f"Writing to {out} would replace your input or results. Change --out.")
    if out.suffix.lower() != ".csv":
        raise ValueError(f"The table is CSV, so --out must end in .csv; got {out}.")
    if out.exists() and not overwrite:
        raise ValueError(f"{out} already exists. Choose another --out, or add --overwrite.")
    check_writable(out.parent, [out.name])
