import math
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import pinsker


def kl_in_decimals(p, q):
    with localcontext() as context:
        context.prec = 80
        p, q = ([Decimal(float(mass)) for mass in law] for law in (p, q))
        of_p, of_q = sum(p), sum(q)
        return sum(a / of_p * (a / of_p / b * of_q).ln() for a, b in zip(p, q, strict=True))


def test_the_ends_are_decimals():
    value = pinsker.eval("log(2)", digits=30)
    assert isinstance(value.lo, Decimal) and value.lo < Decimal("0.6931471805599453094172321214581765680755") < value.hi
    assert value.hi - value.lo < Decimal("1e-30") and float(value) == math.log(2)
    assert float(pinsker.eval("KL", [1, 0], [0, 1])) == math.inf


@pytest.mark.parametrize("apart", [1, 1e-9])
@pytest.mark.parametrize("digits", [12, 15, 25, 40])
def test_long_arrays_have_true_digits(apart, digits):
    draw = np.random.default_rng(1)
    p = draw.random(1000)
    q = p * (1 + apart * draw.random(1000))
    value = pinsker.eval("KL", p=p, q=q, digits=digits, normalize=True)
    assert kl_in_decimals(p, q) in value and value.hi - value.lo <= value.lo.scaleb(-digits)


@pytest.mark.parametrize(
    "p",
    [
        [3, 1],
        (0.75, 0.25),
        ["3/4", "0.25"],
        [Fraction(3, 4), 0.25],
        [Decimal("0.75"), Decimal("0.25")],
        [3 * 10**30, 10**30],
        np.array([3, 1], dtype="int8"),
        np.array([3, 1], dtype=">f8"),
        np.array([3, 9, 1], dtype="float32")[::2],
        np.array([3, 1], dtype="float16"),
        np.array([3, 1], dtype="longdouble"),
        np.array([[3.0], [1.0]]),
        np.array([Fraction(3), 1], dtype=object),
        pd.Series([3, 1], dtype="Int64"),
    ],
)
def test_each_kind_of_list_gives_the_same_law(p):
    assert pinsker.eval("CHI2", p, [1, 2], normalize=True).exact == Fraction(25, 32)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_rounding_is_undone_with_a_note(dtype):
    value = pinsker.eval("TV", np.full(10, 0.1, dtype=dtype), [1] + [0] * 9)
    assert value.exact == Fraction(9, 10) and "rescaled" in value.notes[0] and "rescaled" in repr(value)


def test_series_and_mappings_are_matched_by_label():
    p = pd.Series({"cat": 5, "dog": 3, "bird": 2})
    for q in [pd.Series({"dog": 4, "cat": 6}), {"dog": 4, "cat": 6}, Counter(["dog"] * 2 + ["cat"] * 3)]:
        value = pinsker.eval("TV", p=p, q=q, normalize=True)
        assert value.exact == Fraction(1, 5) and "lacks the label `bird`" in value.notes[0]
    assert pinsker.eval("TV", p, p[::-1], normalize=True).exact == 0
    assert pinsker.eval("TV", pd.Series([0, 0, 1]), np.array([1.0, 1.0, 0.0]), labels=True).exact == Fraction(1, 3)


def test_labels_that_are_equal_in_python_are_one():
    frame, gaps = pd.DataFrame({"x": [0, 0, 1], "y": [1, 1, 0]}), [0, 1, 1, None]
    for p, q in [
        (frame.value_counts(["x", "y"]), frame.value_counts(["y", "x"])),
        (frame.value_counts(["x"]), frame.x.value_counts()),
        ({("a", 1): 1, ("a", 2): 3}, {("a", 2.0): 3, ("a", np.int64(1)): 1}),
        (pd.Series(gaps).value_counts(dropna=False), pd.Series(gaps, dtype="Int64").value_counts(dropna=False)),
        ({False: 1, True: 2}, {1: 2, 0: 1}),
        ({"a": 7}, {"a": 1}),
    ]:
        assert pinsker.eval("TV", p, q, normalize=True).exact == 0


def test_matching_by_position_is_a_warning():
    with pytest.warns(UserWarning, match="by position"):
        assert pinsker.eval("TV", {"dog": 3, "cat": 1}, [1, 3], normalize=True) == 0.5


def test_a_comparison_is_true_only_if_it_is_certain():
    entropy, half = pinsker.eval("H(P)", [0.5, 0.5]), pinsker.eval("1/2")
    assert half == 0.5 == pinsker.eval("1/2") and not pinsker.eval("0") and half < entropy < 1
    same = pinsker.eval("log(2)")
    assert not (entropy <= same or entropy > same or entropy == same or entropy != same)
    assert f"{entropy:.3f}" == "0.693" and round(entropy, 2) == 0.69


@pytest.mark.parametrize("expression", ["KL", "χ²", "sum(p*q)", "H(P)-H(Q)"])
def test_only_the_entropy_of_p_can_do_without_q(expression):
    with pytest.raises(pinsker.InputError, match="needs the law Q too"):
        pinsker.eval(expression, [0.5, 0.5])


