//! What a manuscript's prose settles: the base of `\log`, and the letters of standard functions.

use std::collections::BTreeSet;

use pinsker_kernel::language::{
    Binder, Builtin, Comparison, Expr, Form, Function, Kind, Operator, Parsed, Statement,
};

use super::comments::Keyword;
use super::document::{Document, Item};
use crate::notation::latex::{Conventions, Read};
use crate::notation::parse;
use crate::tex::{Token, written};

/// It stands for the base in the plain form, until it is known whether the base matters.
const UNKNOWN_BASE: &str = "unknown_base";

/// A text in the plain form, or a message that quotes one, with natural logarithms.
pub fn in_nats(text: &str) -> String {
    text.replace(&format!("/log({UNKNOWN_BASE})"), "")
}

/// Whether a sentence of the prose says that logarithms are not natural.
fn says_other_base(prose: &str) -> bool {
    prose.split(". ").any(|sentence| {
        let has = |words: &[&str]| words.iter().any(|word| sentence.contains(word));
        let compact = sentence.replace([' ', ':'], "");
        let names_base = has(&[
            "base 2",
            "base two",
            "base 10",
            "binary log",
            "base is 2",
            "base is two",
            "base of 2",
        ]);
        let names_unit = has(&["in bits"])
            && has(&["entrop", "information", "divergence", "log"])
            && !has(&["nats"]);
        let equates = [
            "log=log_2",
            "logequivlog_2",
            "logforlog_2",
            "logdenoteslog_2",
            "logmeanslog_2",
        ]
        .iter()
        .any(|words| compact.contains(words));
        has(&["log"]) && (names_base || has(&["base"]) && has(&[" is 2", " to be 2"]))
            || names_unit
            || equates
    })
}

/// Whether a formula, without its spaces and braces, gives an entropy in bits.
fn defines_bits(formula: &str) -> bool {
    let (left, right) = formula
        .split_once('=')
        .or(formula.split_once("eq"))
        .unwrap_or_default();
    ["H(", "I("].iter().any(|name| left.contains(name))
        && right.contains("\\log_2")
        && right.contains("\\sum")
}

/// How π stands in a paper that has it for a law or a variable.
const USES_OF_PI: [&str; 6] = [
    "\\pi_",
    "\\pi\\in",
    "\\sim\\pi",
    "\\|\\pi",
    "\\pi\\|",
    "(1-\\pi)",
];

/// The conventions, and the base of `\log` if a comment gives one that is not e.
pub fn conventions(document: &Document) -> Read<(Conventions, Option<&'static str>)> {
    let mut formulas = Vec::from_iter(document.preamble.iter().map(|comment| &comment.tokens));
    for item in &document.items {
        match item {
            Item::Display(display) => formulas.push(&display.tokens),
            Item::Inline(formula) => formulas.push(&formula.tokens),
            _ => {}
        }
    }
    let texts = Vec::from_iter(
        formulas
            .iter()
            .map(|tokens| written(tokens).replace([' ', '{', '}'], "")),
    );

    let mut is_natural = !says_other_base(&document.prose)
        && !document.redefines_log
        && !texts.iter().any(|text| defines_bits(text));
    let mut base = None;
    for comment in document
        .preamble
        .iter()
        .filter(|comment| comment.keyword == Keyword::Log)
    {
        base = match written(&comment.tokens).trim() {
            "e" => None,
            "2" => Some("2"),
            "10" => Some("10"),
            _ => {
                return Err(comment
                    .place
                    .fault("the base after `% pinsker log:` is `e`, `2` or `10`"));
            }
        };
        is_natural = base.is_none();
    }

    let mut standard_letters = Vec::new();
    if document.prose.contains("binary entropy") {
        standard_letters.extend(["h", "H"]);
    }
    if ["standard normal", "standard gaussian"]
        .iter()
        .any(|words| document.prose.contains(words))
    {
        standard_letters.push("Phi");
    }

    if !texts
        .iter()
        .any(|text| USES_OF_PI.iter().any(|usage| text.contains(usage)))
    {
        standard_letters.push("pi");
    }

    let commands = BTreeSet::from_iter(formulas.into_iter().flatten().filter_map(Token::command));
    let conventions = Conventions {
        is_typeset: true,
        is_of_manuscript: true,
        base: (!is_natural).then_some(UNKNOWN_BASE),
        commands: commands.into_iter().map(String::from).collect(),
        standard_letters,
    };
    Ok((conventions, base))
}

