"""Checks the command against Arb, on random expressions and random claims. Run it with `make arb`.

usage: compare_with_arb.py BINARY values|claims COUNT [FIRST_SEED]

Each case has its own seed, so a failure can be run again alone. Exits 1 if any answer is wrong.
"""

import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

Point = dict[str, Any]
INFINITY = arb.pos_inf()


@dataclass
class Formula:
    """Text in the language, and the same function in Arb. Where it is undefined, Arb gives NaN."""

    text: str
    at: Callable[[Point], arb]


def ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def number(value: Fraction | int) -> Formula:
    return Formula(f"({value})", lambda _: ball(Fraction(value)))


def variable(name: str) -> Formula:
    return Formula(name, lambda point: ball(point[name]))


def x_log_x(x: arb) -> arb:
    return x if x.is_zero() else x * x.log()


def root(x: arb, exponent: Fraction) -> arb:
    return x if x.is_zero() and exponent > 0 else (x.log() * ball(exponent)).exp()


def kl_inverse(p: arb, c: arb) -> arb:
    """By bisection on the sign of kl(p,q) - c, so that the ball holds the root."""
    if not (p > 0 and p < 1 and c > 0 and c.is_finite()):
        return arb.nan()
    lo, hi = p, arb(1)
    for _ in range(700):
        q = ((lo + hi) / 2).mid()
        level = OPERATIONS["kl({},{})"](p, q)
        if not (q > p and (level < c or level > c)):
            break
        lo, hi = (q, hi) if level < c else (lo, q)
    return lo.union(hi)


OPERATIONS: dict[str, Callable[..., arb]] = {
    "({}+{})": lambda a, b: a + b,
    "({}-{})": lambda a, b: a - b,
    "({}*{})": lambda a, b: a * b,
    "({}/{})": lambda a, b: a / b,
    "({}^{})": lambda a, b: (a.log() * b).exp(),
    "max({},{})": lambda a, b: a.max(b),
    "min({},{})": lambda a, b: a.min(b),
    "kl({},{})": lambda p, q: x_log_x(p) + x_log_x(1 - p) - p * q.log() - (1 - p) * (1 - q).log(),
    "({}^2)": lambda a: a * a,
    "({}^3)": lambda a: a * a * a,
    "({}^-3)": lambda a: 1 / (a * a * a),
    "({}^(1/3))": lambda a: root(a, Fraction(1, 3)),
    "({}^(-5/2))": lambda a: root(a, Fraction(-5, 2)),
    "(-{})": lambda a: -a,
    "abs({})": abs,
    "sqrt({})": lambda a: a.sqrt(),
    "log({})": lambda a: a.log(),
    "exp({})": lambda a: a.exp(),
    "log(1+{})": lambda a: a.log1p(),
    "(1-exp(-{}))": lambda a: arb(1) if a == INFINITY else 1 - (-a).exp(),
    "h({})": lambda p: -x_log_x(p) - x_log_x(1 - p),
    "erf({})": lambda a: a.erf(),
    "erfc({})": lambda a: a.erfc(),
    "Phi({})": lambda a: (-a / arb(2).sqrt()).erfc() / 2,
    # Arb gives [-1,1] at infinity, where these have no value.
    "sin({})": lambda a: a.sin() if a.is_finite() else arb.nan(),
    "cos({})": lambda a: a.cos() if a.is_finite() else arb.nan(),
    "tan({})": lambda a: a.tan(),
    "asin({})": lambda a: a.asin(),
    "acos({})": lambda a: a.acos(),
    "atan({})": lambda a: a.atan(),
    "sinh({})": lambda a: a.sinh(),
    "cosh({})": lambda a: a.cosh(),
    "tanh({})": lambda a: a.tanh(),
    "asinh({})": lambda a: a.asinh(),
    "atanh({})": lambda a: a.atanh(),
    "log1p({})": lambda a: a.log1p(),
    "expm1({})": lambda a: a.expm1(),
    "floor({})": lambda a: a.floor(),
    "klinv({},{})": kl_inverse,
    "lambertw({})": lambda a: a.lambertw(),
    "lambertwm1({})": lambda a: a.lambertw(-1),
}
PROVABLE = [form for form in OPERATIONS if not form.startswith(("floor", "lambert", "kl", "h", "({}^{"))]


def apply(form: str, *parts: Formula) -> Formula:
    def at(point: Point) -> arb:
        values = [part.at(point) for part in parts]
        return arb.nan() if any(value.is_nan() for value in values) else OPERATIONS[form](*values)

    return Formula(form.format(*(part.text for part in parts)), at)


