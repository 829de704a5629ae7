"""Claims with declarations and binders, and their witnesses."""

from fractions import Fraction

import numpy as np
import pytest

import pinsker

VARIANCE = "Var(x ~ P: u(x))"
DOMAIN = "P in laws(X), u in functions(X,[0,1])"


def test_a_witness_has_sizes_and_fractions_and_reads_back():
    result = pinsker.prove(f"{VARIANCE} <= 1/5", domain=DOMAIN)
    assert result.verdict == "refuted"
    assert result.witness["X"] == len(result.witness["P"]) == 2
    assert sum(result.witness["P"]) == 1

    for domain in ["", DOMAIN]:
        assert Fraction(1, 5) < pinsker.eval(VARIANCE, at=result.witness, domain=domain).exact <= Fraction(1, 4)


def test_tables_may_be_arrays():
    at = {"P": np.array([0.25, 0.75]), "K": np.array([[1, 0], [0.5, 0.5]])}
    assert pinsker.eval("sum(y: max(x: P(x)*K(y|x)))", at=at).exact == Fraction(3, 4)


def test_a_table_outside_its_declaration_is_refused():
    with pytest.raises(pinsker.InputError, match=r"its values are in \[0,1\]"):
        pinsker.eval(VARIANCE, at={"P": [0.5, 0.5], "u": [0, 2]}, domain=DOMAIN)
