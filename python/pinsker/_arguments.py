"""Python's values as the text and the numbers that the library takes."""

import numbers
import re
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from ._native import InputError, prove

# In seconds, for `timeout=math.inf`.
FOR_EVER = 1e9


class Typed(NamedTuple):
    claim: str
    domain: str
    given: list[str]
    definitions: list[str]
    macros: str = ""


class Limits(NamedTuple):
    timeout: float | None
    digits: int | None
    seed: int
    cases: int
    using: list[str]
    take: list[str]


class Run(NamedTuple):
    n: int
    steps: int | None
    lipschitz: str
    eta: str
    noise: str
    is_temperature: bool
    sampling: str | list[int]
    shift: str


def is_from(module: str, name: str, value: object) -> bool:
    """Whether the value is of this class, without importing a package that the user has not."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_symbolic(value: object) -> bool:
    return is_from("sympy", "Basic", value)


def whole(name: str, value: object, least: int = 0) -> int:
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    if isinstance(number, bool) or not isinstance(number, numbers.Integral) or not least <= int(number) < 2**64:
        raise InputError(f"{name} must be a whole number from {least} and below 2^64, and it is {value!r}")
    return int(number)


def limits(
    timeout: object, digits: object = None, seed: object = 0, cases: object = 1000, using: Any = (), take: Any = ()
) -> Limits:
    if not (timeout is None or isinstance(timeout, numbers.Real)):
        raise InputError("the timeout must be a positive number of seconds")
    return Limits(
        None if timeout is None else min(float(timeout), FOR_EVER),
        None if digits is None else whole("digits", digits, 1),
        whole("seed", seed),
        whole("cases", cases, 1),
        [text(lemma) for lemma in several(using)],
        [text(value) for value in several(take)],
    )


def fraction(numerator: Any, denominator: Any) -> str:
    # `str` refuses a very long integer, and `Decimal` does not.
    return str(Decimal(int(numerator))) + ("" if denominator == 1 else f"/{Decimal(int(denominator))}")


def text(value: object) -> str:
    """A claim, an expression or a number. A float is the decimal that it prints as."""
    if isinstance(value, str):
        if re.search("[\ud800-\udfff]", value):
            raise InputError("the text is not valid Unicode")
        if re.search(r"[\a\b\f\v]|\t(?:heta|imes|au|an|ext|frac)|\r(?:ho|ight)", value):
            raise InputError("Python has taken a backslash for an escape; write LaTeX in a raw string, r'…'")
        return value
    if isinstance(value, bool) or is_from("sympy.logic.boolalg", "BooleanAtom", value):
        raise InputError(f"this is already {value}; write it as text, or with sympy.Eq, Le or Ge and evaluate=False")
    if is_symbolic(value):
        from ._sympy import written

        return written(value)
    if isinstance(value, numbers.Rational):
        return fraction(value.numerator, value.denominator)
    if isinstance(value, numbers.Real | Decimal):
        return str(value)
    raise InputError(f"expected text, a number or a SymPy expression, and this is of type {type(value).__name__}")


def several(value: Any) -> list[Any]:
    """One item stands for a list of it."""
    if value is None:
        return []
    if is_from("sympy", "And", value):
        return list(value.args)
    if isinstance(value, Mapping):
        raise InputError("expected one item or a list, and this is a mapping")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [part for item in value for part in several(item)]
    return [value]


def definitions(let: Any) -> list[str]:
    return [
        f"{text(item[0])}={text(item[1])}" if isinstance(item, tuple) else text(item) for item in abbreviations(let)
    ]


def abbreviations(let: Any) -> list[Any]:
    """Each is text, or a name with its value."""
    if isinstance(let, Mapping):
        return list(let.items())
    return [item.args if is_from("sympy", "Eq", item) else item for item in several(let)]


def declared_in(domain: str) -> set[str]:
    """A name inside brackets is only part of the end of a range."""
    while (shorter := re.sub(r"[(\[][^()\[\]]*[)\]]", " ", domain)) != domain:
        domain = shorter
    return set(re.findall(r"[^\W\d]\w*", domain))


def statement(claim: object, domain: Any, given: Any, let: Any, bound: Iterable[str] = ()) -> Typed:
    """A SymPy symbol that is not `bound` or defined keeps the assumptions that it was made with."""
    if isinstance(domain, Mapping):
        raise InputError("write the domain as text, such as 'x in (0,1), y > 0'")
    # SymPy turns what follows from a symbol's assumptions into True.
    stated, assumed = ([item for item in several(part) if not is_evident(item)] for part in (domain, given))
    ranges, hypotheses, defined = [text(item) for item in stated], [text(item) for item in assumed], definitions(let)
    values = [item[1] for item in abbreviations(let) if isinstance(item, tuple)]
    symbolic = [part for part in [claim, *stated, *assumed, *values] if is_symbolic(part)]
    if any(map(is_evident, [*several(domain), *several(given)])):
        ensure_assumptions_kept(claim, symbolic, declared_in(" ".join(ranges)))
    if symbolic:
        from ._sympy import assumptions

        hidden = {*bound, *(definition.split("=")[0].strip() for definition in defined)}
        own_ranges, conditions = assumptions(symbolic, hidden, declared_in(" ".join(ranges)))
        ranges = own_ranges + ranges
        hypotheses += [condition for condition in conditions if not holds_on(", ".join(ranges), condition)]
    return Typed(text(claim), ", ".join(ranges), hypotheses, defined)


def ensure_assumptions_kept(claim: object, symbolic: list[Any], declared: set[str]) -> None:
    """A hypothesis that SymPy has made True can go only if the assumptions that implied it stay in the statement."""
    carried = {symbol.name for part in symbolic for symbol in part.free_symbols if symbol.is_real}
    if not is_symbolic(claim) or declared - carried - {"in", "R", "N", "inf", "pi"}:
        raise InputError(
            "SymPy has made a hypothesis True, by the assumptions of its symbols, and those are not part of this "
            "statement; write the hypothesis as text"
        )


def is_evident(claim: object) -> bool:
    return is_from("sympy.logic.boolalg", "BooleanTrue", claim)


def holds_on(domain: str, claim: str) -> bool:
    return prove(Typed(claim, domain, [], []), limits(timeout=1, cases=1)).certificate() is not None


def generator(value: object, parameters: Iterable[str] = ()) -> Any:
    """A SymPy generator in one symbol, other than its parameters, is taken as one in x."""
    if not is_symbolic(value):
        return value
    from ._sympy import in_x

    return in_x(value, set(parameters))
