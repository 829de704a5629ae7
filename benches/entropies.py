"""Times pinsker beside psitip on true Shannon-type inequalities in 4 to 10 random variables.

Run it with `make peers`. Each is timed on its first call, in a process that has already started. Our time is that
of proving the claim, writing the certificate and replaying it. That of psitip is of a linear program in floats.
"""

import json
import multiprocessing
import random
import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import psitip

SECONDS = 30
SIZES = [4, 6, 8, 10]


@dataclass
class Term:
    """A multiple of I(first; second | given), or of H(first | given) if there is no second."""

    weight: int
    first: Sequence[int]
    second: Sequence[int] = ()
    given: Sequence[int] = ()

    def __str__(self) -> str:
        first, second, given = (",".join(f"X{i + 1}" for i in side) for side in [self.first, self.second, self.given])
        weight, condition = f"{self.weight}*" if self.weight != 1 else "", f"|{given}" if given else ""
        return f"{weight}I({first};{second}{condition})" if second else f"{weight}H({first}{condition})"


@dataclass
class Claim:
    name: str
    smaller: list[Term]
    larger: list[Term]
    is_chain: bool = False

    def __str__(self) -> str:
        return " <= ".join("+".join(map(str, side)) for side in [self.smaller, self.larger])


def subadditivity(n: int) -> Claim:
    return Claim("sub-additivity", [Term(1, range(n))], [Term(1, [i]) for i in range(n)])


def han(n: int) -> Claim:
    return Claim("Han", [Term(n - 1, range(n))], [Term(1, [j for j in range(n) if j != i]) for i in range(n)])


def shearer(n: int) -> Claim:
    return Claim("Shearer on a cycle", [Term(2, range(n))], [Term(1, [i, (i + 1) % n]) for i in range(n)])


def erasure(n: int) -> Claim:
    terms = [Term(1, [i], given=[j for j in range(n) if j != i]) for i in range(n)]
    return Claim("erasure entropy", terms, [Term(1, range(n))])


def data_processing(n: int) -> Claim:
    return Claim("data processing", [Term(1, [0], [n - 1])], [Term(1, [n // 2 - 1], [n // 2])], is_chain=True)


def random_sum(n: int, count: int) -> Claim:
    """A sum of conditional informations, each of which mentions most variables, in joint entropies."""
    draw = random.Random(100 * n + count)
    weights: Counter[frozenset[int]] = Counter()
    for _ in range(count):
        order, weight = draw.sample(range(n), draw.randint(n - 2, n)), draw.randint(1, 4)
        i, j = sorted(draw.sample(range(1, len(order) + 1), 2))
        a, b, c = order[:i], order[i:j], order[j:]
        for sign, group in [(1, a + c), (1, b + c), (-1, a + b + c), (-1, c)]:
            weights[frozenset(group)] += sign * weight

    def side(sign: int) -> list[Term]:
        part = [(sign * weight, sorted(group)) for group, weight in weights.items() if group and sign * weight > 0]
        return [Term(weight, draw.sample(group, len(group))) for weight, group in draw.sample(part, len(part))]

    return Claim(f"a random sum of {count}", side(-1), side(1))


def claims(n: int) -> list[Claim]:
    classical = [family(n) for family in [subadditivity, han, shearer, erasure, data_processing]]
    return classical + [random_sum(n, count) for count in [3, 6, 12]]


# Seconds, or why there is no proof.
Answer = float | str


def our_side() -> str:
    """The program that times pinsker in its own process, as psitip is timed in its own."""
    command = ["cargo", "build", "--release", "-p", "pinsker-benches", "--bench", "peers", "--message-format", "json"]
    built = map(json.loads, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines())
    return next(str(unit["executable"]) for unit in built if unit.get("target", {}).get("name") == "peers")


def by_pinsker(program: str, claim: Claim, n: int) -> Answer:
    given = [" -> ".join(f"X{i + 1}" for i in range(n))] if claim.is_chain else []
    answer = json.loads(
        subprocess.run([program, "entropies", str(claim), *given], capture_output=True, check=True).stdout
    )
    assert answer["result"] != "refuted", f"{claim} is true"
    return float(answer["wall"]) if answer["result"] == "proved" else "undecided"


def solve(claim: Claim, n: int, parent: Connection) -> None:
    psitip.PsiOpts.setting(solver="ortools.GLOP")
    variables = [psitip.rv(f"X{i + 1}") for i in range(n)]

    def value(term: Term) -> Any:
        a, b, c = (
            sum((variables[i] for i in side), psitip.Comp.empty()) for side in [term.first, term.second, term.given]
        )
        return term.weight * (psitip.Expr.Ic(a, b, c) if term.second else psitip.Expr.Hc(a, c))

    inequality = sum(map(value, claim.smaller)) <= sum(map(value, claim.larger))
    statement = psitip.markov(*variables) >> inequality if claim.is_chain else inequality
    start = time.perf_counter()
    parent.send(time.perf_counter() - start if statement else "undecided")


def by_psitip(claim: Claim, n: int) -> Answer:
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.Process(target=solve, args=(claim, n, theirs))
    child.start()
    answer: Answer = ours.recv() if ours.poll(SECONDS) else f"over {SECONDS} s"
    assert child.exitcode in (None, 0), f"psitip failed on {claim}"
    child.kill()
    return answer


def main() -> None:
    print("| Claim | Variables | pinsker, ms | psitip, ms | psitip / pinsker |\n|---|---|---|---|---|")
    program, behind = our_side(), []
    for n in SIZES:
        for claim in claims(n):
            ours, theirs = by_pinsker(program, claim, n), by_psitip(claim, n)
            cells = [cell if isinstance(cell, str) else f"{cell * 1e3:.1f}" for cell in [ours, theirs]]
            ratio = "" if isinstance(ours, str) or isinstance(theirs, str) else f"{theirs / ours:.2f}"
            print(f"| {claim.name} | {n} | {' | '.join(cells)} | {ratio} |", flush=True)
            if isinstance(ours, str) or not isinstance(theirs, str) and theirs < ours:
                behind.append(f"- {claim.name}, {n} variables: `{claim}`")
    if behind:
        print("\nWhere pinsker is slower, or has no proof:\n", *behind, sep="\n")


if __name__ == "__main__":
    main()
