//! `termwise`, `member` and `obtain`.

use super::super::{accepts, rejects};
use super::{LAW, LAWS, obtain, termwise};

const SIGNED: &str = "u in functions(X), a in X";

#[test]
fn termwise_accepts() {
    let at_a = format!("{},'at':['a']", termwise("P_x^2"));
    accepts(&[
        (
            &format!("2*sum(x: P(x)*Q(x)) <= sum(x: P(x)^2)+sum(x: Q(x)^2) | {LAWS}"),
            &format!("expand; {}", termwise("(P_x-Q_x)^2")),
        ),
        (
            &format!("P(a)^2 <= sum(x: P(x)^2) | {LAW}, a in X"),
            &format!("expand; {at_a}"),
        ),
        ("KL(P1*P2,Q1*Q2) >= KL(P1,Q1)+KL(P2,Q2)", "expand; termwise"),
    ]);
}

#[test]
fn termwise_rejects() {
    let of_sum = format!("sum(x: u(x)) >= 0 | {SIGNED}");
    let by = |steps: &str| format!("expand; {steps}");
    let square = format!("sum(x: P(x)^2) >= 1 | {LAW}");
    rejects(&[
        (
            "a negative summand",
            &of_sum,
            &by(&format!("{}; evident", termwise("u_x"))),
            at_step!(3, NeedsSign),
        ),
        (
            "a sum that is too small",
            &square,
            &by(&format!("{}; evident", termwise("P_x^2"))),
            at_step!(3, NeedsSign),
        ),
        (
            "a letter of which something is known",
            &format!("sum(x: u(x)) >= -u(a)^2 | {SIGNED}"),
            &by(&format!("cases 'term':'u_a'; {}; evident", termwise("u_x"))),
            at_step!(4, NeedsSign),
        ),
        (
            "a letter that is not new",
            &of_sum,
            &by("termwise 'letters':[{'letter':'a','in':'X'}],'parts':[{'term':'u_a'}]"),
            at_step!(2, LetterNotFresh),
        ),
        (
            "an inner letter that is the outer one",
            &of_sum,
            &by(
                "termwise 'letters':[{'letter':'x','in':'X'}],'parts':[{'over':[{'letter':'x','in':'X'}],'term':'u_x'}]",
            ),
            at_step!(2, LetterNotFresh),
        ),
        (
            "a letter that is not in scope",
            &of_sum,
            &by(&termwise("u_y")),
            at_step!(2, NotAtItsLetters),
        ),
        (
            "a letter of another alphabet",
            &of_sum,
            &by("termwise 'letters':[{'letter':'y','in':'Y'}],'parts':[{'term':'u_y'}]"),
            at_step!(2, NotAtItsLetters),
        ),
        (
            "a term at no letter of the goal",
            &of_sum,
            &by(&format!("{},'at':['x']", termwise("u_x^2"))),
            at_step!(2, ChoiceMismatch),
        ),
        (
            "a strict claim from a weak summand",
            "sum(x: u(x)^2) > 0 | u in functions(X)",
            &by(&format!("{}; evident", termwise("u_x^2"))),
            at_step!(3, NeedsSign),
        ),
        // Q (P/Q) is 0 where Q is, so its sum is less than 1.
        (
            "a quotient that is undefined at a zero mass",
            &format!("sum(x, Q(x) > 0: P(x)) >= 1 | {LAWS}"),
            &by(&termwise("Q_x*(P_x/Q_x)-P_x")),
            at_step!(3, GoalsOpen),
        ),
        (
            "a statement",
            &of_sum,
            &termwise("u_x"),
            at_step!(1, NoRuleFor),
        ),
        (
            "letters that have been forgotten",
            &of_sum,
            &by(&format!("abstract; {}", termwise("u_x^2"))),
            at_step!(3, NoRange),
        ),
    ]);
}

