//! The rules that bring in a new variable, and `convex`.

use super::{accepts, rejects};

#[test]
fn instance() {
    accepts(&[(
        "a^2+b^2 >= 2*a*b | a, b in (0,inf)",
        "subtract; instance 'lemma':'(r-1)^2','bindings':[{'var':'r','range':'(0,inf)','value':'a/b'}],'weight':'b^2'; evident; evident",
    )]);
    rejects(&[
        (
            "a value outside the range",
            "a >= 0 | a in (-1,1)",
            "subtract; instance 'lemma':'r','bindings':[{'var':'r','range':'(0,inf)','value':'a'}],'weight':'1'",
            at_step!(2, NeedsSign),
        ),
        (
            "a value at an open end",
            "a > 0 | a in [0,1]",
            "subtract; instance 'lemma':'r','bindings':[{'var':'r','range':'(0,inf)','value':'a'}],'weight':'1'",
            at_step!(2, NeedsSign),
        ),
        (
            "a negative weight",
            "-a >= 0 | a in (0,1)",
            "subtract; instance 'lemma':'r','bindings':[{'var':'r','range':'(0,inf)','value':'a'}],'weight':'-1'",
            at_step!(2, NeedsSign),
        ),
        (
            "a weight that may be 0",
            "a*b > 0 | a in (0,1), b in [0,1]",
            "subtract; instance 'lemma':'r','bindings':[{'var':'r','range':'(0,inf)','value':'a'}],'weight':'b'",
            at_step!(2, NeedsSign),
        ),
        (
            "another term",
            "a >= 1 | a in (0,2)",
            "subtract; instance 'lemma':'r','bindings':[{'var':'r','range':'(0,inf)','value':'a'}],'weight':'1'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a false lemma",
            "a >= 1 | a in (0,2)",
            "subtract; instance 'lemma':'r-1','bindings':[{'var':'r','range':'(0,inf)','value':'a'}],'weight':'1'; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a value outside a range that it touches",
            "1 <= 0",
            "subtract; instance 'lemma':'-1','bindings':[{'var':'r','range':'(0,1)','value':'0'}],'weight':'1'",
            at_step!(2, NeedsSign),
        ),
        (
            "a variable that is not new",
            "a >= 0 | a in (-1,1)",
            "subtract; instance 'lemma':'a','bindings':[{'var':'a','range':'(0,inf)','value':'1'}],'weight':'1'",
            at_step!(2, NameTaken),
        ),
        (
            "a lemma that is undefined on its range",
            "a >= 0 | a in (1,2)",
            "subtract; instance 'lemma':'log(r)','bindings':[{'var':'r','range':'[0,inf)','value':'a'}],'weight':'1'",
            at_step!(2, NeedsSign),
        ),
    ]);
}

#[test]
fn perturb() {
    accepts(&[(
        "a >= 0 | a in [0,1]",
        "subtract; perturb 'var':'s','term':'a+s'; evident; evident",
    )]);
    rejects(&[
        (
            "a strict goal",
            "a > 0 | a in [0,1]",
            "subtract; perturb 'var':'s','term':'a+s'",
            at_step!(2, StrictAtLimit),
        ),
        (
            "no limit",
            "1 <= 0",
            "subtract; perturb 'var':'s','term':'1/s-1'",
            at_step!(2, NeedsSign),
        ),
        (
            "a jump at 0",
            "1 <= 0",
            "subtract; perturb 'var':'s','term':'2*abs(s)/s-1'",
            at_step!(2, NeedsSign),
        ),
        (
            "another limit",
            "1 <= 0",
            "subtract; perturb 'var':'s','term':'s'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "false for a small shift",
            "1 <= 0",
            "subtract; perturb 'var':'s','term':'2*s-1'; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a variable that is not new",
            "a >= 1 | a in [0,1]",
            "subtract; perturb 'var':'a','term':'a'",
            at_step!(2, NameTaken),
        ),
    ]);
}

#[test]
fn convex() {
    accepts(&[
        (
            "x*log(x) >= x-1 | x in (0,inf)",
            "subtract; convex 'var':'x','at':'1'; evident; evident",
        ),
        (
            "exp(x)+1 > x | x in (-inf,inf)",
            "subtract; convex 'var':'x','at':'0'; evident; evident",
        ),
    ]);
    rejects(&[
        (
            "a slope at the point",
            "x^2 >= 1 | x in (0,2)",
            "subtract; convex 'var':'x','at':'1'",
            at_step!(2, NotStationary),
        ),
        (
            "a maximum",
            "x^2 <= 0 | x in (-1,1)",
            "subtract; convex 'var':'x','at':'0'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "an inflection",
            "x^3 >= 0 | x in (-1,1)",
            "subtract; convex 'var':'x','at':'0'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a negative value",
            "x^2 >= 1e-9 | x in (-1,1)",
            "subtract; convex 'var':'x','at':'0'; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "strict where it is 0",
            "x^2 > 0 | x in (-1,1)",
            "subtract; convex 'var':'x','at':'0'; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a point outside the range",
            "x^3-3*x+2 >= 0 | x in (-3,-1)",
            "subtract; convex 'var':'x','at':'1'",
            at_step!(2, NeedsSign),
        ),
        (
            "a kink",
            "1 >= abs(x^2-1/4) | x in (-2,2)",
            "subtract; convex 'var':'x','at':'0'",
            at_step!(2, NeedsSign),
        ),
        (
            "a pole",
            "x^2+1/(x-1)+x+1 >= 0 | x in (-2,2)",
            "subtract; convex 'var':'x','at':'0'",
            at_step!(1, NeedsSign),
        ),
        (
            "a point that moves",
            "0*x >= 1 | x in (0,1)",
            "subtract; convex 'var':'x','at':'x'",
            at_step!(2, NoRange),
        ),
    ]);
}
