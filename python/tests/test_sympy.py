import pytest
import sympy
from sympy import E, Eq, LambertW, Max, Min, Rational, Symbol, exp, log, pi, sqrt

import pinsker

x, t = sympy.symbols("x t", positive=True)
KL, TV = sympy.symbols("KL TV", nonnegative=True)


def test_a_symbol_has_the_range_of_its_assumptions():
    assert pinsker.prove(log(x) <= x - 1)
    assert pinsker.prove(KL >= 2 * TV**2)
    real, n = Symbol("y", real=True), Symbol("n", positive=True, integer=True)
    assert pinsker.prove(real**3 >= real - 1).witness["y"] < 0
    assert pinsker.prove(n**2 >= n)
    assert pinsker.prove(x**2 >= x).verdict == "refuted"
    assert pinsker.prove(x**2 >= x, domain="x in [1,inf)")
    assert pinsker.prove(x * t <= 1, given=Eq(x + t, 2))


def test_a_domain_only_narrows_the_assumptions():
    n = Symbol("n", positive=True, integer=True)
    assert pinsker.prove(x**2 <= x, domain=x <= 1, given=[x > 0])
    assert pinsker.prove((n - 2) * (n - 3) >= 0, domain="n >= 2").verdict != "refuted"
    assert pinsker.prove(t**2 <= x * t, domain="t in (0,x)")
    assert pinsker.prove(x**2 >= x, domain="x in [1,inf)").data["given"] == []
    assert pinsker.prove(t >= 2 * x, let=Eq(t, 1 + x**2))


def test_a_parameter_is_not_taken_for_the_variable():
    with pytest.raises(pinsker.InputError, match="no parameter named x"):
        pinsker.check(sympy.Lambda(t, x - x * t**2))


def test_a_generator_may_be_in_any_one_symbol():
    for generator in [(x - 1) * log(x), (t - 1) * log(t), sympy.Lambda(t, (t - 1) * log(t))]:
        report = pinsker.check(generator)
        assert report.condition34 and report.f2.exact == 2


@pytest.mark.parametrize(
    "expr",
    [
        -(pi**2) / 3 + 2 ** (-pi) * E,
        (-pi) ** 2 / (2 * E * sqrt(3)),
        2**pi**E - (2**pi) ** Rational(1, 3),
        Max(pi, E, sqrt(11), evaluate=False) - Min(pi, E, evaluate=False),
        LambertW(Rational(-1, 4), -1) * LambertW(1),
        sympy.Abs(sympy.sin(4), evaluate=False) + sympy.erfc(1) / sympy.cosh(2) + log(3, 2, evaluate=False),
        exp(-1 / sqrt(2)) / (1 - 1 / pi),
    ],
)
def test_an_expression_keeps_its_value(expr):
    assert sympy.Rational(str(pinsker.eval(expr, digits=30).lo)) - expr.evalf(50) == pytest.approx(0, abs=1e-20)


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (sympy.gamma(x) >= x - 9, "gamma"),
        (Symbol("e", positive=True) >= 2, "rename"),
        (Symbol("k", even=True) ** 2 >= 1, "no range"),
        (Symbol("x", real=True) <= x, "two different symbols"),
        (x >= 0, "already True"),
        (Symbol("xt") <= x * t, "`xt` needs a range"),
        (sympy.Ne(x, t), "no counterpart"),
    ],
)
def test_what_has_no_meaning_here_is_refused(claim, cause):
    with pytest.raises(pinsker.InputError, match=cause):
        pinsker.prove(claim)


@pytest.mark.parametrize(
    ("claim", "keywords"),
    [
        ("x^3 >= 0", {"domain": "x in R", "given": [x > 0]}),
        ("x^3 >= 0", {"domain": ["x in R", x > 0]}),
        (Symbol("x") ** 3 >= 0, {"domain": "x in R", "given": x > 0}),
    ],
)
def test_a_hypothesis_that_sympy_has_made_true_is_not_dropped(claim, keywords):
    with pytest.raises(pinsker.InputError, match="made a hypothesis True"):
        pinsker.prove(claim, **keywords)
