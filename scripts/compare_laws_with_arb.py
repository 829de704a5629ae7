"""Checks the command against Arb, on random claims about laws, means and random variables. Run it with `make arb`.

usage: compare_laws_with_arb.py BINARY COUNT [FIRST_SEED]

What is proved must hold on random instances, and its certificate must replay. What is refuted must fail at its
witness. Each case has its own seed, so a failure can be run again alone. Exits 1 if any answer is wrong.
"""

from __future__ import annotations

import json
import math
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from random import Random
from typing import Any

from flint import arb, ctx, fmpq

INSTANCES = 60
# A value is an exact rational, a ball, or an infinite float. A point is a witness, with exact numbers.
Value = Any
Point = dict[str, Any]
Masses = Sequence[fmpq]
ZERO, HALF, ONE, INF = fmpq(0), fmpq(1, 2), fmpq(1), math.inf


# Arithmetic on the extended line


class NoValue(Exception):
    """Such as inf-inf, 0*inf, log(0) or x/0. The instance does not count."""


def require(has_value: bool) -> None:
    if not has_value:
        raise NoValue


def is_infinite(a: Value) -> bool:
    return isinstance(a, float)


def sign(a: Value) -> int:
    """A ball around 0 counts as 0: the precision is far finer than any hair."""
    assert not isinstance(a, arb) or a.is_finite()
    return int(a > 0) - int(a < 0)


def plus(a: Value, b: Value) -> Value:
    require(not (is_infinite(a) and is_infinite(b) and a != b))
    return a if is_infinite(a) else b if is_infinite(b) else a + b


def times(a: Value, b: Value) -> Value:
    if is_infinite(a) or is_infinite(b):
        require(sign(a) * sign(b) != 0)
        return sign(a) * sign(b) * INF
    return a * b


def power(a: Value, exponent: fmpq) -> Value:
    require(sign(a) != 0 or exponent > 0)
    if is_infinite(a):
        return ZERO if exponent < 0 else INF * sign(a) ** int(exponent.p)
    if exponent.q == 1:
        return ZERO if sign(a) == 0 else a ** int(exponent.p)
    require(sign(a) >= 0)
    return ZERO if sign(a) == 0 else arb(a) ** arb(exponent)


def logarithm(a: Value) -> Value:
    require(sign(a) > 0)
    return INF if is_infinite(a) else ZERO if a == 1 else arb(a).log()


def exponential(a: Value) -> Value:
    return (INF if a > 0 else ZERO) if is_infinite(a) else arb(a).exp()


def compare(a: Value, b: Value) -> int:
    return 0 if is_infinite(a) and is_infinite(b) and a == b else sign(plus(a, -b))


def average(masses: Masses, values: Iterable[Value]) -> Value:
    return reduce(plus, (times(mass, value) for mass, value in zip(masses, values, strict=True) if mass), ZERO)


# Terms


@dataclass(frozen=True)
class Term:
    """Text in the language, and its value at a point."""

    text: str
    at: Callable[[Point], Value]

    def __add__(self, other: Any) -> Term:
        return apply("({}+{})", plus, self, other)

    def __radd__(self, other: Any) -> Term:
        return term(other) + self

    def __sub__(self, other: Any) -> Term:
        return apply("({}-{})", lambda a, b: plus(a, -b), self, other)

    def __rsub__(self, other: Any) -> Term:
        return term(other) - self

    def __mul__(self, other: Any) -> Term:
        return apply("({}*{})", times, self, other)

    def __rmul__(self, other: Any) -> Term:
        return term(other) * self

    def __truediv__(self, other: Any) -> Term:
        return apply("({}/{})", lambda a, b: times(a, power(b, -ONE)), self, other)

    def __pow__(self, exponent: Any) -> Term:
        return apply("({}^{})", power, self, exponent)

    def __neg__(self) -> Term:
        return apply("(-{})", lambda a: -a, self)


def term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    return Term(str(value) if str(value).isdigit() else f"({value})", lambda _: fmpq(value))


def apply(form: str, function: Callable[..., Any], *arguments: Any) -> Term:
    parts = [term(argument) for argument in arguments]
    return Term(form.format(*(part.text for part in parts)), lambda at: function(*(part.at(at) for part in parts)))


def named(name: str) -> Term:
    return Term(name, lambda point: point[name])


def total(terms: Iterable[Term]) -> Term:
    return reduce(Term.__add__, terms)


def log(a: Any) -> Term:
    return apply("log({})", logarithm, a)


def exp(a: Any) -> Term:
    return apply("exp({})", exponential, a)


def sqrt(a: Any) -> Term:
    return apply("sqrt({})", lambda value: power(value, HALF), a)


def larger_of(a: Any, b: Any) -> Term:
    return apply("max({},{})", lambda a, b: a if compare(a, b) > 0 else b, a, b)


def absolute(a: Term) -> Term:
    return apply("abs({})", abs, a)


# Laws are terms too, whose values are lists of masses.
P, Q, R, P1, P2, Q1, Q2 = map(named, ["P", "Q", "R", "P1", "P2", "Q1", "Q2"])
x, p, q, g, n, r, s, t, m, u, v, w = map(named, "xpqgnrstmuvw")
DOMAINS: dict[str, tuple[str, Callable[[fmpq], bool]]] = {
    "n": ("N", lambda a: a >= 1 and a.q == 1),
    "t": ("[0,1]", lambda a: 0 <= a <= 1),
    **dict.fromkeys("rs", ("(0,1)", lambda a: 0 < a < 1)),
    **dict.fromkeys("mu", ("(-inf,inf)", lambda _: True)),
    **dict.fromkeys("vw", ("(0,inf)", lambda a: a > 0)),
}


