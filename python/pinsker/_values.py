"""Certified values, and the paper's bounds."""

import json
import os
import re
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import Any

from . import _native
from ._arguments import Run, definitions, generator, is_symbolic, limits, text, whole
from ._laws import exact, flat, is_series, one_or_two, pair, warn_of_doubts
from ._native import InputError
from ._observations import Column, is_table, named_columns
from ._results import Bounds, Number

# The keywords that each example needs, and those that it may have.
EXAMPLES = {
    "bernoulli": ({"n", "p", "p_test"}, {"f"}),
    "gaussian": ({"n", "mean", "var", "mean_test", "var_test"}, {"dim"}),
    "shift": ({"p", "q"}, {"f", "normalize", "labels"}),
}


def eval(
    expression: Any,
    p: Any = None,
    q: Any = None,
    *,
    normalize: bool = False,
    labels: bool = False,
    problem: str | os.PathLike[str] | None = None,
    at: Any = None,
    domain: str = "",
    let: Any = None,
    digits: int | None = None,
    timeout: float | None = None,
) -> Number:
    """Encloses the value to 15 digits, or to `digits`. On long arrays, 12 or fewer are the quickest.

    `p` and `q` are lists, arrays or files, or series or mappings, which are matched by label. With `normalize` they
    are counts or weights, and with `labels` raw observations. Or else the names in the expression are those of a
    `problem` file, or of `at`: a witness, or observations whose columns are the random variables, as a data frame, a
    mapping or a CSV file. `domain` declares the keys of a witness, as in `prove`; their uses often tell without it.
    """
    has_laws = p is not None or q is not None
    if has_laws + (problem is not None) + (at is not None) > 1:
        raise InputError("give p= and q=, or problem=, or at=, and only one of these")
    if (normalize or labels) and not has_laws:
        raise InputError("normalize= and labels= are for p= and q=; the laws of a witness or a problem must sum to 1")
    laws = one_or_two(p, q, normalize, labels)
    file = None if problem is None else path(problem)
    typed, defined = text(expression), definitions(let)
    where = point(at, typed, defined)
    shown, notes = _native.evaluate((typed, text(domain)), defined, laws, file, where, limits(timeout, digits))
    value = Number(json.loads(shown[0])["value"], *shown[1:], notes)
    warn_of_doubts(notes)
    if not value.accurate:
        warnings.warn("the enclosure is wider than was asked: more precision or time did not narrow it", stacklevel=2)
    return value


def point(at: Any, expression: str, defined: list[str]) -> str | list[Column] | None:
    """The columns that the expression names, a witness as JSON, or the name of a file."""
    if at is None:
        return None
    if is_table(at, expression, defined):
        return named_columns(at, expression, defined)
    return json.dumps(dict(at), default=listed) if isinstance(at, Mapping) else path(at)


