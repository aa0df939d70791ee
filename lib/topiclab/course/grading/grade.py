"""`topiclab grade`. Students' code only ever sees inputs; its outputs are judged out here."""

import hashlib
import re
import runpy
import secrets
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from topiclab.core.progress import with_progress
from topiclab.core.threads import n_threads
from topiclab.course.checker import course_problems
from topiclab.course.copying import course_folder
from topiclab.course.diagnosis import Verdict, judge
from topiclab.course.grading import wire
from topiclab.course.grading.extraction import program_for, statements_of
from topiclab.course.grading.sandbox import launcher, run_tasks
from topiclab.course.grading.sheets import (
    Result,
    class_summary,
    grades_sheet,
    read_marks,
    written_sheet,
)
from topiclab.course.grading.submissions import (
    Cell,
    Submission,
    find_submissions,
    read_cells,
    written_answers,
)
from topiclab.course.grading.worker import Task
from topiclab.course.problem import Case, Problem
from topiclab.report.folder import check_writable, locked, staging
from topiclab.report.output import write_csv, write_page


class Exercise(NamedTuple):
    """The problems, their cases, and the notebook as it was handed out."""

    name: str
    problems: list[Problem]
    cases: dict[str, list[Case]]
    original: list[Cell]


def grade_class(
    path: Path, out: Path, own_problems: Path | None, seconds: int, sandbox: bool
) -> str:
    """Write grades.csv, written.csv, summary.html and feedback/. Returns a line on each."""
    if path.resolve().is_relative_to(out.resolve()):
        raise ValueError(
            "The submissions must not be inside the folder of results. Choose another --out."
        )
    if not (out / ".seed").exists() and any(
        (out / name).exists() for name in ("grades.csv", "summary.html")
    ):
        raise ValueError(
            f"{out} holds a grades.csv or summary.html that is not ours. Choose another --out."
        )
    # A fault in either of these should stop us before the slow part.
    check_writable(out, ["grades.csv", "written.csv", "summary.html"])
    read_marks(out / "written.csv")
    submissions = find_submissions(path, ignored=out)
    # The whole class gets the same secret inputs, and gets them again when it is regraded.
    seed = int((out / ".seed").read_text()) if (out / ".seed").exists() else secrets.randbits(63)
    own = _load_problems(own_problems) if own_problems else []
    numbers = [recognize(submission) for submission in submissions]
    plans = [
        (
            number,
            tuple(p.name for p in own if number == "" or _belongs(p, number, submissions, numbers)),
        )
        for number in numbers
    ]
    exercises = {
        plan: _prepare(plan[0], [p for p in own if p.name in plan[1]], seed) for plan in set(plans)
    }
    command = launcher(sandbox, [path, out, *filter(None, [own_problems])])

    with ThreadPoolExecutor(min(8, n_threads())) as pool:
        pairs = [(s, exercises[plan]) for s, plan in zip(submissions, plans, strict=True)]
        runs = pool.map(lambda pair: _run(pair[0], pair[1], command, seconds), pairs)
        try:
            results = [
                _judge(pair[0], pair[1], lines)
                for pair, lines in zip(
                    with_progress(pairs, "Grading", sys.stderr.isatty()), runs, strict=True
                )
            ]
        finally:
            pool.shutdown(cancel_futures=True)
    with locked(out):
        return _write(results, out, seed)


def recognize(submission: Submission) -> str:
    """Return the number of the exercise whose functions the notebook names most, if any."""
    names = set(re.findall(r"\w+", " ".join(submission.code)))
    matches = {
        n: sum(p.name in names for p in problems) for n, problems in course_problems().items()
    }
    best = max(matches, key=matches.__getitem__)
    return best if matches[best] else ""


def _belongs(
    problem: Problem, number: str, submissions: list[Submission], numbers: list[str]
) -> bool:
    """A teacher's problem is part of an exercise if any submission of that exercise has it."""
    same = (s for s, n in zip(submissions, numbers, strict=True) if n == number)
    return any(f"def {problem.name}(" in cell for submission in same for cell in submission.code)