# Laws


def blend(share: fmpq, first: Masses, second: Masses) -> Masses:
    return [share * a + (1 - share) * b for a, b in zip(first, second, strict=True)]


def tensor(first: Masses, second: Masses) -> Masses:
    return [a * b for a in first for b in second]


def mixture(share: Any, first: Term, second: Term) -> Term:
    return apply("({0}*{1}+(1-{0})*{2})", blend, share, first, second)


def midpoint(first: Term, second: Term) -> Term:
    return apply("(({}+{})/2)", lambda a, b: blend(HALF, a, b), first, second)


def product(first: Term, second: Term) -> Term:
    return apply("({}*{})", tensor, first, second)


class TooLarge(Exception):
    """A law with too many letters to list."""


def copies(law: Term, count: Any) -> Term:
    def masses(source: Masses, count: fmpq) -> Masses:
        if count * len(source) > 40:
            raise TooLarge
        return reduce(tensor, [source] * int(count))

    return apply("{}^{}", masses, law, count)


def image(law: Term) -> Term:
    def masses(rows: list[Masses], source: Masses) -> Masses:
        return [average(source, column) for column in zip(*rows, strict=True)]

    return apply("{}({})", masses, named("K"), law)


def bernoulli(mean: Any) -> Term:
    return apply("Ber({})", lambda a: [1 - a, a], mean)


def shannon(masses: Masses) -> Value:
    return -average(masses, (logarithm(mass or ONE) for mass in masses))


def entropy(law: Term) -> Term:
    return apply("H({})", shannon, law)


def over_letters(summand: Term) -> Term:
    def at(point: Point) -> Value:
        return reduce(plus, (summand.at({"p": a, "q": b}) for a, b in zip(point["P"], point["Q"], strict=True)))

    return Term(f"sum({summand.text})", at)


def mean(law: str, integrand: Term) -> Term:
    return Term(f"E{law}({integrand.text})", lambda at: average(at[law], (integrand.at({"g": a}) for a in at["g"])))


QMIN = Term("QMIN", lambda point: min(point["Q"]))


# Divergences


@dataclass(frozen=True)
class Divergence:
    name: str
    of: Callable[[Masses, Masses], Value]

    def __call__(self, first: Term = P, second: Term = Q) -> Term:
        return apply(self.name + ("" if (first, second) == (P, Q) else "({}||{})"), self.of, first, second)


def generated(name: str, generator: Term, at_zero: Any, slope: Any) -> Divergence:
    def letter(a: fmpq, b: fmpq) -> Value:
        if a == b:
            return ZERO
        if a and b:
            return b * generator.at({"x": a / b})
        limit = slope if a else at_zero
        return INF if is_infinite(limit) else (a + b) * term(limit).at({})

    return Divergence(name, lambda *laws: reduce(plus, (letter(a, b) for a, b in zip(*laws, strict=True))))


def alpha(a: fmpq) -> Divergence:
    generator = (x**a - term(a) * x + (a - 1)) / (a * (a - 1))
    return generated(f"ALPHA({a})", generator, 1 / a, INF if a > 1 else 1 / (1 - a))


def hockey_stick(level: fmpq) -> Divergence:
    return generated(f"EGAMMA({level})", larger_of(x - level, 0), 0, 1)


def renyi(a: fmpq) -> Divergence:
    def of(first: Masses, second: Masses) -> Value:
        affinity = plus(ONE, times(a * (a - 1), alpha(a).of(first, second)))
        return INF if sign(affinity) == 0 else times(1 / (a - 1), logarithm(affinity))

    return Divergence(f"RENYI({a})", of)


def ratios(first: Masses, second: Masses) -> list[Value]:
    quotients = [a / b if b else INF for a, b in zip(first, second, strict=True) if a or b]
    return sorted(quotients, key=lambda a: (True, ZERO) if is_infinite(a) else (False, a))


TV = generated("TV", absolute(x - 1) / 2, HALF, HALF)
KL = generated("KL", x * log(x) - x + 1, 1, INF)
RKL = generated("RKL", x - 1 - log(x), INF, 1)
CHI2 = generated("CHI2", (x - 1) ** 2, 1, INF)
H2 = generated("H2", (sqrt(x) - 1) ** 2, 1, 1)
LC = generated("LC", (x - 1) ** 2 / (4 * (x + 1)), HALF / 2, HALF / 2)
JS = generated("JS", (x * log(x) - (x + 1) * log((x + 1) / 2)) / 2, log(2) / 2, log(2) / 2)
JEFFREYS = generated("DF((x-1)*log(x))", (x - 1) * log(x), INF, INF)
RMAX = Divergence("RMAX", lambda *laws: ratios(*laws)[-1])
RMIN = Divergence("RMIN", lambda *laws: ratios(*laws)[0])
ORDERS = [fmpq(1, 3), HALF, fmpq(3, 2), fmpq(2), fmpq(3)]


def f_divergence(draw: Random) -> Divergence:
    others = [JEFFREYS, alpha(draw.choice(ORDERS)), hockey_stick(fmpq(draw.randint(3, 6), 2))]
    return draw.choice([TV, TV, KL, KL, RKL, CHI2, H2, LC, JS, *others])


def divergence(draw: Random) -> Divergence:
    return renyi(draw.choice(ORDERS)) if draw.random() < 0.2 else f_divergence(draw)


# Normal and Poisson laws, by the logarithm of the integral of p^a q^(1-a)


