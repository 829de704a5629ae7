"""Checks the sums over long laws against Arb, through the Python package. Run it with `make arb`.

usage: compare_arrays_with_arb.py COUNT [FIRST_SEED]

A case is two arrays of weights, one quantity and a number of digits. The arrays repeat a few letters, so that Arb
needs a term for each of those alone. Each case has its own seed. Exits 1 if an enclosure misses Arb's value.
"""

import math
import multiprocessing
import random
import sys
from collections import Counter
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import arb, ctx, fmpq

import pinsker

# For each letter, its two masses and the number of times that it stands.
Letters = list[tuple[fmpq, fmpq, int]]
Quantity = Callable[[Letters], arb]

INFINITY = arb.pos_inf()
# The library sums laws of this many letters in floating point.
LONG_LAW = 200


def weights(draw: random.Random) -> tuple[str, list[tuple[float, float]]]:
    kind = draw.choice(["plain", "zeros", "subnormals", "huge ratios", "near-equal", "ratios near a half", "mixed"])

    def letter(kind: str) -> tuple[float, float]:
        p, q = draw.random() + 1e-3, draw.random() + 1e-3
        if kind == "zeros":
            return draw.choice([(0.0, q), (p, 0.0), (0.0, 0.0), (p, q), (p, q)])
        if kind == "subnormals":
            tiny = math.ldexp(p, -draw.randint(1020, 1073))
            return draw.choice([(tiny, q), (q, tiny), (tiny, 3 * tiny), (p, q)])
        if kind == "huge ratios":
            return math.ldexp(p, -draw.randint(0, 1000)), math.ldexp(q, -draw.randint(0, draw.choice([10, 1000])))
        if kind == "near-equal":
            return p, p * (1 + apart * draw.uniform(-1, 1))
        if kind == "ratios near a half":
            return p, p * draw.uniform(1.3, 1.55) ** draw.choice([-1, 1])
        return p, q

    apart, scale = 2.0 ** -draw.randint(2, 53), draw.choice([1.0, 1.0, 3.0, 1e300, 1e-300])
    kinds = ["zeros", "subnormals", "huge ratios", "near-equal"] if kind == "mixed" else [kind]
    letters = [letter(draw.choice(kinds)) for _ in range(draw.randint(1, 7))]
    return kind, [(p * scale, q) for p, q in [*letters, letter("near-equal")]]


def divergence(generator: Callable[[arb], arb], at_zero: arb, slope: arb) -> Quantity:
    def term(p: fmpq, q: fmpq) -> arb:
        if p == q:
            return arb(0)
        if p == 0 or q == 0:
            limit = slope if q == 0 else at_zero
            return limit if limit is INFINITY else limit * arb(p + q)
        return arb(q) * generator(arb(p / q))

    def total(letters: Letters) -> arb:
        terms = [(term(p, q), count) for p, q, count in letters]
        if any(value is INFINITY for value, _ in terms):
            return INFINITY
        return sum((value * count for value, count in terms), arb(0))

    return total


def alpha(order: fmpq) -> Quantity:
    a = arb(order)
    return divergence(
        lambda x: (x**a - a * x + a - 1) / (a * (a - 1)),
        1 / a if order > 0 else INFINITY,
        1 / (1 - a) if order < 1 else INFINITY,
    )


def renyi(order: fmpq) -> Quantity:
    def value(letters: Letters) -> arb:
        if order > 1 and any(q == 0 < p for p, q, _ in letters):
            return INFINITY
        terms = [count * arb(q) * arb(p / q) ** arb(order) for p, q, count in letters if p > 0 and q > 0]
        return sum(terms, arb(0)).log() / arb(order - 1)

    return value


def jensen_shannon(weight: fmpq) -> Quantity:
    t = arb(weight)
    return divergence(
        lambda x: t * x * x.log() - (t * x + 1 - t) * (t * x + 1 - t).log(), -(1 - t) * (1 - t).log(), -t * t.log()
    )


def rational(term: Callable[[fmpq, fmpq], fmpq]) -> Quantity:
    return lambda letters: arb(sum((term(p, q) * count for p, q, count in letters), fmpq(0)))


def largest_ratio(letters: Letters) -> arb:
    is_infinite = any(q == 0 < p for p, q, _ in letters)
    return INFINITY if is_infinite else arb(max(p / q for p, q, _ in letters if q > 0))


