//! `take` and `invoke`, and `parameter`, which is their like for a lemma about the goal's own sums.

use super::super::{accepts, rejects};
use super::{LAW, LAWS, number, table, take};

#[test]
fn take_accepts() {
    let at = |value: &str| format!("expand; {}", take(value));
    accepts(&[
        ("inf(t in (-inf,inf): (t-1)^2) <= 0", &at(&number("1"))),
        (
            "exists(t in (-inf,inf): t > c) | c in (-inf,inf)",
            &at(&number("c+1")),
        ),
        (
            &format!("inf(R in laws(X): sum(x: abs(P(x)-R(x)))) <= 0 | {LAW}"),
            &at(&table("P_y")),
        ),
    ]);
}

#[test]
fn take_rejects() {
    let at = |value: &str| format!("expand; {}", take(value));
    let least = format!("inf(R in laws(X): sum(x: R(x)^2)) <= 0 | {LAW}");
    rejects(&[
        (
            "an infimum that is not attained",
            "exists(t in (0,1): t <= 0)",
            &at(&number("0")),
            at_step!(3, GoalsOpen),
        ),
        (
            "a value out of range",
            "inf(t in [1,2]: t) <= 0",
            &at(&number("0")),
            at_step!(3, GoalsOpen),
        ),
        (
            "a value that fails the condition",
            "inf(t in [0,2], t >= 1: t) <= 0",
            &at(&number("0")),
            at_step!(3, GoalsOpen),
        ),
        (
            "a value that is undefined",
            "inf(t in [1,inf): t) <= c | c in [0,0]",
            &at(&number("1/c")),
            at_step!(3, GoalsOpen),
        ),
        (
            "masses that do not sum to 1",
            &least,
            &at(&table("0")),
            at_step!(3, GoalsOpen),
        ),
        (
            "a negative mass",
            &format!("inf(R in laws(X): sum(x: abs(R(x)-2*P(x)+Q(x)))) <= 0 | {LAWS}"),
            &at(&table("2*P_y-Q_y")),
            at_step!(3, GoalsOpen),
        ),
        (
            "an event that is not 0 or 1",
            &format!("sup(A in events(X): P(A)) >= 2 | {LAW}"),
            &at(&table("2")),
            at_step!(3, GoalsOpen),
        ),
        (
            "an instance with no value",
            "1 <= 0 | | forall(t in [0,1]: t/t >= 2*t)",
            &format!("expand 'hypotheses':[0]; {}", take(&number("0"))),
            at_step!(3, GoalsOpen),
        ),
        (
            "a number for a law",
            &least,
            &at(&number("0")),
            at_step!(2, ChoiceMismatch),
        ),
        ("no value", &least, &at(""), at_step!(2, ChoiceMismatch)),
        (
            "no universal fact",
            "TV(P,R) <= 0",
            &at(&number("0")),
            at_step!(2, NoSuchHypothesis),
        ),
    ]);
}

fn invoke(claim: &str, domain: &str, given: &str, values: &[String]) -> String {
    let alphabets = if domain.contains("(X") {
        "'alphabets':[['X']],"
    } else {
        ""
    };
    let values = values.join(",");
    format!(
        "invoke 'lemma':{{'claim':'{claim}','for':'{domain}','given':[{given}]}},{alphabets}'values':[{values}]"
    )
}

#[test]
fn invoke_accepts() {
    let lemma = invoke(
        "sum(x: R(x)^2) <= 1",
        "R in laws(X)",
        "",
        &[table("(P_y+Q_y)/2")],
    );
    accepts(&[(
        &format!("sum(x: ((P(x)+Q(x))/2)^2) <= 1 | {LAWS}"),
        &format!("expand; {lemma}; expand"),
    )]);
}

/// For tables that no net gives, the families may have no divergence although the laws have.
#[test]
fn a_lemma_about_a_net_is_not_for_any_tables() {
    let lemma = invoke("KL <= families(KL)", "", "", &[]);
    rejects(&[(
        "a net",
        &format!("KL <= 0 | {LAWS}"),
        &format!("expand; {lemma}"),
        at_step!(2, NoRuleFor),
    )]);
}