def normal_cumulant(a: fmpq, m: fmpq, v: fmpq, u: fmpq, w: fmpq) -> Value:
    """The exponent is -(A z^2 - 2 B z + C)/2, in which we complete the square."""
    big_a, big_b, big_c = (a * m**k / v + (1 - a) * u**k / w for k in range(3))
    if big_a <= 0:
        return INF
    return (big_b**2 / big_a - big_c - a * logarithm(v) - (1 - a) * logarithm(w) - logarithm(big_a)) / 2


def poisson_cumulant(a: fmpq, v: fmpq, w: fmpq) -> Value:
    """The sum over k of (v^a w^(1-a))^k / k! is an exponential."""
    return w * power(v / w, a) - a * v - (1 - a) * w


def closed_forms(laws: str, parameters: list[Any], cumulant: Callable[..., Value], kl: Term, a: fmpq) -> list[Term]:
    """KL, H2, CHI2, RENYI(1/2), RENYI(a) and ALPHA(a)."""

    def cumulant_at(order: fmpq) -> Term:
        return apply("", cumulant, order, *parameters)

    forms = [
        ("KL", kl),
        ("H2", 2 - 2 * exp(cumulant_at(HALF))),
        ("CHI2", exp(cumulant_at(fmpq(2))) - 1),
        *((f"RENYI({order})", cumulant_at(order) / (order - 1)) for order in [HALF, a]),
        (f"ALPHA({a})", (exp(cumulant_at(a)) - 1) / (a * (a - 1))),
    ]
    return [
        Term(name + laws.format(*(term(parameter).text for parameter in parameters)), form.at) for name, form in forms
    ]


def normal_hockey_stick(level: fmpq, m: fmpq, u: fmpq, v: fmpq) -> Value:
    """P(A) - level Q(A), where A is the half-line on which p > level q."""
    if m == u:
        return ZERO
    shift = abs(m - u) / arb(v).sqrt()
    end = arb(level).log() / shift + shift / 2
    return (((end - shift) / arb(2).sqrt()).erfc() - level * (end / arb(2).sqrt()).erfc()) / 2


# Random variables, each of which is one letter


def marginal(point: Point, variables: str) -> dict[tuple[int, ...], fmpq]:
    columns = [point["variables"].index(name) for name in variables]
    law: dict[tuple[int, ...], fmpq] = defaultdict(fmpq)
    for outcome, mass in zip(point["outcomes"], point["masses"], strict=True):
        law[tuple(outcome[column] for column in columns)] += mass
    return law


def listed(*groups: str, given: str) -> str:
    return ";".join(map(",".join, groups)) + ("|" + ",".join(given) if given else "")


def joint_entropy(group: str, given: str = "") -> Term:
    def at(point: Point) -> Value:
        return shannon(list(marginal(point, group + given).values())) - shannon(list(marginal(point, given).values()))

    return Term(f"H({listed(group, given=given)})", at)


def information(first: str, second: str, given: str = "", kind: Divergence = KL) -> Term:
    """The divergence of the joint law from the one that makes the two independent given the third."""

    def at(point: Point) -> Value:
        joint, left, right, base = (marginal(point, given + group) for group in [first + second, first, second, ""])
        k = len(given)
        cells = [(a, b) for a in left for b in right if a[:k] == b[:k] and base[a[:k]]]
        return kind.of([joint[a + b[k:]] for a, b in cells], [left[a] * right[b] / base[a[:k]] for a, b in cells])

    return Term(f"I{'' if kind is KL else f'({kind.name})'}({listed(first, second, given=given)})", at)


# Claims


@dataclass(frozen=True)
class Relation:
    left: Term
    symbol: str
    right: Term
    spelling: str = ""

    @property
    def text(self) -> str:
        return self.spelling or f"{self.left.text} {self.symbol} {self.right.text}"

    def order(self, point: Point) -> int:
        return compare(self.left.at(point), self.right.at(point))

    def holds(self, point: Point) -> bool:
        return self.order(point) in {"<": [-1], "<=": [-1, 0], "==": [0], ">=": [0, 1]}[self.symbol]


# For each variable in turn: its parents, and whether it is a function of them.
Net = dict[str, tuple[str, bool]]


@dataclass(frozen=True)
class Claim:
    """It is sharp if it fails once its left side is multiplied by any number above 1."""

    relation: Relation
    given: Sequence[Relation] = ()
    is_sharp: bool = False
    is_false: bool = False
    net: Net | None = None


def bound(smaller: Any, larger: Any, *given: Relation) -> Claim:
    return Claim(Relation(term(smaller), "<=", term(larger)), given)


def sharp(smaller: Any, larger: Any, *given: Relation) -> Claim:
    return replace(bound(smaller, larger, *given), is_sharp=True)


def identity(left: Term, right: Term) -> Claim:
    return Claim(Relation(left, "==", right), is_sharp=True)


def tiny(draw: Random) -> fmpq:
    return fmpq(draw.randint(1, 9), 10 ** draw.choice([2, 4, 6, 9, 13, 20, 30]))


def proportion(draw: Random) -> fmpq:
    return fmpq(draw.randint(1, 11), 12)


def guess(draw: Random, atoms: Sequence[Term], *given: Relation) -> Claim:
    """A claim that may be true or false."""

    def side() -> Term:
        a, b = draw.choice(atoms), draw.choice(atoms)
        return draw.choice([a, a, a, a + b, a + b, a * b, a**2, log(1 + a), larger_of(a, b), 1 - exp(-a)])

    return bound(side(), draw.choice([1, 1, 2, 4]) * side(), *given)


