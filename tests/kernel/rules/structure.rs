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
