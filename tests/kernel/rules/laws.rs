//! The rules for several laws, for their families, and for the quantities that these become.

use super::{accepts, left_by, rejects};

const POSITIVE: &str = "subtract; evident";

#[test]
fn laws() {
    accepts(&[
        ("KL(P,R) >= 0", "laws; SMOOTH; subtract; evident"),
        (
            "KL(P1*P2,Q1*Q2) == KL(P1,Q1)+KL(P2,Q2)",
            "laws; SMOOTH; subtract; evident; evident",
        ),
        (
            "H(P^n) == n*H(P) | n in [1,inf) | floor(n) == n",
            "laws; subtract; evident; evident",
        ),
        (
            "KL(P,R) <= 1 | | KL(P,R) <= 1",
            "laws 'hypotheses':[0]; SMOOTH; subtract; evident",
        ),
        (
            "EQ(g) <= 1/2 | | EQ(g) == 1/2",
            "laws 'hypotheses':[0]; subtract; evident",
        ),
    ]);
    let keeping = "laws 'hypotheses':[0]";
    rejects(&[
        (
            "a strict claim",
            "TV(P,R) < 1",
            "laws",
            at_step!(1, StrictAtLimit),
        ),
        (
            "twice",
            "KL(P,R) >= 0",
            "laws; SMOOTH; laws",
            at_step!(5, AlreadyApplied),
        ),
        (
            "a net",
            "families(KL) >= 0",
            "laws",
            at_step!(1, NotAboutLaws),
        ),
        (
            "random variables",
            "H(X) >= 0",
            "laws",
            at_step!(1, NotAboutLaws),
        ),
        (
            "f is not convex",
            "DF(sqrt(x)-1)(P,R) >= 0",
            "laws; SMOOTH",
            at_step!(4, NeedsSign),
        ),
        (
            "a negative weight",
            "TV(2*P-Q,Q) <= 1",
            "laws",
            at_step!(1, NeedsSign),
        ),
        (
            "a weight that may be negative",
            "TV(t*P+(1-t)*Q,Q) <= 1 | t in [0,2]",
            "laws",
            at_step!(1, NeedsSign),
        ),
        (
            "weights that miss 1",
            "TV(P+Q,Q) <= 1",
            "laws",
            at_step!(1, NeedsSign),
        ),
        (
            "the same in a power",
            "TV((P+Q)^9,Q^9) <= 1",
            "laws",
            at_step!(1, NeedsSign),
        ),
        (
            "a channel in a circle",
            "TV(K(P),P) <= 1",
            "laws",
            at_step!(1, ChannelLoop),
        ),
        (
            "a channel in a product",
            "TV(K(P)*P,K(Q)*Q) <= 1",
            "laws",
            at_step!(1, ChannelInProduct),
        ),
        (
            "a law with a zero mass",
            "KL(P,Ber(0)) >= 0",
            "laws",
            at_step!(1, NoClosedForm),
        ),
        (
            "Rényi's order 0",
            "RENYI(0)(P,R) <= 0",
            "laws",
            at_step!(1, NeedsSign),
        ),
        (
            "an order that may be 1",
            "RENYI(a)(P,R) >= 0 | a in (0,2)",
            "laws",
            at_step!(1, NeedsSign),
        ),
        (
            "a jump",
            "floor(TV(P,R)) <= 0",
            "laws",
            at_step!(1, Discontinuous),
        ),
        (
            "a mass in a mean",
            "EP(1/p) >= sum(1)",
            "laws",
            at_step!(1, NoRuleFor),
        ),
        (
            "a divergence in a mean",
            "EP(g*KL(P,R)) >= 0",
            "laws",
            at_step!(1, NoRuleHere),
        ),
        (
            "kl of other means",
            "kl(EP(g^2),EQ(g)) >= 0",
            "laws",
            at_step!(1, DiscontinuousKl),
        ),
        (
            "a lower bound on a divergence",
            "TV(P,R) >= 1 | | TV(P,R) >= 1",
            keeping,
            at_step!(1, HypothesisLostAtLimit),
        ),
        (
            "an upper bound on QMIN",
            "QMIN <= 0 | | QMIN <= 0",
            keeping,
            at_step!(1, HypothesisLostAtLimit),
        ),
        (
            "a bound after a channel",
            "KL >= 0 | | KL(K(P),K(Q)) <= 1",
            keeping,
            at_step!(1, HypothesisLostAtLimit),
        ),
        (
            "a bound by a divergence",
            "KL(P,R) >= 0 | | KL(P,R) <= KL",
            keeping,
            at_step!(1, HypothesisLostAtLimit),
        ),
        (
            "a mean at an end",
            "EQ(g) >= 1 | | EQ(g) == 0",
            keeping,
            at_step!(1, NeedsSign),
        ),
        (
            "two means",
            "KL >= 0 | | EQ(g) == 1/2 | EP(g) == 1/3",
            "laws 'hypotheses':[0,1]",
            at_step!(1, TwoFixedMeans),
        ),
        (
            "the other half of an equation",
            "KL(P,R) >= 1/2 | | KL(P,R) == 1/2",
            "laws 'hypotheses':[0]; SMOOTH; subtract; evident",
            at_step!(6, NeedsSign),
        ),
        (
            "χ² is not additive",
            "CHI2(P^2,Q^2) <= 2*CHI2",
            "laws; SMOOTH; subtract; evident",
            at_step!(6, NeedsSign),
        ),
        (
            "nor is TV",
            "TV(P^2,Q^2) >= 2*TV",
            "laws; CONVEX_TV; subtract; evident",
            at_step!(9, NeedsSign),
        ),
        (
            "KL is not symmetric",
            "KL(P,R) >= KL(R,P)",
            "laws; SMOOTH; subtract; evident",
            at_step!(6, NeedsSign),
        ),
    ]);
}

