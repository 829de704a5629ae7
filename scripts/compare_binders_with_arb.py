"""Checks the command against Arb, on random terms, claims and optima with binders. Run it with `make arb`.

usage: compare_binders_with_arb.py BINARY COUNT [FIRST_SEED]

The oracle follows docs/language.md and docs/names.md. It lists the terms of every binder and caches nothing.
Each case has its own seed, so a failure can be run again alone. Exits 1 if any answer is wrong.
"""

from __future__ import annotations

import itertools
import json
import math
import operator
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cmp_to_key, reduce
from random import Random
from typing import Any

import compare_laws_with_arb as laws
from compare_laws_with_arb import (
    HALF,
    INF,
    ONE,
    ZERO,
    Divergence,
    Masses,
    NoValue,
    Point,
    Term,
    TooLarge,
    Value,
    absolute,
    apply,
    ask,
    compare,
    exp,
    is_infinite,
    larger_of,
    log,
    names_in,
    plus,
    require,
    sqrt,
    term,
    times,
)
from flint import arb, ctx, fmpq

SAMPLES = 40
# A scope gives the set of each name, as a declaration writes it.
Scope = dict[str, str]
DECLARED: Scope = {
    "a": "X",
    "b": "Y",
    "t": "[0,1]",
    "r": "R",
    "P": "laws(X)",
    "Q": "laws(X)",
    "S": "laws(Y)",
    "J": "laws(X,Y)",
    "K": "channels(X,Y)",
    "V": "channels(Y,X)",
    "L": "channels((X,Y),Y)",
    "u": "functions(X)",
    "v": "functions(Y,[0,1])",
    "w": "functions((X,Y))",
    "A": "events(X)",
    "B": "events(Y)",
}
REALS = ["[0,1]", "R"]


def largest(values: Iterable[Value]) -> Value:
    return max(values, key=cmp_to_key(compare), default=-INF)


def least(values: Iterable[Value]) -> Value:
    return min(values, key=cmp_to_key(compare), default=INF)


EXTREMES = {"max": largest, "sup": largest, "min": least, "inf": least}


def named(name: str) -> Term:
    """An abbreviation is expanded, so its argument needs a value only where the body uses it."""
    return Term(name, lambda point: point[name]() if callable(point[name]) else point[name])


def entry(form: str, table: Term, *letters: Term) -> Term:
    return apply(form, lambda rows, *indices: reduce(operator.getitem, indices, rows), table, *letters)


# Instances


def alphabets_of(members: str) -> list[str]:
    return re.findall("[XY]", members)


def random_member(draw: Random, members: str, sizes: Point) -> Any:
    """Few different values are drawn, so that ties and zeros are common."""
    shape = [sizes[alphabet] for alphabet in alphabets_of(members)]

    def table(shape: list[int], cell: Callable[[], Any]) -> Any:
        return [table(shape[1:], cell) for _ in range(shape[0])] if shape else cell()

    def law(letters: int) -> Masses:
        weights = [fmpq(draw.randint(0, 2)) for _ in range(letters)]
        if any(weights) and draw.random() < 0.6:
            return [weight / sum(weights) for weight in weights]
        return laws.random_law(draw, letters)

    if members in ("X", "Y"):
        return draw.randrange(shape[0])
    if members.startswith("laws"):
        masses = iter(law(math.prod(shape)))
        return table(shape, lambda: next(masses))
    if members.startswith("channels"):
        return table(shape[:-1], lambda: law(shape[-1]))
    if members.startswith("events"):
        return table(shape, lambda: draw.randint(0, 1))
    if "[0,1]" in members:
        return table(shape, lambda: draw.choice([ZERO, ONE, HALF, laws.proportion(draw)]))
    return table(shape, lambda: draw.choice([ZERO, ONE, fraction(draw), fraction(draw)]))


def fraction(draw: Random) -> fmpq:
    return fmpq(draw.randint(-6, 6), draw.choice([1, 2, 3]))


def positive(draw: Random) -> fmpq:
    return fmpq(draw.randint(1, 9), draw.choice([1, 2, 3, 7]))


def instance(draw: Random, scope: Scope) -> Point:
    point: Point = {alphabet: draw.choice([1, 2, 2, 3, 3, 4]) for alphabet in "XY"}
    for name, members in scope.items():
        point[name] = random_member(draw, members, point)
    if "Q" in point and draw.random() < 0.1:
        point["Q"] = point["P"]
    return with_declared(point)


def with_declared(point: Point) -> Point:
    """An abbreviation means the declared names, even where its caller has hidden them."""
    return point | {"declared": point}


def flattened(table: Any) -> list[Any]:
    return [cell for row in table for cell in flattened(row)] if isinstance(table, list) else [table]


def has_shape(table: Any, shape: list[int]) -> bool:
    if not shape or not isinstance(table, list):
        return not shape and not isinstance(table, list)
    return len(table) == shape[0] and all(has_shape(row, shape[1:]) for row in table)


def is_member(value: Any, members: str, sizes: Point) -> bool:
    shape, cells = [sizes[alphabet] for alphabet in alphabets_of(members)], flattened(value)
    if members in ("X", "Y"):
        return value in range(shape[0])
    if not has_shape(value, shape):
        return False
    if members.startswith(("laws", "channels")):
        width = len(cells) if members.startswith("laws") else shape[-1]
        return min(cells) >= 0 and all(sum(cells[i : i + width]) == 1 for i in range(0, len(cells), width))
    if members.startswith("events"):
        return all(cell in (0, 1) for cell in cells)
    return "[0,1]" not in members or all(0 <= cell <= 1 for cell in cells)


# Binders


@dataclass(frozen=True)
class Item:
    """It extends a point in several ways, each with a weight. A condition keeps the point or drops it."""

    text: str
    extend: Callable[[Point], list[tuple[Value, Point]]]