def several_laws(draw: Random) -> list[Claim]:
    a, b, c = draw.sample([P, Q, R, P1], 3)
    d, e, metric = divergence(draw), divergence(draw), draw.choice([H2, JS, LC])
    return [
        sharp(TV(a, c), TV(a, b) + TV(b, c)),
        sharp(sqrt(metric(a, c)), sqrt(metric(a, b)) + sqrt(metric(b, c))),
        sharp(metric(a, c), 2 * (metric(a, b) + metric(b, c))),
        sharp(KL(a, c), KL(a, b) + log(RMAX(b, c))),
        sharp(RMAX(a, c), RMAX(a, b) * RMAX(b, c)),
        bound(TV(a, c), sqrt(KL(a, b) / 2) + sqrt(KL(c, b) / 2)),
        sharp(KL(a, b) + H2(b, c), log(1 + CHI2(a, b)) + 2 * TV(b, c)),
        sharp(d(a, c), d(a, b) + d(b, c)),
        guess(draw, [d(a, b), d(b, a), e(a, b), d(b, c), e(a, c)]),
    ]


def mixtures(draw: Random) -> list[Claim]:
    d, share = f_divergence(draw), draw.choice([t, term(proportion(draw))])
    mixed, middle, concave = mixture(share, P, Q), midpoint(P, Q), share * entropy(P) + (1 - share) * entropy(Q)
    return [
        replace(bound(d(mixed, Q), share * d()), is_sharp=share is t),
        replace(bound(d(P, mixed), (1 - share) * d()), is_sharp=share is t),
        sharp(d(mixture(share, P1, P2), mixture(share, Q1, Q2)), share * d(P1, Q1) + (1 - share) * d(P2, Q2)),
        sharp(d(mixed, R), share * d(P, R) + (1 - share) * d(Q, R)),
        identity(CHI2(mixed, Q), share**2 * CHI2()),
        identity(TV(mixed, Q), share * TV()),
        identity(KL(P, middle) + KL(Q, middle), 2 * JS()),
        sharp(KL(P, mixed), -log(share)),
        sharp(concave, entropy(mixed)),
        sharp(entropy(mixed), concave + entropy(bernoulli(share))),
        guess(draw, [d(mixed, Q), d(middle, Q), divergence(draw)(P, mixed), d()]),
    ]


def products(draw: Random) -> list[Claim]:
    d, additive = divergence(draw), draw.choice([KL, RKL, JEFFREYS, renyi(draw.choice(ORDERS))])
    first, second = product(P1, P2), product(Q1, Q2)
    return [
        identity(additive(first, second), additive(P1, Q1) + additive(P2, Q2)),
        identity(1 + CHI2(first, second), (1 + CHI2(P1, Q1)) * (1 + CHI2(P2, Q2))),
        identity(d(product(P, R), product(Q, R)), d()),
        identity(entropy(first), entropy(P1) + entropy(P2)),
        sharp(d(first, second), d(P1, Q1) + d(P2, Q2)),
        sharp(larger_of(d(P1, Q1), d(P2, Q2)), d(first, second)),
        sharp(1 - TV(first, second), 1 - TV(P1, Q1) * TV(P2, Q2)),
        sharp(d(product(P, Q), product(Q, P)), d() + d(Q, P)),
        guess(draw, [d(first, second), d(P1, Q1), divergence(draw)(P2, Q2)]),
    ]


def powers(draw: Random) -> list[Claim]:
    d, additive = divergence(draw), draw.choice([KL, RKL, renyi(draw.choice(ORDERS))])
    count = draw.choice([n, n, n, term(2), term(3)])
    laws = copies(P, count), copies(Q, count)
    return [
        identity(additive(*laws), count * additive()),
        identity(1 + CHI2(*laws), (1 + CHI2()) ** count),
        identity(1 - H2(*laws) / 2, (1 - H2() / 2) ** count),
        identity(entropy(laws[0]), count * entropy(P)),
        replace(bound(d(*laws), count * d()), is_sharp=count is n),
        replace(bound(d(), d(*laws)), is_sharp=count is n),
        sharp(TV(*laws), 1 - (1 - TV()) ** count),
        bound(2 * TV(*laws) ** 2, count * KL()),
        bound(exp(-(count * KL())) / 2, 1 - TV(*laws)),
        guess(draw, [d(*laws), count * d(), divergence(draw)()]),
    ]


def channels(draw: Random) -> list[Claim]:
    d, e, laws = divergence(draw), f_divergence(draw), (image(P), image(Q))
    return [
        sharp(d(*laws), d()),
        sharp(RMAX(*laws), RMAX()),
        sharp(2 * TV(*laws) ** 2, KL()),
        sharp(TV(image(P), image(R)), TV() + TV(Q, R)),
        sharp(e(image(mixture(t, P, Q)), image(Q)), t * e()),
        sharp(d(product(image(P1), P2), product(image(Q1), Q2)), d(product(P1, P2), product(Q1, Q2))),
        sharp(entropy(image(P)), entropy(P)),
        guess(draw, [d(*laws), e(*laws), d(), e(), e(Q, P)]),
    ]


