"""Times certified divergences of long arrays beside SciPy and NumPy.

Run it with `make peers`. Each time is the least of several runs, taken in turn with those of the peer.

usage: arrays.py BINARY
"""

import json
import math
import sys
import tempfile
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from flint import arb, ctx
from peers import Timing, process, timed
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy

import pinsker

FORMULAS: dict[str, tuple[str, Callable[[Any, Any], float]]] = {
    "KL": ("`entropy`", entropy),
    "JS": ("`jensenshannon`", lambda p, q: jensenshannon(p, q) ** 2),
    "H2": ("NumPy", lambda p, q: ((np.sqrt(p) - np.sqrt(q)) ** 2).sum()),
    "TV": ("NumPy", lambda p, q: np.abs(p - q).sum() / 2),
    "CHI2": ("NumPy", lambda p, q: ((p - q) ** 2 / q).sum()),
}
TERMS: dict[str, Callable[[arb, arb], arb]] = {
    "KL": lambda p, q: p * (p / q).log(),
    "JS": lambda p, q: (p * (2 * p / (p + q)).log() + q * (2 * q / (p + q)).log()) / 2,
    "H2": lambda p, q: (p.sqrt() - q.sqrt()) ** 2,
    "TV": lambda p, q: abs(p - q) / 2,
    "CHI2": lambda p, q: (p - q) ** 2 / q,
}
# How each kind of file is written, and a program that reads two in the quickest usual way. It prints their KL, and its
# time without starting Python and importing.
WRITERS: dict[str, Callable[[Path, Any], Any]] = {"npy": np.save, "csv": np.savetxt}
READERS = {
    "npy": "from numpy import load",
    "csv": "import pandas; load = lambda path: pandas.read_csv(path, header=None)[0].to_numpy()",
}
PROGRAM = """
import sys, time
from scipy.stats import entropy
start = time.perf_counter()
print(entropy(*map(load, sys.argv[1:])), time.perf_counter() - start)
"""


def in_turn(runs: int, *jobs: Callable[[], Timing]) -> list[Timing]:
    """Load on the machine then slows all alike."""
    rounds = [[job() for job in jobs] for _ in range(runs)]
    return [min(timings, key=lambda timing: timing.wall) for timings in zip(*rounds, strict=True)]


def once(job: Callable[..., Any], *arguments: Any, **keywords: Any) -> Callable[[], Timing]:
    return partial(timed, 1, partial(job, *arguments, **keywords))


def true_digits(value: float, truth: pinsker.Number) -> int:
    error = abs(Decimal(float(value)) / truth.lo - 1) if math.isfinite(value) else Decimal(1)
    return max(0, min(12, -error.adjusted() - 1)) if error else 12


def laws(letters: int) -> tuple[Any, Any, Any]:
    """Two unrelated laws, and one that differs from the first by a part in 10⁹."""
    draw = np.random.default_rng(letters)
    p, q = draw.random(letters), draw.random(letters)
    near = p * (1 + 1e-9 * draw.standard_normal(letters))
    return p / p.sum(), q / q.sum(), near / near.sum()


def by_arb(name: str, p: Any, q: Any) -> arb:
    ctx.prec = 200
    totals = [sum(map(arb, law.tolist()), arb(0)) for law in (p, q)]
    pairs = zip(p.tolist(), q.tolist(), strict=True)
    return sum((TERMS[name](arb(a) / totals[0], arb(b) / totals[1]) for a, b in pairs), arb(0))


def from_arrays(letters: int) -> None:
    p, q, near = laws(letters)
    for name, (peer, formula) in FORMULAS.items():
        ours, other, close, default = in_turn(
            15 if letters <= 10**6 else 5,
            once(pinsker.eval, name, p, q, digits=12),
            once(formula, p, q),
            once(pinsker.eval, name, p, near, digits=12),
            once(pinsker.eval, name, p, q),
        )
        assert ours.result.accurate and close.result.accurate and true_digits(other.result, ours.result) >= 9, name
        if letters <= 10**6:
            assert arb(str(close.result.lo)) <= by_arb(name, p, near) <= arb(str(close.result.hi)), name
        print(
            f"| {name} | {letters:,} | {ours.wall * 1e3:.1f} | {peer} | {other.wall * 1e3:.1f} "
            f"| {ours.wall / other.wall:.2f} | {close.wall / ours.wall:.2f} "
            f"| {true_digits(formula(p, near), close.result)} | {default.wall / ours.wall:.2f} |",
            flush=True,
        )


def from_files(binary: str, letters: int, kind: str) -> None:
    p, q, _ = laws(letters)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{name}.{kind}") for name in "pq"]
        WRITERS[kind](paths[0], p)
        WRITERS[kind](paths[1], q)
        ours, other = in_turn(
            5,
            partial(process, binary, "eval", "KL", "--p", paths[0], "--q", paths[1], "--digits", 12, "--json"),
            partial(process, sys.executable, "-c", READERS[kind] + PROGRAM, *paths),
        )
    value, after_imports = map(float, other.result.split())
    assert math.isclose(float(json.loads(ours.result)["value"]["lo"]), value, rel_tol=1e-9)
    print(
        f"| `.{kind}` | {letters:,} | {ours.wall * 1e3:.0f} | {other.wall * 1e3:.0f} | {ours.wall / other.wall:.2f} "
        f"| {ours.wall / after_imports:.2f} | {ours.peak_mib:.0f} "
        f"| {ours.peak_mib * 2**20 / (p.nbytes + q.nbytes):.2f} |",
        flush=True,
    )


def heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def main() -> None:
    binary, sizes = sys.argv[1], [10**6, 10**7]
    heading("", "Masses", "ms", "Peer", "ms", "Ours / peer", "Near / ours", "Peer's digits, near", "15 digits / ours")
    for letters in sizes:
        from_arrays(letters)
    heading(
        "Files",
        "Masses",
        "Command, ms",
        "Python, ms",
        "Ours / peer",
        "Without its imports",
        "Peak, MiB",
        "Peak / arrays",
    )
    for letters in sizes:
        for kind in WRITERS:
            from_files(binary, letters, kind)


if __name__ == "__main__":
    main()
