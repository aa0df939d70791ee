import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import topiclab as tl
from topiclab.cli import app
from topiclab.evaluation.doubts import doubts
from topiclab.report import contents, results

MARKUP = "</script><img src=x onerror=document.title='hacked'>"
SUBJECTS = [
    "ship sea sail mast harbour crew",
    "tax loan debt bank coin rate",
    "oak elm ash pine leaf bark",
]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def table(path):
    return pd.read_csv(path, encoding="utf-8-sig", keep_default_na=False)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("study"), np.random.default_rng(0)
    texts = [
        " ".join(rng.choice(SUBJECTS[d % 3].split(), 900 if d == 0 else 20)) for d in range(90)
    ]
    texts[0], texts[1], texts[2] = f"{MARKUP} {texts[0]}", "", f"=1+1 {texts[2]}"
    groups = [MARKUP, "=SUM(A1)", "trees"] * 30
    pd.DataFrame({"text": texts, "group": groups, "tokens": -np.arange(90)}).to_csv(
        folder / "in.csv", index=False
    )
    result = run("fit", folder / "in.csv", "--out", folder / "out")
    assert result.exit_code == 0, result.output
    return folder, result.output


@pytest.fixture
def out(study, tmp_path):
    return shutil.copytree(study[0] / "out", tmp_path / "out")


def test_the_sweep_chooses_the_planted_k_and_says_why(study):
    assert "Chose 3 topics, of which" in study[1]


def test_each_input_document_has_one_row(out):
    rows = table(out / "documents.csv")
    assert list(rows["document"]) == list(range(90)) and list(rows["tokens (input)"]) == list(
        -np.arange(90)
    )
    assert rows.tokens[0] >= 900 and rows.main_topic[1] == rows.topic_0[1] == ""
    assert rows.drop(index=1).groupby("group").main_topic.nunique().tolist() == [1, 1, 1]
    assert rows.group[1] == "'=SUM(A1)" and rows.text_start[2].startswith("'=1+1")


def test_results_repeat_and_are_not_overwritten_unasked(study, out):
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    assert "--overwrite" in run("fit", study[0] / "in.csv", "--out", out).output
    assert run("fit", study[0] / "in.csv", "--out", out, "--overwrite").exit_code == 0
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before


def test_an_interrupted_fit_leaves_the_earlier_results(study, out, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    before = {path.name: path.read_bytes() for path in out.iterdir()}
    monkeypatch.setattr(results, "write_page", interrupt)
    assert run("fit", study[0] / "in.csv", "--out", out, "--topics", 2, "--overwrite").exit_code
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before


def test_names_from_a_spreadsheet_reach_everything(out):
    topics, before = table(out / "topics.csv"), table(out / "documents.csv")
    topics["name"] = ["Café société", "'=tax", ""]
    topics[::-1].to_csv(out / "topics.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    assert "Named 2 of 3" in run("report", out).output
    assert tl.load(out / "model.npz").names_ == {0: "Café société", 1: "=tax"}
    after = table(out / "documents.csv")
    assert set(after.pop("main_topic_name")) == {"Café société", "'=tax", ""}
    pd.testing.assert_frame_equal(after, before.drop(columns="main_topic_name"))


def test_a_name_that_excel_cannot_spell_is_kept(out):
    topics = table(out / "topics.csv").assign(name=["флот", "tax?", ""])
    for encoding in ("utf-8", "cp1252"):
        topics.to_csv(out / "topics.csv", index=False, encoding=encoding, errors="replace")
        run("report", out)
        assert tl.load(out / "model.npz").names_ == {0: "флот", 1: "tax?"}


def test_an_edited_table_of_documents_is_kept(out):
    (out / "documents.csv").write_text("my notes")
    assert "left as it is" in run("report", out).output
    assert (out / "documents.csv").read_text() == "my notes"


def test_results_of_format_1_still_open(tmp_path):
    folder = shutil.copytree(
        Path(__file__).parents[1] / "data/format1/results", tmp_path / "results"
    )
    assert run("report", folder).exit_code == 0
    assert "navy" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["fit", "nowhere"], "no file or folder"),
        (["report", "nowhere"], "no topics.csv"),
        (["fit", ".", "--steer", "x"], "NAME="),
    ],
)
def test_errors_are_sentences(arguments, cause):
    result = run(*arguments)
    assert result.exit_code == 1 and cause in result.output and "Traceback" not in result.output