#[test]
fn a_lemma_is_cited_under_a_substitution() {
    let cite = |lemma: &str, rest: &str| format!("laws 'cites':[{{'lemma':{{{lemma}}}{rest}}}]");
    let in_t = "'claim':'t*H(P) >= 0','for':'t in [0,1]'";
    let used = cite(in_t, ",'values':['1/2'],'laws':[['P','(Q+R)/2']]");
    accepts(&[(
        "H((Q+R)/2) >= 0",
        &format!("{used}; laws; {POSITIVE}; {POSITIVE}"),
    )]);
    let of_copies = "'claim':'H(P^n) >= 0','for':'n in [1,inf)','given':['floor(n) == n']";
    let conditional = cite("'claim':'H(P) <= 1','given':['H(P) <= 1']", "");
    rejects(&[
        (
            "a false lemma",
            "H(P) >= 1",
            &format!("{}; laws; {POSITIVE}", cite("'claim':'H(P) >= 1'", "")),
            at_step!(4, NeedsSign),
        ),
        (
            "a value out of range",
            "H(P) >= 0",
            &cite(in_t, ",'values':['-1']"),
            at_step!(1, NeedsSign),
        ),
        (
            "no value",
            "H(P) >= 0",
            &cite(in_t, ""),
            at_step!(1, LemmaValuesMismatch),
        ),
        (
            "a value that is a quantity",
            "H(P) >= 0",
            &cite(in_t, ",'values':['TV']"),
            at_step!(1, NoRange),
        ),
        (
            "half a copy",
            "H(P) >= 0",
            &cite(of_copies, ",'values':['3/2']"),
            at_step!(1, LemmaNeedsWholeNumbers),
        ),
        (
            "a new law",
            "H(P) >= 0",
            &cite("'claim':'H(R) >= 0'", ""),
            at_step!(1, OtherAlphabets),
        ),
        (
            "alphabets that need not agree",
            "H(P) >= -H(Q)",
            &cite("'claim':'TV >= 0'", ""),
            at_step!(1, OtherAlphabets),
        ),
        (
            "a mean under another law",
            "EP(g) >= -H(R)",
            &cite("'claim':'EP(g) >= 0'", ",'laws':[['P','R']]"),
            at_step!(1, MeanUnderOtherLaw),
        ),
        (
            "what is no law",
            "TV(P,R) >= 0",
            &cite("'claim':'H(P) >= 0'", ",'laws':[['P','P+R']]"),
            at_step!(1, NeedsSign),
        ),
        (
            "weights that a mixture hides",
            "TV <= 1/2",
            &cite(
                "'claim':'TV((P+Q)/2,(R+Q)/2) <= 1/2'",
                ",'laws':[['P','2*P'],['R','2*Q'],['Q','0*P']]",
            ),
            at_step!(1, NeedsSign),
        ),
        (
            "factors that are regrouped",
            "KL(R1*R2*P2,Q1*R3*R4) == KL(P2*R1*R2,R3*R4*Q1)",
            &cite(
                "'claim':'KL(P1*P2,Q1*Q2) == KL(P2*P1,Q2*Q1)'",
                ",'laws':[['P1','R1*R2'],['Q2','R3*R4']]",
            ),
            at_step!(1, AlphabetsNotShared),
        ),
        (
            "a law for a channel",
            "H(K(P)) >= 0",
            &cite("'claim':'H(K(P)) >= 0'", ",'laws':[['K','P']]"),
            at_step!(1, OtherAlphabets),
        ),
    ]);
    // The lemma's hypothesis is a goal, on which the lemma is not yet a fact.
    let goals = left_by("H(P) <= 1", &conditional);
    assert_eq!(
        Vec::from_iter(goals.iter().map(|goal| goal.region.facts().len())),
        [0, 0, 1]
    );
}

