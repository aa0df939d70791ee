"""`tl.write_results` and `topiclab apply`."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import topiclab as tl
from topiclab.cli import app


def run(line):
    return CliRunner().invoke(app, line.split())


@pytest.fixture(scope="module")
def study(tmp_path_factory, speeches):
    folder, rows = tmp_path_factory.mktemp("study"), range(0, 14_000, 100)
    bodies = [" ".join(speeches.texts[d : d + (12 if d % 700 == 0 else 1)]) for d in rows]
    table = {"body": ["", *bodies[1:]], "text": "see the body", "day": "01/02/2024"}
    pd.DataFrame(table).to_csv(folder / "in.csv", index=False)
    options = "--topics 5 --stem --phrases --text-column body --day-first"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert run(f"fit in.csv --out results {options}").exit_code == 0
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(study, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(study, tmp_path / "study"))


def test_apply_repeats_the_table_of_documents():
    assert run("apply results in.csv --out again.csv").exit_code == 0
    assert Path("again.csv").read_bytes() == Path("results/documents.csv").read_bytes()


def test_new_files_get_what_their_texts_got_in_the_fit():
    pd.read_csv("in.csv")[5:9].to_csv("new.csv", index=False)
    Path("lines.txt").write_text("the of and\n" + pd.read_csv("in.csv").body[8], encoding="utf-8")
    fitted = pd.read_csv("results/documents.csv").filter(like="topic_")
    run("apply results new.csv --out a.csv")
    np.testing.assert_array_equal(pd.read_csv("a.csv").filter(like="topic_"), fitted[5:9])
    assert "get no topics: 1" in run("apply results lines.txt --out b.csv").output
    np.testing.assert_array_equal(pd.read_csv("b.csv").filter(like="topic_"), fitted.loc[[0, 8]])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("apply results in.csv --out in.csv --overwrite", "would replace"),
        ("apply results in.csv --out results/documents.csv --overwrite", "would replace"),
        ("apply results in.csv --out mine.csv", "--overwrite"),
        ("apply results in.csv --out new.xlsx", "must end in .csv"),
        ("apply nowhere in.csv --out new.csv", "no model.npz"),
        ("apply old lines.txt --out new.csv", "does not know how its text was counted"),
    ],
)
def test_apply_refuses_with_the_cause_and_changes_nothing(line, cause):
    shutil.copytree(Path(__file__).parents[1] / "data/format1/results", "old")
    for name in ("mine.csv", "lines.txt"):
        Path(name).write_text("ship sea")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert (result := run(line)).exit_code == 1 and cause in result.output
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_a_notebook_gets_the_folder_of_the_command():
    options = {"stem": True, "phrases": True, "passage_words": 200, "day_first": True}
    corpus = tl.read_corpus("in.csv", "body", **options)
    tl.write_results(tl.find_topics(corpus, 5), corpus, "mine")
    for path in Path("results").iterdir():
        assert (Path("mine") / path.name).read_bytes() == path.read_bytes()


def test_edits_reach_every_file_and_the_page(browser):
    texts = pd.read_csv("in.csv").body.rename(lambda d: f"speech {d}")
    model = tl.load("results/model.npz").merge_topics([1, 2]).drop_topics([0])
    tl.write_results(model, texts, "edited")
    topics = pd.read_csv("edited/topics.csv")
    topics.assign(name=["", "", "last"]).to_csv("edited/topics.csv", index=False)
    assert list(topics.topic) == [1, 3, 4] and "Named 1 of 3" in run("report edited").output

    before, after = (pd.read_csv(f"{name}/documents.csv") for name in ("results", "edited"))
    assert list(after.id) == list(texts.index) and "topic_0" not in after
    np.testing.assert_allclose(after.topic_1, before.topic_1 + before.topic_2, atol=2e-5)
    assert set(after.main_topic.dropna()) == {1, 3, 4}
    assert set(after.main_topic[after.main_topic_name == "last"]) == {4}

    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)
    page.goto(Path("edited/report.html").resolve().as_uri())
    assert [text.strip() for text in page.locator("#list b").all_inner_texts()] == ["1", "3", "4"]
    page.locator("#list button").last.click()
    assert page.inner_text("#name") == "Topic 4: last" and "id: speech" in page.inner_text(
        "#documents"
    )
    assert page.locator("#documents mark.own").first.get_attribute("title") == "topic 4"
    assert not errors


def test_another_tools_topics_get_a_report_with_blank_stability(blocks, browser):
    tl.write_results(
        tl.Topics(blocks.beta, blocks.corpus.vocabulary), blocks.corpus[::-3], "theirs"
    )
    assert pd.read_csv("theirs/topics.csv").stability.isna().all()
    documents = pd.read_csv("theirs/documents.csv")
    assert list(documents.main_topic) == list(blocks.theta.argmax(axis=1)[documents.document])
    assert run("report theirs").exit_code == 0
    page = browser.new_page()
    page.goto(Path("theirs/report.html").resolve().as_uri())
    assert "stability not known" in page.inner_text("#scores")
    assert "Stability needs refits" in page.inner_text("body")


def test_a_model_that_was_swapped_in_is_not_reported_under_the_old_topics():
    tl.save(tl.load("results/model.npz").merge_topics([0, 1]), "results/model.npz")
    assert "use tl.write_results" in run("report results").output