@pytest.mark.parametrize("K", [1, 2, 3])
def test_identical_topics_get_real_places(K):
    np.testing.assert_allclose(contents.topic_map(np.ones((K, K))), np.zeros((K, 2)), atol=1e-7)


def test_weak_topics_are_flagged():
    closeness, halves = np.array([[1, 0.2], [0.2, 1]]), np.array([0.99, 0.01])
    scores = halves, np.array([False, True]), np.array([0.9, 0.1]), closeness, np.array([0.1, 0.9])
    assert list(map(len, doubts([0, 1], *scores))) == [0, 4]


def test_the_report_in_a_browser(out, browser):
    topics = table(out / "topics.csv").assign(name=[MARKUP, "", ""])
    topics.to_csv(out / "topics.csv", index=False)
    run("report", out)
    page, requests, errors = browser.new_page(viewport={"width": 390, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", errors.append)
    page.goto((out / "report.html").as_uri())
    assert page.inner_text("#name") == f"Topic 0: {MARKUP}"

    page.fill("#search", "Harbour")
    sea = tl.load(out / "model.npz").topic_of("harbour")
    assert page.inner_text("#name").startswith(f"Topic {sea}:")
    assert page.locator("#documents mark.own").count() > 20 and MARKUP in page.inner_text("#trend")
    page.fill("#search", "")
    page.locator("#map g").last.click()
    orders = []
    for weight in ("0", "1"):
        page.fill("#relevance", weight)
        orders.append(page.inner_text("#words"))
    assert orders[0] != orders[1]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.title() == "Topics of in.csv" and not errors and len(requests) == 1


def command(*arguments):
    return [sys.executable, "-c", "from topiclab.cli import app; app()", *map(str, arguments)]


def test_words_that_the_output_cannot_encode_are_spelled_out(tmp_path):
    (tmp_path / "in.txt").write_text("море парус café\nналог банк долг\n" * 10, encoding="utf-8")
    fit = command("fit", tmp_path / "in.txt", "--topics", 2, "--out", tmp_path / "out")
    done = subprocess.run(fit, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert done.returncode == 0 and not done.stderr
    assert b"caf\xe9" in done.stdout and "море".encode("unicode_escape") in done.stdout


def test_the_results_are_written_though_nobody_reads_the_output(study, tmp_path):
    fit = command("fit", study[0] / "in.csv", "--topics", 2, "--out", tmp_path)
    with subprocess.Popen(fit, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0 and (tmp_path / "report.html").exists()


@pytest.mark.parametrize("out", ["file", "file/inside", "x" * 300, "taken"])
def test_an_unwritable_out_is_refused_before_the_reading(out, study, tmp_path):
    (tmp_path / "file").write_text("mine")
    (tmp_path / "taken/report.html").mkdir(parents=True)
    result = run("fit", study[0] / "in.csv", "--out", tmp_path / out, "--overwrite")
    assert result.exit_code == 1 and "Cannot" in result.output and "Reading" not in result.output


def test_results_that_arrive_during_a_fit_are_not_overwritten(study, tmp_path, monkeypatch):
    def another_run_ends(*arguments):
        (tmp_path / "topics.csv").write_text("theirs")
        return contents.describe(*arguments)

    monkeypatch.setattr(results, "describe", another_run_ends)
    assert "--overwrite" in run("fit", study[0] / "in.csv", "--topics", 2, "--out", tmp_path).output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]
