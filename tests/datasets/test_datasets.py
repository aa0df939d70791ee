import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

import topiclab as tl
from topiclab.datasets.archives import Archive, read_archive


def test_the_speeches(speeches):
    assert speeches.shape == (14_918, 10_506)
    assert (speeches.metadata.year.min(), speeches.metadata.year.max()) == (1790, 2026)
    assert not any("[applause]" in text.lower() for text in speeches.texts)


def test_the_pictures():
    pictures, kinds = tl.datasets.fashion_mnist()
    assert pictures.shape == (2000, 784) and pictures.max() == 1
    assert set(np.unique(kinds, return_counts=True)[1]) == {200}


def test_samplers_have_their_models_means():
    beta = np.array([[0.7, 0.3, 0], [0, 0.2, 0.8]])
    samples = [
        tl.datasets.sample_lda([3, 1], beta, 3000, 20, random_state=0),
        tl.datasets.sample_mixture([0.75, 0.25], beta, 3000, 20, random_state=0),
        tl.datasets.sample_unigram([0.75, 0.25] @ beta, 3000, 20, random_state=0),
    ]
    for sample in samples:
        np.testing.assert_allclose(sample.corpus.counts.mean(axis=0), [10.5, 5.5, 4], rtol=0.06)
    mixed = [(s.corpus.counts[:, [0, 2]].toarray().min(axis=1) > 0).mean() for s in samples]
    assert mixed[1] == 0 < mixed[0] < mixed[2]


def test_the_research_corpora(research_corpora):
    ap, med, cranfield = tl.datasets.associated_press(), tl.datasets.med(), tl.datasets.cranfield()
    assert (*ap.shape, ap.counts.sum()) == (2246, 10_473, 435_838)
    assert (*med.relevant.shape, med.relevant.sum()) == (30, 1033, 696)
    assert (*cranfield.relevant.shape, cranfield.relevant.sum()) == (225, 1400, 1612)
    assert cranfield.documents.empty.sum() == 2


def packed(content):
    buffer, member = io.BytesIO(), tarfile.TarInfo("folder/words.txt")
    member.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """An archive on a server of our own, and the reply, which a test may spoil."""
    reply = {"status": 200, "body": packed(b"oak elm"), "requests": 0}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply["requests"] += 1
            self.send_response(reply["status"])
            self.send_header("Content-Length", reply.get("length", len(reply["body"])))
            self.end_headers()
            self.wfile.write(reply["body"])

    monkeypatch.setenv("TOPICLAB_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/trees.tgz"
        yield Archive(url, {"words.txt": hashlib.sha256(b"oak elm").hexdigest()}), reply
        server.shutdown()


def test_an_archive_is_downloaded_once(served):
    archive, reply = served
    assert read_archive(archive) == read_archive(archive) == {"words.txt": "oak elm"}
    assert reply["requests"] == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 404},
        {"body": packed(b"oak elm")[:60]},
        {"length": 9999},
        {"body": packed(b"other")},
    ],
    ids=["missing", "truncated", "dropped", "altered"],
)
def test_a_bad_download_is_not_kept_and_says_what_to_do(served, fault, tmp_path):
    archive, reply = served
    reply.update(fault)
    with pytest.raises(OSError, match="Get trees.tgz another way and put it in") as error:
        read_archive(archive)
    assert str(tmp_path) in str(error.value) and not list(tmp_path.iterdir())


def test_a_damaged_local_copy_is_reported_and_left(served, tmp_path):
    (tmp_path / "trees.tgz").write_bytes(b"junk")
    with pytest.raises(ValueError, match="damaged"):
        read_archive(served[0])
    assert (tmp_path / "trees.tgz").read_bytes() == b"junk"