def masses(draw: Random) -> list[Claim]:
    collision, distance = over_letters(p**2), over_letters((p - q) ** 2)
    return [
        identity(over_letters(absolute(p - q)), 2 * TV()),
        identity(over_letters(sqrt(p * q)), 1 - H2() / 2),
        identity(over_letters(p**2 / q), 1 + CHI2()),
        identity(over_letters(larger_of(p, q)), 1 + TV()),
        sharp(distance, 2 * TV() ** 2),
        sharp(-log(collision), entropy(P)),
        sharp(entropy(P), log(over_letters(term(1)))),
        sharp(over_letters(p * q) ** 2, collision * over_letters(q**2)),
        sharp(KL(), -log(QMIN)),
        sharp(entropy(Q), -log(QMIN)),
        sharp(QMIN * CHI2(), 2 * TV() ** 2),
        bound(KL(), distance / QMIN),
        guess(draw, [collision, distance, QMIN, entropy(P), entropy(Q), divergence(draw)()]),
    ]


def families(draw: Random) -> list[Claim]:
    a, level, d = draw.choice(ORDERS), fmpq(draw.randint(3, 6), 2), divergence(draw)
    spread, rate, bias = draw.choice([v, term(proportion(draw))]), draw.choice([w, term(2)]), draw.choice([s, HALF])

    def normal(v: Term, w: Term) -> list[Term]:
        kl = (log(w / v) + (v + (m - u) ** 2) / w - 1) / 2
        return closed_forms("(Normal({},{})||Normal({},{}))", [m, v, u, w], normal_cumulant, kl, a)

    def shifted(name: str, level: fmpq) -> Term:
        return apply(name + "(Normal({1},{3})||Normal({2},{3}))", normal_hockey_stick, level, m, u, spread)

    shift, tv, coins = normal(spread, spread), shifted("TV", ONE), (bernoulli(r), bernoulli(bias))
    kl = v * log(v / rate) - v + rate
    poisson = closed_forms("(Poisson({})||Poisson({}))", [v, rate], poisson_cumulant, kl, a)
    chosen = draw.choice([shift, normal(v, rate), poisson])
    return [
        identity(shift[4], term(a) * (m - u) ** 2 / (2 * spread)),
        identity(poisson[3], (sqrt(v) - sqrt(rate)) ** 2),
        sharp(poisson[0], (v - rate) ** 2 / rate) if rate is w else bound(poisson[0], (v - 2) ** 2),
        bound(2 * tv**2, shift[0]),
        bound(shifted(f"EGAMMA({level})", level), tv),
        bound(chosen[1], chosen[0]),
        bound(chosen[0], log(1 + chosen[2])),
        bound(chosen[4], chosen[0]) if a < 1 else bound(chosen[0], chosen[4]),
        guess(draw, chosen),
        sharp(2 * (r - bias) ** 2, KL(*coins)),
        identity(CHI2(*coins), (r - bias) ** 2 / (bias * (1 - bias))),
        guess(draw, [d(*coins), f_divergence(draw)(*coins), absolute(r - bias), entropy(coins[0])]),
    ]


def means(draw: Random) -> list[Claim]:
    c = term(fmpq(draw.randint(1, 12), 4))
    gap, variance = mean("P", g) - mean("Q", g), mean("Q", g**2) - mean("Q", g) ** 2
    moments = [mean(law, function) for law in "PQ" for function in [g, g**2, sqrt(g), g * (1 - g)]]
    return [
        sharp(absolute(gap), TV()),
        sharp(2 * gap**2, draw.choice([KL, RKL])()),
        sharp(gap**2, CHI2() * variance),
        sharp(c * mean("P", g), KL() + log(mean("Q", exp(c * g)))),
        sharp(mean("P", g), RMAX() * mean("Q", g)),
        sharp(mean("P", g) ** 2, (1 + CHI2()) * mean("Q", g**2)),
        sharp((sqrt(mean("P", g)) - sqrt(mean("Q", g))) ** 2, H2()),
        sharp(mean("P", g), (1 + c) * mean("Q", g) + hockey_stick((1 + c).at({}))()),
        sharp(variance, HALF / 2),
        guess(draw, [*draw.sample(moments, 3), absolute(gap), divergence(draw)()]),
    ]


def hypotheses(draw: Random) -> list[Claim]:
    d, e, c, top = f_divergence(draw), divergence(draw), term(proportion(draw)), term(fmpq(draw.randint(3, 8), 2))
    below, above, near = Relation(RMAX(), "<=", top), Relation(RMIN(), ">=", c), Relation(KL(), "<=", c)
    laws = image(P), image(Q)
    return [
        sharp(KL(), top * log(top) / (top - 1) * TV(), below),
        sharp(CHI2(), top * TV(), below),
        sharp(CHI2(), (top - 1) * (1 - c), below, above),
        sharp(KL(*laws), log(top), below),
        sharp(mean("P", g), top * mean("Q", g), below),
        sharp(KL(P, R), log(top) + log(RMAX(Q, R)), below),
        sharp(KL(copies(P, n), copies(Q, n)), n * c, near),
        bound(TV(*laws), sqrt(c / 2), near),
        sharp(d(*laws), c / 2, Relation(d(), "<=", c / 2)),
        sharp(TV(P, R), c + TV(Q, R), Relation(TV(), "==", c)),
        replace(bound(TV(*laws), c / 8, Relation(KL(), "==", c)), is_false=True),
        bound(KL(), 24 * TV() ** 2 / c, Relation(QMIN, ">=", c / 6)),
        *[guess(draw, [d(), e(), e(*laws), d(mixture(HALF, P, Q), Q), c], draw.choice([below, above, near]))] * 2,
    ]


def groups(draw: Random, variables: str) -> tuple[str, str, str]:
    """Two sets of variables and a condition, which now and then overlap."""
    drawn = "".join(draw.sample(variables, draw.randint(2, len(variables))))
    i, j = sorted(draw.sample(range(1, len(drawn) + 1), 2))
    return drawn[:i], drawn[i - (draw.random() < 0.1) : j], drawn[j:]