def quantity(draw: random.Random) -> tuple[str, Quantity]:
    """It is made at the precision in force."""
    share, gamma = fmpq(draw.randint(1, 999), 1000), 1 + fmpq(draw.randint(0, 99), 10 ** draw.randint(1, 12))
    order = draw.choice([share, fmpq(1, 2), fmpq(2), fmpq(-1), 1 + 8 * share, -8 * share])
    table: dict[str, Callable[[], Quantity]] = {
        "TV": lambda: rational(lambda p, q: abs(p - q) / 2),
        "KL": lambda: divergence(lambda x: x * x.log() - x + 1, arb(1), INFINITY),
        "RKL": lambda: divergence(lambda x: x - 1 - x.log(), INFINITY, arb(1)),
        "CHI2": lambda: divergence(lambda x: (x - 1) * (x - 1), arb(1), INFINITY),
        "H2": lambda: divergence(lambda x: (x.sqrt() - 1) * (x.sqrt() - 1), arb(1), arb(1)),
        "LC": lambda: rational(lambda p, q: (p - q) ** 2 / (4 * (p + q)) if p + q > 0 else p),
        "JS": lambda: jensen_shannon(fmpq(1, 2)),
        f"JS({share})": lambda: jensen_shannon(share),
        f"ALPHA({order})": lambda: alpha(order),
        f"RENYI({abs(order) + 2})": lambda: renyi(abs(order) + 2),
        f"RENYI({share})": lambda: renyi(share),
        f"EGAMMA({gamma})": lambda: rational(lambda p, q: max(p - gamma * q, fmpq(0))),
        "BC": lambda: lambda letters: sum((count * arb(p * q).sqrt() for p, q, count in letters), arb(0)),
        "RMAX": lambda: largest_ratio,
        "H(P)": lambda: lambda letters: sum((-count * arb(p) * arb(p).log() for p, _, count in letters if p), arb(0)),
    }
    name = draw.choice(list(table))
    return name, table[name]()


def exact(value: float | Fraction) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def compare(seed: int) -> tuple[str, str]:
    """The kind of the case, and what came of it."""
    draw = random.Random(seed)
    kind, pairs = weights(draw)
    most = 20_000 if seed % 500 == 0 else 80
    counts = [draw.randint(1, most) for _ in pairs]
    counts[-1] += max(0, LONG_LAW - sum(counts))
    arrays = np.repeat(np.array(pairs), counts, axis=0)
    totals = [
        sum((exact(pair[side]) * times for pair, times in zip(pairs, counts, strict=True)), fmpq(0)) for side in (0, 1)
    ]
    letters = [(exact(p) / totals[0], exact(q) / totals[1], times) for (p, q), times in zip(pairs, counts, strict=True)]
    state, digits = draw.getrandbits(64), draw.choice([12, 12, 15, 26])
    name, _ = quantity(random.Random(state))
    value = pinsker.eval(name, arrays[:, 0], arrays[:, 1], normalize=True, digits=digits, timeout=60)
    # Arb's ball must lie inside the enclosure. An end that is the value itself can only overlap it.
    for bits in [400, 3000, 12_000]:
        ctx.prec = bits
        truth = quantity(random.Random(state))[1](letters)
        if truth is INFINITY or value.lo.is_infinite():
            return kind, "contained" if truth is INFINITY and value.lo == math.inf else f"WRONG: {name}, seed {seed}"
        lo, hi = (arb(exact(Fraction(end))) for end in (value.lo, value.hi))
        if value.exact is not None and not truth.overlaps(arb(exact(value.exact))):
            break
        if lo <= truth <= hi:
            return kind, "contained"
        if truth < lo or truth > hi:
            break
    else:
        return kind, "at an end, to 12,000 bits" if truth.rad() < arb(2) ** -9000 else f"WRONG: {name}, seed {seed}"
    return kind, f"WRONG: {name}, seed {seed}"


def main() -> None:
    count, first = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0
    with multiprocessing.Pool() as pool:
        tally = Counter(pool.imap_unordered(compare, range(first, first + count), chunksize=250))
    for (kind, result), cases in sorted(tally.items()):
        print(f"{cases:9,}  {kind}: {result}")
    sys.exit(any(result.startswith("WRONG") for _, result in tally))


if __name__ == "__main__":
    main()