def divergence(name: str, generator: Callable[[arb], arb], at_zero: Any, slope: Any) -> Formula:
    def letter(p: Fraction, q: Fraction) -> arb:
        if p == q:
            return arb(0)
        return ball(q) * at_zero() if p == 0 else ball(p) * slope() if q == 0 else ball(q) * generator(ball(p / q))

    return Formula(name, lambda point: sum(map(letter, point["P"], point["Q"]), arb(0)))


DIVERGENCES = {
    item.text: item
    for item in [
        divergence("TV", lambda x: abs(x - 1) / 2, lambda: 0.5, lambda: 0.5),
        divergence("KL", lambda x: x * x.log() - x + 1, lambda: 1, lambda: INFINITY),
        divergence("RKL", lambda x: x - 1 - x.log(), lambda: INFINITY, lambda: 1),
        divergence("CHI2", lambda x: (x - 1) * (x - 1), lambda: 1, lambda: INFINITY),
        divergence("H2", lambda x: x + 1 - 2 * x.sqrt(), lambda: 1, lambda: 1),
        divergence("LC", lambda x: (x - 1) * (x - 1) / (4 * (x + 1)), lambda: 0.25, lambda: 0.25),
        divergence("JS", lambda x: x_log_x(x) / 2 - x_log_x((x + 1) / 2), *[lambda: arb(2).log() / 2] * 2),
        divergence("ALPHA(3/2)", lambda x: (4 * x * x.sqrt() - 6 * x + 2) / 3, lambda: arb(2) / 3, lambda: INFINITY),
        divergence("EGAMMA(2)", lambda x: (x - 2).max(0), lambda: 0, lambda: 1),
    ]
}


def tiny(draw: random.Random) -> Fraction:
    return Fraction(draw.randint(1, 9), 10 ** draw.choice([2, 4, 6, 9, 13, 17, 20, 30, 45]))


def awkward(draw: random.Random) -> Formula:
    """A plain fraction, or a point beside 0, 1, -1, -1/e or infinity."""
    plain = Fraction(draw.randint(-8, 30), draw.randint(1, 24))
    near = number(draw.choice([0, 0, 1, 1, -1]) + draw.choice([1, 1, -1]) * tiny(draw))
    branch_point = apply("({}-{})", number(tiny(draw)), apply("exp({})", number(-1)))
    pi = Formula("pi", lambda _: arb.pi())
    return draw.choice([number(plain)] * 5 + [near] * 3 + [branch_point, pi, number(1 / tiny(draw))])


def tree(draw: random.Random, depth: int, forms: list[str], leaf: Callable[[], Formula]) -> Formula:
    if depth == 0 or draw.random() < 0.15:
        return leaf()
    form = draw.choice(forms)
    return apply(form, *(tree(draw, depth - 1, forms, leaf) for _ in range(form.count("{}"))))


def pair(draw: random.Random, letters: int) -> Point:
    def law() -> list[Fraction]:
        rare = [Fraction(0), tiny(draw)] if letters < 100 else []
        weights = [draw.choice(rare + [Fraction(draw.randint(1, 40))] * 5) for _ in range(letters)]
        total = sum(weights)
        return [weight / total for weight in weights] if total else law()

    p, q, share = law(), law(), draw.choice([Fraction(1)] * 3 + [tiny(draw)])
    return {"P": [b + (a - b) * share for a, b in zip(p, q, strict=True)], "Q": q}


def ask(binary: str, *arguments: str) -> dict[str, Any]:
    done = subprocess.run([binary, *arguments, "--json"], capture_output=True, timeout=30, check=False)
    assert done.returncode in (0, 1, 2, 3), f"{arguments}: {done.stderr!r}"
    return dict(json.loads(done.stdout))


def check_value(binary: str, draw: random.Random) -> tuple[str, str]:
    point, flags = {}, ["--digits", str(draw.choice([1, 3, 15, 15, 30, 60, 200])), "--timeout", "2"]
    formula = tree(draw, draw.randint(1, 4), list(OPERATIONS), lambda: awkward(draw))
    if draw.random() < 0.15:
        is_long = draw.random() < 0.1
        names = ["KL", "RKL"] if is_long else list(DIVERGENCES)
        point = pair(draw, 220 if is_long else draw.randint(2, 6))
        formula = tree(draw, 1, PROVABLE, lambda: DIVERGENCES[draw.choice(names)])
        flags += [f"--{key.lower()}={','.join(map(str, point[key]))}" for key in "PQ"]
    exact, case = formula.at(point), f"{formula.text} {flags}"
    # Most undefined expressions are passed over, since they have no value to compare.
    if not exact.is_finite() and draw.random() < 0.95:
        return check_value(binary, draw)
    answer = ask(binary, "eval", formula.text, *flags)
    if not exact.is_finite():
        return "no value in Arb", case
    if "error" in answer:
        return ("WRONG" if "is undefined" in answer["error"] else "undecided"), f"{case}: {answer}"
    lo, hi = (arb(answer["value"][end]) for end in ["lo", "hi"])
    is_exact = "exact" not in answer["value"] or arb(fmpq(answer["value"]["exact"])).overlaps(exact)
    return ("WRONG" if lo > exact or hi < exact or not is_exact else "overlaps"), f"{case}: {answer}"