def shannon_term(draw: Random, variables: str) -> Term:
    a, b, c = groups(draw, variables)
    return information(a, b, c) if draw.random() < 0.7 else joint_entropy(a, c)


def free(variables: str) -> Net:
    return {name: (variables[:i], False) for i, name in enumerate(variables)}


def within(net: Net, claims: list[Claim], given: Sequence[Relation] = ()) -> list[Claim]:
    return [replace(claim, net=net, given=given) for claim in claims]


def vanishes(quantity: Term) -> Relation:
    return Relation(quantity, "==", term(0))


def on_chain(variables: str, claims: list[Claim]) -> list[Claim]:
    net = {name: (variables[i - 1] if i else "", False) for i, name in enumerate(variables)}
    leak = total(information(variables[: i - 1], variables[i], variables[i - 1]) for i in range(2, len(variables)))
    return within(net, claims, [replace(vanishes(leak), spelling=" -> ".join(variables))])


def expanded(draw: Random, triples: list[tuple[str, str, str]]) -> tuple[Term, Term]:
    """The negative and the positive part of a sum of informations, in joint entropies."""
    sides: tuple[list[Term], list[Term]] = [term(0)], [term(0)]
    for a, b, c in triples:
        weight = draw.randint(1, 3)
        for side, group in [(0, a + b + c), (0, c), (1, a + c), (1, b + c)]:
            if group:
                sides[side].append(weight * joint_entropy("".join(draw.sample(sorted(set(group)), len(set(group))))))
    return total(sides[0]), total(sides[1])


def linear(draw: Random) -> list[Claim]:
    variables = "".join(draw.sample("UWXYZ", draw.randint(4, 5)))
    a, b, c, d = list(variables[:4])
    i, h = information, joint_entropy
    sides = expanded(draw, [groups(draw, variables) for _ in range(draw.randint(1, 3))])
    ingleton = bound(i(a, b), i(a, b, c) + i(a, b, d) + i(c, d))
    zhang_yeung = bound(2 * i(c, d), i(a, b) + i(a, c + d) + 3 * i(c, d, a) + i(c, d, b))
    guesses = [bound(shannon_term(draw, a + b + c), shannon_term(draw, a + b + c) + shannon_term(draw, variables))]
    plain = [bound(*sides), replace(ingleton, is_false=True), zhang_yeung, identity(i(a, b + c), i(a, b) + i(a, c, b))]
    chain = [sharp(i(a, d), i(b, c)), sharp(i(a, d) + i(b, c), i(a, c) + i(b, d)), sharp(i(a, b, c), i(a, b))]
    chain += [sharp(i(a, c) + i(b, d), i(a, d) + i(b, c)), sharp(h(a, b), h(a, c))]
    return (
        within(free(variables), plain + guesses * 2)
        + on_chain(variables, draw.sample(chain, 3) + guesses)
        + [on_random_net(draw, variables) for _ in range(5)]
    )


def on_random_net(draw: Random, variables: str) -> Claim:
    """The hypotheses are the independences and the functional dependences of a random Bayes net."""
    net: Net = {}
    zeros = []
    for i, name in enumerate(variables):
        parents = "".join(draw.sample(variables[:i], draw.randint(0, min(i, 2))))
        others = "".join(name for name in variables[:i] if name not in parents)
        net[name] = parents, bool(parents) and draw.random() < 0.35
        zeros += [joint_entropy(name, parents)] if net[name][1] else [information(name, others, parents)] * bool(others)
    smaller, larger = expanded(draw, [groups(draw, variables)])
    consequence = bound(total([smaller, *draw.sample(zeros, min(2, len(zeros)))]), larger)
    other = bound(shannon_term(draw, variables), shannon_term(draw, variables))
    return replace(draw.choice([consequence, other]), net=net, given=[vanishes(zero) for zero in zeros])


def f_informations(draw: Random) -> list[Claim]:
    a, b, c, d = draw.sample("WXYZ", 4)
    variables = a + b + c + d
    f, other, i = f_divergence(draw), f_divergence(draw), information
    given = draw.choice(["", c])
    plain = [
        sharp(i(a, b, given, f), i(a, b + d, given, f)),
        identity(i(a, b, given, f), i(b, a, given, f)),
        bound(2 * i(a, b, given, TV) ** 2, i(a, b, given)),
        bound(i(a, b, given, H2), i(a, b, given)),
        sharp(i(a, b, given), log(1 + i(a, b, given, CHI2))),
        sharp(i(a, b + c, "", f), i(a, b, "", f) + i(a, c, b, f)),
        guess(draw, [i(*groups(draw, a + b + c), kind) for kind in [f, f, other]]),
    ]
    chain = [sharp(i(a, d, "", f), i(b, c, "", f)), identity(i(a, b + c, "", f), i(a, b, "", f))]
    chain += [bound(i(a, c, b, f), 0), sharp(i(a, b, c, f), i(a, b, "", f)), bound(i(a, c, "", f), i(a, b, "", other))]
    return within(free(variables), plain) + on_chain(variables, chain)