def _load_problems(path: Path) -> list[Problem]:
    problems = runpy.run_path(str(path)).get("PROBLEMS")
    if not problems or not all(isinstance(problem, Problem) for problem in problems):
        raise ValueError(f"{path} must define PROBLEMS, a list of topiclab.course.problem.Problem.")
    return list(problems)


def _prepare(number: str, own: list[Problem], seed: int) -> Exercise:
    problems = list({p.name: p for p in [*course_problems().get(number, []), *own]}.values())
    cases = {p.name: p.cases(np.random.default_rng([seed, *p.name.encode()])) for p in problems}
    notebook = next((course_folder() / "exercises").glob(f"{number}_*.ipynb"), None)
    return Exercise(
        number or "own", problems, cases, read_cells(notebook.read_bytes()) if notebook else []
    )


def _run(
    submission: Submission, exercise: Exercise, command: list[str], seconds: int
) -> dict[str, bytes | Verdict]:
    """Return each problem's line of outcomes, or its verdict if there is nothing to run."""
    imports = [cell.source for cell in exercise.original if cell.kind == "code"][:1]
    statements, errors = statements_of(imports + submission.code)
    found: dict[str, bytes | Verdict] = {}
    tasks = []
    for problem in exercise.problems:
        name = problem.name
        if program := program_for(name, statements):
            calls = [(case.arguments, case.large) for case in exercise.cases[name]]
            tasks.append(Task(name, program, calls, problem.library, seconds))
        else:
            found[name] = (
                Verdict(name, "failed", errors[name])
                if name in errors
                else Verdict(name, "not attempted")
            )
    return found | dict(zip([task.name for task in tasks], run_tasks(command, tasks), strict=True))


def _judge(submission: Submission, exercise: Exercise, found: dict[str, bytes | Verdict]) -> Result:
    if submission.note or not any(
        p.name in cell for p in exercise.problems for cell in submission.code
    ):
        note = submission.note or "It has none of the functions of any exercise."
        return Result(submission.file, submission.student, note=note)
    verdicts = []
    for problem in exercise.problems:
        cases, line = exercise.cases[problem.name], found[problem.name]
        verdicts.append(
            line
            if isinstance(line, Verdict)
            else judge(problem, cases, wire.decode(line, len(cases)))
        )
    original = exercise.original or [
        cell._replace(source="") for cell in submission.cells if cell.question
    ]
    texts = (
        written_answers(submission.cells, original)
        if exercise.original
        else {c.question: c.source for c in submission.cells}
    )
    return Result(
        submission.file,
        submission.student,
        exercise.name,
        tuple(verdicts),
        tuple(p.points * bool(v) for p, v in zip(exercise.problems, verdicts, strict=True)),
        sum(problem.points for problem in exercise.problems),
        tuple(
            (cell.question, texts[cell.question], cell.points) for cell in original if cell.question
        ),
    )


def _write(results: list[Result], out: Path, seed: int) -> str:
    written = written_sheet(results, read_marks(out / "written.csv"))
    with staging(out) as scratch:
        (scratch / ".seed").write_text(str(seed))
        (scratch / "feedback").mkdir()
        pages = [f"feedback/{_page_name(result.file)}" for result in results]
        for result, page in zip(results, pages, strict=True):
            marked = written[(written["file"] == result.file) & (written["mark"] != "")]
            write_page(
                "feedback.html", scratch / page, result=result, marked=marked.to_dict("records")
            )
        write_csv(grades_sheet(results, written).assign(feedback=pages), scratch / "grades.csv")
        write_csv(written, scratch / "written.csv")
        write_page(
            "summary.html",
            scratch / "summary.html",
            problems=class_summary(results),
            results=results,
        )
    waiting = ((written["mark"] == "") & (written["answer"] != "")).sum()
    return (
        f"Graded {len(results)} files; {sum(bool(r.note) for r in results)} were unusable. "
        f"See grades.csv and summary.html in {out}.\n{waiting} answers in written.csv await a mark."
    )


def _page_name(file: str) -> str:
    readable = re.sub(r"[^\w-]+", "_", file.removesuffix(".ipynb"))[:60]
    return f"{readable}-{hashlib.sha256(file.encode()).hexdigest()[:6]}.html"