#[test]
fn induction() {
    let induct = "laws 'induct':'n'";
    let both = format!("{induct}; {POSITIVE}; {POSITIVE}");
    accepts(&[("H(P^n) >= H(P) | n in [1,inf) | floor(n) == n", &both)]);
    rejects(&[
        (
            "false at first",
            "H(P^n) >= 2*H(P) | n in [1,inf) | floor(n) == n",
            &both,
            at_step!(3, NeedsSign),
        ),
        (
            "false at a step",
            "H(P^n) <= H(P) | n in [1,inf) | floor(n) == n",
            &both,
            at_step!(5, NeedsSign),
        ),
        (
            "a real variable",
            "n*H(P) >= 0 | n in [1,inf)",
            induct,
            at_step!(1, InductionNotOnWholeNumbers),
        ),
        (
            "no first value",
            "H(P^n) >= 0 | n in [1/2,inf) | floor(n) == n",
            induct,
            at_step!(1, InductionNotOnWholeNumbers),
        ),
        (
            "a channel for each n",
            "H(K(P^n)) >= 0 | n in [1,inf) | floor(n) == n",
            induct,
            at_step!(1, IllFormed),
        ),
        (
            "a hypothesis on the laws",
            "KL(P^n,Q^n) <= 1 | n in [1,inf) | floor(n) == n | KL <= 1/n",
            "laws 'hypotheses':[1],'induct':'n'",
            at_step!(1, HypothesisVariesInInduction),
        ),
        (
            "a condition on n",
            "H(P^n) >= 0 | n, t in [1,inf) | floor(n) == n | t <= n",
            "assume 'hypothesis':1; laws 'induct':'n'",
            at_step!(2, HypothesisVariesInInduction),
        ),
    ]);
}

#[test]
fn closed_forms() {
    let same = "closed-forms; subtract; evident; evident";
    accepts(&[
        ("KL(Normal(1,2),Normal(0,2)) == 1/4", same),
        ("CHI2(Poisson(2),Poisson(1)) == e-1", same),
        ("RENYI(1)(Poisson(2),Poisson(1)) == 2*log(2)-1", same),
        ("LC(Ber(1/4),Ber(3/4)) == 1/8", same),
    ]);
    rejects(&[
        (
            "a negative variance",
            "KL(Normal(0,-1),Normal(1,-1)) <= 0",
            "closed-forms",
            at_step!(1, NeedsSign),
        ),
        (
            "a rate of 0",
            "H2(Poisson(a),Poisson(1)) >= 0 | a in [0,1]",
            "closed-forms",
            at_step!(1, NeedsSign),
        ),
        (
            "a chance above 1",
            "TV(Ber(2),Ber(0)) >= 2",
            "closed-forms",
            at_step!(1, NeedsSign),
        ),
        (
            "an infinite divergence",
            "CHI2(Normal(0,3),Normal(0,1)) <= 9",
            "closed-forms",
            at_step!(1, NeedsSign),
        ),
        (
            "order 0 at a zero mass",
            "RENYI(0)(Ber(0),Ber(1/2)) <= 0",
            "closed-forms",
            at_step!(1, NeedsSign),
        ),
        (
            "an order that may be 1",
            "RENYI(a)(Poisson(2),Poisson(1)) >= 0 | a in (0,2)",
            "closed-forms",
            at_step!(1, NeedsSign),
        ),
        (
            "a zero mass with no formula",
            "JS(Ber(0),Ber(1/2)) >= 0",
            "closed-forms",
            at_step!(1, NeedsSign),
        ),
        (
            "a parameter out of range",
            "EGAMMA(1/2)(Normal(0,1),Normal(1,1)) >= 0",
            "closed-forms",
            at_step!(1, NeedsSign),
        ),
    ]);
}

