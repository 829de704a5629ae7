"""Times pinsker and its peers on the same work, and checks that their results agree.

Run it with `make peers`. Other work on a machine only ever adds time, so each time is the least of
several runs, for us and for the peers alike. It is taken in process unless it says otherwise.
"""

import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sympy
import tomllib
from cvc5 import pythonic as smt
from flint import arb, ctx, fmpq

ROOT = Path(__file__).resolve().parent.parent
GENERATORS = {
    "CHI2": "(x-1)**2",
    "KL": "x*log(x)-x+1",
    "H2": "(sqrt(x)-1)**2",
    "RKL": "x-1-log(x)",
    "JS": "x*log(x)/2-(x+1)/2*log((x+1)/2)",
    "LC": "(x-1)**2/(4*(x+1))",
    "ALPHA(3/2)": "(x**(3/2)-3*x/2+1/2)/(3/4)",
}


@dataclass
class Timing:
    wall: float
    cpu: float
    result: Any
    peak_mib: float = 0.0


def timed(runs: int, job: Callable[[], Any]) -> Timing:
    def once() -> Timing:
        wall, cpu = time.perf_counter(), time.process_time()
        result = job()
        return Timing(time.perf_counter() - wall, time.process_time() - cpu, result)

    return min((once() for _ in range(runs)), key=lambda timing: timing.wall)