def ranging(name: str, members: str) -> Item:
    def extend(point: Point) -> list[tuple[Value, Point]]:
        size = point[alphabets_of(members)[0]]
        values = range(size) if members in ("X", "Y") else map(list, itertools.product([0, 1], repeat=size))
        return [(ONE, point | {name: value}) for value in values]

    return Item(f"{name} in {members}", extend)


def drawn(names: Sequence[str], alphabets: str, law: Term) -> Item:
    def extend(point: Point) -> list[tuple[Value, Point]]:
        cells = itertools.product(*(range(point[alphabet]) for alphabet in alphabets))
        return [
            (mass, point | dict(zip(names, letters, strict=True)))
            for mass, letters in zip(law.at(point), cells, strict=True)
            if laws.sign(mass) > 0
        ]

    return Item(f"{names[0] if len(names) == 1 else '(' + ','.join(names) + ')'} ~ {law.text}", extend)


def restricting(condition: Term) -> Item:
    return Item(condition.text, lambda point: [(ONE, point)] if condition.at(point) else [])


def weighted_points(items: Sequence[Item], point: Point) -> list[tuple[Value, Point]]:
    reached = [(ONE, point)]
    for item in items:
        reached = [(weight * share, inner) for weight, outer in reached for share, inner in item.extend(outer)]
    return reached


def head(items: Sequence[Item]) -> str:
    return ", ".join(item.text for item in items)


def binder(word: str, items: Sequence[Item], body: Term) -> Term:
    """Every term is evaluated, since one without a value leaves even a `forall` without one."""

    def at(point: Point) -> Any:
        reached = weighted_points(items, point)
        weights, values = [weight for weight, _ in reached], [body.at(inner) for _, inner in reached]

        def mean(values: list[Value]) -> Value:
            return reduce(plus, map(times, weights, values), ZERO)

        if word in EXTREMES:
            return EXTREMES[word](values)
        if word in ("forall", "exists"):
            return all(values) if word == "forall" else any(values)
        if word == "law":
            require(all(laws.sign(mass) >= 0 for mass in values) and compare(mean(values), ONE) == 0)
            return values
        if word == "Pr":
            return mean([ONE if holds else ZERO for holds in values])
        if word == "Var":
            centre = mean(values)
            return mean([laws.power(plus(value, -centre), fmpq(2)) for value in values])
        return mean(values)

    return Term(f"{word}({head(items)}: {body.text})", at)


