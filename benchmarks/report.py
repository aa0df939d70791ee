"""Write the tables of ratios in docs/benchmarks.md, and its figure, from results.json."""

import re
from itertools import product
from math import inf
from pathlib import Path
from statistics import median
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from benchmarks import records
from topiclab import plots

DOCS = Path(__file__).parents[1] / "docs"
CORPORA = {"sotu": "Speeches", "ap": "AP", "kos": "KOS", "20news": "20 Newsgroups"}
WORK = {
    "plsa": ("PLSA", "enstop", 20),
    "kl-nmf": ("NMF, KL", "scikit-learn", 20),
    "nmf": ("NMF, squared", "scikit-learn", 5),
    "vq": ("vector quantization", "scikit-learn", 4),
    "lsi": ("LSI", "scikit-learn", 2),
    "pca": ("sparse PCA", "scikit-learn", 2),
    "counts": ("text to counts", "scikit-learn", 2),
    "projection": ("random projection", "scikit-learn", 1),
    "coherence": ("coherence", "gensim", 2),
    "kernel-pca": ("kernel PCA", "scikit-learn", 1),
    "fairness": ("topica against itself", "topica", 0),
}


def cell(result: dict[str, Any] | None, goal: float) -> str:
    if result is None:
        return "–"
    peers = {name: runner["seconds"] for name, runner in result["runners"].items()}
    if (ours := peers.pop("topiclab")) is None:
        return "*never*"
    ratio = min(filter(None, peers.values())) / ours
    text = f"{ratio:.0f}" if ratio >= 20 else f"{ratio:.1f}"
    return text if ratio >= goal else f"*{text}*"


def table(results: dict[str, Any]) -> str:
    rows = [["Work", "Fastest of", "Goal", *CORPORA.values()], ["---"] * (3 + len(CORPORA))]
    for work, (title, peers, goal) in WORK.items():
        cells = [
            [cell(results.get(f"{work} {c} {K}"), goal) for K in (10, 50, 200)] for c in CORPORA
        ]
        rows.append([title, peers, str(goal or 1), *map(" / ".join, cells)])
    return markdown(rows)


def default_lda_table(results: dict[str, Any]) -> str:
    rows = [["Corpus", "K", "Ours, s", "Fastest peer", "Its time, s", "Ratio", "Our perplexity"]]
    rows += [["---"] * len(rows[0])]
    for corpus, K in product(CORPORA, (10, 50, 200)):
        result = results[f"default-lda {corpus} {K}"]
        seconds = {
            name: median(run[name]["seconds"] if run[name] else inf for run in result["runs"])
            for name in ("topiclab", "topica", "tomotopy")
        }
        ours, peer = seconds.pop("topiclab"), min(seconds, key=seconds.__getitem__)
        gain = (
            1 - median(run["topiclab"]["perplexity"] for run in result["runs"]) / result["target"]
        )
        figures = [f"{ours:.2f}", peer, f"{seconds[peer]:.2f}", f"{seconds[peer] / ours:.1f}"]
        rows.append([CORPORA[corpus], str(K), *figures, f"{gain:.1%} lower"])
    return markdown(rows)


def markdown(rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in rows) + "\n\n"


def draw(results: dict[str, Any]) -> None:
    plots.use_style()
    losses = {"plsa": "KL divergence", "kl-nmf": "KL divergence", "nmf": "squared error"}
    for ax, (work, loss) in zip(plots.panels(3, 4.2), losses.items(), strict=True):
        result = results[f"{work} sotu 50"]
        for name, runner in result["runners"].items():
            trials = np.array(runner["trials"])
            mark = "o-" if name == "topiclab" else "s-"
            ax.plot(trials[:, 1], trials[:, 2], mark, markersize=3, linewidth=0.6, label=name)
        ax.axhline(result["target"], color="grey", linestyle=":")
        ax.set(xscale="log", xlabel="seconds", ylabel=loss, title=WORK[work][0])
        ax.set_ylim(top=min(ax.get_ylim()[1], 1.4 * np.float64(result["target"])))
        ax.minorticks_off()
        ax.set_xlim(0.08, 60)
        ax.legend(fontsize=8, loc="upper center", bbox_to_anchor=(0.5, -0.22))
    plt.savefig(DOCS / "time_to_quality.png", dpi=110)


if __name__ == "__main__":
    measured, page = records.read(), DOCS / "benchmarks.md"
    text = re.sub(r"(?s)\| Work \| Fastest.*?\n\n", table(measured), page.read_text("utf-8"))
    text = re.sub(r"(?s)\| Corpus \| K \|.*?\n\n", default_lda_table(measured), text)
    page.write_text(text, "utf-8")
    draw(measured)
