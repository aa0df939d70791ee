"""Find a table's text column, and give the other columns their types."""

import re
import warnings
from datetime import date

import pandas as pd

from topiclab.text.readers.tables import TEXT_NAMES

_NUMERIC_DATE = r"(\d{1,2})[./-](\d{1,2})[./-](?:\d{4}|\d\d)(?:,?[ T].*)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY_AND_MONTH = rf"\d\d?\w*\.?[ -]{_MONTH}|{_MONTH}(?: \d\d?\w*)?"
_CLEAR_DATE = (
    r"\d{4}[./-]\d\d?(?:[./-]\d\d?(?:[ T].*)?)"
    rf"|\d{{4}}-\d\d|(?:\w+day,? |\w{{3}}, )?(?:{_DAY_AND_MONTH}),?[ -]\d{{2,4}}(?:,? .*)?"
)
_CODE = r"(?=.*[/@\d])[!-~]+"  # a link, an address or an identifier
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}


def text_column(table: pd.DataFrame, wanted: str | None) -> str:
    """Return `wanted`, or else the column that clearly holds the most text."""
    names = {name.casefold(): name for name in table}
    if wanted is not None:
        if wanted not in table and wanted.strip().casefold() not in names:
            raise ValueError(f"it has no column {wanted!r}. Its columns are {list(table)}")
        return wanted if wanted in table else names[wanted.strip().casefold()]
    sizes = {name: _amount_of_text(table[name]) for name in table}
    if sizes.get(names.get("text")):
        return names["text"]
    candidates = [name for name, size in sizes.items() if size > max(sizes.values()) / 3]
    named = [name for name in candidates if name.casefold() in TEXT_NAMES]
    if len(candidates) == 1 or len(named) == 1:
        return (named or candidates)[0]
    if not candidates:
        raise ValueError(f"none of its columns holds text. They are {list(table)}")
    raise ValueError(f"say which is the text column. The candidates are {candidates}")


def _amount_of_text(column: pd.Series) -> int:
    """Count the letters of the distinct cells, so that labels, links and dates score little."""
    cells = {cell[:2000] for cell in column[:5000] if isinstance(cell, str)}
    prose = (cell for cell in cells if not re.fullmatch(f"{_CODE}|{_CLEAR_DATE}", cell, re.I))
    return sum(sum(map(str.isalpha, cell)) for cell in prose)


def typed(column: pd.Series, day_first: bool | None) -> pd.Series:
    """Return a column as numbers or dates if all its cells clearly are, and otherwise as text."""
    text = column.map(lambda cell: "" if cell is None or cell != cell else str(cell).strip())
    cells = text[~text.str.casefold().isin(_MISSING)]

    def all_match(pattern: str) -> bool:
        return len(cells) > 0 and all(re.fullmatch(pattern, cell, re.I) for cell in cells.unique())

    # A leading zero or sixteen digits make an identifier, which must stay as it is written.
    number = r"[-+]?(?:0|[1-9]\d{0,14})(?:%s\d+(?:e[-+]?\d+)?)?"
    if all_match(number % r"\.") or (all_match(number % ",") and not all_match(r"[^,]*(,\d{3})?")):
        return pd.to_numeric(cells.str.replace(",", ".")).convert_dtypes().reindex(text.index)
    for thousands, point in (",.", ".,"):
        grouped = rf"[-+]?(?:0|[1-9]\d{{0,2}})(?:[{thousands}\s']\d{{3}})*(?:[{point}]\d+)?"
        if all_match(grouped) and not all_match(r"[-+]?\d+(?:[.,]\d{3})?"):
            plain = cells.str.replace(f"[{thousands}' \xa0\u202f]", "", regex=True).str.replace(
                point, "."
            )
            return pd.to_numeric(plain).convert_dtypes().reindex(text.index)
    odd = cells[pd.to_numeric(cells, errors="coerce").isna()]
    if 0 < len(odd) <= len(cells) / 5:
        warnings.warn(
            f"Column {column.name!r} is left as text, for {odd.iloc[0][:40]!r}.", stacklevel=2
        )
    if all_match(_NUMERIC_DATE) or all_match(_CLEAR_DATE) or isinstance(column.iloc[0], date):
        dates = _dates(cells, day_first, all_match(_NUMERIC_DATE))
        if dates is not None:
            return dates.reindex(text.index)
    return text.where(text != "")


def _dates(cells: pd.Series, day_first: bool | None, numeric: bool) -> pd.Series | None:
    if numeric:
        first, second = (n.astype(int) for _, n in cells.str.extract(_NUMERIC_DATE).items())
        could_be = {True: second.max() <= 12, False: first.max() <= 12}
        orders = [
            order for order, possible in could_be.items() if possible and day_first in (None, order)
        ]
        if len(orders) != 1 and not (orders and (first == second).all()):
            warnings.warn(
                f"Column {cells.name!r} is left as text: in dates such as {cells.iloc[0]}, it is "
                "not clear whether the day or the month comes first. Say which it is.",
                stacklevel=2,
            )
            return None
        day_first = orders[0]
    dates = pd.to_datetime(
        cells, format="mixed", dayfirst=bool(numeric and day_first), errors="coerce", utc=True
    )
    return None if dates.isna().any() else dates.dt.tz_localize(None).dt.as_unit("us")