/// The statement in natural logarithms if the base makes no difference to it, and else in the
/// `base` that is given. The error is a sentence.
pub fn with_settled_base(statement: Statement, base: Option<&str>) -> Result<Statement, String> {
    let with = |unit: &str| {
        let mut settled = statement.clone();
        let texts = settled.given.iter_mut().chain(&mut settled.definitions);
        for text in texts.chain([&mut settled.claim, &mut settled.domain]) {
            *text = text.replace(&format!("/log({UNKNOWN_BASE})"), unit);
        }
        settled
    };
    let natural = with("");
    if natural == statement {
        return Ok(natural);
    }

    let in_bits = with("/log(2)");
    let matters = match (parse(&in_bits), parse(&with("/log(3)"))) {
        (Ok(first), Ok(second)) => !is_homogeneous(&first, &second),
        _ => true,
    };
    match base {
        _ if !matters => Ok(natural),
        Some(base) => Ok(with(&format!("/log({base})"))),
        None => Err(format!(
            "the paper speaks of another base, so this can be read as `{}` or as `{}`; write \
             `% pinsker log: 2` or `% pinsker log: e`",
            in_bits.claim, natural.claim
        )),
    }
}

/// Whether a change of the unit multiplies both sides of each comparison by one positive factor.
/// The two statements differ only in that unit.
fn is_homogeneous(first: &Parsed, second: &Parsed) -> bool {
    let comparisons = |parsed: &Parsed| [parsed.claim.links(), &parsed.given].concat();
    let difference = |link: Comparison| link.left - link.right;
    let mut pairs = comparisons(first).into_iter().zip(comparisons(second));
    pairs.all(|(a, b)| degree(&difference(a), &difference(b)).is_some())
}

/// The power of the unit by which an expression is multiplied, given it in two units.
fn degree(first: &Expr, second: &Expr) -> Option<i32> {
    if first == second {
        return Some(0);
    }
    let (parts, others) = (first.children(), second.children());
    let of_part = |index: usize| degree(parts[index], others[index]);
    let common = || {
        let nonzero = (0..parts.len()).filter(|index| *parts[*index] != Expr::integer(0));
        let degrees: Vec<i32> = nonzero.map(of_part).collect::<Option<_>>()?;
        degrees
            .iter()
            .all(|degree| *degree == degrees[0])
            .then(|| degrees[0])
    };

    match first.kind() {
        Kind::Call(Builtin::Real(Function::Log), _) if *parts[0] == Expr::integer(2) => Some(1),
        Kind::Binary(Operator::Mul, ..) => Some(of_part(0)? + of_part(1)?),
        Kind::Binary(Operator::Div, ..) => Some(of_part(0)? - of_part(1)?),
        Kind::Binary(Operator::Pow, ..) if *parts[1] == Expr::integer(2) => Some(2 * of_part(0)?),
        Kind::Neg(_) | Kind::Binary(Operator::Add | Operator::Sub, ..) => common(),
        Kind::Call(Builtin::Real(Function::Abs | Function::Min | Function::Max), _) => common(),
        Kind::Form(
            Form::Bind(
                Binder::Sum | Binder::Mean | Binder::Max | Binder::Min | Binder::Sup | Binder::Inf,
            ),
            _,
        ) => {
            let body = parts.len() - 1;
            of_part(body).filter(|_| parts[..body] == others[..body])
        }
        _ => None,
    }
}
