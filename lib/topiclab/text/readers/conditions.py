"""Choose rows by conditions on their metadata, such as `year >= 1990 and party = Labour`.

A condition is parsed here and never evaluated, so it can run no code.
"""

import operator
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from topiclab.core.arrays import Vector

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CONDITION = re.compile(r"\s*(.+?)\s*(==|!=|<=|>=|=|<|>)\s*(.*?)\s*", re.DOTALL)
_QUOTED = r"""(?<!\w)(?:"[^"]*"|'[^']*'|`[^`]*`)"""
_COMPARISON_FOLLOWS = r"(?=[^<>=]+[<>=])"  # so that "Health and Care" can be a value


def rows_where(metadata: pd.DataFrame, where: str | Sequence[str]) -> Vector:
    """Return the numbers of the rows that meet every condition."""
    conditions = [where] if isinstance(where, str) else where
    parts = [part for each in conditions for part in _split(each, f" and {_COMPARISON_FOLLOWS}")]
    (rows,) = np.nonzero(np.all([_meets(metadata, part) for part in parts], axis=0))
    if len(rows) == 0:
        raise ValueError(f"No row has {' and '.join(conditions)}.")
    return rows


def _meets(metadata: pd.DataFrame, condition: str) -> Vector:
    if not (match := _CONDITION.fullmatch(condition)):
        raise ValueError(f"A condition is like party=Labour or year>=1990; got {condition!r}.")
    name, sign, value = match.groups()
    names = {str(known).casefold(): known for known in metadata}
    if (name := _unquoted(name).casefold()) not in names:
        raise ValueError(f"There is no column {match[1]!r}. The metadata has {list(metadata)}.")
    column = metadata[names[name]]
    if sign in COMPARISONS:
        if column.dtype.kind not in "iufM":
            raise ValueError(f"{sign} needs numbers or dates, but {column.name!r} holds text.")
        met = COMPARISONS[sign](*_comparable(column, _unquoted(value)))
    else:
        met = np.any([_equals(column, _unquoted(one)) for one in _split(value, r"\|")], axis=0)
        met = column.notna() & ~met if sign == "!=" else met
    return pd.Series(met).fillna(False).to_numpy(bool)


def _equals(column: pd.Series, value: str) -> Vector:
    equal = operator.eq(*_comparable(column, value)).fillna(False).to_numpy(bool)
    if not equal.any():  # most likely a slip, which would otherwise change the rows unnoticed
        common = ", ".join(map(str, column.value_counts().index[:8]))
        raise ValueError(f"No row has {column.name} = {value}. Its commonest values are {common}.")
    return equal


def _comparable(column: pd.Series, value: str) -> tuple[pd.Series, Any]:
    """Return both sides as one type. A year or month stands for all of its days."""
    try:
        if column.dtype.kind == "M":
            if not re.fullmatch(r"\d{4}(-\d\d){0,2}", value):
                raise ValueError(value)
            period = pd.Period(value)
            return column.dt.to_period(period.freq), period
        if column.dtype.kind in "iuf":
            return column, float(value)
    except ValueError as error:
        kind = (
            "dates, written as 2020, 2020-03 or 2020-03-15"
            if column.dtype.kind == "M"
            else "numbers"
        )
        raise ValueError(f"{column.name!r} holds {kind}; got {value!r}.") from error
    return column.astype("str").str.casefold(), value.casefold()


def _split(text: str, separator: str) -> list[str]:
    """Split at a separator, except between quotation marks."""
    hidden = re.sub(_QUOTED, lambda quoted: "_" * len(quoted.group()), text)
    edges = [edge for found in re.finditer(separator, hidden) for edge in found.span()]
    return [text[a:b] for a, b in zip([0, *edges[1::2]], [*edges[::2], None], strict=True)]


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text
