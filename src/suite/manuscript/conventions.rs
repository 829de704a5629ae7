//! What a manuscript's prose settles: the base of `\log`, and the letters of standard functions.

use std::collections::BTreeSet;

use pinsker_kernel::language::{Binder, Builtin, Comparison, Expr, Form, Function, Kind, Operator, Parsed, Statement};

use super::comments::Keyword;
use super::document::{Document, Item};
use crate::notation::latex::{Conventions, Read};
use crate::notation::parse;
use crate::tex::{Token, written};

/// It stands for the base in the plain form, while that is in doubt.
const UNKNOWN_BASE: &str = "unknown_base";

/// Whether a sentence of the prose says that logarithms are not natural.
fn says_other_base(prose: &str) -> bool {
    prose.split(". ").any(|sentence| {
        let has = |words: &[&str]| words.iter().any(|word| sentence.contains(word));
        let compact = sentence.replace([' ', ':'], "");
        let names_base = has(&["base 2", "base two", "base 10", "binary log", "base is 2", "base is two", "base of 2"]);
        let names_unit = has(&["in bits"]) && has(&["entrop", "information", "divergence", "log"]) && !has(&["nats"]);
        let equates = ["log=log_2", "logequivlog_2", "logforlog_2", "logdenoteslog_2", "logmeanslog_2"].iter().any(|words| compact.contains(words));
        has(&["log"]) && (names_base || has(&["base"]) && has(&[" is 2", " to be 2"])) || names_unit || equates
    })
}

pub fn conventions(document: &Document) -> Read<Conventions> {
    let mut base = says_other_base(&document.prose).then_some(UNKNOWN_BASE);
    for comment in document.preamble.iter().filter(|comment| comment.keyword == Keyword::Log) {
        base = match written(&comment.tokens).trim() {
            "e" => None,
            "2" => Some("2"),
            "10" => Some("10"),
            _ => return Err(comment.place.fault("the base after `% pinsker log:` is `e`, `2` or `10`")),
        };
    }

    let mut standard_letters = Vec::new();
    if document.prose.contains("binary entropy") {
        standard_letters.extend(["h", "H"]);
    }
    if ["standard normal", "standard gaussian"].iter().any(|words| document.prose.contains(words)) {
        standard_letters.push("Phi");
    }

    let mut tokens: Vec<&Token> = document.preamble.iter().flat_map(|comment| &comment.tokens).collect();
    for item in &document.items {
        match item {
            Item::Display(display) => tokens.extend(&display.tokens),
            Item::Inline(formula) => tokens.extend(formula),
            _ => {}
        }
    }
    let commands = BTreeSet::from_iter(tokens.into_iter().filter_map(Token::command));
    Ok(Conventions {
        is_typeset: true,
        base,
        commands: commands.into_iter().map(String::from).collect(),
        standard_letters,
    })
}

/// The statement in natural logarithms, if the base is in doubt and makes no difference to it.
/// The error is a sentence.
pub fn with_settled_base(statement: Statement) -> Result<Statement, String> {
    let with = |unit: &str| {
        let mut settled = statement.clone();
        let texts = settled.given.iter_mut().chain(&mut settled.definitions);
        for text in texts.chain([&mut settled.claim]) {
            *text = text.replace(&format!("/log({UNKNOWN_BASE})"), unit);
        }
        settled
    };
    let natural = with("");
    if natural == statement {
        return Ok(natural);
    }

    let in_bits = with("/log(2)");
    match (parse(&in_bits), parse(&with("/log(3)"))) {
        (Ok(first), Ok(second)) if !is_homogeneous(&first, &second) => Err(format!(
            "the paper speaks of another base, so this can be read as `{}` or as `{}`; write \
             `% pinsker log: 2` or `% pinsker log: e`",
            in_bits.claim, natural.claim
        )),
        _ => Ok(natural),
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
        degrees.iter().all(|degree| *degree == degrees[0]).then(|| degrees[0])
    };

    match first.kind() {
        Kind::Call(Builtin::Real(Function::Log), _) if *parts[0] == Expr::integer(2) => Some(1),
        Kind::Binary(Operator::Mul, ..) => Some(of_part(0)? + of_part(1)?),
        Kind::Binary(Operator::Div, ..) => Some(of_part(0)? - of_part(1)?),
        Kind::Binary(Operator::Pow, ..) if *parts[1] == Expr::integer(2) => Some(2 * of_part(0)?),
        Kind::Neg(_) | Kind::Binary(Operator::Add | Operator::Sub, ..) => common(),
        Kind::Call(Builtin::Real(Function::Abs | Function::Min | Function::Max), _) => common(),
        Kind::Form(Form::Bind(Binder::Sum | Binder::Mean | Binder::Max | Binder::Min | Binder::Sup | Binder::Inf), _) => {
            let body = parts.len() - 1;
            of_part(body).filter(|_| parts[..body] == others[..body])
        }
        _ => None,
    }
}
