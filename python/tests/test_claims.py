import json
import pickle
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

import pinsker

LIBRARY = Path(__file__).parents[2] / "proofs" / "library.toml"


def test_only_a_proof_is_true():
    results = [pinsker.prove(claim) for claim in ["KL >= 2*TV^2", "KL >= 3*TV^2"]]
    assert [(result.verdict, bool(result)) for result in results] == [("proved", True), ("refuted", False)]
    still_open = pinsker.prove("gap <= mean(prior(sqrt(RKL/2)))", timeout=0.5)
    assert still_open.verdict in ("tested", "unknown") and not still_open


@pytest.mark.parametrize("let", ["c=2*log(2)", ["c=2*log(2)"], {"c": "2*log(2)"}])
def test_hypotheses_and_abbreviations(let):
    assert pinsker.prove("KL <= c*TV", given=["RMAX <= 2"], let=let)
    assert pinsker.prove("KL <= c*TV", let=let).verdict == "refuted"


@pytest.mark.parametrize("take", ["t=sqrt(2*y)", ["t=sqrt(2*y)"]])
def test_a_value_is_offered_to_the_proof(take):
    claim = "inf(t in (0,inf): (y+psi(t))/t) <= sqrt(2*y)"
    domain, given = "psi in functions([0,inf)), y in (0,inf)", "forall(s in [0,inf): psi(s) <= s^2/2)"
    assert pinsker.prove(claim, domain=domain, given=given, take=take)
    with pytest.raises(pinsker.InputError, match="a value reads like"):
        pinsker.prove(claim, domain=domain, given=given, take="t")


def test_a_witness_is_in_fractions():
    witness = pinsker.prove("x^2 >= x", domain="x in (0,inf)").witness
    assert isinstance(witness["x"], Fraction) and 0 < witness["x"] < 1
    laws = pinsker.prove("CHI2 <= TV").witness
    pairs = list(zip(laws["P"], laws["Q"], strict=True))
    assert sum(laws["P"]) == sum(laws["Q"]) == 1
    assert any(q == 0 < p for p, q in pairs) or sum((p - q) ** 2 / q - abs(p - q) / 2 for p, q in pairs if q) > 0


def test_a_certificate_replays_and_a_doctored_one_does_not(tmp_path):
    certificate = pinsker.prove("log(x) <= x-1", domain="x > 0").certificate
    (tmp_path / "proof.json").write_text(certificate)
    for form in [certificate, json.loads(certificate), tmp_path / "proof.json", str(tmp_path / "proof.json")]:
        assert pinsker.recheck(form).result.verdict == "proved"
    assert not pinsker.recheck({**json.loads(certificate), "claim": "log(x) <= x-2"})


def test_results_can_be_pickled():
    result = pickle.loads(pickle.dumps(pinsker.prove("H2 <= KL")))
    assert result and pinsker.recheck(result) and r"\begin{proof}" in result.latex()
    assert pickle.loads(pickle.dumps(pinsker.check("KL"))).condition34


def test_a_proof_is_latex_and_markdown():
    result = pinsker.prove("H2 <= KL")
    assert r"\begin{lemma}" in result.latex() and r"\begin{proof}" in result.latex()
    shown = result._repr_markdown_()
    assert r"$$H^{2} \le \mathrm{KL}.$$" in shown and "*Proof.*" in shown
    assert "**Counterexample.**" in pinsker.prove("KL <= H2")._repr_markdown_()


def test_a_numbered_step_is_emphasised_in_a_notebook():
    from pinsker._notebook import markdown

    assert markdown(r"\emph{Step 1.} Let \(x > 0\).") == "*Step 1.* Let $x > 0$."


def test_no_latex_is_left_outside_the_formulas_of_a_notebook():
    from pinsker._notebook import FORMULA, markdown

    for claim in pinsker.verify(LIBRARY):
        assert "\\" not in markdown(FORMULA.sub("", claim.latex())).replace(r"\*", ""), claim.id


def test_the_best_constant_of_pinskers_inequality():
    best = pinsker.best("KL >= c*TV^2", "c")
    assert best.lo <= 2 <= best.hi < Decimal("2.0001")
    assert best.proved and best.refuted.verdict == "refuted"


def test_the_report_on_a_generator():
    report = pinsker.check("(x-1)*log(x)")
    assert report.condition34.verdict == "proved" and report.convex and report.f2.exact == 2
    assert pinsker.check("TV").subadditive.verdict == "refuted"
    assert report.metric is None and report.shifted is None


def test_the_full_report_on_a_function_that_is_not_0_at_1():
    # With 2 log 2 added, this generates twice the Jensen-Shannon divergence.
    report = pinsker.check("x*log(x)-(x+1)*log(x+1)", full=True)
    assert not report and not report.metric
    shifted = report.shifted
    assert shifted is not None and shifted.symmetric and shifted.metric
    assert shifted.pinsker_constant is not None and shifted.pinsker_constant.formula == "1"


def test_verify_takes_ids_and_files(tmp_path):
    report = pinsker.verify("eq-36")
    assert report and report["eq-36"].verdict == "refuted" and report[1].id == "eq-36/corrected"
    (tmp_path / "mine.toml").write_text('[[claim]]\nid = "wrong"\nstatement = "KL <= TV"\nexpected = "proved"\n')
    mine = pinsker.verify(tmp_path / "mine.toml")
    assert not mine and [(claim.id, claim.passed) for claim in mine] == [("wrong", False)]


def test_the_paper_verifies():
    report = pinsker.verify()
    assert report and len({claim.id for claim in report}) == len(report) > 200


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pinsker.prove("KL <= 2*VT"), "VT"),
        (lambda: pinsker.prove("log(x) <= x", domain="x in [0,1]"), "undefined"),
        (lambda: pinsker.prove(1 < 2), "already True"),
        (lambda: pinsker.prove("\frac{1}{2} < 1"), "raw string"),
        (lambda: pinsker.prove(None), "NoneType"),
        (lambda: pinsker.prove("1 < 2", timeout=-1), "timeout"),
        (lambda: pinsker.prove("1 < 2", timeout=float("nan")), "timeout"),
        (lambda: pinsker.prove("1 < 2", seed=-1), "seed"),
        (lambda: pinsker.prove("(" * 100_000), "limit"),
        (lambda: pinsker.prove("1 < \ud800"), "Unicode"),
        (lambda: pinsker.verify("no-such-claim"), "no claim has the id"),
        (lambda: pinsker.verify("absent.toml"), "absent.toml"),
        (lambda: pinsker.recheck(None), "only a proved result"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        call()
    assert caught.type is pinsker.InputError


def test_latex_with_macros_and_a_manuscript(tmp_path):
    paper = tmp_path / "paper.tex"
    paper.write_text(
        "\\newcommand{\\sq}[1]{#1^2}\n\\begin{document}\n\\[ \\sq{x} \\le x \\]\n\\[ y > 0 \\]\n\\end{document}\n"
    )
    assert pinsker.recheck(pinsker.prove(r"\sq{x} \ge 0", domain="x in R", macros=paper))

    report = pinsker.verify(paper, domain="x in (0,1)")
    assert report and (report[0].verdict, report[0].line) == ("proved", 3)
    assert [unread["line"] for unread in report.unread] == [4]
    assert not pinsker.verify(paper, domain="x > 0")
