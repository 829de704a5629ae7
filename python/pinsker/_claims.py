"""Deciding claims. A claim, a hypothesis or a generator is text or a SymPy expression."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

from . import _arguments, _native
from ._arguments import definitions, limits, several, statement, text
from ._native import InputError
from ._results import Best, GeneratorReport, Replay, Report, Result


def prove(
    claim: Any,
    *,
    domain: Any = None,
    given: Any = None,
    let: Any = None,
    using: Any = None,
    take: Any = None,
    macros: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    digits: int | None = None,
    seed: int = 0,
    cases: int = 1000,
) -> Result:
    """Proves the claim, or refutes it with an exact witness, within 10 seconds unless `timeout` says otherwise.

    `domain` gives the ranges of the variables, as in "x in (0,inf)". `given` has the hypotheses, `let` the
    abbreviations, as "c=2" or {"c": 2}, `using` lemmas, which are proved first, and `take` values for the variables
    that a proof must choose, as "t=sqrt(2*y)". Each is one item or a list. `macros` is a LaTeX file whose macros
    they may use.
    """
    typed = statement(claim, domain, given, let)
    if macros is not None:
        typed = typed._replace(macros=_native.macros_in(macros))
    return Result(_native.prove(typed, limits(timeout, digits, seed, cases, using, take)))


def best(
    claim: Any,
    name: Any = "c",
    *,
    domain: Any = None,
    given: Any = None,
    let: Any = None,
    timeout: float | None = None,
    digits: int | None = None,
    seed: int = 0,
) -> Best:
    """Encloses the best value of the constant `name`, between a proof and a counterexample."""
    typed = statement(claim, domain, given, let, bound=[text(name)])
    return Best(*_native.best(typed, text(name), limits(timeout, digits, seed)))


def check(
    generator: Any,
    *,
    domain: Any = None,
    given: Any = None,
    let: Any = None,
    full: bool = False,
    timeout: float | None = None,
    digits: int | None = None,
    seed: int = 0,
    cases: int = 1000,
) -> GeneratorReport:
    """Reports on a generator in x, or on a named divergence. `full` adds all that `check --full` does."""
    parameters = re.findall(r"\w+", " ".join([*map(text, several(domain)), *definitions(let)]))
    typed = statement(_arguments.generator(generator, parameters), domain, given, let, bound=["x"])
    timeout = 60 if full and timeout is None else timeout
    report, *shifted = _native.check(typed, bool(full), limits(timeout, digits, seed, cases))
    return GeneratorReport(*report, shifted=GeneratorReport(*shifted[0]) if shifted else None)


def verify(
    *targets: Any,
    domain: Any = None,
    given: Any = None,
    let: Any = None,
    timeout: float | None = None,
    seed: int = 0,
    cases: int = 1000,
) -> Report:
    """Runs the claim files and manuscripts among `targets`, or else the paper's claims.

    The other targets are ids to select. `domain`, `given` and `let` hold for the whole of a manuscript.
    """
    files, ids = [], []
    for target in several(targets):
        if not isinstance(target, str | os.PathLike):
            raise InputError(f"expected a claim file or an id, and this is of type {type(target).__name__}")
        if isinstance(target, str) and not (target.endswith((".toml", ".tex")) or os.path.isfile(target)):
            ids.append(target)
        else:
            files.append(target)
    shared = statement("", domain, given, let)
    if not files and any(shared):
        raise InputError("`domain`, `given` and `let` are for a manuscript, and none is named")
    return Report(*_native.verify(files, ids, shared, limits(timeout, None, seed, cases)))


def recheck(
    certificate: Result | str | os.PathLike[str] | Mapping[str, Any] | None, *, timeout: float | None = None
) -> Replay:
    """Replays a certificate, which is its JSON, a file or a proved result, with the kernel alone."""
    if isinstance(certificate, Result):
        certificate = certificate.certificate
    if isinstance(certificate, Mapping):
        certificate = json.dumps(certificate, default=str)
    if isinstance(certificate, str) and certificate.lstrip("\ufeff \t\r\n").startswith("{"):
        return Replay(*_native.recheck(certificate.lstrip("\ufeff"), limits(timeout)))
    if not isinstance(certificate, str | os.PathLike):
        raise InputError("expected a certificate or its file; only a proved result has one")
    return Replay(*_native.recheck_file(certificate, limits(timeout)))
