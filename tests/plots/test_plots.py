import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

import topiclab as tl
from topiclab import plots


@pytest.fixture
def fitted():
    corpus = tl.Corpus.from_texts(
        ["ship <b>sea</b> $5", "tax loan"] * 3, {"group": ["$a^$", "b"] * 3}
    )
    yield tl.LDA(2, random_state=0).fit(corpus).name_topics({1: "<i>$x^$"}), corpus
    plt.close("all")


def test_a_topic_keeps_its_name_and_colour(fitted):
    model, corpus = fitted
    for figure in (plots.topics(model, [1]), plots.trends(model, corpus, "group", [1])):
        figure.canvas.draw()  # fails if a user's dollar signs are read as mathematics
        assert figure.axes[0].get_title().startswith("topic 1: <i>")
        assert to_hex(figure.axes[0].patches[0].get_facecolor()) == plots.colour(1).lower()


def test_a_coloured_document_is_text(fitted):
    model, corpus = fitted
    html = plots.document(model, corpus, 0).data
    assert "<b>" not in html and "<i>" not in html
    assert f"ship</span><sub>{model.topic_of('ship')}</sub>" in html


def test_the_centre_of_the_simplex():
    np.testing.assert_allclose(plots.to_plane([1, 1, 1]), [[0.5, np.sqrt(3) / 6]])