def nonlinear(draw: Random) -> list[Claim]:
    a, b, c = draw.sample("XYZ", 3)
    variables = a + b + c
    i, h = information, joint_entropy

    def rajski(a: str, b: str) -> Term:
        return 1 - i(a, b) / h(a + b)

    guesses = [guess(draw, [shannon_term(draw, variables) for _ in range(3)])] * 2
    plain = [
        sharp(i(a, b) ** 2, h(a) * h(b)),
        sharp(larger_of(h(a), h(b)), h(a + b)),
        sharp(exp(h(a + b)), exp(h(a)) * exp(h(b))),
        sharp(sqrt(h(a + b)), sqrt(h(a)) + sqrt(h(b, a))),
        sharp(i(a, b) / h(a), 1),
        sharp(h(a) * h(b), h(a + b) * i(a, b) + h(a, b) * h(b, a)),
        sharp(rajski(a, c), rajski(a, b) + rajski(b, c)),
    ]
    chain = [sharp(i(a, c) ** 2, i(a, b) * i(b, c)), sharp(log(1 + i(a, c)), log(1 + h(b)))]
    return within(free(variables), plain + guesses) + on_chain(variables, chain + guesses)


KINDS = [several_laws, mixtures, products, powers, channels, masses, families, means, hypotheses]
KINDS += [linear, f_informations, nonlinear]


def disturbed(draw: Random, claim: Claim) -> Claim:
    """The claim as it is, or strict, reversed, rescaled, or moved by a hair."""
    stated, hair = claim.relation, tiny(draw)
    symbol = draw.choice(["==", "<="]) if stated.symbol == "==" else stated.symbol
    relation, is_false = draw.choice(
        [(stated, claim.is_false)] * 7
        + [(Relation(term(1 + hair) * stated.left, symbol, stated.right), claim.is_sharp)] * 3
        + [
            (Relation(term(1 - hair) * stated.left, "<=", stated.right), False),
            (Relation(stated.left + hair, symbol, stated.right), False),
            (Relation(draw.choice([term(HALF), term(2)]) * stated.left, "<=", stated.right), False),
            (replace(stated, symbol="<"), False),
            (replace(stated, symbol=">="), False),
        ]
    )
    return replace(claim, relation=relation, is_false=is_false)


# Instances


def random_law(draw: Random, letters: int) -> Masses:
    weights = [draw.choice([ZERO, ZERO, tiny(draw), ONE] + [fmpq(draw.randint(1, 40))] * 5) for _ in range(letters)]
    return [weight / sum(weights) for weight in weights] if any(weights) else random_law(draw, letters)


def random_laws(draw: Random) -> Point:
    letters, outputs = draw.choice([1, 2, 2, 2, 3, 3, 4]), draw.randint(1, 4)
    laws = [random_law(draw, letters)]
    for _ in range(6):
        share = draw.choice([ONE] * 4 + [ZERO, HALF, tiny(draw)])
        laws.append(blend(share, random_law(draw, letters), draw.choice(laws)))
    point: Point = dict(zip(["P", "Q", "R", "P1", "P2", "Q1", "Q2"], draw.sample(laws, 7), strict=True))
    point["K"] = [random_law(draw, outputs) for _ in range(letters)]
    point["g"] = [draw.choice([ZERO, ONE, proportion(draw)]) for _ in range(letters)]
    point |= {"n": fmpq(draw.randint(1, 3)), "t": draw.choice([ZERO, ONE, tiny(draw)] + [proportion(draw)] * 3)}
    for first, second, scale in [("r", "s", 1), ("m", "u", draw.choice([-5, 5])), ("v", "w", 6)]:
        point[first] = scale * proportion(draw)
        point[second] = draw.choice([scale * proportion(draw), point[first] * (1 - draw.choice([0, 1]) * tiny(draw))])
    return point


def random_variables(draw: Random, net: Net) -> Point:
    """Each variable is the output of a random channel, whose input is its parents."""
    variables = list(net)
    joint: dict[tuple[int, ...], fmpq] = {(): ONE}
    for parents, is_function in net.values():
        letters, is_noisy = draw.choice([1, 2, 2, 2, 2, 3]), not is_function and (not parents or draw.random() < 0.6)
        rows: dict[tuple[int, ...], dict[int, fmpq]] = {}
        longer: dict[tuple[int, ...], fmpq] = {}
        for outcome, mass in joint.items():
            inputs = tuple(outcome[variables.index(parent)] for parent in parents)
            if inputs not in rows:
                rows[inputs] = (
                    dict(enumerate(random_law(draw, letters))) if is_noisy else {draw.randrange(letters): ONE}
                )
            longer |= {(*outcome, letter): mass * share for letter, share in rows[inputs].items()}
        joint = longer
    return {"variables": variables, "outcomes": list(joint), "masses": list(joint.values())}


def instance(draw: Random, claim: Claim) -> Point:
    """P moves towards Q until it just meets the hypotheses."""
    if claim.net:
        return random_variables(draw, claim.net)
    point = random_laws(draw)

    def moved(share: fmpq) -> Point:
        return point | {"P": blend(share, point["P"], point["Q"])}

    if all(hypothesis.holds(point) for hypothesis in claim.given):
        return point
    if claim.given[0].symbol == "==":
        return moved(min(ONE, claim.given[0].right.at({}) / (TV().at(point) or ONE)))
    share = ZERO
    for step in (HALF**k for k in range(1, 12)):
        share += step * int(all(hypothesis.holds(moved(share + step)) for hypothesis in claim.given))
    return moved(share)


def holds_at(claim: Claim, point: Point) -> bool | None:
    """None if the point does not count."""
    try:
        return claim.relation.holds(point) if all(hypothesis.holds(point) for hypothesis in claim.given) else None
    except NoValue:
        return None


# Witnesses


def exact(value: Any) -> Any:
    return [exact(item) for item in value] if isinstance(value, list) else fmpq(value)