@dataclass
class Claim:
    smaller: Formula
    larger: Formula
    domain: str
    points: Callable[[], Iterator[Point]]
    is_false: bool = False
    given: str = ""


def on_line(draw: random.Random, lo: int, hi: int | None) -> Callable[[], Iterator[Point]]:
    def points() -> Iterator[Point]:
        for _ in range(60):
            share = draw.choice([Fraction(draw.randint(1, 239), 240)] * 3 + [tiny(draw), 1 - tiny(draw)])
            yield {"x": lo + ((hi - lo) * share if hi is not None else share / (1 - share))}

    return points


def real_claim(draw: random.Random) -> Claim:
    lo, hi = draw.choice([(0, None), (0, 1), (1, None), (0, 3), (-2, 2)])
    leaves = [variable("x")] * 4 + [number(1), number(2), number(Fraction(1, 3))]
    a, b = (tree(draw, draw.randint(1, 3), PROVABLE, lambda: draw.choice(leaves)) for _ in "ab")
    claim = Claim(a, b, f"x in ({lo},{'inf' if hi is None else hi})", on_line(draw, lo, hi))
    is_defined = all((a.at(point) - b.at(point)).is_finite() for point in claim.points())
    return claim if is_defined or draw.random() < 0.03 else real_claim(draw)


def touching_claim(draw: random.Random) -> Claim:
    """A true inequality in u that is an equality at u = 0, with u = c (x - x0), and perhaps a hair added."""
    touch, slope = Fraction(draw.randint(1, 29), 10), Fraction(draw.randint(1, 6), 20) * draw.choice([1, -1])
    u = apply("({}*{})", number(slope), apply("({}-{})", variable("x"), number(touch)))
    one_plus, half = apply("({}+{})", number(1), u), apply("({}/{})", u, number(2))
    smaller, larger = draw.choice(
        [
            (apply("log(1+{})", u), u),
            (one_plus, apply("exp({})", u)),
            (apply("({}/{})", u, one_plus), apply("log(1+{})", u)),
            (apply("sqrt({})", one_plus), apply("({}+{})", number(1), half)),
            (u, apply("({}*{})", one_plus, apply("log(1+{})", u))),
            (apply("(1-exp(-{}))", u), apply("abs({})", u)),
            (apply("sin({})", apply("abs({})", u)), apply("abs({})", u)),
            (apply("cos({})", u), apply("cosh({})", u)),
            (apply("({}*{})", u, apply("atan({})", u)), apply("({}*{})", u, apply("sinh({})", u))),
            (apply("({}*{})", u, apply("tanh({})", u)), apply("({}*{})", u, apply("asin({})", u))),
            (apply("({}*{})", half, apply("erf({})", u)), apply("({}^2)", u)),
            (number(2), apply("({}+{})", apply("exp({})", u), apply("exp({})", apply("(-{})", u)))),
        ]
    )
    is_false = draw.random() < 0.6
    hair = number(tiny(draw) * (1 if is_false else draw.choice([0, 0, -1])))
    return Claim(apply("({}+{})", smaller, hair), larger, "x in [0,3]", on_line(draw, 0, 3), is_false)


def conditional_claim(draw: random.Random) -> Claim:
    """A classical inequality in three variables with x + y + z = 1, sharp or a hair off."""
    x, y, z = map(variable, "xyz")

    def cyclic(term: Callable[[Formula, Formula], Formula]) -> Formula:
        return apply("({}+{})", apply("({}+{})", term(x, y), term(y, z)), term(z, x))

    constant, smaller, larger = draw.choice(
        [
            (3, cyclic(lambda a, b: apply("({}*{})", a, b)), number(1)),
            (27, apply("({}*{})", x, apply("({}*{})", y, z)), number(1)),
            (9, number(1), cyclic(lambda a, _: apply("({}/{})", number(1), a))),
            (1, number(1), cyclic(lambda a, b: apply("({}/{})", apply("({}^2)", a), b))),
            (1, number(Fraction(1, 9)), cyclic(lambda a, _: apply("({}^3)", a))),
        ]
    )

    def points() -> Iterator[Point]:
        for _ in range(40):
            weights = [draw.randint(1, 9) for _ in "xyz"]
            yield {name: Fraction(weight, sum(weights)) for name, weight in zip("xyz", weights, strict=True)}

    hair = tiny(draw) * draw.choice([1, 0, -1])
    scaled = apply("({}*{})", number(constant * (1 + hair)), smaller)
    return Claim(scaled, larger, "x, y, z in (0,inf)", points, hair > 0, "x+y+z == 1")