#[test]
fn member() {
    let of = |name: &str| format!("expand; member 'of':'{name}','at':['a']");
    let with_letter = |claim: &str| format!("{claim} | {LAW}, a in X");
    accepts(&[
        (&with_letter("P(a) <= max(x: P(x))"), &of("M1")),
        (&with_letter("P(a) >= min(x: P(x))"), &of("M1")),
        (&with_letter("P(a)^2 <= sum(x: P(x)^2)"), &of("S1")),
    ]);

    rejects(&[
        (
            "the wrong side of a maximum",
            &with_letter("P(a) >= max(x: P(x))"),
            &of("M1"),
            at_step!(3, GoalsOpen),
        ),
        (
            "the wrong side of a minimum",
            &with_letter("P(a) <= min(x: P(x))"),
            &of("M1"),
            at_step!(3, GoalsOpen),
        ),
        (
            "a strict bound",
            &with_letter("P(a) < max(x: P(x))"),
            &of("M1"),
            at_step!(3, GoalsOpen),
        ),
        (
            "a letter that may be out of the range",
            &with_letter("P(a) >= min(x, P(x) > 0: P(x))"),
            &of("M1"),
            at_step!(3, GoalsOpen),
        ),
        (
            "a sum with negative terms",
            &format!("u(a) <= sum(x: u(x)) | {SIGNED}"),
            &of("S1"),
            at_step!(2, NoTermsOf),
        ),
        (
            "a mass",
            &with_letter("P(a) <= 0"),
            &of("P_a"),
            at_step!(2, NoTermsOf),
        ),
        (
            "a letter of another alphabet",
            "v(a) <= max(x: u(x)) | u in functions(X), v in functions(Y), a in Y",
            &of("M1"),
            at_step!(2, ChoiceMismatch),
        ),
    ]);
}

#[test]
fn obtain_accepts() {
    accepts(&[(
        "max(x: u(x)) <= sum(x: u(x)) | u in functions(X,[0,inf))",
        &format!(
            "expand; {}; solve 'var':'M1','value':'u_x','new':null; member 'of':'S1','at':['x']",
            obtain("M1", "x")
        ),
    )]);
}

#[test]
fn obtain_rejects() {
    let by = |of: &str, letter: &str| format!("expand; {}", obtain(of, letter));
    let of_maximum = format!("max(x: u(x)) <= u(a) | {SIGNED}");
    rejects(&[
        (
            "a letter that is not new",
            &of_maximum,
            &by("M1", "a"),
            at_step!(2, LetterNotFresh),
        ),
        (
            "another letter than the goal's",
            &of_maximum,
            &by("M1", "x"),
            at_step!(3, GoalsOpen),
        ),
        (
            "a function",
            &of_maximum,
            &by("u_a", "x"),
            at_step!(2, ChoiceMismatch),
        ),
        (
            "a sum that may be 0",
            "sum(x: u(x)^2) > 0 | u in functions(X)",
            &format!("{}; evident", by("S1", "x")),
            at_step!(3, NeedsSign),
        ),
        (
            "the mass of an old letter",
            &format!("P(a) > 0 | {LAW}, a in X"),
            &by("P_a", "x"),
            at_step!(2, ChoiceMismatch),
        ),
        (
            "a row at its own output",
            "sum(x: K(x|x)) > 0 | K in channels(X,X)",
            &by("K_x_x", "x"),
            at_step!(2, ChoiceMismatch),
        ),
    ]);
}

/// The maximum is in `t`, which the last goal does not have. If a step could give that name another
/// meaning, the maximum would be outside its range.
#[test]
fn the_name_of_a_bound_real_is_not_free_for_reuse() {
    let claim = |name: &str| {
        format!("1 <= inf({name} in (0,1): max(x in X: {name}*u(x))) | u in functions(X,(0,1))")
    };
    rejects(&[
        (
            "as a parameter",
            &claim("t"),
            "expand; parameter 'binding':{'var':'t','range':'[-2,-1]','value':'-1'},'lemma':'M2-1'",
            at_step!(2, NameTaken),
        ),
        (
            "as a perturbation",
            &claim("t"),
            "expand; perturb 'var':'t','term':'M2-1'",
            at_step!(2, NameTaken),
        ),
        (
            "as a sum",
            &claim("S1"),
            &format!("expand; {}; {}", termwise("-log(u_x)"), obtain("M1", "y")),
            at_step!(3, NoRange),
        ),
    ]);
}
