"""Find the rows of a table that are not documents: units under the header, and totals."""

import re

import numpy as np
import pandas as pd

MOST_EXTRA_ROWS = 3  # at each end
_FIGURE = r"[-+(]?\W?\s?\d[\d\s.,:/T'’-]*\W{0,2}"  # a number or a date
_TOTAL = (
    r"(?:grand |sub-?)?(?:totals?|sum|average|mean|count)|total\w*(?: g\w+)?|totaal|gesamt\w*"
    r"|summ[ae]|somme|razem|celkem|yhteensä|toplam|итого|всего|合計|合计|总计"
)


def header_rows(table: pd.DataFrame, text_column: str) -> list[int]:
    """Return the first rows that have words in columns of figures: units, or longer names."""
    columns = _columns_of_figures(table.iloc[MOST_EXTRA_ROWS - 1 :].iloc[:200])
    rows = []
    for d in range(min(MOST_EXTRA_ROWS - 1, len(table) - 2)):
        cells = _cells(table.iloc[d])
        words = [name for name in columns if cells[name] and not _is_figure(cells[name])]
        has_no_text = re.fullmatch(r"|[(\[].*[)\]]", cells[text_column])
        has_no_figure = not any(map(_is_figure, cells))
        if not (has_no_figure and len(words) >= (1 if has_no_text else 2)):
            break
        rows.append(d)
    return rows


def total_rows(table: pd.DataFrame, text_column: str) -> list[int]:
    """Return the last rows that have no text of their own, and a label or sum as totals do."""
    rows = []
    for d in range(len(table) - 1, max(len(table) - 1 - MOST_EXTRA_ROWS, 0), -1):
        cells = _cells(table.iloc[d])
        labels = cells.map(lambda cell: bool(re.fullmatch(rf"(?i)(?:{_TOTAL})\W*", cell)))
        if not all(_is_figure(cell) for cell in cells[~labels] if cell):
            break
        # "Average" may be somebody's whole review, so there the figures must bear it out.
        is_surely_label = labels.any() and not cells[text_column]
        may_be_sum = labels.any() or (cells == "").sum() > 1  # it lacks more than its text
        if not (is_surely_label or (may_be_sum and _has_sum(table.iloc[: d + 1], labels.any()))):
            break
        rows.append(d)
    return rows


def _has_sum(table: pd.DataFrame, is_labelled: bool) -> bool:
    """Whether a figure in the last row is the sum of those above, and is not so by chance."""
    for _, column in table.items():
        *above, last = pd.to_numeric(column.astype(str).str.replace(",", "."), errors="coerce")
        n_terms = np.count_nonzero(np.nan_to_num(above))
        if n_terms >= (2 if is_labelled else 3) and np.isclose(np.nansum(above), last):
            return True
    return False


def _columns_of_figures(table: pd.DataFrame) -> list[str]:
    filled = {name: [cell for cell in _cells(column) if cell] for name, column in table.items()}
    return [name for name, cells in filled.items() if np.mean([*map(_is_figure, cells)] or 0) > 0.6]


def _cells(values: pd.Series) -> pd.Series:
    return values.map(lambda cell: "" if pd.isna(cell) is True else str(cell).strip())


def _is_figure(cell: str) -> bool:
    return bool(re.fullmatch(_FIGURE, cell))
