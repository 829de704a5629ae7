//! Each rule, on goals that it must accept and on false ones that it must not.
//!
//! A row is a label, a statement (`claim | domain | hypothesis`), and steps. A step is its rule's
//! name with its other fields in JSON. A row of rejection has a false statement, or names the step
//! that fails.

mod pairs;

use crate::certificate::prove_by;
use crate::kernel::{Goal, Proved, Rejection, Signs, Step, apply};
use crate::language::{Parsed, Statement};

fn run(statement: &str, steps: &str) -> Result<(), String> {
    replay(statement, steps)
        .map(drop)
        .map_err(|rejection| rejection.to_string())
}

fn replay(statement: &str, steps: &str) -> Result<Proved, Rejection> {
    let (statement, steps) = read(statement, steps);
    prove_by(statement, steps)
}

/// The goals that the last step leaves.
fn left_by(statement: &str, steps: &str) -> Vec<Goal> {
    let (statement, steps) = read(statement, steps);
    let mut open = vec![Goal::root(&statement)];
    let take = |step: &Step| {
        let goal = open.pop().unwrap();
        if *step == Step::EVIDENT {
            let (term, strict) = goal.as_sign().unwrap();
            goal.region
                .require(term, Signs::above_zero(strict))
                .unwrap();
            return Vec::new();
        }
        let left = apply(&goal, step).unwrap();
        open.extend(left.iter().rev().cloned());
        left
    };
    steps.iter().map(take).fold(Vec::new(), |_, left| left)
}

fn read(statement: &str, steps: &str) -> (Parsed, Vec<Step>) {
    let mut parts = statement.split('|').map(str::trim);
    let statement = Statement::new(parts.next().unwrap()).domain(parts.next().unwrap_or(""));
    let step = |text: &str| -> Step {
        let (rule, fields) = text
            .trim()
            .split_once(' ')
            .map_or((text.trim(), String::new()), |(rule, f)| {
                (rule, format!(",{}", f.replace('\'', "\"")))
            });
        serde_json::from_str(&format!("{{\"rule\":\"{rule}\"{fields}}}")).unwrap()
    };
    let steps = steps
        .replace("CONVEX_TV", CONVEX_TV)
        .replace("SMOOTH", SMOOTH)
        .replace("PAIR", PAIR);
    (
        parts
            .fold(statement, Statement::given)
            .parse_plain()
            .unwrap(),
        steps.split(';').map(step).collect(),
    )
}

const PAIR: &str = "pair 'hypotheses':[],'interior':null";
const CONVEX_TV: &str =
    "pieces 'joints':['1']; evident; differentiate; evident; differentiate; evident";
const SMOOTH: &str = "pieces 'joints':[]; differentiate; evident";

#[track_caller]
fn accepts(rows: &[(&str, &str)]) {
    for (statement, steps) in rows {
        assert_eq!(run(statement, steps), Ok(()), "{statement}");
    }
}

/// The last column is the number of the step that must be the one to fail.
#[track_caller]
fn rejects(rows: &[(&str, &str, &str, usize)]) {
    for (label, statement, steps, step) in rows {
        let reason = run(statement, steps).expect_err(label);
        assert!(
            reason.starts_with(&format!("step {step}:")),
            "{label}: {reason}"
        );
    }
}

