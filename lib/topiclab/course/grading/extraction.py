"""Pick out of a notebook one function, and just the statements that it depends on.

Nothing else is run, so a stray cell cannot cost marks, and the order of the cells hardly matters.
"""

import ast
import re
import symtable
import warnings
from typing import NamedTuple

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


class Statement(NamedTuple):
    source: str
    sets: set[str]
    uses: set[str]
    is_definition: bool
    is_blank: bool


def statements_of(cells: list[str]) -> tuple[list[Statement], dict[str, str]]:
    """Return the top-level statements, and the syntax error of each function that has one."""
    statements, errors = [], {}
    for cell in cells:
        try:
            statements += _parse(cell)
        except SyntaxError, ValueError, RecursionError, MemoryError:
            # Blank out IPython's magics, then save what can be saved of the cell, block by block.
            plain = re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", cell)
            for block in re.split(r"(?m)^(?!(?:else|elif|except|finally)\b)(?=[A-Za-z_])", plain):
                try:
                    statements += _parse(block)
                except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                    if match := re.match(r"def (\w+)", block):
                        errors[match.group(1)] = f"{type(error).__name__}: {error}"
    return statements, errors


def program_for(name: str, statements: list[Statement]) -> list[str]:
    """Return what to run to define `name`, or nothing if the notebook never attempts it."""
    statements = [statement for statement in statements if not statement.is_blank]
    if not any(name in statement.sets for statement in statements):
        return []
    needed, size = {name, "*"}, 0
    while size < len(needed):
        size = len(needed)
        needed = needed.union(*(s.uses for s in statements if s.sets & needed))
    chosen = [statement for statement in statements if statement.sets & needed]
    # Definitions run first as well, in case a cell was moved above one that it uses.
    return [s.source for s in chosen if s.is_definition] + [s.source for s in chosen]


def _parse(source: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        return [_describe(node) for node in ast.parse(source).body]


def _describe(node: ast.stmt) -> Statement:
    source = ast.unparse(node)
    table = symtable.symtable(source, "<notebook>", "exec")
    sets = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        sets.add("*")
    if isinstance(node, ast.Assign | ast.AugAssign | ast.For | ast.Expr):  # a[i] = x, a.append(x)
        for part in ast.walk(node):
            stored = isinstance(part, ast.Subscript) and isinstance(part.ctx, ast.Store)
            if (
                stored
                or isinstance(part, ast.Attribute)
                and part.attr in ("append", "update", "add")
            ):
                sets |= {getattr(getattr(part, "value", None), "id", "")} - {"np"}
    body = node.body if isinstance(node, ast.FunctionDef) else []
    blank = 0 < len(body) <= 2 and ast.unparse(body[-1]).startswith("raise NotImplementedError")
    return Statement(source, sets, _global_names(table), isinstance(node, _DEFINITIONS), blank)


def _global_names(table: symtable.SymbolTable) -> set[str]:
    own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return own.union(*map(_global_names, table.get_children()))
