"""The topics' colours. They are not in plots/, so that the report needs no Matplotlib."""

# Okabe and Ito's colours, then Paul Tol's: both sets were made for colour-blind readers.
PALETTE = [
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933",
    "#882255", "#44AA99", "#DDCC77", "#AA4499", "#117733", "#CC6677", "#88CCEE", "#661100",
    "#6699CC", "#EE8866", "#AAAA00", "#777777",
]  # fmt: skip


def colour(k: int) -> str:
    """Return topic k's colour. Colours repeat after 20, so plots show the number too.

    >>> import topiclab as tl
    >>> tl.plots.colour(3) == tl.plots.colour(23) != tl.plots.colour(4)
    True
    """
    return PALETTE[k % len(PALETTE)]
