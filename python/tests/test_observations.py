import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import pinsker

# Their mutual information is (3/4) log(4/3), and in χ² it is 1/3.
COLUMNS = {"age": ["young", "young", "old", "old"], "smoker": [False, False, False, True]}


def test_a_frame_a_mapping_and_a_file_agree(tmp_path):
    frame = pd.DataFrame(COLUMNS).assign(unused=[None, [], 1.5, math.nan])
    frame.to_csv(tmp_path / "survey.csv")
    arrays = {name: np.array(labels) for name, labels in COLUMNS.items()}
    categories = pd.DataFrame(COLUMNS).astype("category")
    for table in [frame, COLUMNS, arrays, dict(frame), categories, tmp_path / "survey.csv"]:
        assert pinsker.eval("I(CHI2)(age;smoker)", at=table).exact == Fraction(1, 3)
        assert math.isclose(pinsker.eval("I(age;smoker)", at=table), 0.75 * math.log(4 / 3), rel_tol=1e-14)


def test_labels_that_are_equal_or_print_alike_are_one():
    assert pinsker.eval("H(X)", at={"X": [1, 1.0, "1", np.int64(1)]}).exact == 0
    with pytest.warns(UserWarning, match="`1` and `1.0` were counted as two labels"):
        assert math.isclose(pinsker.eval("H(X)", at={"X": ["1", "1.0"]}), math.log(2))


def test_a_mapping_of_laws_is_still_a_witness():
    assert pinsker.eval("H(P)", at={"P": [1, 0]}).exact == 0
    assert math.isclose(pinsker.eval("H(P)", at=pd.DataFrame({"P": [1, 0]})), math.log(2))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"X": [1, 2], "Y": [1, math.nan]}), "row 2: the value of `Y` is missing"),
        (pd.DataFrame({"X": pd.array([None, 2], "Int64"), "Y": [1, 2]}), "row 1: the value of `X` is missing"),
        (pd.DataFrame({"X": [1], "Z": [1]}), "columns `X`, `Z`: there is no column `Y`"),
        (pd.DataFrame([[1, 2, 3]], columns=["X", "Y", "X"]), "both named `X`"),
        (pd.DataFrame({"X": [], "Y": []}), "no rows"),
        ({"X": [1, 2], "Y": [1]}, "differ in length"),
        ({"X": "ab", "Y": [1, 2]}, "must be a list of labels"),
        ({"X": [[1], [2]], "Y": [1, 2]}, "is no label"),
        ({"X": pd.Series([1, 2]), "Y": pd.Series([1, 2], index=[1, 0])}, "different indexes"),
    ],
)
def test_a_fault_is_named(table, message):
    with pytest.raises(pinsker.InputError, match=message):
        pinsker.eval("I(X;Y)", at=table)