def pairs(draw: random.Random) -> Callable[[], Iterator[Point]]:
    return lambda: (pair(draw, draw.randint(2, 5)) for _ in range(40))


def sharp_claim(draw: random.Random) -> Claim:
    """A classical inequality with its sharp constant, or with one that is a hair off."""
    tv, kl, rkl, chi2, h2, lc, js, alpha, _ = DIVERGENCES.values()
    square, log2 = apply("({}^2)", tv), apply("log({})", number(2))
    constant, smaller, larger = draw.choice(
        [(Fraction(c), square, d) for c, d in [(2, kl), (2, rkl), (4, chi2), (1, h2), (0.5, lc), (0.5, js), (2, alpha)]]
        + [(Fraction(c), a, b) for c, a, b in [(0.5, h2, tv), (2, lc, tv), (1, lc, js), (1, h2, kl), (2, lc, h2)]]
        + [(Fraction(1), kl, apply("log(1+{})", chi2)), (Fraction(1), js, apply("({}*{})", log2, tv))]
        + [(Fraction(1), square, apply("(1-exp(-{}))", kl))]
    )
    hair, scale = tiny(draw) * draw.choice([1, 1, 1, 0, -1]), Fraction(draw.randint(1, 20), draw.randint(1, 20))
    sides = apply("({}*{})", number(scale * constant * (1 + hair)), smaller), apply("({}*{})", number(scale), larger)
    return Claim(*sides, "", pairs(draw), hair > 0)


def pair_claim(draw: random.Random) -> Claim:
    def side() -> Formula:
        forms = ["({}+{})", "({}^2)", "sqrt({})", "log(1+{})", "(1-exp(-{}))", "min({},{})", "max({},{})"]
        inner = tree(draw, draw.randint(0, 2), forms, lambda: draw.choice(list(DIVERGENCES.values())))
        return apply("({}*{})", number(Fraction(2) ** draw.randint(-3, 3)), inner)

    return Claim(side(), side(), "", pairs(draw))


def check_claim(binary: str, draw: random.Random) -> tuple[str, str]:
    claim = draw.choice([real_claim, touching_claim, conditional_claim, sharp_claim, pair_claim])(draw)
    text = f"{claim.smaller.text} <= {claim.larger.text}"
    given = ["--given", claim.given] if claim.given else []
    answer = ask(binary, "prove", text, "--for", claim.domain, *given, "--timeout", "0.4", "--cases", "5")
    verdict, case = answer.get("verdict", "input error"), f"{text} for {claim.domain}: {answer}"
    if verdict == "proved":
        is_broken = any(claim.smaller.at(point) > claim.larger.at(point) for point in claim.points())
        return ("WRONG" if claim.is_false or is_broken else verdict), case
    if verdict != "refuted":
        return verdict + (", false by a hair" if claim.is_false else ""), case
    if "between" in answer["witness"]:
        return ("refuted, false by a hair" if claim.is_false else "WRONG"), case
    point: Point = {
        key: [Fraction(mass) for mass in value] if isinstance(value, list) else Fraction(value)
        for key, value in answer["witness"].items()
    }
    if any(sum(point[key]) != 1 or min(point[key]) < 0 for key in "PQ" if key in point):
        return "WRONG", case
    if claim.given and sum(point.values()) != 1:
        return "WRONG", case
    with ctx.workprec(20_000):
        smaller, larger = claim.smaller.at(point), claim.larger.at(point)
        # Arb's functions give NaN at infinity, where the language has values.
        verdict = "WRONG" if smaller <= larger else verdict if smaller > larger else "refuted, and Arb cannot tell"
    return verdict + (", false by a hair" if claim.is_false and verdict != "WRONG" else ""), case


def main() -> int:
    binary, kind, count, first = (*sys.argv[1:], "0")[:4]
    sys.set_int_max_str_digits(0)
    ctx.prec = 1200
    outcomes: Counter[str] = Counter()
    for seed in range(int(first), int(first) + int(count)):
        outcome, case = {"values": check_value, "claims": check_claim}[kind](binary, random.Random(seed))
        outcomes[outcome] += 1
        if outcome == "WRONG" or outcomes[outcome] <= 10 and "cannot tell" in outcome:
            print(f"{outcome}, seed {seed}: {case[:600]}", flush=True)
    print(dict(outcomes))
    return int(outcomes["WRONG"] > 0)


if __name__ == "__main__":
    sys.exit(main())
