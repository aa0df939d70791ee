import csv
import gzip
import io
import shutil
import zipfile

import docx
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import topiclab as tl

TEXTS = [
    'The café’s crème brûlée, "très bon"; we went back',
    "",
    "Cod and eel\nfor €5, by the sea",
    "A naïve menu – nothing else",
]
TABLE = pd.DataFrame(
    {
        "id": ["007", "008", "010", "011"],
        "date": pd.to_datetime(["2024-01-31", "2024-02-01", "2024-03-15", "2024-12-02"]).as_unit(
            "us"
        ),
        "stars": [4.5, 3, 1, 2.5],
        "opinion": TEXTS,
    }
)


def as_csv(**settings):
    return TABLE.to_csv(index=False, **settings)


CSV_FILES = {
    "clean": as_csv().encode(),
    "semicolons and decimal commas": as_csv(sep=";", decimal=",").encode(),
    "tabs": as_csv(sep="\t").encode(),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL).encode(),
    "bom": as_csv().encode("utf-8-sig"),
    "utf-16": as_csv(sep="\t").encode("utf-16"),
    "windows-1252": as_csv().encode("cp1252"),
    "crlf": as_csv().replace("\n", "\r\n").encode(),
    "empty rows": ("\n" + as_csv().replace("\n008", "\n,,,\n\n008") + ",,,\n").encode(),
    "title": ("Reviews, by month\n\n" + as_csv()).encode(),
    "padded title": ("Reviews;;;\nExported:;today;;\n" + as_csv(sep=";")).encode(),
    "fenced": f"```csv\n{as_csv()}```\n".encode(),
    "full-width digits": as_csv().replace("4.5", "４．５").encode(),
    "sep line": ("sep=;\n" + as_csv(sep=";")).encode(),
    **{
        f"dates {f}": as_csv(date_format=f).encode()
        for f in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%B %d, %Y", "%d-%b-%Y")
    },
}


def assert_is_the_table(corpus):
    assert corpus.texts == TEXTS
    assert corpus.metadata.to_dict("list") == TABLE.drop(columns="opinion").to_dict("list")


@pytest.mark.parametrize("content", CSV_FILES.values(), ids=CSV_FILES)
def test_a_csv_file_as_people_save_it(content, tmp_path):
    (tmp_path / "REVIEWS.CSV").write_bytes(content)
    assert_is_the_table(tl.read_corpus(tmp_path / "REVIEWS.CSV"))


@pytest.mark.parametrize("suffix", ["xlsx", "jsonl", "parquet"])
def test_other_tables(suffix, tmp_path):
    path = tmp_path / f"reviews.{suffix}"
    writers = {
        "xlsx": lambda: TABLE.to_excel(path, index=False, startrow=2, startcol=1),
        "jsonl": lambda: TABLE.to_json(path, orient="records", lines=True, date_format="iso"),
        "parquet": lambda: TABLE.to_parquet(path),
    }
    writers[suffix]()
    assert_is_the_table(tl.read_corpus(path))


def read(tmp_path, content, name="a.csv", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tl.read_corpus(tmp_path / name, **options)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text\n"oak, elm"\n""\ncod; eel\n', ["oak, elm", "", "cod; eel"]),
        ("text\noak, elm\ncod, eel\n", ["oak, elm", "cod, eel"]),
        ("My notes\ntext\noak elm\ncod eel\n", ["oak elm", "cod eel"]),
        (",text\n0,oak elm\n1,NA\n", ["oak elm", "NA"]),
        ('n\tsaid\n1\t"Oak" she said\n2\tcod eel\n', ['"Oak" she said', "cod eel"]),
        ("n;said, in full\n1;oak, elm\n2;cod, eel\n", ["oak, elm", "cod, eel"]),
        ("n,text\n1," + "oak " * 1_000_000 + "\n", ["oak " * 1_000_000]),
    ],
    ids=[
        "one column",
        "unquoted column",
        "titled column",
        "index",
        "raw tabs",
        "commas in prose",
        "huge cell",
    ],
)
def test_awkward_tables(content, texts, tmp_path):
    assert read(tmp_path, content).texts == texts


def test_an_accent_far_into_an_old_windows_file(tmp_path):
    content = ("plain words here\n" * 30_000 + "the café’s crème brûlée\n").encode("cp1252")
    assert read(tmp_path, content, "a.txt").texts[-1] == "the café’s crème brûlée"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.csv",
            "pros,cons\ngood food here,slow service there\n",
            r"candidates are \['pros', 'cons'\]",
        ),
        ("a.csv", "n,text\n1,oak\n2,elm\n3,cod, eel\n4,ash\n", "row 4 has 3 cells"),
        ("a.csv", 'n,text\n1,"oak\n2,elm\n', "not valid CSV"),
        ("a.csv", "1,the food was very good here\n2,the wine was not so good\n", "column names"),
        ("a.csv", "a,b\n1,2\n", "none of its columns holds text"),
        ("a.csv", "place,text\nnorth,\nsouth,\n", "column 'text' holds no text"),
        ("a.csv", "", "empty"),
        ("a.csv", "n,text\n", "no documents"),
        ("a.jsonl", '{"text": "oak"}\n{"text": \n', "line 2"),
        ("a.xlsx", "not a workbook", "damaged"),
        ("a.zip", "not a zip", "damaged"),
        ("a.parquet", "not parquet", "a.parquet"),
        ("a.pages", "oak", "not supported"),
        ("a.ldac", "1 0:1\n", "list of words is missing"),
    ],
)
def test_a_bad_or_ambiguous_file_names_its_cause(name, content, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, content, name)