def test_files_problems_and_witnesses(tmp_path):
    np.save(tmp_path / "p.npy", np.array([0.5, 0.5]))
    assert pinsker.eval("TV", tmp_path / "p.npy", "1/4,3/4").exact == Fraction(1, 4)
    problem = tmp_path / "problem.toml"
    problem.write_text('n = 1\ntrain = [1, 0]\ntest = [0.5, 0.5]\nloss = [[0, 1]]\nalgorithm = "erm"\n')
    assert pinsker.eval("gap", problem=problem).exact == pinsker.bounds(problem).gap.exact == Fraction(1, 2)
    refuted = pinsker.prove("H2 <= 2-2*sqrt(1-TV)")
    assert pinsker.eval("H2", at=refuted.witness).lo == refuted.left.lo


def test_the_examples_and_sgld():
    # The gap of the sample mean is 2p(1-p)/n + (p_test-p)(1-2p).
    assert pinsker.bounds("bernoulli", n=3, p=0.3, p_test=0.1).gap.exact == Fraction(3, 50)
    assert pinsker.bounds("gaussian", n=4, mean=0, var=1, mean_test=0, var_test=1).gap.exact == Fraction(1, 2)
    assert pinsker.bounds("shift", p=[1, 1], q=[1, 3], normalize=True)["tv"].exact == Fraction(1, 4)
    table = pinsker.bounds("bernoulli", n=10.0, p=0.3, p_test=0.1)
    assert "kl" in table and all(bound is None or table.gap <= bound for bound in table.values())
    assert table.pp_gap <= table.pp_bounds["tv"]
    # One pass with ηL/σ = 1 gives each sample the information 1/2.
    for eta, steps in [(1, 4), ([1.0] * 4, None), (np.ones(4), None)]:
        for sampling in ["shuffle", [2, 1, 4, 3]]:
            run = pinsker.sgld(n=4, steps=steps, lipschitz=1, eta=eta, sigma=1, sampling=sampling)
            assert Fraction(1, 2) in run["imi"]


@pytest.mark.parametrize(
    ("p", "cause"),
    [
        ([0.5, 0.6], "sum to .*normalize=True"),
        ([1, 1], "sum to 2.*normalize=True"),
        (np.array([1.5, -0.5]), "mass 2 is -0.5"),
        (np.array([np.nan, 1]), "mass 1 is NaN"),
        ([0.5, None], "entry 2"),
        ([], "empty"),
        (np.array([]), "sum to 0"),
        ([0.5, 0.25, 0.25], "P has 3 masses and Q has 2"),
        (np.eye(2) / 2, "shape"),
        (np.array([1j, 1]), "entry 1"),
        (np.ma.array([0.5, 0.5], mask=[0, 1]), "masked"),
        (pd.Series([0.5, 0.5], index=["a", "a"]), "stands twice"),
        (pd.Series([1, None], dtype="Int64"), "missing"),
        (pd.DataFrame({"p": [0.5, 0.5]}), "columns"),
        ({0.25, 0.75}, "set"),
        (np.zeros(10_000_001), "limit"),
    ],
)
def test_a_bad_law_names_its_cause(p, cause):
    with pytest.raises(pinsker.InputError, match=cause):
        pinsker.eval("KL", p, [0.5, 0.5])


def test_a_mapping_is_a_schedule_by_its_keys():
    def imi(eta, sampling=(1, 2)):
        return pinsker.sgld(n=2, lipschitz=1, eta=eta, sigma=1, sampling=sampling)["imi"].data

    listed = imi([0.25, 0.5])
    assert imi({2: 0.5, 1: 0.25}) == imi(pd.Series([0.5, 0.25], index=[1, 0])) == listed
    assert imi([0.25, 0.5], {1: 1, 2: 1}) == imi([0.25, 0.5], [1, 1]) != listed
    for eta in [{1: 0.25, 3: 0.5}, {5: 0.25, 6: 0.5}, {0.25, 0.5}]:
        with pytest.raises(pinsker.InputError, match="eta"):
            imi(eta)


def test_half_precision_has_the_rounding_of_its_width():
    thirds = np.full(3, 1 / 3, dtype=np.float16)
    assert pinsker.eval("TV", thirds, [1, 0, 0]).exact == Fraction(2, 3)
    assert pinsker.eval("TV", list(thirds), [1, 0, 0]).exact == Fraction(2, 3)


def test_one_law_is_enough_for_what_is_about_it_alone():
    assert pinsker.eval("sum(p^2)", [0.5, 0.5]).exact == Fraction(1, 2)
    assert float(pinsker.eval("exp(H(Q))", q=[1, 1, 1], normalize=True)) == pytest.approx(3)
    with pytest.raises(pinsker.InputError, match="q="):
        pinsker.eval("KL", [0.5, 0.5])
    with pytest.raises(pinsker.InputError, match="normalize="):
        pinsker.eval("KL", at={"P": [1, 1], "Q": [1, 0]}, normalize=True)
