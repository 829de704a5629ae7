//! The rules that use hypotheses, remove functions, or take out squares.

use super::{accepts, rejects, replay};

#[test]
fn squares() {
    accepts(&[
        (
            "a^2+b^2 >= 2*a*b | a, b in (-inf,inf)",
            "subtract; squares 'parts':[{'factors':[],'squares':[['1','a-b']]}]; evident",
        ),
        (
            "a*b >= b | a, b in (-inf,inf) | a-b^2 == 1 | b >= 0",
            "assume 'hypothesis':0; assume 'hypothesis':1; subtract; squares 'parts':[{'factors':['a-b^2-1','b'],'squares':[['1','1']]}]; evident",
        ),
    ]);
    rejects(&[
        (
            "a negative weight",
            "-a^2 >= 0 | a in (0,1)",
            "subtract; squares 'parts':[{'factors':[],'squares':[['-1','a']]}]",
            at_step!(2, PartMayBeNegative),
        ),
        (
            "a factor of either sign",
            "a >= 0 | a in (-1,1)",
            "subtract; squares 'parts':[{'factors':['a'],'squares':[['1','1']]}]",
            at_step!(2, PartMayBeNegative),
        ),
        (
            "a square that may be 0",
            "a^2 > 0 | a in (-1,1)",
            "subtract; squares 'parts':[{'factors':[],'squares':[['1','a']]}]; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a factor that may be 0",
            "a > 0 | a in [0,1]",
            "subtract; squares 'parts':[{'factors':['a'],'squares':[['1','1']]}]; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a root that is undefined",
            "a >= 0 | a in (-1,1)",
            "subtract; squares 'parts':[{'factors':[],'squares':[['1','sqrt(a)']]}]",
            at_step!(2, NeedsSign),
        ),
        (
            "a negative rest",
            "a^2 >= 1 | a in (0,2)",
            "subtract; squares 'parts':[{'factors':[],'squares':[['1','a']]}]; evident",
            at_step!(3, NeedsSign),
        ),
    ]);
}

#[test]
fn solve() {
    accepts(&[
        (
            "a*b <= 1/4 | a, b in (-inf,inf) | a+b == 1",
            "assume 'hypothesis':0; subtract; solve 'var':'b','value':'1-a','new':null; evident",
        ),
        (
            "a^3 >= b^3 | a, b in [0,inf) | a >= b",
            "assume 'hypothesis':0; subtract; solve 'var':'a','value':'b+s','new':{'var':'s','range':'[0,inf)','value':'a-b'}; evident",
        ),
    ]);
    rejects(&[
        (
            "no equation",
            "a >= b | a, b in [0,1]",
            "subtract; solve 'var':'a','value':'b','new':null",
            at_step!(2, NeedsSign),
        ),
        (
            "only an inequality",
            "a <= b | a, b in [0,1] | a >= b",
            "assume 'hypothesis':0; subtract; solve 'var':'a','value':'b','new':null",
            at_step!(3, NeedsSign),
        ),
        (
            "a value in itself",
            "a >= 1 | a in [0,2]",
            "subtract; solve 'var':'a','value':'a','new':null",
            at_step!(2, NoRange),
        ),
        (
            "a difference of either sign",
            "a >= b | a, b in [0,1]",
            "subtract; solve 'var':'a','value':'b+s','new':{'var':'s','range':'[0,inf)','value':'a-b'}",
            at_step!(2, NeedsSign),
        ),
        (
            "a difference that may be 0",
            "a > b | a, b in [0,1] | a >= b",
            "assume 'hypothesis':0; subtract; solve 'var':'a','value':'b+s','new':{'var':'s','range':'(0,inf)','value':'a-b'}",
            at_step!(3, NeedsSign),
        ),
        (
            "a variable that is not new",
            "a >= 1 | a, b in [0,1]",
            "subtract; solve 'var':'a','value':'b','new':{'var':'b','range':'[0,1]','value':'a'}",
            at_step!(2, NameTaken),
        ),
    ]);
}