#[test]
fn invoke_rejects() {
    let of_law = |entry: &str| {
        let lemma = invoke("sum(x: R(x)^2) <= 1", "R in laws(X)", "", &[table(entry)]);
        format!("expand; {lemma}; expand")
    };
    let of_real = |claim: &str, given: &str, value: &str| {
        format!(
            "expand; {}",
            invoke(claim, "m in [1,inf)", given, &[number(value)])
        )
    };
    let sum = format!("sum(x: (P(x)+Q(x))^2) <= 1 | {LAWS}");
    let whole = "'floor(m) == m'";

    rejects(&[
        (
            "what is no law",
            &sum,
            &of_law("P_y+Q_y"),
            at_step!(4, GoalsOpen),
        ),
        (
            "a false lemma",
            &sum,
            &format!(
                "expand; {}; expand; evident",
                invoke("sum(x: R(x)^2) <= 0", "R in laws(X)", "", &[table("P_y")])
            ),
            at_step!(4, NeedsSign),
        ),
        (
            "a value out of range",
            "t >= 1 | t in [0,2]",
            &format!("{}; expand", of_real("m >= 1", "", "t")),
            at_step!(4, GoalsOpen),
        ),
        (
            "a hypothesis that fails",
            "t >= 2 | t in [1,3]",
            &format!(
                "{}; expand 'hypotheses':[0]",
                of_real("m >= 2", "'m >= 2'", "t")
            ),
            at_step!(4, GoalsOpen),
        ),
        (
            "a real for a whole number",
            "(t-1)*(t-2) >= 0 | t in [1,3]",
            &of_real("(m-1)*(m-2) >= 0", whole, "t"),
            at_step!(2, LemmaNeedsWholeNumbers),
        ),
        // A derivative is taken between the whole numbers too.
        (
            "a whole number that has been varied",
            "n^3/3-3*n^2/2+2*n-5/6 >= 0 | n in [1,inf) | floor(n) == n",
            &format!(
                "expand; monotone 'var':'n','from':'lower','strictly':false; evident; {}",
                invoke("(m-1)*(m-2) >= 0", "m in [1,inf)", whole, &[number("n")])
            ),
            at_step!(4, LemmaNeedsWholeNumbers),
        ),
        (
            "too few values",
            &sum,
            &format!("expand; {}", invoke("m >= 1", "m in [1,inf)", "", &[])),
            at_step!(2, ChoiceMismatch),
        ),
        (
            "no alphabet",
            &sum,
            &of_law("P_y").replace("'alphabets':[['X']],", ""),
            at_step!(2, ChoiceMismatch),
        ),
        (
            "another alphabet",
            &sum,
            &of_law("P_y").replace("[['X']]", "[['Y']]"),
            at_step!(2, NotAtItsLetters),
        ),
    ]);
}

#[test]
fn abstract_and_parameter() {
    let of_sum = |claim: &str| {
        format!(
            "{} | u in functions(X,[0,inf))",
            claim.replace('#', "sum(x: u(x))")
        )
    };
    let binding = |range: &str, value: &str, lemma: &str| {
        format!(
            "expand; parameter 'binding':{{'var':'t','range':'{range}','value':'{value}'}},'lemma':'{lemma}'; evident; evident"
        )
    };
    accepts(&[(
        &of_sum("exp(#) >= 1+#"),
        "expand; parameter 'binding':{'var':'t','range':'[0,inf)','value':'S1'},'lemma':'exp(t)-1-t'; \
         monotone 'var':'t','from':'lower','strictly':false; evident; evident; evident",
    )]);

    let (false_claim, with_t) = (of_sum("# >= 1"), of_sum("# >= t") + ", t in [0,1]");
    rejects(&[
        (
            "a false sign",
            &false_claim,
            "expand; abstract; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a statement",
            "H(P) >= 0",
            "abstract",
            at_step!(1, NotASign),
        ),
        (
            "a value out of range",
            &false_claim,
            &binding("[0,1]", "-1", "S1+t"),
            at_step!(2, NeedsSign),
        ),
        (
            "a lemma for one value only",
            &false_claim,
            &binding("[-1,1]", "-1", "S1+t"),
            at_step!(3, NeedsSign),
        ),
        (
            "a name that is taken",
            &with_t,
            &binding("[0,1]", "0", "t"),
            at_step!(2, NameTaken),
        ),
    ]);
}

/// As a goal of its own the lemma is true, since `p` is P at the first letter.
#[test]
fn a_binder_does_not_capture_the_first_letter_of_a_lemma() {
    let lemma = "'lemma':{'claim':'max(x in X: p) <= min(x in X: p)','for':'P in laws(X)'}";
    rejects(&[(
        "a capture",
        "max(x in X: P(x)) <= min(x in X: P(x)) | P in laws(X)",
        &format!(
            "expand; invoke {lemma},'alphabets':[['X']],'values':[{}]; expand",
            table("P_y")
        ),
        at_step!(2, NoRuleFor),
    )]);
}
