"""The course's models as graphs: a circle is random, a shaded one observed, and a dot fixed."""

from typing import NamedTuple

import daft
from matplotlib.figure import Figure

from topiclab.core.validation import check_choice


class Graph(NamedTuple):
    """Nodes as "name x y", edges as "from to", and plates as (label, left, bottom, right, top)."""

    title: str
    nodes: str
    edges: str
    plates: list[tuple[str, float, float, float, float]]
    fixed: str = ""


_WORDS = ("N_d", -0.55, 0.35, 0.55, 1.5)
_TOKENS = ("N_d", -0.55, 0.35, 0.55, 2.5)
_DOCUMENTS = ("D", -0.7, 0, 0.7, 3.5)
_TOPICS = ("K", 0.85, 0.35, 1.75, 1.5)
_CHAIN = "z 0 2, w 0 1, beta 1.3 1, theta 0 3"
_LDA = "alpha theta, theta z, z w, beta w"
GRAPHS = {
    "unigram": Graph(
        "unigram", "w 0 1, beta 1.3 1", "beta w", [_WORDS, ("D", -0.7, 0, 0.7, 1.65)], "beta"
    ),
    "mixture": Graph(
        "mixture",
        "pi 0 3, z 0 2, w 0 1, beta 1.3 1",
        "pi z, z w, beta w",
        [_WORDS, ("D", -0.7, 0, 0.7, 2.5), _TOPICS],
        "pi beta",
    ),
    "plsa": Graph(
        "PLSA", _CHAIN, "theta z, z w, beta w", [_TOKENS, _DOCUMENTS, _TOPICS], "theta beta"
    ),
    "asymmetric": Graph(
        "asymmetric", "d 0 3, z 0 2, w 0 1", "d z, z w", [("N", -0.7, 0.35, 0.7, 3.5)]
    ),
    "symmetric": Graph(
        "symmetric", "z 0.5 2.6, d 0 1.3, w 1 1.3", "z d, z w", [("N", -0.6, 0.35, 1.6, 3.5)]
    ),
    "lda": Graph("LDA", f"{_CHAIN}, alpha 0 4", _LDA, [_TOKENS, _DOCUMENTS, _TOPICS], "alpha beta"),
    "smoothed": Graph(
        "smoothed LDA",
        f"{_CHAIN}, alpha 0 4, eta 1.3 2",
        f"{_LDA}, eta beta",
        [_TOKENS, _DOCUMENTS, _TOPICS],
        "alpha eta",
    ),
    "variational": Graph(
        "variational family",
        "phi 0 1.8, z 0 1, gamma 0 3.9, theta 0 3, lambda 1.3 1.8, beta 1.3 1",
        "phi z, gamma theta, lambda beta",
        [_TOKENS, ("D", -0.7, 0, 0.7, 4.4), ("K", 0.85, 0.35, 1.75, 2.5)],
        "phi gamma lambda",
    ),
}


def plates(*models: str) -> Figure:
    """Draw plate diagrams side by side. The names are the keys of GRAPHS.

    >>> import topiclab as tl
    >>> figure = tl.plots.plates("mixture", "lda")
    """
    diagram = daft.PGM(grid_unit=1.9, node_unit=1.05)
    for i, model in enumerate(models):
        check_choice("A model", model, GRAPHS)
        graph, shift = GRAPHS[model], 3.0 * i
        for name, x, y in map(str.split, graph.nodes.split(",")):
            fixed, seen = name in graph.fixed.split(), name in ("w", "d")
            label = f"${name}$" if len(name) == 1 else f"$\\{name}$"
            diagram.add_node(
                f"{name}{i}",
                label,
                float(x) + shift,
                float(y),
                observed=seen,
                fixed=fixed,
                fontsize=12,
            )
        for parent, child in map(str.split, graph.edges.split(",")):
            diagram.add_edge(f"{parent}{i}", f"{child}{i}")
        for label, left, bottom, right, top in graph.plates:
            box = [left + shift, bottom, right - left, top - bottom]
            diagram.add_plate(
                box, f"${label}$", position="bottom right", rect_params={"fc": "none"}
            )
        diagram.add_text(shift - 0.6, -0.45, graph.title, fontsize=11)
    return _render(diagram)


def unrolled(model: str) -> Figure:
    """Draw "mixture" or "lda" with no plates, for two three-word documents, leaving out beta.

    >>> import topiclab as tl
    >>> figure = tl.plots.unrolled("lda")
    """
    check_choice("model", model, ["mixture", "lda"])
    lda = model == "lda"
    diagram = daft.PGM(grid_unit=1.9, node_unit=1.15)
    diagram.add_node(
        "prior", r"$\alpha$" if lda else r"$\pi$", 2.7, 1.8 + lda, fixed=True, fontsize=12
    )
    for d in range(2):
        top = f"document{d}"
        diagram.add_node(top, rf"$\theta_{d}$" if lda else f"$z_{d}$", 1 + 3.4 * d, 1.1 + lda)
        diagram.add_edge("prior", top)
        for n in range(3):
            word, topic = f"w_{{{d}{n}}}", f"z_{{{d}{n}}}"
            diagram.add_node(word, f"${word}$", n + 3.4 * d, 0, observed=True)
            if lda:
                diagram.add_node(topic, f"${topic}$", n + 3.4 * d, 1.05)
                diagram.add_edge(top, topic)
            diagram.add_edge(topic if lda else top, word)
    return _render(diagram)


def _render(diagram: daft.PGM) -> Figure:
    figure = diagram.render().figure
    figure.set_layout_engine("none")  # daft places its own axes
    return figure
