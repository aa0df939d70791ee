"""Pictures of a fitted model. A topic keeps its number and colour in all of them."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from topiclab.core.arrays import Matrix, largest
from topiclab.core.base import Model
from topiclab.core.colours import colour
from topiclab.evaluation.interpretation import prevalence
from topiclab.plots.charts import curves
from topiclab.plots.style import axes_or_new, literal, panels
from topiclab.selection import best_k
from topiclab.text.corpus import Corpus


def topics(model: Model, which: Sequence[int] | None = None, n: int = 8) -> Figure:
    """Draw the n heaviest words of each topic, or of the topics in `which`."""
    words = model.top_words(n).to_numpy()
    weights = np.take_along_axis(model.components_, largest(model.components_, n), axis=1)
    figure, axes = _grid(model, which, 0.55 + 0.19 * words.shape[1])
    for k, ax in axes.items():
        ax.barh([literal(word) for word in words[k]], weights[k], color=colour(k))
        ax.set_title(_title(model, k), fontsize=10)
        ax.invert_yaxis()
        ax.xaxis.set_major_locator(MaxNLocator(2))
        ax.tick_params(labelsize=9, length=2)
    figure.supxlabel("weight of the word in the topic", fontsize=10)
    return figure


def trends(model: Model, corpus: Corpus, by: Any, which: Sequence[int] | None = None) -> Figure:
    """Draw each topic's share of the tokens against `by`, as `prevalence` takes it.

    Numbers and dates give curves, and other labels give bars.
    """
    shares, words = prevalence(model, corpus, by), model.top_words(3).to_numpy()
    ordered = shares.index.dtype.kind in "ifM"
    figure, axes = _grid(model, which, 1.8 if ordered else 0.9 + 0.22 * len(shares))
    for k, ax in axes.items():
        if ordered:
            ax.fill_between(shares.index, shares.iloc[:, k], color=colour(k))
            ax.set_ylim(bottom=0)
        else:
            ax.barh([literal(group) for group in shares.index], shares.iloc[:, k], color=colour(k))
        axis = ax.yaxis if ordered else ax.xaxis
        axis.set(
            major_locator=MaxNLocator(3, steps=[1, 2, 5]),
            major_formatter=FuncFormatter(lambda x, _: f"{100 * x:g}%"),
        )
        ax.set_title(f"{_title(model, k)}\n{literal(', '.join(map(str, words[k])))}", fontsize=9)
        ax.tick_params(labelsize=9)
    names = literal(shares.index.name or "group"), "share of tokens"
    figure.supxlabel(names[not ordered], fontsize=10)
    figure.supylabel(names[ordered], fontsize=10)
    return figure


def proportions(theta: Matrix, names: Any = None, ax: Axes | None = None, **labels: Any) -> Axes:
    """Draw each row of theta as a bar that is divided among the topics."""
    ax, rows = axes_or_new(ax), np.arange(len(theta))
    starts = theta.cumsum(axis=1) - theta
    for k, shares in enumerate(theta.T):
        parts = ax.barh(rows, shares, left=starts[:, k], color=colour(k), edgecolor="white")
        numbers = [str(k) if share > 0.06 else "" for share in shares]
        ax.bar_label(parts, numbers, label_type="center", color="white", fontweight="bold")
    ax.set_yticks(rows, None if names is None else [literal(name) for name in names])
    ax.set(**{"xlim": (0, 1), "xlabel": "share of each topic", **labels})
    ax.yaxis.set_inverted(True)
    return ax


def sweep(table: pd.DataFrame) -> Figure:
    """Draw the scores of `tl.sweep` against K, with a line at `tl.best_k`."""
    table = table.dropna(axis=1)
    better = {"perplexity": "lower", "coherence": "higher", "diversity": "higher"}
    for ax, score in zip(panels(table.shape[1], 2.7), table, strict=True):
        title = f"{score} ({better[score]} is better)"
        curves(table.index, {score: table[score]}, ax, xlabel="K", xscale="log", title=title)
        if "perplexity" in table:
            ax.axvline(best_k(table), color="grey", linestyle=":")
    return plt.gcf()


def _title(model: Model, k: int) -> str:
    return literal(f"topic {k}: {model.names_[k]}" if k in model.names_ else f"topic {k}")


def _grid(model: Model, which: Any, height: float) -> tuple[Figure, dict[int, Axes]]:
    K = len(model.components_)
    chosen = list(dict.fromkeys(range(K) if which is None else which))
    if not chosen or not set(chosen) <= set(range(K)):
        raise ValueError(f"which must list topics from 0 to {K - 1}, got {which!r}.")
    rows = -(-len(chosen) // 4)
    columns = -(-len(chosen) // rows)
    figure = plt.figure(figsize=(2.4 * max(columns, 2), 0.3 + height * rows), layout="constrained")
    return figure, {k: figure.add_subplot(rows, columns, i + 1) for i, k in enumerate(chosen)}