#[test]
fn trichotomy() {
    accepts(&[(
        "abs(a-b) >= b-a | a, b in (-inf,inf)",
        "trichotomy 'term':'a-b'; subtract; evident; subtract; evident; subtract; evident",
    )]);
    rejects(&[
        (
            "the middle case",
            "abs(a-b) > 0 | a, b in (-inf,inf)",
            "trichotomy 'term':'a-b'; subtract; evident; subtract; evident",
            at_step!(5, NeedsSign),
        ),
        (
            "the last case",
            "a >= b | a, b in (-inf,inf)",
            "trichotomy 'term':'a-b'; subtract; evident; subtract; evident; subtract; evident",
            at_step!(7, NeedsSign),
        ),
        (
            "a term that is undefined",
            "a > 0 | a in [0,1]",
            "trichotomy 'term':'1/a'",
            at_step!(1, NeedsSign),
        ),
    ]);
}

#[test]
fn links() {
    accepts(&[(
        "0 <= a < 2 | a in [0,1]",
        "links; subtract; evident; subtract; evident",
    )]);
    rejects(&[
        (
            "a false last link",
            "0 <= a < 1 | a in [0,1]",
            "links; subtract; evident; subtract; evident",
            at_step!(5, NeedsSign),
        ),
        (
            "one link for the chain",
            "0 <= a < 1 | a in [0,1]",
            "subtract",
            at_step!(1, NotAComparison),
        ),
        (
            "no chain",
            "0 <= a | a in [0,1]",
            "links",
            at_step!(1, NotAChain),
        ),
    ]);
}

#[test]
fn a_whole_variable_moves_to_whole_ends() {
    accepts(&[(
        "n >= 2 | n in (1,inf) | floor(n) == n",
        "assume 'hypothesis':0; subtract; evident",
    )]);
    rejects(&[
        (
            "a closed whole end",
            "n >= 2 | n in [1,inf) | floor(n) == n",
            "assume 'hypothesis':0; subtract; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a negative end",
            "n <= -3 | n in (-inf,-3/2) | floor(n) == n",
            "assume 'hypothesis':0; subtract; evident",
            at_step!(3, NeedsSign),
        ),
    ]);
}

#[test]
fn invert() {
    accepts(&[(
        "klinv(p,c) >= p | p in (0,1), c in (0,inf)",
        "invert 'of':'klinv(p,c)','var':'q'; assume 'hypothesis':0; subtract; evident",
    )]);
    rejects(&[
        (
            "p may be 1",
            "klinv(p,1) < 1 | p in (0,1]",
            "invert 'of':'klinv(p,1)','var':'q'",
            at_step!(1, NeedsSign),
        ),
        (
            "c may be negative",
            "klinv(1/2,c) < 1 | c in (-1,1)",
            "invert 'of':'klinv(1/2,c)','var':'q'",
            at_step!(1, NeedsSign),
        ),
        (
            "a variable that is not new",
            "klinv(p,1) <= p | p in (0,1)",
            "invert 'of':'klinv(p,1)','var':'p'",
            at_step!(1, NameTaken),
        ),
        (
            "a divergence",
            "klinv(1/2,KL) < 1",
            "invert 'of':'klinv(1/2,KL)','var':'q'",
            at_step!(1, NotAboutReals),
        ),
    ]);
}

#[test]
fn a_mass_that_a_fact_makes_zero_adds_nothing_to_kl() {
    let steps = "assume 'hypothesis':0; subtract; evident";
    accepts(&[("kl(p,0) >= 0 | p in [0,1/2] | p == 0", steps)]);
    for statement in [
        "kl(p,0) >= 1 | p in [0,1] | p == 0",
        "kl(p,1) >= 1 | p in [0,1] | p == 1",
        "kl(p^2-2,0) >= 1 | p in [1,3/2] | p^2 == 2",
    ] {
        assert!(
            replay(statement, "assume 'hypothesis':0; subtract").is_err()
                && replay(statement, steps).is_err()
        );
    }
}

#[test]
fn invert_at_one() {
    let step = "invert 'of':'klinv(1,c)','var':'q'";
    assert_eq!(
        super::claims_left("klinv(1,c) <= c | c in [0,1]", step),
        ["1 <= c"]
    );
    rejects(&[(
        "c may be negative",
        "klinv(1,c) <= 1 | c in (-1,1)",
        step,
        at_step!(1, NeedsSign),
    )]);
}
