"""One look for every figure."""

from base64 import b64encode
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from cycler import cycler
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from PIL import Image

from topiclab.core.colours import PALETTE

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "figure.figsize": (6.4, 3.4),
    "font.size": 10,
    "legend.frameon": False,
}


def use_style() -> None:
    """Make the course's style Matplotlib's default.

    >>> import topiclab as tl
    >>> tl.plots.use_style()
    """
    plt.rcParams.update(STYLE)


def panels(n: int, height: float = 3.2, **shared: Any) -> list[Axes]:
    """Start a figure of n panels side by side.

    >>> import topiclab as tl
    >>> left, right = tl.plots.panels(2, sharey=True)
    """
    size = (min(9.6, 2 + 3.8 * n), height)
    return list(
        plt.subplots(1, n, figsize=size, squeeze=False, layout="constrained", **shared)[1][0]
    )


def axes_or_new(ax: Axes | None) -> Axes:
    return plt.subplots(layout="constrained")[1] if ax is None else ax


def literal(text: Any) -> str:
    """Keep a user's dollar signs from being read as mathematics."""
    return str(text).replace("$", r"\$")


def show(description: str) -> None:
    """Display the current figure, with a description for readers who cannot see it.

    >>> import topiclab as tl
    >>> ax = tl.plots.curves(None, {"loss": [9, 4, 3]})
    >>> tl.plots.show("The loss falls, and then levels off.")
    """
    if getattr(get_ipython(), "kernel", None) is None:
        plt.show()
        return
    full, small = BytesIO(), BytesIO()
    plt.savefig(full, format="png", dpi=110, bbox_inches="tight", facecolor="white")
    plt.close()
    # 256 colours make a notebook a third of the size.
    Image.open(full).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(small, "png")
    data = {"image/png": b64encode(small.getvalue()).decode(), "text/plain": description}
    display(data, raw=True, metadata={"image/png": {"alt": description}})