ORDERS = {"<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}


def comparison(left: Any, symbol: str, right: Any) -> Term:
    return apply(f"{{}} {symbol} {{}}", lambda a, b: compare(a, b) in ORDERS[symbol], left, right)


def indicator(condition: Term) -> Term:
    return apply("ind({})", lambda holds: ONE if holds else ZERO, condition)


def branch(condition: Term, first: Term, second: Term) -> Term:
    text = f"if({condition.text},{first.text},{second.text})"
    return Term(text, lambda point: first.at(point) if condition.at(point) else second.at(point))


def modest_exp(exponent: Term) -> Term:
    """Beside a larger exponential, the working precision would take a true gap for a tie."""

    def value(a: Value) -> Value:
        if not is_infinite(a) and abs(a) > 200:
            raise TooLarge
        return ONE if a == 0 else laws.exponential(a)

    return apply("exp({})", value, exponent)


def divergence(draw: Random) -> Divergence:
    x, share = laws.x, laws.proportion(draw)
    blend = term(share) * x + (1 - share)
    limits = -term(1 - share) * log(1 - share), -term(share) * log(share)

    def renyi_zero(first: Masses, second: Masses) -> Value:
        mass = sum((b for a, b in zip(first, second, strict=True) if a), ZERO)
        return -laws.logarithm(mass) if mass else INF

    others = [
        laws.generated(f"JS({share})", term(share) * x * log(x) - blend * log(blend), *limits),
        laws.generated("ALPHA(-1)", (x**-1 + x - 2) / 2, INF, HALF),
        Divergence("BC", lambda first, second: 1 - laws.H2.of(first, second) / 2),
        Divergence("ALPHA(0)", laws.RKL.of),
        Divergence("ALPHA(1)", laws.KL.of),
        Divergence("RENYI(0)", renyi_zero),
        Divergence("RENYI(1)", laws.KL.of),
        Divergence("RENYI(inf)", lambda first, second: laws.logarithm(laws.RMAX.of(first, second))),
        laws.RMAX,
        laws.RMIN,
    ]
    return draw.choice(others) if draw.random() < 0.4 else laws.divergence(draw)


# Random terms


@dataclass
class Grammar:
    """It draws well-typed terms, and collects the abbreviations that they call. A law is a flat list of masses."""

    draw: Random
    abbreviations: list[str] = field(default_factory=list)

    def name(self, scope: Scope, *sets: str) -> Term:
        """Names that were bound later are likelier, but a body may well ignore its letter."""
        names = [name for name, members in scope.items() if members in sets]
        return named(self.draw.choices(names, range(1, 3 * len(names), 3))[0])

    def new_letters(self, scope: Scope, alphabets: str) -> tuple[list[str], Scope]:
        """The names are few, so they often hide bound or declared ones. Each set keeps a name in scope."""
        names: list[str] = []
        for alphabet in alphabets:
            choices = [*"xxxyyyzz", "a" if alphabet == "X" else "b", *(["r"] if self.draw.random() < 0.3 else [])]
            names.append(self.draw.choice([name for name in choices if name not in names]))
        return names, scope | dict(zip(names, alphabets, strict=True))

    def items(self, scope: Scope, depth: int, kinds: Sequence[str], may_restrict: bool) -> tuple[list[Item], Scope]:
        items: list[Item] = []
        bound: set[str] = set()
        for _ in range(self.draw.choice([1, 1, 1, 2])):
            kind, alphabets = self.draw.choice(kinds), self.draw.choice("XXY")
            if kind == "events":
                names = [self.draw.choice(["C", "A" if alphabets == "X" else "B"])]
                item, inner = ranging(names[0], f"events({alphabets})"), scope | {names[0]: f"events({alphabets})"}
            elif kind == "letters":
                names, inner = self.new_letters(scope, alphabets)
                item = ranging(names[0], alphabets)
            else:
                alphabets = self.draw.choice([alphabets] * 4 + ["XY", "XX"])
                names, inner = self.new_letters(scope, alphabets)
                item = drawn(names, alphabets, self.law(scope, alphabets, depth - 1))
            # One head binds a name once.
            if bound.isdisjoint(names):
                items, scope, bound = [*items, item], inner, bound | set(names)
            if may_restrict and self.draw.random() < 0.25:
                items.append(restricting(self.condition(scope, depth - 1)))
        return items, scope

    def row(self, scope: Scope, alphabet: str) -> Term:
        x, y = self.name(scope, "X"), self.name(scope, "Y")
        if alphabet == "X":
            return entry("{}({})", named("V"), y)
        return self.draw.choice([entry("{}({})", named("K"), x), entry("{}({},{})", named("L"), x, y)])

    def law(self, scope: Scope, alphabets: str, depth: int) -> Term:
        draw = self.draw
        kind = draw.choice(["plain"] * 4 + (["mixture", "built", "output", "abbreviation"] if depth > 0 else []))
        if kind == "mixture":
            first, second = (self.law(scope, alphabets, depth - 1) for _ in range(2))
            share = draw.choice([named("t"), term(laws.proportion(draw))])
            return draw.choice([laws.midpoint(first, second), laws.mixture(share, first, second)])
        if kind == "built":
            return self.built_law(scope, alphabets, depth - 1)
        if kind == "abbreviation":
            return self.call(scope, depth, lambda inner: self.built_law(inner, alphabets, depth - 1))
        if alphabets == "XY" and draw.random() < 0.6:
            return apply("{}", flattened, named("J"))
        if len(alphabets) == 2:
            return laws.product(*(self.law(scope, alphabet, depth - 1) for alphabet in alphabets))
        if kind == "output":
            channel, inputs = ("K", "X") if alphabets == "Y" else ("V", "Y")
            return output(named(channel), self.law(scope, inputs, depth - 1))
        return self.row(scope, alphabets) if draw.random() < 0.3 else self.name(scope, f"laws({alphabets})")

    def built_law(self, scope: Scope, alphabets: str, depth: int) -> Term:
        """Its masses are rational, so that the command can tell whether they sum to 1."""
        names, inner = self.new_letters(scope, alphabets)
        items = [ranging(name, alphabet) for name, alphabet in zip(names, alphabets, strict=True)]
        weight = self.draw.choice([0, 1, 1]) + self.atom(inner) ** 2
        if len(alphabets) == 1 and self.draw.random() < 0.4:
            return binder("law", items, entry("{}({})", self.law(inner, alphabets, 0), named(names[0])))
        if alphabets == "XY" and self.draw.random() < 0.5:
            x, y = map(named, names)
            masses = entry("{}({})", self.law(inner, "X", depth), x) * entry("{0}({2}|{1})", named("K"), x, y)
            return binder("law", items, masses)
        return binder("law", items, weight / binder("sum", items, weight))

    def call(self, scope: Scope, depth: int, body_in: Callable[[Scope], Term]) -> Term:
        """A new abbreviation of a number and a law. Its body binds the same few names as its caller does."""
        alphabet = self.draw.choice("XY")
        body = body_in(DECLARED | {"c": "R", "W": f"laws({alphabet})"})
        number, law = self.number(scope, self.draw.choice([0, depth - 1])), self.law(scope, alphabet, depth - 1)
        name = f"G{len(self.abbreviations)}"
        self.abbreviations.append(f"{name}(c,W)={body.text}")

        def at(point: Point) -> Any:
            arguments = {"c": lambda: number.at(point), "W": lambda: law.at(point)}
            return body.at(with_declared(point["declared"]) | arguments)

        return Term(f"{name}({number.text},{law.text})", at)

    def condition(self, scope: Scope, depth: int) -> Term:
        draw = self.draw
        kind = draw.choice(["numbers"] * 4 + ["letters", "chain"] + ["forall", "exists"] * (depth > 0))
        if kind == "letters":
            letters = [name for name, members in scope.items() if members in ("X", "Y")]
            pairs = [(a, b) for a, b in itertools.permutations(letters, 2) if scope[a] == scope[b]]
            first, second = draw.choice(pairs or [("a", "a")])
            return comparison(named(first), draw.choice(["==", "!="] if pairs else ["=="]), named(second))
        if kind == "chain":
            a, b, c = (self.number(scope, depth - 1) for _ in range(3))
            links = [comparison(a, "<=", b), comparison(b, "<", c)]
            return Term(f"{links[0].text} < {c.text}", lambda point: all([link.at(point) for link in links]))
        if kind == "numbers":
            return comparison(self.number(scope, depth), draw.choice(list(ORDERS)), self.number(scope, depth - 1))
        items, inner = self.items(scope, depth, ["letters"] * 4 + ["events"], True)
        return binder(kind, items, self.condition(inner, depth - 1))

    def atom(self, scope: Scope) -> Term:
        """A finite rational number."""
        draw, alphabet = self.draw, self.draw.choice("XXY")
        x, y, letter = self.name(scope, "X"), self.name(scope, "Y"), self.name(scope, alphabet)
        law, event = self.name(scope, f"laws({alphabet})"), self.name(scope, f"events({alphabet})")
        function = self.name(scope, "functions(X)") if alphabet == "X" else named("v")
        atoms = [entry("{}({})", law, letter), entry("{}({})", function, letter)] * 3
        # The variable of an optimum is common, since the optimum is idle without it.
        atoms += [self.name(scope, *REALS)] * 2 + [named("s")] * (8 if "s" in scope else 0)
        atoms += [
            entry("{0}({2}|{1})", named("K"), x, y),
            entry("{0}({2}|{1})", named("V"), y, x),
            entry("{0}({3}|{1},{2})", named("L"), x, y, self.name(scope, "Y")),
            entry("{}({},{})", named("J"), x, y),
            entry("{}({},{})", named("w"), x, y),
            apply("{}({})", lambda subset, index: fmpq(subset[index]), event, letter),
            apply("{}({})", laws.average, law, event),
            apply("size({})", fmpq, named(alphabet)),
            term(fraction(draw)),
        ]
        return draw.choice(atoms)

    def number(self, scope: Scope, depth: int) -> Term:
        draw = self.draw
        if depth <= 0:
            return self.atom(scope)
        kind = draw.choice(["binder"] * 6 + ["arithmetic"] * 4 + ["laws"] * 3 + ["if", "ind", "abbreviation", "atom"])
        if kind == "binder":
            return self.bound_number(scope, depth)
        if kind == "laws":
            return self.of_laws(scope, depth)
        if kind == "if":
            return branch(self.condition(scope, depth - 1), *(self.number(scope, depth - 1) for _ in range(2)))
        if kind == "ind":
            return indicator(self.condition(scope, depth))
        if kind == "abbreviation":
            return self.call(scope, depth, lambda inner: self.bound_number(inner, depth - 1))
        if kind == "atom":
            return self.atom(scope)
        a, b = self.number(scope, depth - 1), self.number(scope, depth - 1)
        unary = [-a, a**2, absolute(a), sqrt(absolute(a)), log(absolute(a)), log(1 + a**2), modest_exp(-a)]
        smaller = apply("min({},{})", lambda *pair: least(pair), a, b)
        return draw.choice([a + b, a - b, a * b, a / b] * 3 + [larger_of(a, b), smaller, *unary])

    def bound_number(self, scope: Scope, depth: int) -> Term:
        word = self.draw.choice(["sum", "sum", "sum", "E", "E", "E", "max", "min", "sup", "inf", "Var", "Pr"])
        kinds = ["draw"] if word in ("E", "Var", "Pr") else ["letters"] * 4 + ["events"]
        items, inner = self.items(scope, depth, kinds + ["draw"] * (word in ("max", "min")), word != "Var")
        return binder(word, items, self.condition(inner, depth - 1) if word == "Pr" else self.number(inner, depth - 1))

    def singular_number(self, scope: Scope, depth: int) -> Term:
        """Its body has no value at a zero mass, which a draw, a condition or a branch may keep out."""
        draw, alphabet = self.draw, self.draw.choice("XY")
        law = self.name(scope, f"laws({alphabet})")
        names, inner = self.new_letters(scope, alphabet)
        mass = entry("{}({})", draw.choice([law, self.law(inner, alphabet, 0)]), named(names[0]))
        body = draw.choice([log(mass), mass**-1]) * self.number(inner, depth - 1)
        letters, has_mass = ranging(names[0], alphabet), comparison(mass, ">", 0)
        word = draw.choice(["sum", "max", "min"])
        return draw.choice(
            [
                binder(draw.choice(["E", "Var", "max", "min"]), [drawn(names, alphabet, law)], body),
                binder(word, [letters, restricting(has_mass)], body),
                binder(word, [letters], branch(has_mass, body, self.atom(inner))),
                binder(word, [letters], body),
                indicator(binder(draw.choice(["forall", "exists"]), [letters], comparison(body, "<", 0))),
            ]
        )

    def hiding_call(self, scope: Scope, depth: int) -> Term:
        """The caller hides the declared letters, which the abbreviation may use."""
        call = self.call(scope, depth, lambda inner: self.bound_number(inner, depth - 1) + self.atom(inner))
        return binder("sum", [ranging("a", "X"), ranging("b", "Y")], call)

    def of_laws(self, scope: Scope, depth: int) -> Term:
        draw, alphabets = self.draw, self.draw.choice(["X", "X", "Y", "Y", "XY", "XX"])
        law, kind = self.law(scope, alphabets, depth), draw.choice(["divergence"] * 3 + ["entropy", "mass", "event"])
        if kind == "divergence":
            named_divergence = divergence(draw)
            other = self.law(scope, alphabets, depth - 1)
            return apply(named_divergence.name + "({}||{})", named_divergence.of, law, other)
        if kind == "entropy" or len(alphabets) == 2:
            return laws.entropy(law)
        if kind == "mass":
            return entry("{}({})", law, self.name(scope, alphabets))
        return apply("{}({})", laws.average, law, self.name(scope, f"events({alphabets})"))

    def options(self, *texts: str) -> tuple[Scope, list[str]]:
        """The declarations and the `--let` options that these texts need."""
        used = names_in(" ".join(texts))
        needed: list[str] = []
        for abbreviation in reversed(self.abbreviations):
            if abbreviation.split("(")[0] in used:
                used, needed = used | names_in(abbreviation), ["--let", abbreviation, *needed]
        # Every alphabet is declared by a table, since a bound name alone does not give its size.
        return {name: members for name, members in DECLARED.items() if name in used | {"P", "S"}}, needed


def output(channel: Term, law: Term) -> Term:
    def masses(rows: list[Masses], source: Masses) -> Masses:
        return [laws.average(source, column) for column in zip(*rows, strict=True)]

    return apply("{}({})", masses, channel, law)


def declarations(scope: Scope) -> list[str]:
    return ["--for", ", ".join(f"{name} in {members}" for name, members in scope.items())]


def at_witness(point: Point, scope: Scope) -> list[str]:
    return ["--at", json.dumps({name: point[name] for name in ["X", "Y", *scope]}, default=str, separators=(",", ":"))]


def value_or_none(quantity: Term, point: Point) -> Value | None:
    try:
        return quantity.at(point)
    except NoValue:
        return None


# The comparison of values

# An outcome, and the command that gave it with its answer.
Result = tuple[str, str]


def judged(binary: str, command: list[str], judge: Callable[[dict[str, Any]], str]) -> Result:
    try:
        answer = ask(binary, *command)
    except (AssertionError, subprocess.TimeoutExpired) as failure:
        return "WRONG exit", f"{shlex.join(command)}: {failure}"
    return judge(answer), f"{shlex.join(command)}: {answer}"


def ends(enclosure: dict[str, Any]) -> tuple[Value, Value]:
    lo, hi = (float(end) if "inf" in end else arb(end) for end in [enclosure["lo"], enclosure["hi"]])
    return lo, hi


def judge_value(answer: dict[str, Any], value: Value | None, digits: int) -> str:
    if "error" in answer:
        if "could not be decided" in answer["error"]:
            return "undecided"
        return "no value" if value is None and "is undefined" in answer["error"] else "WRONG error"
    if value is None:
        return "WRONG value, where there is none"
    enclosure = answer["value"]
    lo, hi = ends(enclosure)
    if compare(lo, value) > 0 or compare(hi, value) < 0:
        return "WRONG enclosure"
    if "exact" in enclosure and compare(fmpq(enclosure["exact"]), value) != 0:
        return "WRONG exact value"
    if not enclosure["accurate"]:
        return "wide"
    if is_infinite(lo) or is_infinite(hi):
        return "infinite" if compare(lo, hi) == 0 else "WRONG accuracy"
    return "WRONG accuracy" if (hi - lo) * 10 ** (digits - 1) > abs(value) else "accurate"


def terms(binary: str, draw: Random) -> list[Result]:
    grammar, point, digits = Grammar(draw), instance(draw, DECLARED), draw.choice([6, 15, 40])
    forms = [grammar.bound_number, grammar.number] * 3 + [grammar.singular_number, grammar.hiding_call]
    quantity = draw.choice(forms)(DECLARED, draw.choice([1, 2, 2, 3, 3, 4]))
    scope, abbreviations = grammar.options(quantity.text)
    value = value_or_none(quantity, point)
    command = ["eval", quantity.text, *abbreviations, *at_witness(point, scope), f"--digits={digits}", "--timeout=2"]

    def judge_undeclared(answer: dict[str, Any]) -> str:
        """A witness alone need not tell a letter from a number, or an event from a law."""
        is_refused = "error" in answer and "is undefined" not in answer["error"]
        return ("refused" if is_refused else judge_value(answer, value, digits)) + " without --for"

    declared = judged(binary, command + declarations(scope), lambda answer: judge_value(answer, value, digits))
    return [declared, judged(binary, command, judge_undeclared)]


# Claims


@dataclass(frozen=True)
class Claim:
    """The condition must hold for all values of the declared names and of the keys, which are bound in the text."""

    text: str
    condition: Term
    keys: Scope = field(default_factory=dict)
    given: Sequence[Term] = ()

    def holds_at(self, point: Point) -> bool | None:
        """None if the point does not count."""
        meets = all(value_or_none(hypothesis, point) for hypothesis in self.given)
        return value_or_none(self.condition, point) if meets else None


def plain_claim(grammar: Grammar) -> Claim:
    draw = grammar.draw
    left, right = grammar.bound_number(DECLARED, draw.randint(1, 3)), grammar.number(DECLARED, draw.randint(0, 2))
    # With the slack, a counterexample is seldom the first instance, on one letter.
    condition = comparison(left, draw.choice(["<=", "<=", "<"]), right + draw.choice([0, 1, 3]))
    if draw.random() < 0.3:
        condition = grammar.condition(DECLARED, 2)
    return plain_claim(grammar) if condition.text.startswith("forall") else Claim(condition.text, condition)


def sharp_claim(grammar: Grammar) -> Claim:
    """An inequality that holds for every summand and is sometimes an equality, perhaps moved by a hair."""
    draw = grammar.draw
    law, body = grammar.law(DECLARED, "X", 1), grammar.number(DECLARED | {"x": "X"}, draw.randint(0, 2))
    sample, letters = [drawn("x", "X", law)], [ranging("x", "X")]
    mean = binder("E", sample, body)
    smaller, larger = draw.choice(
        [
            (mean, binder("max", letters, body)),
            (binder("min", sample, body), mean),
            (mean**2, binder("E", sample, body**2)),
            (binder("Var", sample, body), binder("E", sample, (body - named("r")) ** 2)),
            (binder("Pr", sample, comparison(body, ">=", 1)), binder("E", sample, absolute(body))),
        ]
    )
    condition = comparison(smaller + draw.choice([ZERO, laws.tiny(draw)]), "<=", larger)
    return Claim(condition.text, condition)


def keyed_claim(grammar: Grammar) -> Claim:
    """A `forall`, an `inf` on the larger side or a `sup` on the smaller, whose variable is a key of the witness."""
    draw, word = grammar.draw, grammar.draw.choice(["forall", "inf", "sup"])
    key, members = draw.choice([("s", "[0,1]"), ("s", "R"), ("M", "laws(X)"), ("f", "functions(X)"), ("k", "X")])
    inner = DECLARED | {key: members}
    restrictions = [grammar.condition(inner, 0)] if draw.random() < 0.3 else []
    items = ", ".join([f"{key} in {members}", *(restriction.text for restriction in restrictions)])
    body, side = grammar.number(inner, draw.randint(1, 2)), grammar.number(DECLARED, 1)
    condition = comparison(side, "<=", body) if word == "inf" else comparison(body, "<=", side)
    text = {
        "forall": f"forall({items}: {condition.text})",
        "inf": f"{side.text} <= inf({items}: {body.text})",
        "sup": f"sup({items}: {body.text}) <= {side.text}",
    }[word]
    return Claim(text, binder("forall", list(map(restricting, restrictions)), condition), {key: members})


def judge_witness(witness: dict[str, Any], claim: Claim, scope: Scope) -> str:
    if "between" in witness:
        return "refuted between two instances, and not checked"
    if not {"X", "Y", *scope} <= set(witness):
        return "WRONG keys"
    point = {alphabet: witness[alphabet] for alphabet in "XY"}
    for name, members in scope.items():
        point[name] = witness[name] if members in ("X", "Y") or "events" in members else laws.exact(witness[name])
        if not is_member(point[name], members, point):
            return "WRONG domain"
    with ctx.workprec(20_000):
        return "refuted" if claim.holds_at(with_declared(point)) is False else "WRONG witness"


def claims(binary: str, draw: Random) -> list[Result]:
    grammar = Grammar(draw)
    claim = draw.choice([plain_claim, plain_claim, sharp_claim, keyed_claim, keyed_claim])(grammar)
    claim = replace(claim, given=[grammar.condition(DECLARED, 1) for _ in range(draw.choice([0, 0, 1, 1, 2]))])
    if all(claim.holds_at(instance(draw, DECLARED | claim.keys)) is None for _ in range(5)) and draw.random() < 0.8:
        # Most claims with no instance are passed over, since they have no witness to check.
        return claims(binary, draw)
    given = [hypothesis.text for hypothesis in claim.given]
    scope, abbreviations = grammar.options(claim.text, *given)

    def judge(answer: dict[str, Any]) -> str:
        verdict = answer.get("verdict", "refused")
        if verdict == "refuted" and "k" in claim.keys and "k" not in answer["witness"]:
            # An extreme over letters is a finite one, so the instance alone decides the claim.
            whole = replace(claim, condition=binder("forall", [ranging("k", "X")], claim.condition))
            return judge_witness(answer["witness"], whole, scope)
        if verdict == "refuted":
            return judge_witness(answer["witness"], claim, scope | claim.keys)
        if verdict == "unknown":
            return verdict
        results = {claim.holds_at(instance(draw, DECLARED | claim.keys)) for _ in range(SAMPLES)}
        if verdict == "refused":
            # A law whose channel has its own letter as an input seldom sums to 1.
            is_vacuous = "no instance meets" in answer["error"] and results == {None}
            return verdict if is_vacuous or "do not sum to 1" in answer["error"] else "WRONG error"
        if False in results:
            return "WRONG proof" if verdict == "proved" else "tested, though false"
        return verdict

    options = [*declarations(scope), *abbreviations, *(f"--given={text}" for text in given), "--timeout=0.3"]
    return [judged(binary, ["prove", claim.text, *options], judge)]


# Optima


@dataclass(frozen=True)
class Range:
    lo: Value
    hi: Value
    has_lo: bool = False
    has_hi: bool = False

    @property
    def text(self) -> str:
        return f"{'[' if self.has_lo else '('}{self.lo},{self.hi}{']' if self.has_hi else ')'}"

    def contains(self, number: Value) -> bool:
        return compare(self.lo, number) < int(self.has_lo) and compare(number, self.hi) < int(self.has_hi)

    def is_empty(self) -> bool:
        return compare(self.lo, self.hi) >= int(self.has_lo and self.has_hi)

    def cut(self, symbol: str, level: fmpq) -> Range:
        """The part on which `s symbol level` holds."""
        is_closed = "=" in symbol and self.contains(level)
        if "<" in symbol:
            return self if compare(level, self.hi) > 0 else replace(self, hi=level, has_hi=is_closed)
        return self if compare(level, self.lo) < 0 else replace(self, lo=level, has_lo=is_closed)


def random_range(draw: Random, floor: Value) -> Range:
    """A range above the floor, which may be its open end."""
    start = fraction(draw) if is_infinite(floor) else floor + positive(draw) / 4
    lo, hi = draw.choice([floor, start]), draw.choice([INF, start + positive(draw)])
    return Range(lo, hi, lo is not floor and draw.random() < 0.5, not is_infinite(hi) and draw.random() < 0.5)


@dataclass(frozen=True)
class Curve:
    """A continuous function of s above the floor, which is monotone between its turning points."""

    body: Term
    turning_points: list[Value]
    floor: Value
    at_floor: Value
    at_infinity: Value

    def extreme(self, word: str, span: Range) -> Value:
        def limit(s: Value) -> Value:
            if compare(s, self.floor) == 0:
                return self.at_floor
            return self.at_infinity if is_infinite(s) else self.body.at({"s": s})

        candidates = [] if span.is_empty() else [span.lo, span.hi, *filter(span.contains, self.turning_points)]
        return EXTREMES[word](map(limit, candidates))


def random_curve(draw: Random) -> Curve:
    s, a, b, c, d = named("s"), positive(draw), positive(draw), fraction(draw), fraction(draw)
    slope = draw.choice([a, -a, ZERO, fraction(draw)])
    zigzag = term(a) * absolute(s - c) - larger_of(term(b) * (s - d), 0) + term(slope) * s

    def far_along(direction: int) -> Value:
        """Beyond its corners the zigzag is linear."""
        near, far = (zigzag.at({"s": fmpq(direction * distance)}) for distance in [100, 200])
        return near if near == far else laws.sign(far - near) * INF

    return draw.choice(
        [Curve(term(a) * s**2 + term(c) * s + d, [-c / (2 * a)], -INF, INF, INF)] * 2
        + [Curve(zigzag, [c, d], -INF, far_along(-1), far_along(1))] * 2
        + [
            Curve(s**3 - term(3 * a * a) * s, [-a, a], -INF, -INF, INF),
            Curve(term(a) * s + term(b) / s, [arb(b / a).sqrt()], ZERO, INF, INF),
            Curve(s**a * exp(term(-b) * s), [a / b], ZERO, ZERO, ZERO),
            Curve(log(s) - term(c) * s, [1 / c] if c else [], ZERO, -INF, -INF if c > 0 else INF),
            Curve(s / (s**2 + a), [-arb(a).sqrt(), arb(a).sqrt()], -INF, ZERO, ZERO),
            # The Legendre transforms of exp(s), s log s and a power.
            Curve(term(a) * s - exp(s), [arb(a).log()], -INF, -INF, -INF),
            Curve(term(c) * s - s * log(s), [arb(c - 1).exp()], ZERO, ZERO, -INF),
            Curve(term(a) * s - s ** (1 + b) / (1 + b), [laws.power(a, 1 / b)], ZERO, ZERO, -INF),
        ]
    )


def optimum(word: str, items: str, body: Term, value: Any) -> Term:
    return Term(f"{word}({items}: {body.text})", term(value).at)


def constant(value: Value) -> Term:
    return Term("", lambda _: value)


def over_one_real(draw: Random) -> Term:
    curve, word = random_curve(draw), draw.choice(["sup", "inf"])
    span = random_range(draw, curve.floor)
    items, body = f"s in {span.text}", curve.body
    for _ in range(draw.choice([0, 0, 1, 1, 2])):
        symbol = draw.choice(["<", "<=", ">", ">="])
        # A cut at an end leaves one point or none.
        level = draw.choice([fraction(draw), positive(draw), span.lo, span.hi])
        level = ONE if is_infinite(level) else level
        condition, span = comparison(named("s"), symbol, level), span.cut(symbol, level)
        if draw.random() < 0.7:
            items += f", {condition.text}"
        else:
            body = draw.choice([body + log(indicator(condition)), body / indicator(condition)])
    if draw.random() < 0.3:
        opposite = "inf" if word == "sup" else "sup"
        return optimum(opposite, items, -body, constant(-curve.extreme(word, span)))
    return optimum(word, items, body, constant(curve.extreme(word, span)))


def quantified(draw: Random) -> Term:
    """A level just above the supremum bounds the curve, and a level just below it does not."""
    curve = random_curve(draw)
    span = random_range(draw, curve.floor)
    top = curve.extreme("sup", span)
    level = fraction(draw)
    if not is_infinite(top):
        level = fmpq(round(float(arb(top)) * 10**6) + draw.choice([-1, 1]) * draw.choice([1, 10**3, 10**6]), 10**6)
    if compare(top, level) == 0:
        return quantified(draw)
    word, symbol = draw.choice([("forall", "<="), ("forall", "<"), ("exists", ">"), ("exists", ">=")])
    holds = (compare(top, level) < 0) == (word == "forall")
    text = f"ind({word}(s in {span.text}: {comparison(curve.body, symbol, level).text}))"
    return Term(text, lambda _: ONE if holds else ZERO)


def over_two_reals(draw: Random) -> Term:
    s, z, word = named("s"), named("z"), draw.choice(["sup", "inf"])
    a, b, c, d, e = (fraction(draw) or ONE for _ in range(5))
    linear = term(d) * s + term(e) * z
    body, determinant = term(a) * s**2 + term(b) * s * z + term(c) * z**2 + linear, 4 * a * c - b * b
    if determinant == 0:
        return over_two_reals(draw)
    centre = {"s": (b * e - 2 * c * d) / determinant, "z": (b * d - 2 * a * e) / determinant}
    kind, direction = draw.choice(["box", "box", "plane", "disc"]), 1 if word == "sup" else -1
    if kind == "disc":
        square = positive(draw)
        items = f"s in R, z in R, s^2+z^2 {draw.choice(['<', '<='])} {square}"
        return optimum(word, items, linear, direction * sqrt(square * (d * d + e * e)))
    if kind == "plane":
        is_bounded = determinant > 0 and direction * a < 0
        return optimum(word, "s, z in R", body, constant(body.at(centre) if is_bounded else direction * INF))
    across, up = (
        Range(lo, lo + positive(draw), draw.random() < 0.5, draw.random() < 0.5)
        for lo in [fraction(draw), fraction(draw)]
    )
    # An extreme is at a corner, at the stationary point of an edge, or at the centre.
    candidates = [centre] + [{"s": x, "z": y} for x in [across.lo, across.hi] for y in [up.lo, up.hi]]
    candidates += [{"s": x, "z": -(b * x + e) / (2 * c)} for x in [across.lo, across.hi]]
    candidates += [{"s": -(b * y + d) / (2 * a), "z": y} for y in [up.lo, up.hi]]
    inside = [point for point in candidates if across.lo <= point["s"] <= across.hi and up.lo <= point["z"] <= up.hi]
    return optimum(word, f"s in {across.text}, z in {up.text}", body, constant(EXTREMES[word](map(body.at, inside))))


def over_whole_numbers(draw: Random) -> Term:
    curve, word, start = random_curve(draw), draw.choice(["sup", "inf"]), draw.choice([1, 1, 2, 5])
    # The function is monotone between its turning points, so only their neighbours and the ends compete.
    floors = [math.floor(float(arb(turn))) for turn in curve.turning_points]
    candidates = [start] + [floor + step for floor in floors for step in [-1, 0, 1, 2] if floor + step >= start]
    value = EXTREMES[word]([curve.at_infinity, *(curve.body.at({"s": fmpq(n)}) for n in candidates)])
    return optimum(word, "s in N" + f", s >= {start}" * (start > 1), curve.body, constant(value))


def variational(draw: Random) -> Term:
    """Classical variational formulas, some of them under a binder over letters."""
    P, Q, M, K, x, s = map(named, "PQMKxs")
    u, f, p, q = (entry("{}({})", named(table), x) for table in "ufPQ")
    letters, row, weight = [ranging("x", "X")], entry("{}({})", K, x), positive(draw)

    def mean(law: Term, body: Term) -> Term:
        return binder("E", [drawn("x", "X", law)], body)

    def kl(first: Term, second: Term) -> Term:
        return apply("KL({}||{})", laws.KL.of, first, second)

    over_laws, over_functions = "M in laws(X)", "f in functions(X)"
    parabola = branch(comparison(p, ">", 0), u**2 / (4 * p), branch(comparison(u, "==", 0), term(0), constant(INF)))
    return draw.choice(
        [
            optimum(
                "sup", over_laws, mean(M, u) - term(weight) * kl(M, P), term(weight) * log(mean(P, exp(u / weight)))
            ),
            optimum("sup", over_laws, mean(M, u) + laws.entropy(M), log(binder("sum", letters, exp(u)))),
            optimum("inf", over_laws, mean(M, u), binder("min", letters, u)),
            optimum("inf", over_laws, kl(M, P) + kl(M, Q), laws.renyi(HALF)()),
            optimum("inf", "M in laws(Y)", mean(P, kl(row, M)), mean(P, kl(row, output(K, P)))),
            optimum("sup", over_functions, mean(P, f) - log(mean(Q, exp(f))), laws.KL()),
            optimum("sup", over_functions, 2 * mean(P, f) - mean(Q, f**2) - 1, laws.CHI2()),
            optimum("sup", "f in functions(X,[0,1])", mean(P, f) - mean(Q, f), laws.TV()),
            optimum("inf", "s in R", mean(P, (u - s) ** 2), binder("Var", [drawn("x", "X", P)], u)),
            binder("sum", letters, optimum("sup", "s in R", s * u - p * s**2, parabola)),
            binder("sum", letters, optimum("inf", "s in (0,inf)", p * s + q / s, 2 * sqrt(p * q))),
            mean(P, optimum("sup", "s in [0,1], s <= Q(x)", s * u, larger_of(q * u, 0))),
            optimum(
                "sup", "s in [0,1]", optimum("inf", "z in R", named("z") ** 2 - s * named("z"), 0) + s, HALF * 3 / 2
            ),
        ]
    )


def optima(binary: str, draw: Random) -> list[Result]:
    family = draw.choice(
        [over_one_real] * 4 + [quantified, over_two_reals, over_whole_numbers, variational, variational]
    )
    quantity, point = family(draw), instance(draw, DECLARED)
    value, command = quantity.at(point), ["eval", quantity.text, "--digits=6", "--timeout=0.3"]
    if family is variational:
        scope, _ = Grammar(draw).options(quantity.text)
        command += declarations(scope) + at_witness(point, scope)
    return [judged(binary, command, lambda answer: f"{family.__name__}: {judge_value(answer, value, 6)}")]


def sampled_optima(binary: str, draw: Random) -> list[Result]:
    """Without a closed form, each value of the body still bounds a supremum below, and an infimum above."""
    grammar, point, word = Grammar(draw), instance(draw, DECLARED), draw.choice(["sup", "inf"])
    span = random_range(draw, -INF)
    inner = DECLARED | {"s": "R"}
    body = grammar.number(inner, draw.randint(1, 3))
    while "s" not in names_in(body.text):
        body = grammar.number(inner, draw.randint(1, 3))
    conditions = [grammar.condition(inner, 0)] if draw.random() < 0.3 else []
    text = f"{word}({', '.join([f's in {span.text}', *(condition.text for condition in conditions)])}: {body.text})"
    scope, abbreviations = grammar.options(text)
    samples = [fraction(draw) + draw.choice([0, 0, 1, -1]) * laws.tiny(draw) for _ in range(SAMPLES)]
    samples += [
        end + step * laws.tiny(draw) for end in [span.lo, span.hi] if not is_infinite(end) for step in [-1, 0, 1]
    ]
    points = [point | {"s": sample} for sample in filter(span.contains, samples)]
    admitted = [near for near in points if all(value_or_none(condition, near) for condition in conditions)]
    values = [value_or_none(body, near) for near in admitted]
    best = EXTREMES[word](value for value in values if value is not None)
    has_value = any(value is not None for value in values)

    def judge(answer: dict[str, Any]) -> str:
        if "error" in answer:
            return "WRONG error" if "is undefined" in answer["error"] and has_value else "refused"
        lo, hi = ends(answer["value"])
        if compare(best, hi) > 0 if word == "sup" else compare(best, lo) < 0:
            return "WRONG enclosure"
        return "accurate" if answer["value"]["accurate"] else "wide"

    options = [*abbreviations, *declarations(scope), *at_witness(point, scope), "--digits=6", "--timeout=0.3"]
    return [judged(binary, ["eval", text, *options], judge)]


CHECKS = [terms] * 6 + [claims, claims, optima, sampled_optima]


def main() -> int:
    binary, count, first = (*sys.argv[1:], "0")[:3]
    sys.set_int_max_str_digits(0)
    ctx.prec = 3000
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(int(first), int(first) + int(count)):
        check = CHECKS[seed % len(CHECKS)]
        tally = tallies[check.__name__]
        try:
            results = check(binary, Random(seed))
        except TooLarge:
            results = [("too large for the oracle", "")]
        for outcome, case in results:
            tally[outcome] += 1
            if "WRONG" in outcome or tally[outcome] <= 3 and re.search("refused|undecided|,", outcome):
                print(f"{outcome}, seed {seed}: {case}", flush=True)
    for name, tally in tallies.items():
        print(f"{name}: {dict(sorted(tally.items()))}")
    return int(any("WRONG" in outcome for tally in tallies.values() for outcome in tally))


if __name__ == "__main__":
    sys.exit(main())