def listed(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else text(value)


def path(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"expected a file, and this is of type {type(value).__name__}")
    return os.fsdecode(value)


def bounds(
    problem: str | os.PathLike[str], *, digits: int | None = None, timeout: float | None = None, **given: Any
) -> Bounds:
    """The paper's bounds for a problem file, or for one of three examples. `f=` adds a generator of your own.

    bounds("bernoulli", n=10, p=0.3, p_test=0.1)
    bounds("gaussian", n=100, dim=1, mean=1, var=1, mean_test=1, var_test=2)
    bounds("shift", p=train, q=test, normalize=True)
    """
    if problem not in list(EXAMPLES) and not os.path.exists(path(problem)):
        raise InputError(f"`{problem}` is no file, and none of the examples: {', '.join(EXAMPLES)}")
    needed, optional = EXAMPLES.get(problem if isinstance(problem, str) else "", (set(), {"f"}))
    for names, fault in [(set(given) - needed - optional, "does not take"), (needed - set(given), "needs")]:
        if names:
            raise InputError(f"`{problem}` {fault} {', '.join(f'{name}=' for name in sorted(names))}")
    added = None if given.get("f") is None else text(generator(given["f"]))
    allowed = limits(timeout, digits)
    if problem == "bernoulli":
        chances = [text(given["p"]), text(given["p_test"])]
        return Bounds(_native.bernoulli_bounds(whole("n", given["n"]), chances, added, allowed))
    if problem == "gaussian":
        train, test = ([text(given[f"mean{of}"]), text(given[f"var{of}"])] for of in ["", "_test"])
        n, dim = whole("n", given["n"]), whole("dim", given.get("dim", 1))
        return Bounds(_native.gaussian_bounds(n, dim, train, test, allowed))
    if problem == "shift":
        laws = pair(given["p"], given["q"], given.get("normalize", False), given.get("labels", False))
        table = Bounds(*_native.shift_bounds(laws, added, allowed))
        warn_of_doubts(table.notes)
        return table
    return Bounds(_native.problem_bounds(path(problem), added, allowed))


def sgld(
    *,
    n: int,
    lipschitz: Any,
    eta: Any,
    sampling: Any,
    steps: int | None = None,
    sigma: Any = None,
    beta: Any = None,
    shift: Any = 0,
    digits: int | None = None,
    timeout: float | None = None,
) -> Bounds:
    """The bounds for Langevin dynamics, with the noise `sigma` or the inverse temperature `beta`.

    `eta` and `sigma` are expressions in the step t, files, or lists with a value for each step. `sampling` is
    "replacement", "shuffle", or the sample of each step, numbered from 1. A mapping may stand for a list, with the
    steps as its keys.
    """
    if (sigma is None) == (beta is None):
        raise InputError("give the noise sigma= or the inverse temperature beta=, and not both")
    eta, sigma, sampling = in_order("eta", eta), in_order("sigma", sigma), in_order("sampling", sampling)
    is_listed = isinstance(sampling, Iterable) and not isinstance(sampling, str)
    with tempfile.TemporaryDirectory() as folder:
        run = Run(
            n=whole("n", n),
            steps=None if steps is None else whole("steps", steps),
            lipschitz=text(lipschitz),
            eta=schedule(eta, Path(folder, "eta")),
            noise=text(beta) if sigma is None else schedule(sigma, Path(folder, "sigma")),
            is_temperature=sigma is None,
            sampling=[whole("a sample", sample, 1) for sample in sampling] if is_listed else path(sampling),
            shift=text(shift),
        )
        document, table, latex = _native.sgld(run, limits(timeout, digits))
    in_folder = re.compile(re.escape(folder) + r"[/\\]+\w+\.\w+")
    return Bounds((in_folder.sub("a list", document), in_folder.sub("a list", table), latex))


def in_order(name: str, values: Any) -> Any:
    """A mapping, or a series whose index is of whole numbers, as the list of its values by step."""
    if isinstance(values, Set | bytes):
        raise InputError(f"{name} is of type {type(values).__name__}; give a list with a value for each step")
    if isinstance(values, Mapping):
        steps = [whole(f"a step of {name}", step) for step in values]
        entries = list(values.values())
    elif is_series(values) and values.index.dtype.kind in "iu" and values.index.is_unique:
        steps, entries = values.index.tolist(), values.to_numpy()
    else:
        return values

    first = min(steps, default=1)
    if sorted(steps) != list(range(first, first + len(steps))) or (isinstance(values, Mapping) and first > 1):
        raise InputError(f"the keys of {name} must be all the steps, counted from 0 or 1; or give a list")
    order = sorted(range(len(steps)), key=steps.__getitem__)
    return [entries[place] for place in order]


def schedule(values: Any, file: Path) -> str:
    """The library reads a list of steps from a file."""
    if isinstance(values, os.PathLike):
        return path(values)
    if isinstance(values, str) or is_symbolic(values) or not isinstance(values, Iterable):
        return text(values)
    if hasattr(values, "__array__"):
        import numpy

        numpy.save(file.with_suffix(".npy"), flat(values))
        return str(file.with_suffix(".npy"))
    file.with_suffix(".json").write_text(json.dumps([exact(place, value) for place, value in enumerate(values, 1)]))
    return str(file.with_suffix(".json"))