def process(*command: object) -> Timing:
    """Runs a whole process. Its peak memory is polled, since `getrusage` would count that of this one."""
    start, peak = time.perf_counter(), 0.0
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen([str(word) for word in command], stdout=output, stderr=subprocess.DEVNULL)
        status = Path(f"/proc/{child.pid}/status")
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            time.sleep(max(0.0002, (time.perf_counter() - start) / 200))
            lines = status.read_text().splitlines() if status.exists() else []
            peak = max([peak, *(int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM"))])
        wall, child.returncode = time.perf_counter() - start, ended[1]
        output.seek(0)
        return Timing(wall, ended[2].ru_utime + ended[2].ru_stime, output.read().decode(), peak)


def build() -> dict[str, str]:
    targets = ["-p", "pinsker", "--bin", "pinsker", "-p", "pinsker-benches", "--bench", "peers"]
    command = ["cargo", "build", "--release", *targets, "--message-format", "json"]
    lines = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return {built["target"]["name"]: built["executable"] for built in map(json.loads, lines) if built.get("executable")}


def ours(binary: str, *arguments: object) -> Timing:
    whole = process(binary, *arguments)
    return Timing(**json.loads(whole.result), peak_mib=whole.peak_mib)


def sides_of_34(formula: str) -> tuple[Any, Any, Any]:
    """With x = s², the bracket of (34) and its margin, which are rational in s."""
    x, s = sympy.symbols("x s", positive=True)
    second = sympy.sympify(formula, locals={"x": x}).diff(x, 2)
    bracket = 3 - (x - 1) * second.diff(x).subs(x, 1) / second.subs(x, 1)
    margin = second * bracket**3 - 27 * second.subs(x, 1)
    return s, bracket.subs(x, s**2), margin.subs(x, s**2)


def by_sympy() -> int:
    sympy.core.cache.clear_cache()
    proved = 0
    for formula in GENERATORS.values():
        s, bracket, margin = sides_of_34(formula)
        proved += bool(sympy.factor(bracket).is_positive and sympy.factor(margin).is_nonnegative)
    return proved


def as_smt(expr: Any, variable: Any) -> Any:
    parts = [as_smt(part, variable) for part in expr.args]
    if expr.is_Pow:
        power = smt.Product([parts[0]] * abs(int(expr.exp))) if abs(expr.exp) > 1 else parts[0]
        return power if expr.exp > 0 else 1 / power
    if parts:
        return smt.Sum(parts) if expr.is_Add else smt.Product(parts)
    return variable if expr.is_Symbol else smt.Q(expr.p, expr.q)


def by_cvc5(goals: list[tuple[Any, Any, Any]]) -> int:
    """cvc5 cannot differentiate, so it is given the derivatives, and that is not timed."""
    proved = 0
    for _, bracket, margin in goals:
        solver, s = smt.SolverFor("QF_NRA"), smt.Real("s")
        solver.add(s > 0, as_smt(bracket, s) > 0, as_smt(margin, s) < 0)
        proved += solver.check() == smt.unsat
    return proved


def law(letters: int, seed: int, unrelated: bool) -> list[fmpq]:
    draw = random.Random(seed)
    if not unrelated:
        weights = [draw.randint(1, 10**6) for _ in range(letters)]
        total = sum(weights)
        return [fmpq(weight, total) for weight in weights]
    shares = [fmpq(draw.randint(1, 10**9), draw.randint(10**9 + 1, 2 * 10**9)) for _ in range(letters // 2)]
    masses = [part * 2 / letters for share in shares for part in (share, 1 - share)]
    draw.shuffle(masses)
    return masses


def arb_kl(p: list[fmpq], q: list[fmpq], bits: int) -> arb:
    """The quickest of the plain ways to write it: each mass is converted once, and no gcd is taken."""
    ctx.prec = bits
    return sum((a * (a / b).log() for a, b in zip(map(arb, p), map(arb, q), strict=True)), arb(0))


def arb_delta(digits: int) -> str:
    ctx.prec = digits * 3322 // 1000 + 64
    return str((4 + 2 * (-2 / arb(2).exp()).lambertw()).str(digits))


def row(work: str, mine: Timing, peer: str = "", other: Timing | None = None) -> None:
    versus = (
        f"{peer} | {other.wall * 1e3:.1f} | {other.cpu * 1e3:.1f} | {other.wall / mine.wall:.2f}" if other else "| | |"
    )
    print(f"| {work} | {mine.wall * 1e3:.1f} | {mine.cpu * 1e3:.1f} | {mine.peak_mib:.0f} | {versus} |", flush=True)


def against_arb(work: str, mine: Timing, other: Timing, bits: int) -> None:
    ctx.prec = bits + 64
    lo, hi = map(arb, mine.result.split())
    assert lo.union(hi).overlaps(arb(other.result)), work
    row(work, mine, f"Arb, {bits:,} bits", other)


def divergences(built: dict[str, str], letters: int, unrelated: bool) -> None:
    laws = [law(letters, seed, unrelated) for seed in (1, 2)]
    label = f"KL, {letters:,} letters{', unrelated denominators' if unrelated else ''}"
    with tempfile.TemporaryDirectory() as folder:
        p, q = (Path(folder, name) for name in "pq")
        for path, masses in zip((p, q), laws, strict=True):
            path.write_text("".join(f"{mass}\n" for mass in masses))
        for digits, bits in [(30, 128), (12, 64)]:
            runs = 9 if letters <= 100_000 else 3
            peer = timed(runs, lambda: arb_kl(laws[0], laws[1], bits))  # noqa: B023 (called at once)
            against_arb(f"{label}, {digits} digits", ours(built["peers"], "kl", runs, digits, p, q), peer, bits)
        row(
            f"{label}, whole process, from files",
            process(built["pinsker"], "eval", "KL", "--p", p, "--q", q, "--timeout", 600),
        )


def claims(binary: str) -> None:
    times = []
    for name in ["classical", "pinsker", "generators"]:
        for claim in tomllib.loads((ROOT / "proofs" / f"{name}.toml").read_text())["claim"]:
            values = {key: claim.get(key, []) for key in ["for", "given", "let"]}
            flags = [
                f"--{key}={one}" for key, arg in values.items() for one in ([arg] if isinstance(arg, str) else arg)
            ]
            times.append(process(binary, "prove", claim["statement"], *flags))
            assert times[-1].result.startswith(claim["expected"]), claim["id"]
    wall, cpu = (statistics.median(getattr(one, key) for one in times) for key in ["wall", "cpu"])
    row(
        f"median `prove` of {len(times)} claims, whole process",
        Timing(wall, cpu, None, max(one.peak_mib for one in times)),
    )


def main() -> None:
    built = build()
    print("| Work | Wall, ms | CPU, ms | Peak, MiB | Peer | Wall, ms | CPU, ms | Times faster |\n" + "|---" * 8 + "|")
    mine = ours(built["peers"], "condition34", 21, *GENERATORS)
    goals = [sides_of_34(formula) for formula in GENERATORS.values()]
    for name, other in [("cvc5", timed(5, lambda: by_cvc5(goals))), ("SymPy", timed(5, by_sympy))]:
        assert int(mine.result) == other.result == len(GENERATORS), name
        row("(34) for seven generators", mine, name, other)
    claims(built["pinsker"])
    for digits, runs in [(100_000, 25), (1_000_000, 1)]:
        peer = timed(runs, lambda: arb_delta(digits))  # noqa: B023 (called at once)
        against_arb(f"δ to {digits:,} digits", ours(built["peers"], "delta", runs, digits), peer, ctx.prec)
    for letters in [100_000, 1_000_000]:
        for unrelated in [False, True]:
            divergences(built, letters, unrelated)


if __name__ == "__main__":
    main()
