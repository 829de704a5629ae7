"""Lists, arrays, series and mappings as distributions."""

import numbers
import os
import struct
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from ._arguments import fraction, is_from, is_symbolic, text
from ._native import InputError, Law

DOUBTS = ("by position", "counted as a label", "counted as two labels", "as its weight")


class Spellings(dict[Any, str]):
    """The text of each label of two laws. Labels that are equal in Python have one text."""

    def of(self, label: Any) -> str:
        if isinstance(label, tuple) and len(label) == 1:
            label = label[0]
        label = plain(label)
        return self.setdefault(label, str(label))


def plain(label: Any) -> Any:
    """With None for a missing value, since NaN is not equal to itself."""
    if isinstance(label, tuple):
        return tuple(map(plain, label))
    if is_missing(label):
        return None
    return label.item() if is_from("numpy", "number", label) or is_from("numpy", "str_", label) else label


def is_missing(label: Any) -> bool:
    is_nan = isinstance(label, numbers.Real) and label != label
    return label is None or is_nan or type(label).__name__ in ("NAType", "NaTType")


def pair(p: Any, q: Any, normalize: bool, labels: bool) -> list[Law]:
    if p is None or q is None:
        raise InputError("two distributions are needed, p= and q=")
    if not labels and is_series(p) and is_series(q):
        levels = [list(series.index.names) for series in (p, q)]
        if levels[0] != levels[1] and Counter(levels[0]) == Counter(levels[1]):
            if len(set(levels[0])) < len(levels[0]):
                raise InputError("p and q have their levels in different orders; give each level a name of its own")
            q = q.reorder_levels([levels[1].index(name) for name in levels[0]])
        # Series that are in one order already need not have their labels written out.
        if p.index.equals(q.index) and p.index.is_unique:
            p, q = values_of(p), values_of(q)
    # Beside a bare list, the index 0, 1, … only numbers the rows.
    if is_numbered(p) and is_bare(q):
        p = values_of(p)
    elif is_numbered(q) and is_bare(p):
        q = values_of(q)
    spellings = Spellings()
    return [named_law("p", p, normalize, labels, spellings), named_law("q", q, normalize, labels, spellings)]


def one_or_two(p: Any, q: Any, normalize: bool, labels: bool) -> list[Law | None]:
    """P and Q, with None for one that is not given."""
    if p is not None and q is not None:
        return list(pair(p, q, normalize, labels))
    given = {"p": p, "q": q}.items()
    return [None if law is None else named_law(name, law, normalize, labels, Spellings()) for name, law in given]


def named_law(name: str, masses: Any, normalize: bool, labels: bool, spellings: Spellings) -> Law:
    try:
        return law(masses, bool(normalize), bool(labels), spellings)
    except InputError as error:
        is_sum = "sum to" in str(error) and "normalize" not in str(error) and not normalize
        raise InputError(f"{name}: {error}{'; for weights, pass normalize=True' if is_sum else ''}") from None


def warn_of_doubts(notes: list[str]) -> None:
    """Warns with each note that says that the input may have been meant in another way."""
    for note in notes:
        if any(doubt in note for doubt in DOUBTS):
            warnings.warn(note, stacklevel=3)


def is_series(value: object) -> bool:
    return is_from("pandas", "Series", value)


def is_numbered(value: Any) -> bool:
    return is_series(value) and is_from("pandas", "RangeIndex", value.index) and value.index.step == 1


def is_bare(value: object) -> bool:
    return not (is_series(value) or isinstance(value, str | os.PathLike | Mapping))


def values_of(series: Any) -> Any:
    if series.dtype.kind != "f" and series.hasnans:
        raise InputError(f"a value is missing, at the label `{series.index[series.isna()][0]}`")
    return series.to_numpy()


