"""What the functions return. Each result prints as the command does, and has the command's JSON as `data`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, overload

from . import _native
from ._notebook import markdown, preformatted

Verdict = Literal["proved", "refuted", "tested", "unknown", "not-applicable"]


def as_fraction(text: str) -> Fraction:
    # `int` refuses a very long text, and `Decimal` does not.
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))


def in_fractions(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: in_fractions(part) for key, part in value.items()}
    if isinstance(value, list):
        return [in_fractions(part) for part in value]
    return as_fraction(value) if isinstance(value, str) and re.fullmatch(r"-?\d+(/\d+)?", value) else value


class Number:
    """A real number that is certainly between `lo` and `hi`. Either may be infinite.

    A comparison is true only if the enclosures show it, so `x <= y` and `x > y` may both be false.
    """

    def __init__(self, data: dict[str, Any], text: str = "", latex: str = "", notes: Iterable[str] = ()) -> None:
        self.data = data
        self.lo = Decimal(data["lo"])
        self.hi = Decimal(data["hi"])
        #: The value, if it is known to be this fraction.
        self.exact = as_fraction(data["exact"]) if "exact" in data else None
        #: The closed form of a best constant, if that is proved.
        self.formula: str | None = data.get("formula")
        #: Whether the enclosure is as narrow as was asked.
        self.accurate: bool = data["accurate"]
        #: What was done to the input, such as rescaling floats whose sum missed 1 by rounding.
        self.notes = list(notes)
        self._text = text or (data["lo"] if self.lo == self.hi else f"[{data['lo']}, {data['hi']}]")
        self._latex = latex

    def __float__(self) -> float:
        """The middle of the enclosure, rounded. This is not certified."""
        if self.exact is not None and abs(self.exact) < 2**1023:
            return float(self.exact)
        lo, hi = float(self.lo), float(self.hi)
        return lo if lo == hi else lo / 2 + hi / 2

    def __format__(self, specification: str) -> str:
        return format(float(self), specification) if specification else self._text

    def __round__(self, digits: int | None = None) -> float:
        return round(float(self), digits)

    def __lt__(self, other: "Comparable") -> bool:
        return ends(self)[1] < ends(other)[0]

    def __le__(self, other: "Comparable") -> bool:
        return ends(self)[1] <= ends(other)[0]

    def __gt__(self, other: "Comparable") -> bool:
        return ends(self)[0] > ends(other)[1]

    def __ge__(self, other: "Comparable") -> bool:
        return ends(self)[0] >= ends(other)[1]

    def __eq__(self, other: object) -> bool:
        return self <= other and self >= other if isinstance(other, Comparable) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return self < other or self > other if isinstance(other, Comparable) else NotImplemented

    def __hash__(self) -> int:
        return hash(ends(self)[0])

    def __bool__(self) -> bool:
        return self != 0

    def __contains__(self, value: Decimal | Fraction | float) -> bool:
        """Whether the value is in the enclosure."""
        return self.lo <= value <= self.hi

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return "\n".join([self._text, *(f"note: {note}" for note in self.notes)])

    def latex(self) -> str:
        return self._latex or self._text


Comparable = Number | Decimal | Fraction | float | int


def ends(value: Comparable) -> tuple[Decimal | Fraction | float, Decimal | Fraction | float]:
    if not isinstance(value, Number):
        return value, value
    return (value.lo, value.hi) if value.exact is None else (value.exact, value.exact)


def number(data: dict[str, Any] | None) -> Number | None:
    return None if data is None else Number(data)


class Shown:
    def __init__(self, shown: tuple[str, str, str]) -> None:
        document, self._text, self._latex = shown
        #: The document that the command prints with `--json`.
        self.data: dict[str, Any] = json.loads(document)

    def __repr__(self) -> str:
        return self._text

    def latex(self) -> str:
        """What the command prints with `--latex`."""
        return self._latex


class Result(Shown):
    """The decision on one claim. It is true only if the claim is proved."""

    def __init__(self, outcome: _native.Outcome) -> None:
        super().__init__(outcome.shown())
        self._outcome = outcome
        self.verdict: Verdict = self.data["verdict"]
        #: The counterexample, with each number as a `Fraction`.
        self.witness: dict[str, Any] | None = in_fractions(self.data["witness"])
        #: The two sides at the witness.
        self.left, self.right = number(self.data.get("left")), number(self.data.get("right"))
        #: For a proved claim with hypotheses, an instance that meets them, if one was found.
        self.met: dict[str, Any] | None = in_fractions(self.data.get("met"))
        #: The published theorems that the proof takes on trust.
        self.trusted: list[str] = self.data.get("trusted", [])

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    @cached_property
    def certificate(self) -> str | None:
        """The proof as JSON, which `recheck` replays."""
        return self._outcome.certificate()

    @cached_property
    def _explained(self) -> tuple[list[str], list[str | None]]:
        return self._outcome.explained()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has all that the library's own result could still be asked for."""
        kept = {name: value for name, value in vars(self).items() if name != "_outcome"}
        return {**kept, "certificate": self.certificate, "_explained": self._explained}

    def explanation(self) -> str | None:
        """The proof or the counterexample, in words."""
        return self._explained[1][0]

    def latex(self) -> str:
        """A lemma with its proof, or a worked counterexample, for `amsmath` and `amsthm`."""
        (_, claim), (_, lemma) = self._explained
        comments = [line for line in claim.splitlines() if line.startswith("%")]
        return "\n".join([*comments, lemma]) if lemma else claim

    def _repr_markdown_(self) -> str:
        (summary, _), (_, lemma) = self._explained
        return "\n\n".join([preformatted(summary), markdown(lemma or "")]).rstrip()