#[test]
fn abstract_and_parameter() {
    let binding = |range: &str, value: &str, lemma: &str| {
        format!(
            "laws; subtract; parameter 'binding':{{'var':'t','range':'{range}','value':'{value}'}},'lemma':'{lemma}'; evident; evident"
        )
    };
    accepts(&[
        ("H(P) >= 0", "laws; subtract; abstract; evident"),
        (
            "H(P)^2-2*H(P)+1 >= 0",
            &binding("(-inf,inf)", "1", "(H_P-t)^2"),
        ),
    ]);
    rejects(&[
        (
            "a false sign",
            "H(P) >= 1",
            "laws; subtract; abstract; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a statement",
            "H(P) >= 0",
            "laws; abstract",
            at_step!(2, NotASign),
        ),
        (
            "letters that are forgotten",
            "H(P) >= 0",
            "laws; subtract; abstract; letterwise 'letter':'x','weights':[['H_P','1']]",
            at_step!(4, NotAMassOrSum),
        ),
        (
            "a value out of range",
            "H(P) >= 1",
            &binding("[0,1]", "-1", "H_P+t"),
            at_step!(3, NeedsSign),
        ),
        (
            "a lemma for one value only",
            "H(P) >= 1",
            &binding("[-1,1]", "-1", "H_P+t"),
            at_step!(4, NeedsSign),
        ),
        (
            "a name that is taken",
            "H(P) >= t | t in [0,1]",
            &binding("[0,1]", "0", "t"),
            at_step!(3, NameTaken),
        ),
    ]);
}

#[test]
fn summand_and_attained() {
    let single = |weights: &str| {
        format!(
            "laws; subtract; lemma 'term':'S-p^2','strict':false,'everywhere':false; summand 'letter':'x','weights':[{weights}]; evident; evident; evident"
        )
    };
    let at = |extreme: &str| format!("laws; subtract; attained 'extreme':'{extreme}'; evident");
    accepts(&[
        ("sum(p^2) >= 0", &single("['S','1']")),
        ("QMIN <= 1", &at("QMIN")),
    ]);
    rejects(&[
        (
            "a negative summand",
            "sum(p-q) >= 0",
            &single("['S','1']"),
            at_step!(5, NeedsSign),
        ),
        (
            "a negative weight",
            "sum(p^2) >= 0",
            &single("['S','-1']"),
            at_step!(5, NeedsSign),
        ),
        (
            "a weight that depends on the letter",
            "sum(p^2) >= 0",
            &single("['S','q']"),
            at_step!(4, WeightDependsOnLetter),
        ),
        (
            "a sign at the present letter",
            "sum(p-q) >= 0",
            "laws; subtract; cases 'term':'p-q'; summand 'letter':'x','weights':[['S','1']]; evident",
            at_step!(5, NeedsSign),
        ),
        (
            "a sum is no extreme",
            "sum(p^2) <= 0",
            &at("S"),
            at_step!(3, NotAnExtreme),
        ),
        (
            "nor is a ratio of powers",
            "RMAX(P^9,Q^9) >= 0",
            &at("RMAX_PnQn"),
            at_step!(3, NotAnExtreme),
        ),
        (
            "the present letter",
            "QMIN <= 1",
            "laws; subtract; lemma 'term':'QMIN-q','strict':false,'everywhere':false; attained 'extreme':'QMIN'",
            at_step!(4, TermDependsOnLetter),
        ),
        (
            "a fact about the present letter",
            "QMIN >= 1/2",
            "laws; subtract; cases 'term':'q-1/2'; attained 'extreme':'QMIN'; lemma 'term':'q-1/2','strict':false,'everywhere':false; evident",
            at_step!(6, NeedsSign),
        ),
    ]);
}