def read(witness: dict[str, Any]) -> Point:
    return {key: item if key in ("variables", "outcomes") else exact(item) for key, item in witness.items()}


def is_admissible(point: Point) -> bool:
    laws = [item for key, item in point.items() if key[0] in "PQR" or key == "masses"] + point.get("K", [])
    return (
        all(sum(law) == 1 and min(law) >= 0 for law in laws)
        and all(0 <= value <= 1 for value in point.get("g", []))
        and all(contains(point[name]) for name, (_, contains) in DOMAINS.items() if name in point)
    )


def between(share: fmpq, a: Any, b: Any) -> Any:
    if isinstance(a, list):
        return [between(share, *pair) for pair in zip(a, b, strict=True)]
    return a if a == b else share * a + (1 - share) * b


def refutes(witness: dict[str, Any], claim: Claim) -> bool:
    if "between" not in witness:
        return is_admissible(read(witness)) and holds_at(claim, read(witness)) is False
    a, b = map(read, witness["between"])
    crossed = [
        hypothesis
        for hypothesis in claim.given
        if hypothesis.symbol == "==" and hypothesis.order(a) * hypothesis.order(b) < 0
    ]
    rest = replace(claim, given=[hypothesis for hypothesis in claim.given if hypothesis not in crossed])
    segment = [{key: between(fmpq(k, 8), a[key], b[key]) for key in a} for k in range(9)]
    return len(crossed) == 1 and all(is_admissible(between) and holds_at(rest, between) is False for between in segment)


# The comparison


def ask(binary: str, *arguments: str) -> dict[str, Any]:
    done = subprocess.run([binary, "--json", *arguments], capture_output=True, timeout=30, check=False)
    assert done.returncode in (0, 1, 2, 3), f"{shlex.join(arguments)}: {done.stderr!r}"
    return dict(json.loads(done.stdout))


def names_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def judge(binary: str, draw: Random, claim: Claim, answer: dict[str, Any], certificate: str) -> str:
    verdict = answer.get("verdict", "input error")
    if verdict == "refuted":
        try:
            with ctx.workprec(20_000):
                return verdict if refutes(answer["witness"], claim) else "WRONG witness"
        except TooLarge:
            return "refuted, and too large to check"
    if verdict != "proved":
        return verdict
    results = {holds_at(claim, instance(draw, claim)) for _ in range(INSTANCES)}
    if False in results or claim.is_false:
        return "WRONG proof"
    if not ask(binary, "recheck", certificate).get("valid"):
        return "WRONG certificate"
    return verdict if True in results else "proved, and no instance counts"


def check_claim(binary: str, draw: Random, claim: Claim) -> tuple[str, str]:
    names = names_in(" ".join(comparison.text for comparison in [claim.relation, *claim.given]))
    domain = ", ".join(f"{name} in {values}" for name, (values, _) in DOMAINS.items() if name in names)
    given = [word for comparison in claim.given for word in ["--given", comparison.text]]
    command = ["prove", claim.relation.text, "--for", domain, *given, "--timeout", "1", "--cases", "20"]
    with tempfile.TemporaryDirectory() as folder:
        certificate = f"{folder}/certificate.json"
        answer = ask(binary, *command, "--certificate", certificate)
        outcome = judge(binary, draw, claim, answer, certificate)
    return outcome + (" (known false)" if claim.is_false else ""), f"{shlex.join(command)}: {answer}"


def check_value(binary: str, draw: Random, claim: Claim) -> tuple[str, str]:
    side, point = draw.choice([claim.relation.left, claim.relation.right]), instance(draw, claim)
    text = re.sub(r"\w+", lambda name: term(point[name[0]]).text if name[0] in DOMAINS else name[0], side.text)
    witness = {key: item for key, item in point.items() if claim.net or key in names_in(text) | {"P", "Q"}}
    command = ["eval", text, "--at", json.dumps(witness, default=str), "--digits", "30", "--timeout", "1"]
    answer = ask(binary, *command)
    case = f"{shlex.join(command)}: {answer}"
    try:
        value = side.at(point)
    except NoValue:
        return ("no value" if "error" in answer else "a value, where we have none"), case
    if "error" in answer:
        return ("WRONG value" if "is undefined" in answer["error"] else "value refused"), case
    lo, hi = (float(end) if "inf" in end else arb(end) for end in [answer["value"]["lo"], answer["value"]["hi"]])
    is_exact = "exact" not in answer["value"] or compare(fmpq(answer["value"]["exact"]), value) == 0
    return ("value agrees" if compare(lo, value) <= 0 <= compare(hi, value) and is_exact else "WRONG value"), case


def main() -> int:
    binary, count, first = (*sys.argv[1:], "0")[:3]
    ctx.prec = 1200
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(int(first), int(first) + int(count)):
        draw, kind = Random(seed), KINDS[seed % len(KINDS)]
        claim, tally = disturbed(draw, draw.choice(kind(draw))), tallies[kind.__name__]
        for check in [check_claim, check_value]:
            outcome, case = check(binary, draw, claim)
            tally[outcome] += 1
            if "WRONG" in outcome or tally[outcome] <= 3 and re.search("error|refused|,", outcome):
                print(f"{outcome}, seed {seed}: {case[:1200]}", flush=True)
    for name, tally in tallies.items():
        print(f"{name}: {dict(sorted(tally.items()))}")
    return int(any("WRONG" in outcome for tally in tallies.values() for outcome in tally))


if __name__ == "__main__":
    sys.exit(main())
