"""Saves random laws in every ordinary way that NumPy and pandas have, and checks what pinsker reads.

Usage: compare_with_pandas.py BINARY [SEED]

P and Q are saved alike, with their rows in different orders wherever the file has labels. The total
variation must be the true one, or the files must be refused. The exit status is 1 if one is misread.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

# Its name is the file's ending, with any `:COLUMN`. It writes one series to a path.
Writer = tuple[str, Callable[[Any, Path], Any]]

LABELS: dict[str, list[Any]] = {
    "words": ["cat", "dog", "bird", "fish"],
    "two words": ["yes", "no"],
    "phrases": ["class 1", "class 2", "very good, really", 'a "b"'],
    "symbols": ["#", "#tag", "é", "a;b", "the"],
    "codes": ["1.1", "1.10", "2", "02"],
    "classes": [0, 1, 2, 3],
    "binary": [0, 1],
    "from one": [1, 2, 3],
    "sparse": [3, 17, 2020],
    "floats": [0.0, 1.0, 2.5],
    "truth": [True, False],
}
TEXT_OPTIONS: list[tuple[str, dict[str, Any]]] = [
    ("csv", {}),
    ("tsv", {"sep": "\t"}),
    ("csv", {"sep": ";", "decimal": ","}),
    ("txt", {"sep": " "}),
    ("csv", {"quoting": 1}),
    ("csv", {"encoding": "utf-8-sig", "lineterminator": "\r\n"}),
    ("csv", {"encoding": "utf-16"}),
]
ORIENTS = ["columns", "records", "index", "split", "values", "table"]


def as_text(shape: Callable[[Any], Any], column: str = "", **fixed: Any) -> Iterator[Writer]:
    def write(options: dict[str, Any], series: Any, path: Path) -> None:
        shape(series).to_csv(path, **fixed, **options)

    for ending, options in TEXT_OPTIONS:
        yield ending + column, partial(write, options)


def as_json(shape: Callable[[Any], Any], column: str = "") -> Iterator[Writer]:
    for orient in ORIENTS:
        if not (column and orient == "values"):
            yield "json" + column, partial(write_json, shape, orient)
    yield "jsonl" + column, lambda series, path: shape(series).to_json(path, orient="records", lines=True)


def write_json(shape: Callable[[Any], Any], orient: str, series: Any, path: Path) -> None:
    shape(series).to_json(path, orient=orient)


def as_array() -> Iterator[Writer]:
    yield "npy", lambda series, path: np.save(path, np.array(series.tolist()))
    yield "npy", lambda series, path: np.save(path, np.array(series.tolist())[:, None])
    yield "json", lambda series, path: path.write_text(json.dumps(series.tolist()))


def as_savetxt(formats: list[str], heading: str) -> Iterator[Writer]:
    layouts: list[dict[str, Any]] = [{}, {"header": heading}, {"header": heading, "comments": ""}, {"footer": "end"}]

    def write_column(options: dict[str, Any], series: Any, path: Path) -> None:
        np.savetxt(path, series.tolist(), **options)

    def write_row(options: dict[str, Any], series: Any, path: Path) -> None:
        np.savetxt(path, [series.tolist()], **options)

    for fmt in formats:
        for options in layouts:
            yield "txt", partial(write_column, {"fmt": fmt, **options})
        for delimiter in ", \t":
            yield "txt", partial(write_row, {"fmt": fmt, "delimiter": delimiter})


def labelled_writers(value: str) -> Iterator[Writer]:
    """For a series of values whose index has the labels."""

    def frame(series: Any) -> Any:
        return pd.DataFrame({"label": series.index, value: series.to_numpy()})

    def unusual(series: Any) -> Any:
        return pd.DataFrame({"kind": series.index, "amount": series.to_numpy()})

    yield from as_text(lambda series: series)
    yield from as_text(lambda series: series, header=False)
    yield from as_text(lambda series: series.rename(value))
    yield from as_text(lambda series: series.rename_axis("label"))
    yield from as_text(lambda series: series.rename_axis("kind").rename(value))
    for index in (True, False):
        yield from as_text(frame, index=index)
        yield from as_text(frame, f":{value}", index=index)
        yield from as_text(unusual, index=index)
        yield from as_text(unusual, ":amount", index=index)
        yield from as_text(lambda series: frame(series)[[value, "label"]], index=index)
        yield from as_text(lambda series: pd.DataFrame(list(series.items())), index=index)
        yield from as_text(lambda series: series.to_frame().T, index=index)
    yield from as_text(frame, header=False)
    yield from as_json(frame)
    yield from as_json(frame, f":{value}")
    for orient in ("index", "split", "table"):
        yield "json", partial(write_json, lambda series: series, orient)
    yield "json", lambda series, path: series.to_frame(value).to_json(path)
    yield "json", lambda series, path: series.to_frame(value).to_json(path, orient="index")
    yield "json", lambda series, path: path.write_text(json.dumps(frame(series).to_dict("list")))


def plain_writers(value: str) -> Iterator[Writer]:
    """For a series of values that are matched by position, or of raw labels."""
    for index in (True, False):
        for header in (True, False):
            yield from as_text(lambda series: series, index=index, header=header)
        yield from as_text(lambda series: series.rename(value), index=index)
        yield from as_text(lambda series: series.rename("unusual"), index=index)
        yield from as_text(lambda series: series.rename("unusual"), ":unusual", index=index)
        yield from as_text(lambda series: series.to_frame(value).assign(other=0.5), f":{value}", index=index)
    yield from as_json(lambda series: series.to_frame(value))
    yield from as_json(lambda series: series.to_frame(value).assign(other=0.5), f":{value}")
    for orient in ("index", "records", "split", "table"):
        yield "json", partial(write_json, lambda series: series, orient)
    yield from as_array()


@dataclass
class Case:
    name: str
    laws: list[Any]
    flags: list[str]
    writers: list[Writer]
    distance: float


def cases(rng: Any) -> Iterator[Case]:
    for name, labels in LABELS.items():
        # Small counts are the ones that look like labels, row numbers and totals.
        most = int(rng.choice([3, 9, 400]))
        counts = [pd.Series(rng.integers(1, most + 1, len(labels)), index=labels) for _ in "pq"]
        masses = [law / law.sum() for law in counts]
        distance = float((masses[0] - masses[1]).abs().sum() / 2)
        for kind, laws, flags in (("count", counts, ["--normalize"]), ("p", masses, [])):
            shuffled = [law.iloc[rng.permutation(len(law))] for law in laws]
            yield Case(f"{name}, {kind}", shuffled, flags, list(labelled_writers(kind)), distance)
            if name in ("words", "binary", "from one"):
                formats = ["%.18e", "%d"] if flags else ["%.18e", "%.10f"]
                writers = [*plain_writers(kind), *as_savetxt(formats, kind)]
                yield Case(
                    f"{name}, bare {kind}", [law.reset_index(drop=True) for law in laws], flags, writers, distance
                )
        raw = [pd.Series(rng.permutation(np.repeat(labels, law.to_numpy())).tolist()) for law in counts]
        writers = list(plain_writers("label"))
        if not isinstance(labels[0], str):
            writers += as_savetxt(["%.18e", "%s"], "label")
        yield Case(f"{name}, raw", raw, ["--labels"], writers, distance)


def outcome(binary: str, folder: Path, case: Case, writer: Writer) -> tuple[str, str]:
    """Whether the files are read rightly, refused or misread, and the evidence."""
    (ending, colon, column), write = writer[0].partition(":"), writer[1]
    paths = [folder / f"{side}.{ending}" for side in "pq"]
    for law, path in zip(case.laws, paths, strict=True):
        write(law, path)
    sources = ["--p", f"{paths[0]}{colon}{column}", "--q", f"{paths[1]}{colon}{column}"]
    done = subprocess.run([binary, "eval", "TV", "--json", *sources, *case.flags], capture_output=True, text=True)
    answer = json.loads(done.stdout)
    evidence = f"{case.name} {writer[0]} {[path.read_bytes()[:70] for path in paths]}"
    if "error" in answer:
        return "refused", f"{answer['error']} | {evidence}"
    # pandas' JSON keeps ten decimals.
    is_right = abs(float(answer["value"]["lo"]) - case.distance) < 1e-9
    return "right" if is_right else "misread", f"{answer['value']['lo']} for {case.distance} | {evidence}"


def main() -> int:
    binary, seed = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 0
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for case in cases(np.random.default_rng(seed)):
            for writer in case.writers:
                result, evidence = outcome(binary, Path(folder), case, writer)
                totals[result] += 1
                if result != "right":
                    print(f"{result}: {evidence}".replace(folder, ""))
    print(f"{totals['right']} right, {totals['refused']} refused, {totals['misread']} misread")
    return int(totals["misread"] > 0)


if __name__ == "__main__":
    sys.exit(main())