#[test]
fn the_steps_must_close_every_goal_and_no_more() {
    assert!(
        run("1 <= 2", "subtract")
            .unwrap_err()
            .contains("1 goals open")
    );
    assert!(
        run("1 <= 2", "subtract; evident; evident")
            .unwrap_err()
            .contains("no goal left")
    );
    assert!(serde_json::from_str::<Step>(r#"{"rule":"trust-me"}"#).is_err());
}

#[test]
fn subtract_and_the_normal_form() {
    let identity = "subtract; evident; evident";
    accepts(&[
        ("2^(4/5) == 2*2^(-1/5)", identity),
        ("log(12) == 2*log(2)+log(3)", identity),
        ("log(x*y) == log(-x)+log(-y) | x, y in (-inf,0)", identity),
        ("sqrt(x^2) == -x | x in (-inf,0]", identity),
        ("0^0 == 1", identity),
        ("h(0)+kl(0,1/2) == log(2)", identity),
        ("kl(1,0) <= kl(1/2,0)", "subtract"),
        ("5 < kl(1,0)", "subtract"),
        ("-kl(1,0) < 5", "subtract"),
    ]);
    rejects(&[
        (
            "a cancelled factor can be zero",
            "x/x == 1 | x in [0,1]",
            identity,
            1,
        ),
        (
            "a pole inside the box",
            "0 <= 1/(x-1/3)^2 | x in [0,1]",
            identity,
            1,
        ),
        (
            "a logarithm of negative numbers",
            "log(x*y) == log(x)+log(y) | x, y in (-inf,0)",
            identity,
            1,
        ),
        (
            "a logarithm at a closed end",
            "0*log(x) == 0 | x in [0,1]",
            identity,
            1,
        ),
        (
            "the root of a square",
            "sqrt(x^2) == x | x in [-1,1]",
            identity,
            2,
        ),
        (
            "the square of a root",
            "sqrt(x)^2 == x | x in [-1,1]",
            identity,
            1,
        ),
        (
            "an odd root of a negative number",
            "(x^3)^(1/3) == x | x in [-1,0]",
            identity,
            1,
        ),
        ("0^0 is not 0", "0^x == 0 | x in [0,1]", identity, 1),
        (
            "an identity needs both signs",
            "x == x+1 | x in [0,1]",
            identity,
            3,
        ),
        ("inf is not below inf", "kl(1,0) < kl(1/2,0)", "subtract", 1),
        ("inf is not finite", "kl(1,0) <= 5", "subtract", 1),
        ("inf equals no number", "5 == kl(1,0)", "subtract", 1),
        ("inf - inf", "kl(1,0)-kl(1,0) <= 5", "subtract", 1),
        (
            "kl outside its domain",
            "kl(0,q) >= -9 | q in [-1,0]",
            "subtract; evident",
            1,
        ),
        (
            "a divergence without the rule for pairs",
            "KL >= 0",
            "subtract; evident",
            1,
        ),
    ]);
}

#[test]
fn evident() {
    let steps = "subtract; evident";
    accepts(&[
        ("x*(1-x) > 0 | x in (0,1)", steps),
        ("x^2-x+1 > 0 | x in (-inf,inf)", steps),
        ("x^4-x+1 > 0 | x in (-inf,inf)", steps),
        ("exp(-x) < 1 | x in (0,inf)", steps),
        ("pi > 3.14159265358979323846264338327950288", steps),
    ]);
    rejects(&[
        (
            "strict at a closed lower end",
            "x*(1-x) > 0 | x in [0,1)",
            steps,
            2,
        ),
        (
            "strict at a closed upper end",
            "x*(1-x) > 0 | x in (0,1]",
            steps,
            2,
        ),
        (
            "strict at the end of a half line",
            "x^2-1 > 0 | x in [1,inf)",
            steps,
            2,
        ),
        (
            "strict at the end of a left half line",
            "x^2-1 > 0 | x in (-inf,-1]",
            steps,
            2,
        ),
        (
            "strict at a double root",
            "(x-1/3)^2 > 0 | x in (0,1)",
            steps,
            2,
        ),
        (
            "strict at the origin",
            "x^2+x^4 > 0 | x in (-inf,inf)",
            steps,
            2,
        ),
        ("a narrow dip", "(x-1/3)^2 >= 1e-40 | x in (0,1)", steps, 2),
        (
            "two roots, the same sign at both ends",
            "x^4-x+0.47 > 0 | x in (-inf,inf)",
            steps,
            2,
        ),
        ("an odd power", "x^3+1 >= 0 | x in (-inf,inf)", steps, 2),
        (
            "an exponential at its closed end",
            "exp(-x) < 1 | x in [0,inf)",
            steps,
            2,
        ),
        (
            "a multiple of an exponential",
            "2*exp(-x) <= 1 | x in (0,inf)",
            steps,
            2,
        ),
        (
            "a logarithm below 1",
            "log(x) >= 0 | x in [0.999,2]",
            steps,
            2,
        ),
        ("a root below 1", "x^(1/3) >= 1 | x in [0.999,2]", steps, 2),
        (
            "two exponentials",
            "exp(x) >= exp(y) | x, y in [0,1]",
            steps,
            2,
        ),
        (
            "two exponentials, the other way",
            "exp(x) <= exp(y) | x, y in [0,1]",
            steps,
            2,
        ),
        ("a root above 1", "x^(1/3) <= 1 | x in [0,1.001]", steps, 2),
        (
            "the last digit of pi",
            "pi > 3.14159265358979323846264338327950289",
            steps,
            2,
        ),
    ]);
}

#[test]
fn evidence_is_checked_and_nothing_else_is_tried() {
    let by = |evidence: &str| format!("subtract; evident 'by':[{evidence}]");
    let rows = [
        ("x^2+exp(x) > 0 | x in (-inf,inf)", "'summands'"),
        ("exp(x) >= 1 | x in [0,inf)", "'exponents'"),
        ("x*(1-x) > 0 | x in (0,1)", "{'basis':'x'}"),
        ("x^2-x+1 > 0 | x in (-inf,inf)", "{'discriminant':'x'}"),
        ("x^4-x+1 > 0 | x in (-inf,inf)", "{'sturm':'x'}"),
        (
            "pi > 3.14159265358979323846264338327950288",
            "{'interval':256}",
        ),
    ];
    for (statement, evidence) in rows {
        accepts(&[(statement, &by(evidence))]);
        rejects(&[(
            "true, but not by this evidence",
            statement,
            &by("'fact'"),
            2,
        )]);
    }
    accepts(&[(
        "x >= y | x, y in (0,1) | x >= y",
        "assume 'hypothesis':0; subtract; evident 'by':['fact']",
    )]);
    rejects(&[
        ("too little precision", rows[5].0, &by("{'interval':96}"), 2),
        (
            "a precision that is not offered",
            "pi > 3",
            &by("{'interval':4000000000}"),
            2,
        ),
        (
            "a variable that the term lacks",
            "x > 1/2 | x, y in (0,1)",
            &by("{'sturm':'y'},{'basis':'y'}"),
            2,
        ),
        (
            "a variable that has no range",
            "x > 1/2 | x in (0,1)",
            &by("{'basis':'z'},{'discriminant':'z'}"),
            2,
        ),
        (
            "the second variable",
            "x*y >= 1/2 | x, y in (0,1)",
            &by("{'basis':'y'},{'sturm':'y'}"),
            2,
        ),
        (
            "a quadratic with a root",
            "y^2+x*y+1 > 0 | x, y in (-inf,inf)",
            &by("{'discriminant':'y'}"),
            2,
        ),
    ]);
}

#[test]
fn split_cases_and_lemma() {
    let split =
        |ranges: &str| format!("subtract; split 'var':'x','ranges':[{ranges}]; evident; evident");
    accepts(&[
        ("abs(x) >= x | x in [-1,1]", &split("'[-1,0)','[0,1]'")),
        (
            "abs(x-y) >= x-y | x, y in (-inf,inf)",
            "subtract; cases 'term':'x-y'; evident; evident",
        ),
        (
            "sqrt(x*y+1) >= 0 | x, y in [0,1]",
            "lemma 'term':'x*y+1','strict':true,'everywhere':true; evident; subtract; evident",
        ),
    ]);
    rejects(&[
        (
            "a point is missed",
            "x^2 > 0 | x in [-1,1]",
            &split("'[-1,0)','(0,1]'"),
            2,
        ),
        (
            "a gap",
            "x^2 >= 1/4 | x in [-1,1]",
            &split("'[-1,-1/2]','[1/2,1]'"),
            2,
        ),
        (
            "the lower end is missed",
            "x > 0 | x in [0,1]",
            &split("'(0,1/2]','[1/2,1]'"),
            2,
        ),
        (
            "the upper end is missed",
            "x <= 2 | x in [0,inf)",
            &split("'[0,1]','[1,2]'"),
            2,
        ),
        ("no pieces", "x <= 0 | x in [0,1]", &split(""), 2),
        (
            "the second case",
            "x-y >= 0 | x, y in [0,1]",
            "subtract; cases 'term':'x-y'; evident; evident",
            4,
        ),
        (
            "a case is not strict",
            "abs(x-y) > 0 | x, y in [0,1]",
            "subtract; cases 'term':'x-y'; evident; evident",
            3,
        ),
        (
            "a false lemma",
            "x >= 1 | x in [0,2]",
            "subtract; lemma 'term':'x-1','strict':false,'everywhere':true; evident; evident",
            3,
        ),
        (
            "a weak lemma",
            "x*y > 0 | x, y in [0,1]",
            "subtract; lemma 'term':'x*y','strict':false,'everywhere':true; evident; evident",
            4,
        ),
        (
            "a hypothesis does not hold everywhere",
            "x >= y | x, y in [0,1] | x >= y",
            "assume 'hypothesis':0; lemma 'term':'x-y','strict':false,'everywhere':true; evident",
            3,
        ),
    ]);
}

#[test]
fn assume_and_absurd() {
    accepts(&[
        (
            "log(x) >= 0 | x in (-inf,inf) | 2*x >= 2",
            "assume 'hypothesis':0; subtract; evident",
        ),
        (
            "x <= -1 | x, y in [0,1] | x+y >= 3",
            "assume 'hypothesis':0; subtract; absurd 'term':'x+y-3'; evident",
        ),
    ]);
    rejects(&[
        (
            "no such hypothesis",
            "x >= 1 | x in [0,2]",
            "assume 'hypothesis':0",
            1,
        ),
        (
            "a weak hypothesis keeps its end",
            "x > 1 | x in [0,2] | x >= 1",
            "assume 'hypothesis':0; subtract; evident",
            3,
        ),
        (
            "a negative slope turns the bound",
            "x >= 1 | x in [0,2] | -x >= -1",
            "assume 'hypothesis':0; subtract; evident",
            3,
        ),
        (
            "the term is not known",
            "x <= -1 | x in [0,1]",
            "subtract; absurd 'term':'x-3'; evident",
            2,
        ),
        (
            "one point is left",
            "x <= -1 | x, y in [0,1] | x+y >= 2",
            "assume 'hypothesis':0; subtract; absurd 'term':'x+y-2'; evident",
            4,
        ),
    ]);
}

#[test]
fn substitute() {
    let with = |pieces: &[(&str, &str)]| {
        let pieces: Vec<String> = pieces
            .iter()
            .map(|(value, range)| format!("{{'value':'{value}','range':'{range}'}}"))
            .collect();
        format!(
            "subtract; substitute 'var':'x','new':'s','pieces':[{}]{}",
            pieces.join(","),
            "; evident".repeat(pieces.len())
        )
    };
    accepts(&[
        (
            "abs(x-y) >= x-y | x, y in (0,1)",
            &with(&[("y*s", "(0,1]"), ("y+(1-y)*s", "(0,1)")]),
        ),
        ("log(x)^2 >= 0 | x in (0,inf)", &with(&[("1/s", "(0,inf)")])),
    ]);
    rejects(&[
        (
            "the upper part is missed",
            "x <= y | x, y in (0,1)",
            &with(&[("y*s", "(0,1]")]),
            2,
        ),
        (
            "the lower part is missed",
            "x >= y | x, y in (0,1)",
            &with(&[("y+(1-y)*s", "[0,1)")]),
            2,
        ),
        (
            "the cut is missed",
            "(x-y)^2 > 0 | x, y in (0,1)",
            &with(&[("y*s", "(0,1)"), ("y+(1-y)*s", "(0,1)")]),
            2,
        ),
        (
            "a closed end is missed",
            "x > 0 | x in [0,1]",
            &with(&[("s^2", "(0,1]")]),
            2,
        ),
        (
            "infinity is missed",
            "x <= 1 | x in (0,inf)",
            &with(&[("s/(1+s)", "(0,inf)")]),
            2,
        ),
        (
            "a path with a pole",
            "x^2 >= 1 | x in (-inf,inf)",
            &with(&[("1/s", "[-1,1]")]),
            2,
        ),
        ("no pieces", "x <= 0 | x in (0,1)", &with(&[]), 2),
        (
            "the name is taken",
            "x <= s | x, s in (0,1)",
            &with(&[("s", "(0,1)")]),
            2,
        ),
    ]);
}

#[test]
fn sum_factor_and_compare() {
    let square = |smaller: &str| {
        format!("subtract; compare 'smaller':'{smaller}','through':{{'power':2}}; evident; evident")
    };
    accepts(&[
        (
            "(x-y)^2*(1+x) >= 0 | x, y in [0,1]",
            "subtract; factor 'factor':'x-y','power':2; evident",
        ),
        (
            "sqrt(x)+sqrt(y) >= sqrt(x+y) | x, y in [0,inf)",
            &square("sqrt(x+y)"),
        ),
        (
            "x+y > 0 | x in (0,1), y in [0,1]",
            "subtract; sum 'part':'x'; evident; evident",
        ),
    ]);
    rejects(&[
        (
            "a part that is larger than the whole",
            "-1 >= 0",
            "subtract; sum 'part':'2'; evident; evident",
            4,
        ),
        (
            "a negative rest",
            "x-y >= 0 | x, y in [0,1]",
            "subtract; sum 'part':'x'; evident; evident",
            4,
        ),
        (
            "a part that is not strict",
            "x+y > 0 | x, y in [0,1]",
            "subtract; sum 'part':'x'; evident; evident",
            3,
        ),
        (
            "a square can be zero",
            "(x-y)^2 > 0 | x, y in [0,1]",
            "subtract; factor 'factor':'x-y','power':2; evident; evident",
            3,
        ),
        (
            "an odd power",
            "(x-y)^3 >= 0 | x, y in [0,1]",
            "subtract; factor 'factor':'x-y','power':3; evident; evident",
            3,
        ),
        (
            "a negative factor",
            "-1 >= 0",
            "subtract; factor 'factor':'-1','power':1; evident; evident",
            3,
        ),
        (
            "a zero factor",
            "-1 >= 0",
            "subtract; factor 'factor':'0','power':2; evident",
            2,
        ),
        (
            "a factor that does not divide",
            "-1 >= 0 | x in [0,1]",
            "subtract; factor 'factor':'x','power':2; evident",
            2,
        ),
        (
            "a negative side has a larger square",
            "-2 >= 1",
            &square("1"),
            3,
        ),
        (
            "the power 0",
            "1 >= 2",
            "subtract; compare 'smaller':'2','through':{'power':0}; evident; evident",
            2,
        ),
        (
            "logarithms of negative sides",
            "-2 >= -1",
            "subtract; compare 'smaller':'-1','through':'log'; evident",
            2,
        ),
        (
            "exponentials keep the order",
            "1 >= 2",
            "subtract; compare 'smaller':'2','through':'exp'; evident",
            3,
        ),
    ]);
}

#[test]
fn monotone_and_concave() {
    let from = |side: &str, strictly: bool| {
        format!(
            "subtract; monotone 'var':'x','from':'{side}','strictly':{strictly}; evident; evident"
        )
    };
    let concave = "subtract; concave 'var':'x'; evident; evident; evident";
    accepts(&[
        ("log(x) <= x-1 | x in [1,inf)", &from("lower", false)),
        ("log(x) < x-1 | x in (0,1)", &from("upper", true)),
        ("log(1+1/x) <= 1/x | x in (0,inf)", &from("upper", false)),
        ("log(1+x) >= x*log(2) | x in [0,1]", concave),
    ]);
    rejects(&[
        (
            "a negative start",
            "log(x) <= x-1.001 | x in [1,inf)",
            &from("lower", false),
            3,
        ),
        (
            "the wrong direction",
            "x <= 1 | x in [1,2]",
            &from("lower", false),
            4,
        ),
        (
            "strict at a closed end",
            "log(x) < x-1 | x in [1,inf)",
            &from("lower", true),
            3,
        ),
        (
            "strict with a weak slope",
            "0*x < 0 | x in (1,2)",
            &from("lower", false),
            3,
        ),
        (
            "strict with no slope",
            "0*x < 0 | x in (1,2)",
            &from("lower", true),
            4,
        ),
        (
            "a limit of -inf",
            "log(x) >= -1000 | x in (0,1)",
            &from("lower", false),
            2,
        ),
        (
            "a limit just below 0",
            "x*log(1+1/x) <= 0.999999 | x in (0,inf)",
            &from("upper", false),
            3,
        ),
        (
            "a limit that depends on whether y is 0",
            "y/(x+y) > 0 | x in (0,1), y in [0,1]",
            &from("lower", false),
            2,
        ),
        (
            "a kink",
            "-abs(x) >= -1 | x in [-1,2]",
            &from("lower", false),
            2,
        ),
        (
            "a hypothesis does not hold along the way",
            "x^2-2*x*y >= 0 | x, y in [0,1] | x >= y",
            &format!("assume 'hypothesis':0; {}", from("lower", false)),
            5,
        ),
        ("a convex function", "x^2 >= x | x in [0,1]", concave, 5),
        (
            "one end is negative",
            "log(1+x) >= 0.7*x | x in [0,1]",
            concave,
            4,
        ),
    ]);
}

#[test]
fn enclose_and_taylor() {
    let enclose = "subtract; enclose 'order':3,'bits':64";
    let taylor = |side: &str, zeros: usize| {
        format!("subtract; taylor 'var':'x','from':'{side}','zeros':{zeros},'order':6,'bits':64")
    };
    accepts(&[
        ("exp(x) > 1+x | x in [1/4,1/2]", enclose),
        ("exp(x*y) > x*y | x, y in [0,1/2]", enclose),
        ("exp(x) > 1+x+x^2/2 | x in (0,1]", &taylor("lower", 3)),
        ("exp(x) <= 1+x+x^2/2 | x in [-1,0]", &taylor("upper", 3)),
    ]);
    rejects(&[
        (
            "a zero in the box",
            "exp(x) > 1+x | x in [-1/4,1/2]",
            enclose,
            2,
        ),
        (
            "only the remainder shows it",
            "1 > x^3*exp(x) | x in [-1,1]",
            enclose,
            2,
        ),
        (
            "only a corner shows it",
            "exp(x*y) < 2.7 | x, y in [0,1]",
            enclose,
            2,
        ),
        ("an unbounded box", "exp(x) < 9 | x in [0,inf)", enclose, 2),
        ("a singular end", "log(x) > -9 | x in (0,1]", enclose, 2),
        (
            "a kink in the box",
            "abs(x-1/3) > 0.01 | x in [0,1]",
            enclose,
            2,
        ),
        (
            "the remainder of order 1",
            "x^4 < 1e-4 | x in [-0.11,0.11]",
            "subtract; enclose 'order':1,'bits':64",
            2,
        ),
        (
            "the same at an end",
            "x >= 200*x^3 | x in [0,0.1]",
            "subtract; taylor 'var':'x','from':'lower','zeros':1,'order':1,'bits':64",
            2,
        ),
        (
            "the whole length of the range",
            "x+1 >= (x+1)^3 | x in [-1,1]",
            &taylor("lower", 1),
            2,
        ),
        (
            "order 0",
            "x > 1 | x in [0,3]",
            "subtract; enclose 'order':0,'bits':64",
            2,
        ),
        (
            "a tiny leading coefficient",
            "exp(x) >= 1+x+x^2/2+1e-40*x | x in [0,1]",
            &taylor("lower", 3),
            2,
        ),
        (
            "an odd zero from above",
            "exp(x) >= 1+x+x^2/2 | x in [-1,0]",
            &taylor("upper", 3),
            2,
        ),
        (
            "strict at the zero",
            "exp(x) > 1+x+x^2/2 | x in [0,1]",
            &taylor("lower", 3),
            2,
        ),
        (
            "beyond the reach of the series",
            "x^2 >= x^6*exp(x) | x in [0,1]",
            &taylor("lower", 2),
            2,
        ),
    ]);
}

#[test]
fn generators() {
    let joint = |at: &str| {
        format!("pieces 'joints':['{at}']; evident; differentiate; evident; differentiate; evident")
    };
    accepts(&[
        ("convex(TV)", CONVEX_TV),
        ("condition34(LC)", SMOOTH),
        (
            "convex(EGAMMA(g)) | g in [1,inf)",
            "maximum; SMOOTH; SMOOTH",
        ),
    ]);
    rejects(&[
        (
            "a concave joint",
            "convex((x-1)^2-abs(x-2)+1)",
            &joint("2"),
            2,
        ),
        ("a hidden joint", "convex((x-1)^2-abs(x-2)+1)", SMOOTH, 2),
        (
            "a joint in the wrong place",
            "convex((x-1)^2-abs(x-2)+1)",
            &joint("1"),
            5,
        ),
        (
            "a joint hidden by a split",
            "convex(-abs(x-2))",
            "pieces 'joints':[]; split 'var':'x','ranges':['(0,2]','[2,inf)']",
            2,
        ),
        (
            "a joint hidden by cases",
            "convex(-abs(x-2))",
            "pieces 'joints':[]; cases 'term':'x-2'",
            2,
        ),
        (
            "joints out of order",
            "convex(-x^2)",
            "pieces 'joints':['2','1']",
            1,
        ),
        (
            "a joint twice",
            "convex(x^2)",
            "pieces 'joints':['1','1']",
            1,
        ),
        ("a cusp", "convex(-sqrt(abs(x-1)))", &joint("1"), 1),
        ("a concave function", "convex(log(x))", SMOOTH, 3),
        ("a minimum", "convex(min(x,1))", "maximum", 1),
        (
            "a concave part of a maximum",
            "convex(max(0,log(x)))",
            "maximum; SMOOTH; SMOOTH",
            7,
        ),
        ("alpha = 3", "condition34(ALPHA(3))", SMOOTH, 3),
        ("f''(1) = 0", "condition34(x-1)", SMOOTH, 1),
        ("f''(1) < 0", "condition34(-(x-1)^2)", SMOOTH, 1),
        (
            "no third derivative at 1",
            "condition34((x-1)^2+abs(x-1)^3)",
            "pieces 'joints':['1']",
            1,
        ),
        (
            "f'' jumps",
            "condition34((x-1)^2+max(x-2,0)^2)",
            "pieces 'joints':['2']",
            1,
        ),
        (
            "a parameter out of range",
            "convex(JS(t)) | t in [0,1]",
            SMOOTH,
            1,
        ),
        (
            "the singular members of a family",
            "convex(ALPHA(a)) | a in [0,1]",
            SMOOTH,
            1,
        ),
    ]);
}

#[test]
fn a_fact_is_carried_through_a_substitution_with_its_conditions() {
    let everywhere = |steps: &str| {
        let path = "substitute 'var':'x','new':'s','pieces':[{'value':'s^2','range':'(0,1)'}]";
        let goals = left_by(
            "x >= y*z | x, y, z in (0,1) | x >= y | y >= z",
            &format!("{steps}; {path}"),
        );
        let carried = goals[0]
            .region
            .facts()
            .iter()
            .filter(|fact| fact.term.mentions("s"));
        carried.map(|fact| fact.everywhere).collect::<Vec<_>>()
    };
    let lemma = "lemma 'term':'(x-y)^4','strict':false,'everywhere':true; factor 'factor':'x-y','power':4; evident";
    assert_eq!(everywhere("assume 'hypothesis':0; subtract"), [false]);
    assert_eq!(everywhere(&format!("subtract; {lemma}")), [true]);
    assert_eq!(
        everywhere(&format!("assume 'hypothesis':1; subtract; {lemma}")),
        [false]
    );
}