def test_ambiguous_dates_are_not_guessed(tmp_path):
    content = "date,text\n01/02/2024,oak\n03/04/2024,elm\n"
    with pytest.warns(UserWarning, match="day or the month"):
        assert read(tmp_path, content).metadata.date[0] == "01/02/2024"
    assert read(tmp_path, content, day_first=True).metadata.date[0] == pd.Timestamp("2024-02-01")


def test_several_sheets_are_named(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as writer:
        for name in ("north", "south"):
            TABLE.to_excel(writer, sheet_name=name, index=False)
    with pytest.raises(ValueError, match="north.*south"):
        tl.read_corpus(tmp_path / "a.xlsx")
    assert_is_the_table(tl.read_corpus(tmp_path / "a.xlsx", sheet="south"))


def test_lines(tmp_path):
    assert read(tmp_path, "oak elm\r\n\r\ncod\x0ceel\r\n\r\n", "a.txt").texts == [
        "oak elm",
        "",
        "cod\x0ceel",
    ]


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_of_mixed_files(zipped, tmp_path):
    root = tmp_path / "study"
    for folder in ("north", "south", "__MACOSX", ".git"):
        (root / folder).mkdir(parents=True)
    (root / "north/10.TXT").write_text("Un café très élégant à Noël", "utf-16")
    (root / "north/2.txt").write_text("")
    word = docx.Document()
    word.add_paragraph("oak elm")
    word.add_table(1, 1).cell(0, 0).text = "ash"
    word.save(root / "south/a.docx")
    for name, text in {"b.pdf": "cod eel", "scan.pdf": ""}.items():
        plt.figure().text(0.5, 0.5, text).figure.savefig(root / "south" / name)
    for name in (
        "south/broken.docx",
        "south/photo.jpg",
        ".DS_Store",
        "south/~$a.docx",
        "Thumbs.db",
        "__MACOSX/a.txt",
        ".git/HEAD",
    ):
        (root / name).write_bytes(b"\0junk")

    path = shutil.make_archive(tmp_path / "all", "zip", tmp_path, "study") if zipped else root
    with pytest.warns(UserWarning, match="Skipped 3:"):
        corpus = tl.read_corpus(path)
    assert [text.split() for text in corpus.texts] == [
        [],
        ["Un", "café", "très", "élégant", "à", "Noël"],
        ["oak", "elm", "ash"],
        ["cod", "eel"],
    ]
    assert list(corpus.metadata.label) == ["north", "north", "south", "south"]
    assert list(corpus.skipped) == ["south/broken.docx", "south/photo.jpg", "south/scan.pdf"]
    assert "OCR" in corpus.skipped["south/scan.pdf"]


def test_a_zip_that_unpacks_too_large_is_refused_unread(tmp_path, monkeypatch):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "oak " * 10**6)
    monkeypatch.setattr("topiclab.text.readers.read.MOST_IN_MEMORY", 10**6)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(ValueError, match="add up to 4 MB, and the limit is 1 MB"):
        read(tmp_path, buffer.getvalue(), "a.zip")


def test_ldac_and_uci_give_the_same_matrix(tmp_path):
    for name in ("vocab.txt", "vocab.trees.txt"):
        (tmp_path / name).write_text("oak\nelm\nash\n")
    ldac = read(tmp_path, "2 0:1 2:3\n0\n1 1:2\n0\n", "trees.ldac")
    uci = read(tmp_path, gzip.compress(b"4\n3\n3\n1 1 1\n1 3 3\n3 2 2\n"), "docword.trees.txt.gz")
    for corpus in (ldac, uci):
        assert corpus.to_frame().to_dict("list") == {
            "oak": [1, 0, 0, 0],
            "elm": [0, 0, 2, 0],
            "ash": [3, 0, 0, 0],
        }


def test_a_stream_gives_the_same_counts_and_can_be_read_twice(speeches, tmp_path):
    speeches.metadata.assign(text=speeches.texts)[:900].to_csv(
        path := tmp_path / "a.csv", index=False
    )
    whole, stream = tl.read_corpus(path), tl.CorpusStream(path, batch_size=400)
    assert [len(batch) for batch in stream] == [400, 400, 100]
    np.testing.assert_array_equal(stream.vocabulary, whole.vocabulary)
    np.testing.assert_array_equal(
        np.vstack([b.counts.toarray() for b in stream]), whole.counts.toarray()
    )
    assert "states" in tl.CorpusStream(path, max_words=5).vocabulary


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "7"], [1234.5, 7]),
        (["1.234,5", "7"], [1234.5, 7]),
        (["1.5E+03", "NA"], [1500]),
        (["1,234", "7"], ["1,234", "7"]),
    ],
)
def test_numbers_are_read_only_when_they_are_clear(cells, values, tmp_path):
    content = "n\ttext\n" + "".join(f"{cell}\toak elm\n" for cell in cells)
    assert list(read(tmp_path, content).metadata.n.dropna()) == values
