"""The tables that a teacher gets, and the marks that the teacher types into one of them."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from topiclab.course.diagnosis import Verdict
from topiclab.report.output import as_typed
from topiclab.text.readers.tables import rows_of

WRITTEN_COLUMNS = ["file", "student", "question", "answer", "max_mark", "mark", "comment", "note"]


class Result(NamedTuple):
    """One graded file. `answers` gives each written question its text and its greatest mark."""

    file: str
    student: str
    exercise: str = ""
    verdicts: tuple[Verdict, ...] = ()
    points: tuple[int, ...] = ()
    max_score: int = 0
    answers: tuple[tuple[str, str, float], ...] = ()
    note: str = ""

    @property
    def score(self) -> int:
        return sum(self.points)


def read_marks(path: Path) -> dict[tuple[str, str], dict[str, Any]]:
    """Return the rows of an earlier written.csv, by file and question."""
    rows = {}
    try:
        for cells in rows_of(path) if path.exists() else []:
            row: dict[str, Any] = {name: as_typed(cell) for name, cell in cells.items()}
            if missing := {"file", "question", "mark", "max_mark"} - row.keys():
                raise ValueError(f"it has lost its column {min(missing)}")
            key = row["file"], row["question"]
            mark, most = (
                pd.to_numeric(row[c].strip().replace(",", "."), errors="coerce")
                for c in ("mark", "max_mark")
            )
            if row["mark"].strip() and not 0 <= mark <= most:
                raise ValueError(
                    f"the mark {row['mark']!r} for {key} is not a number from 0 to {most}"
                )
            if key in rows:
                raise ValueError(f"it has two rows for {key}")
            rows[key] = row | {"mark": f"{mark:g}" if row["mark"].strip() else ""}
    except ValueError as error:
        raise ValueError(f"Cannot read {path.name}: {error}. Nothing was changed.") from error
    return rows


def written_sheet(
    results: list[Result], earlier: dict[tuple[str, str], dict[str, Any]]
) -> pd.DataFrame:
    """List the answers by question, keeping every mark, comment and column of the teacher's."""
    rows = {
        key: row | {"note": "no longer submitted"}
        for key, row in earlier.items()
        if row["mark"] or row.get("comment")
    }
    for result in results:
        for question, answer, most in result.answers:
            old = earlier.get((result.file, question), {"mark": "", "comment": "", "note": ""})
            answer = answer[:30_000]  # the most that a spreadsheet's cell holds
            changed = old["mark"] and old.get("answer", answer).split() != answer.split()
            note = (
                "changed since it was marked"
                if changed
                else old.get("note", "").replace("no longer submitted", "")
            )
            new = {
                "file": result.file,
                "student": result.student,
                "question": question,
                "answer": answer,
            }
            rows[result.file, question] = old | new | {"max_mark": f"{most:g}", "note": note}
    table = pd.DataFrame(sorted(rows.values(), key=lambda row: (row["question"], row["file"])))
    return table.reindex(
        columns=[*WRITTEN_COLUMNS, *(c for c in table if c not in WRITTEN_COLUMNS)]
    ).fillna("")


def grades_sheet(results: list[Result], written: pd.DataFrame) -> pd.DataFrame:
    """One row a file. Once any answer is marked, there is a total for each fully marked file."""
    rows = []
    for result in results:
        row: dict[str, Any] = {
            name: getattr(result, name)
            for name in ("file", "student", "exercise", "score", "max_score")
        }
        if (written["mark"] != "").any():
            own = written[
                (written["file"] == result.file) & (written["note"] != "no longer submitted")
            ]
            waiting = ((own["mark"] == "") & (own["answer"] != "")).any()
            marks = None if waiting else sum(float(mark or 0) for mark in own["mark"])
            row |= {"written": marks, "total": None if marks is None else result.score + marks}
            row["max_total"] = result.max_score + sum(most for _, _, most in result.answers)
        scores = {
            v.name: str(points) for v, points in zip(result.verdicts, result.points, strict=True)
        }
        rows.append(row | {"note": result.note} | scores)
    return pd.DataFrame(rows)


def class_summary(results: list[Result]) -> list[dict[str, Any]]:
    verdicts = defaultdict(list)
    for result in results:
        for verdict in result.verdicts:
            verdicts[result.exercise, verdict.name].append(verdict)
    return [
        {
            "exercise": exercise,
            "name": name,
            "total": len(given),
            "passed": sum(map(bool, given)),
            "blank": sum(v.status == "not attempted" for v in given),
            "mistakes": Counter(v.advice for v in given if v.status == "failed").most_common(8),
        }
        for (exercise, name), given in sorted(verdicts.items(), key=lambda item: item[0][0])
    ]