class Checked(Result):
    """One claim of a suite. It has `passed` if its verdict is the `expected` one."""

    def __init__(self, outcome: _native.Outcome, entry: dict[str, Any]) -> None:
        super().__init__(outcome)
        self.data = entry
        self.id: str = entry["id"]
        self.title: str | None = entry["title"]
        self.origin: str | None = entry["origin"]
        self.scope: str | None = entry["scope"]
        self.expected: Verdict | None = entry["expected"]
        #: Where it stands in a manuscript.
        self.file: str | None = entry.get("file")
        self.line: int | None = entry.get("line")
        self.passed: bool = entry["passed"]
        self._text = f"{self.id}: {self._text}"


class Report(Shown, Sequence[Checked]):
    """The claims of a suite, by place or by id. It is true only if all have passed."""

    def __init__(self, shown: tuple[str, str, str], outcomes: list[_native.Outcome]) -> None:
        super().__init__(shown)
        self._claims = [Checked(*pair) for pair in zip(outcomes, self.data["claims"], strict=True)]
        self.passed: bool = self.data["passed"]
        #: What a manuscript has that was not checked, each with its "file", "line" and "reason".
        self.unread: list[dict[str, Any]] = self.data.get("unread", [])

    @overload
    def __getitem__(self, key: int | str) -> Checked: ...
    @overload
    def __getitem__(self, key: slice) -> list[Checked]: ...
    def __getitem__(self, key: int | str | slice) -> Checked | list[Checked]:
        return {claim.id: claim for claim in self._claims}[key] if isinstance(key, str) else self._claims[key]

    def __iter__(self) -> Iterator[Checked]:
        return iter(self._claims)

    def __len__(self) -> int:
        return len(self._claims)

    def __bool__(self) -> bool:
        return self.passed


class Best(Shown):
    """The best constant, which is between `lo` and `hi`. It is true only if the verdict is `proved`."""

    def __init__(self, shown: tuple[str, str, str], ends: list[_native.Outcome | None]) -> None:
        super().__init__(shown)
        self.verdict: Verdict = self.data["verdict"]
        self.best = Number(self.data["best"])
        self.lo, self.hi = self.best.lo, self.best.hi
        self.witness: dict[str, Any] | None = in_fractions(self.data["witness"])
        #: The claim at the two ends of the enclosure.
        self.proved, self.refuted = (None if end is None else Result(end) for end in ends)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __float__(self) -> float:
        return float(self.best)


class GeneratorReport(Shown):
    """The properties of one generator. Like the command's exit status, it is true only if (34) is proved."""

    def __init__(
        self, shown: tuple[str, str, str], outcomes: list[_native.Outcome], shifted: "GeneratorReport | None" = None
    ) -> None:
        super().__init__(shown)
        self.convex, self.condition34, self.lemma3, self.subadditive, *of_full = map(Result, outcomes)
        #: With `full`, whether D_f is symmetric, and whether its square root is a metric.
        self.symmetric: Result | None = of_full[0] if of_full else None
        self.metric: Result | None = of_full[1] if of_full else None
        #: If f(1) is not 0, the report on the generator f - f(1).
        self.shifted = shifted
        self.f2 = number(self.data["f2"])
        self.f3 = number(self.data["f3"])
        self.f_at_0 = number(self.data["f_at_0"])
        self.slope_at_inf = number(self.data["slope_at_inf"])
        self.sigma = number(self.data["sigma"])
        self.pinsker_constant = number(self.data["pinsker_constant"])

    def __bool__(self) -> bool:
        return bool(self.condition34)


class Replay:
    """Whether the kernel accepts a certificate. If so, `result` is what it proves."""

    def __init__(self, text: str, outcome: _native.Outcome | None) -> None:
        self._text = text
        self.result = None if outcome is None else Result(outcome)
        self.valid = outcome is not None

    def __bool__(self) -> bool:
        return self.valid

    def __repr__(self) -> str:
        return self._text


class Bounds(Shown, Mapping[str, Number | None]):
    """The generalization gap where it is known, and its bounds by name. One that does not apply is `None`."""

    def __init__(self, shown: tuple[str, str, str], notes: Iterable[str] = ()) -> None:
        super().__init__(shown)
        self.gap = number(self.data.get("gap"))
        self.bounds = {name: number(value) for name, value in self.data["bounds"].items()}
        #: The same for the gap between the two risks of one hypothesis.
        self.pp_gap = number(self.data.get("pp_gap"))
        self.pp_bounds = {name: number(value) for name, value in (self.data.get("pp_bounds") or {}).items()}
        #: The id of the proved claim behind each bound.
        self.claims: dict[str, str] = self.data.get("claims", {})
        self.notes = list(notes)
        self._text = "\n".join([self._text, *(f"note: {note}" for note in self.notes)])

    def __getitem__(self, name: str) -> Number | None:
        return self.bounds[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.bounds)

    def __len__(self) -> int:
        return len(self.bounds)