def law(masses: Any, normalize: bool, labels: bool, spellings: Spellings) -> Law:
    if isinstance(masses, str | os.PathLike):
        return Law.read(os.fspath(masses), normalize, labels)
    if labels:
        masses, normalize = counted(masses), True
    if is_series(masses):
        return of_array(values_of(masses), normalize).labelled([spellings.of(label) for label in masses.index])
    if isinstance(masses, Mapping):
        return of_list(list(masses.values()), normalize).labelled([spellings.of(label) for label in masses])
    if hasattr(masses, "__array__"):
        return of_array(flat(masses), normalize)
    if isinstance(masses, Iterable) and not isinstance(masses, bytes | set | frozenset):
        return of_list(list(masses), normalize)
    raise InputError(f"expected a list, an array, a series, a mapping or a file, and not {type(masses).__name__}")


def flat(masses: Any) -> Any:
    import numpy

    if numpy.ma.is_masked(masses):
        raise InputError("some entries are masked; fill them, or leave them out of both p and q")
    if is_from("pandas", "DataFrame", masses):
        raise InputError("it is a data frame; choose one of its columns")
    array = numpy.asarray(masses)
    if sum(length != 1 for length in array.shape) > 1:
        raise InputError(f"it has shape {array.shape}, and must be one row or one column")
    return array.reshape(-1)


def of_array(array: Any, normalize: bool) -> Law:
    import numpy

    def packed(dtype: str) -> Any:
        return numpy.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED"])

    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind in "iub" and normalize and array.size and array.min() >= 0:
        return Law.of_counts(packed("uint64"))
    if kind == "f" and size == 2 and not normalize:
        return Law.of_halves(packed("float16").view("uint16"))
    # NumPy would lose a subnormal in widening it, if the processor flushes those.
    if kind == "f" and size <= 4:
        return Law.of_singles(packed("float32"), normalize)
    # Whole numbers that are not normalised are 0 and 1, or else an error.
    if kind in "iub" or (kind == "f" and size <= 8):
        return Law.of_doubles(packed("float64"), normalize)
    return of_list(list(array), normalize)


def of_list(masses: Sequence[Any], normalize: bool) -> Law:
    if not masses:
        raise InputError("it is empty")
    if all(isinstance(mass, float) or (isinstance(mass, int) and abs(mass) <= 2**53) for mass in masses):
        if any(isinstance(mass, float) for mass in masses):
            return Law.of_list(masses, normalize)
    if any(all(is_from("numpy", width, mass) for mass in masses) for width in ("float32", "float16")):
        import numpy

        return of_array(numpy.array(masses), normalize)
    return Law.read(f"[{','.join(exact(place, mass) for place, mass in enumerate(masses, 1))}]", normalize, False)


def exact(place: int, mass: Any) -> str:
    """A float is its exact value here, as it is in an array."""
    if isinstance(mass, str | Decimal) and "," not in str(mass):
        return str(mass)
    if isinstance(mass, numbers.Rational):
        return fraction(mass.numerator, mass.denominator)
    if is_symbolic(mass) and mass.is_Float:
        return text(mass)
    if hasattr(mass, "as_integer_ratio") and abs(mass) < float("inf"):
        return fraction(*(subnormal_ratio(mass) or mass.as_integer_ratio()))
    raise InputError(f"entry {place} is not a finite number: it is {mass!r}")


def subnormal_ratio(number: Any) -> tuple[int, int] | None:
    """From its bits, since the processor may be set to read a subnormal float as 0."""
    if isinstance(number, float):
        raw, fraction_bits, least_exponent = struct.pack("d", number), 52, 1074
    elif is_from("numpy", "float32", number):
        raw, fraction_bits, least_exponent = number.tobytes(), 23, 149
    else:
        return None
    is_negative, size = divmod(int.from_bytes(raw, sys.byteorder), 2 ** (8 * len(raw) - 1))
    return (-size if is_negative else size, 2**least_exponent) if 0 < size < 2**fraction_bits else None


def counted(observations: Any) -> dict[Any, int]:
    if isinstance(observations, Mapping) or not isinstance(observations, Iterable):
        raise InputError("labels=True takes a list of observations; for counts, pass normalize=True")
    if is_series(observations):
        observations = values_of(observations)
    if hasattr(observations, "__array__"):
        observations = flat(observations).tolist()
    try:
        counts = Counter(observations)
    except TypeError as error:
        raise InputError(f"an observation is no label: {error}") from None
    if any(map(is_missing, counts)):
        raise InputError("a label is missing")
    return counts
