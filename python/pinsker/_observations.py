"""The columns of a data frame, or of a mapping, as random variables."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from ._arguments import is_from
from ._laws import Spellings, flat, is_missing, is_series
from ._native import InputError, variables_in

# The name of a column, its different labels, and for each row the place of its label among those.
Column = tuple[str, list[str], list[int]]
# The most columns that a message lists.
MAX_LISTED = 20


def is_table(at: Any, expression: str, definitions: list[str]) -> bool:
    """A mapping is a witness, unless the expression is about random variables and the mapping lists no joint law."""
    if not isinstance(at, Mapping):
        return is_from("pandas", "DataFrame", at)
    if "variables" in at or "masses" in at:
        return False

    def variables(columns: list[str]) -> list[str] | None:
        try:
            return variables_in(expression, definitions, columns)
        except InputError:
            return None

    # `H(P)` has a meaning with no columns: it is about the law P, whose masses the mapping then lists.
    return variables([]) != [] and bool(variables([str(name) for name in at]))


def named_columns(table: Any, expression: str, definitions: list[str]) -> list[Column]:
    """The columns that the expression names. No other is looked at."""
    columns = list(table.items())
    names = [str(name) for name, _ in columns]
    listed = ", ".join(f"`{name}`" for name in names[:MAX_LISTED]) + (", …" if len(names) > MAX_LISTED else "")
    try:
        variables = variables_in(expression, definitions, names)
    except InputError as error:
        raise InputError(f"at= has the columns {listed}: {error}") from None
    for variable in variables:
        if variable not in names:
            raise InputError(f"at= has the columns {listed}: there is no column `{variable}`")

    chosen = [(str(name), values) for name, values in columns if str(name) in variables]
    indexes = [values.index for _, values in chosen if is_series(values)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError("the series have different indexes; put them in one data frame, which matches their rows")
    return [numbered(name, values) for name, values in chosen]


def numbered(name: str, values: Any) -> Column:
    """Labels that are equal in Python, or that print alike, are one label."""
    if is_series(values):
        values = values.tolist()
    elif hasattr(values, "__array__"):
        values = flat(values).tolist()
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"the column `{name}` must be a list of labels, and it is of type {type(values).__name__}")

    places: dict[Any, int] = {}
    try:
        rows = [places.setdefault(label, len(places)) for label in values]
    except TypeError as error:
        raise InputError(f"a value of `{name}` is no label: {error}") from None

    # The library takes an empty label as missing, and names its row.
    spellings = Spellings()
    return name, ["" if is_missing(label) else spellings.of(label) for label in places], rows
