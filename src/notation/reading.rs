//! From a statement as it was typed to the one that is decided.
//!
//! The statement that is decided always comes from the strict grammar: either of the typed text, or
//! of a plain form that every result then shows after "read as". So a fault in this folder can give
//! a verdict on the wrong statement only by printing that statement beside it.

use pinsker_error::SyntaxError;
use pinsker_kernel::exact::with_room;
use pinsker_kernel::language::{Domain, Expr, Name, Parsed, Statement};

use super::bounds::DomainConditions;
use super::domains::read_domain;
use super::parser::Parser;

/// The domain, and a parser that knows its variables and the abbreviations.
pub fn parser(statement: &Statement) -> Result<(Domain, Parser), SyntaxError> {
    let (generator, ranges) = statement.split_domain()?;
    let (simple, bounds) = match read_domain(&ranges) {
        Ok(domain) => (domain, None),
        Err(error) => {
            let (domain, bounds) = DomainConditions::of(&ranges).ok_or(error)?;
            (domain, Some(bounds))
        }
    };

    let mut parser = Parser::new(simple.names());
    parser.generator = generator;
    for text in &statement.definitions {
        parser.define(text)?;
    }

    let domain = match bounds {
        Some(bounds) => bounds.apply(simple, &mut parser)?,
        None => simple,
    };
    Ok((domain, parser))
}

pub fn parse(statement: &Statement) -> Result<Parsed, SyntaxError> {
    read(statement).map(|(parsed, _)| parsed)
}

/// The plain form, with its abbreviations expanded, if the statement was typed in another.
pub fn reading(statement: &Statement) -> Option<Statement> {
    let (_, plain) = read(statement).ok()?;
    plain
}

/// The results of both `parse` and `reading`, from one pass.
pub fn read(statement: &Statement) -> Result<(Parsed, Option<Statement>), SyntaxError> {
    with_room(|| read_twice(statement))
}

/// The random variables that a first reading finds. Beside `I(X;R)`, `H(R)` is not of a law.
fn random_variables(statement: &Statement, parser: &Parser) -> Vec<Name> {
    let parser = parser.clone();
    let mut sides = Vec::new();
    for text in statement.given.iter().chain([&statement.claim]) {
        if text.contains(['P', 'Q', 'R'])
            && let Ok(links) = parser.links(text)
        {
            sides.extend(links.into_iter().flat_map(|link| [link.left, link.right]));
        }
    }

    let mut names = Vec::new();
    for measure in sides
        .iter()
        .flat_map(Expr::descendants)
        .filter_map(Expr::as_measure)
    {
        names.extend(measure.names().cloned());
    }
    names
}

/// Reads with the forgiving reader and then with the strict grammar, and checks that they agree.
fn read_twice(statement: &Statement) -> Result<(Parsed, Option<Statement>), SyntaxError> {
    // The forgiving reader goes first, since it has the limits on size and the helpful errors.
    let (domain, mut parser) = parser(statement)?;
    parser.random = random_variables(statement, &parser);
    let claim = parser.claim(&statement.claim)?;
    parser.setting = claim.expressions().into_iter().map(Expr::setting).collect();

    // Each comparison is kept with the text that it came from, for the sake of errors.
    let mut given = parser.conditions.clone();
    let mut sources = statement.clone();
    sources.given = vec![statement.domain.clone(); given.len()];
    for text in &statement.given {
        given.extend(parser.links(text)?);
        sources.given.resize(given.len(), text.clone());
    }
    let meant = sources.checked(Parsed {
        claim,
        domain,
        given,
    })?;

    if let Ok(parsed) = statement.parse_plain()
        && parsed == meant
        && !parser.met_informal()
    {
        return Ok((parsed, None));
    }

    let plain = meant.text();
    let parsed = plain.parse_plain()?;
    if parsed != meant {
        let cause =
            "a variable hides a built-in name that the statement also uses; rename the variable";
        return Err(SyntaxError::new(
            &statement.domain,
            0..statement.domain.len(),
            cause,
        ));
    }
    Ok((parsed, Some(plain)))
}
