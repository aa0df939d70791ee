"""The `topiclab` command."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from topiclab.terminal import plain_messages, say

app = typer.Typer(
    help="A course on topic models, and tools for your own text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
MOST_TOPICS = 500

Documents = Annotated[
    Path, Argument(help="A folder or zip of documents, a table, or a file of lines.")
]
Results = Annotated[Path, Argument(metavar="DIR", help="A folder that `fit` wrote.")]
TextColumn = Annotated[str | None, Option(help="The table's column of text.")]
Sheet = Annotated[str | None, Option(help="The workbook's sheet.")]
Encoding = Annotated[str | None, Option(help="Only if it is guessed wrongly.")]
DayFirst = Annotated[
    bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024.")
]


@app.command("open")
def open_course(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Where your copy lives.")] = Path(
        "topiclab-course"
    ),
    launch: Annotated[bool, Option(help="Start JupyterLab.")] = True,
    solutions: Annotated[bool, Option(help="Include the worked solutions.")] = True,
) -> None:
    """Copy the course to a folder and start JupyterLab.

    Notebooks that you have not edited are brought up to date; running one is not editing it.
    Those that you have edited are kept, and listed.
    """
    from topiclab.course.copying import copy_course

    with plain_messages():
        new, updated, edited = copy_course(folder, solutions)
    say(f"The course is in {folder}: {len(new)} notebooks copied, {len(updated)} updated.")
    if updated:
        say("\n  ".join(["Updated, as you had not edited them:", *updated]))
    if edited:
        say("\n  ".join(["Kept, as you have edited them:", *edited]))
        say("For a fresh copy of one, rename yours and run this command again.")
    if launch:
        command = [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", "--ServerApp.root_dir=."]
        command += ["--LabApp.default_url=/lab/tree/lectures/00_start_here.ipynb"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--allow-root")
        os.chdir(folder)
        if os.name == "posix":
            os.execv(sys.executable, command)  # Ctrl+C then reaches Jupyter alone
        raise typer.Exit(subprocess.call(command))


@app.command()
def fit(
    path: Documents,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results.")] = Path(
        "topics"
    ),
    topics: Annotated[
        int | None,
        Option(
            metavar="K", min=1, max=MOST_TOPICS, help="How many topics. Chosen for you if unset."
        ),
    ] = None,
    text_column: TextColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    day_first: DayFirst = None,
    language: Annotated[str | None, Option(help="Such as french. Guessed if unset.")] = None,
    drop: Annotated[list[str] | None, Option(metavar="WORD,WORD", help="More stop words.")] = None,
    min_df: Annotated[
        int | None, Option(min=1, help="Keep the words that are in this many documents.")
    ] = None,
    stem: Annotated[bool, Option(help="Count all the forms of a word together.")] = False,
    phrases: Annotated[
        bool, Option(help="Count pairs such as 'united states' as one word.")
    ] = False,
    passage_words: Annotated[
        int, Option(min=0, help="Cut long documents into passages this long; 0 for never.")
    ] = 200,
    steer: Annotated[
        list[str] | None,
        Option(metavar="NAME=WORD,WORD", help="Seed words for one topic. Repeatable."),
    ] = None,
    seed: Annotated[int, Option(min=0, help="Another seed gives other topics.")] = 0,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace earlier results in DIR.")
    ] = False,
) -> None:
    """Find the topics of your documents, and write tables, a model and a report."""
    from topiclab import LDA, read_corpus
    from topiclab.report.notes import on_corpus
    from topiclab.report.results import FILES, check_destination, write_results
    from topiclab.selection import choose_k
    from topiclab.text.readers.counted import is_counted

    with plain_messages():
        check_destination(out, overwrite)
        if path.resolve() in [(out / name).resolve() for name in FILES]:
            raise ValueError(
                f"Writing to {out} would replace a file of yours. Choose another --out."
            )
        seed_words = dict(map(_named_words, steer or []))

        say(f"Reading {path}")
        corpus = read_corpus(
            path, text_column, sheet=sheet, encoding=encoding, day_first=day_first,
            language=language, extra_stop_words=_words(",".join(drop or [])), stem=stem,
            min_df=min_df, phrases=phrases,
            passage_words=None if is_counted(path) else passage_words or None,
        )  # fmt: skip
        say("\n".join(on_corpus(corpus, corpus.lengths, corpus.shape[1], corpus.rules)))
        steering = {
            name: [corpus.lexicon.word_for(w) for w in words] for name, words in seed_words.items()
        }
        model, notes = LDA(seed_words=steering or None, random_state=seed), []
        if topics is None:
            topics, why = choose_k(corpus, model)
            notes.append(why)
            say(why)
        say(f"Fitting {topics} topics.")
        model.set_params(n_components=topics, verbose=sys.stderr.isatty()).fit(corpus)
        say("Refitting from other starts, to see which topics come back.")
        write_results(
            model, corpus, out, title=path.resolve().name, notes=notes, overwrite=overwrite
        )
        for k, words in enumerate(model.top_words(8).to_numpy()):
            say(f"{k:3}  {', '.join(words)}")
        say(f"Open {out / 'report.html'}. To name topics, edit topics.csv; then `topiclab report`.")


@app.command()
def apply(
    folder: Results,
    path: Documents,
    out: Annotated[Path, Option(metavar="FILE", help="The CSV file to write.")],
    text_column: TextColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    day_first: DayFirst = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an earlier FILE.")] = False,
) -> None:
    """Give new documents the topics of an earlier fit, in a table like its documents.csv."""
    from topiclab.report.labelling import label_files

    reading = dict(text_column=text_column, sheet=sheet, encoding=encoding, day_first=day_first)
    with plain_messages():
        table = label_files(folder, path, out, reading, overwrite)
    say(f"Wrote {out}. Documents: {len(table):,}.")
    if n_blank := table["main_topic"].isna().sum():
        say(f"Documents with no word that the model knows, which get no topics: {n_blank:,}.")


@app.command()
def report(folder: Results) -> None:
    """Rebuild the report with the names that you typed into topics.csv."""
    from topiclab.report.results import apply_names

    with plain_messages():
        say("\n".join(apply_names(folder)))
    say(f"Open {folder / 'report.html'}.")


@app.command()
def grade(
    submissions: Annotated[Path, Argument(metavar="DIR", help="A folder or zip of notebooks.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for grades and feedback.")] = Path(
        "grades"
    ),
    problems: Annotated[Path | None, Option(help="A Python file with your own PROBLEMS.")] = None,
    seconds: Annotated[int, Option(min=1, help="The time allowed for each problem.")] = 20,
    sandbox: Annotated[
        bool, Option(help="Without it, students' code can do all that you can.")
    ] = True,
) -> None:
    """Grade submitted exercises. Run it again to add the marks that you gave written answers."""
    from topiclab.course.grading.grade import grade_class

    with plain_messages():
        say(grade_class(submissions, out, problems, seconds, sandbox))


def _words(listed: str) -> list[str]:
    return [word.strip().lower() for word in listed.split(",") if word.strip()]


def _named_words(option: str) -> tuple[str, list[str]]:
    name, _, listed = option.partition("=")
    if not name.strip() or not _words(listed):
        raise ValueError(f"--steer takes NAME=WORD,WORD, as in navy=ships,fleet. Got {option!r}.")
    return name.strip(), _words(listed)
