//! The rules that divide a region, or change its facts or its variables.

use super::{accepts, left_by, rejects};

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
            at_step!(2, RangesLeaveAGap),
        ),
        (
            "a gap",
            "x^2 >= 1/4 | x in [-1,1]",
            &split("'[-1,-1/2]','[1/2,1]'"),
            at_step!(2, RangesLeaveAGap),
        ),
        (
            "the lower end is missed",
            "x > 0 | x in [0,1]",
            &split("'(0,1/2]','[1/2,1]'"),
            at_step!(2, RangesLeaveAGap),
        ),
        (
            "the upper end is missed",
            "x <= 2 | x in [0,inf)",
            &split("'[0,1]','[1,2]'"),
            at_step!(2, RangesLeaveAGap),
        ),
        (
            "no pieces",
            "x <= 0 | x in [0,1]",
            &split(""),
            at_step!(2, RangesLeaveAGap),
        ),
        (
            "the second case",
            "x-y >= 0 | x, y in [0,1]",
            "subtract; cases 'term':'x-y'; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a case is not strict",
            "abs(x-y) > 0 | x, y in [0,1]",
            "subtract; cases 'term':'x-y'; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a false lemma",
            "x >= 1 | x in [0,2]",
            "subtract; lemma 'term':'x-1','strict':false,'everywhere':true; evident; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a weak lemma",
            "x*y > 0 | x, y in [0,1]",
            "subtract; lemma 'term':'x*y','strict':false,'everywhere':true; evident; evident",
            at_step!(4, NeedsSign),
        ),
        (
            "a hypothesis does not hold everywhere",
            "x >= y | x, y in [0,1] | x >= y",
            "assume 'hypothesis':0; lemma 'term':'x-y','strict':false,'everywhere':true; evident",
            at_step!(3, NeedsSign),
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
            at_step!(1, NoSuchHypothesis),
        ),
        (
            "a weak hypothesis keeps its end",
            "x > 1 | x in [0,2] | x >= 1",
            "assume 'hypothesis':0; subtract; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "a negative slope turns the bound",
            "x >= 1 | x in [0,2] | -x >= -1",
            "assume 'hypothesis':0; subtract; evident",
            at_step!(3, NeedsSign),
        ),
        (
            "the term is not known",
            "x <= -1 | x in [0,1]",
            "subtract; absurd 'term':'x-3'; evident",
            at_step!(2, NeedsSign),
        ),
        (
            "one point is left",
            "x <= -1 | x, y in [0,1] | x+y >= 2",
            "assume 'hypothesis':0; subtract; absurd 'term':'x+y-2'; evident",
            at_step!(4, NeedsSign),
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
            at_step!(2, PathsStopShort),
        ),
        (
            "the lower part is missed",
            "x >= y | x, y in (0,1)",
            &with(&[("y+(1-y)*s", "[0,1)")]),
            at_step!(2, PathsDoNotJoin),
        ),
        (
            "the cut is missed",
            "(x-y)^2 > 0 | x, y in (0,1)",
            &with(&[("y*s", "(0,1)"), ("y+(1-y)*s", "(0,1)")]),
            at_step!(2, PathsDoNotJoin),
        ),
        (
            "a closed end is missed",
            "x > 0 | x in [0,1]",
            &with(&[("s^2", "(0,1]")]),
            at_step!(2, PathsDoNotJoin),
        ),
        (
            "infinity is missed",
            "x <= 1 | x in (0,inf)",
            &with(&[("s/(1+s)", "(0,inf)")]),
            at_step!(2, PathsStopShort),
        ),
        (
            "a path with a pole",
            "x^2 >= 1 | x in (-inf,inf)",
            &with(&[("1/s", "[-1,1]")]),
            at_step!(2, NeedsSign),
        ),
        (
            "no pieces",
            "x <= 0 | x in (0,1)",
            &with(&[]),
            at_step!(2, PathsStopShort),
        ),
        (
            "the name is taken",
            "x <= s | x, s in (0,1)",
            &with(&[("s", "(0,1)")]),
            at_step!(2, NameTaken),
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
