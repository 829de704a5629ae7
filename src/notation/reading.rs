//! From a statement as it was typed to the one that is decided.
//!
//! The statement that is decided always comes from the strict grammar: either of the typed text, or
//! of a plain form that every result then shows after "read as". So a fault in this folder can give
//! a verdict on the wrong statement only by printing that statement beside it.

use std::cell::RefCell;

use pinsker_error::SyntaxError;
use pinsker_kernel::exact::with_room;
use pinsker_kernel::language::{
    Claim, Comparison, Domain, Expr, Name, Parsed, Relation, Statement,
};

use super::bounds::DomainConditions;
use super::domains::read_ranges;
use super::latex::plain_statement;
use super::lexer::has_binder;
use super::parser::{Parser, Place};
use super::tables::{Declarations, check_kinds, has_range_on_built_in, place_like, restated};

/// The domain, and a parser that knows its declarations and the abbreviations.
pub fn parser(statement: &Statement) -> Result<(Domain, Parser), SyntaxError> {
    // The claim may declare names too, unless it is a generator or has a fault of its own.
    let mut head = statement.with_claim("");
    head.given.clear();
    let plain = plain_statement(statement).or_else(|_| plain_statement(&head))?;

    let (domain, mut parser) = parser_recording(plain.as_ref().unwrap_or(statement), false)?;
    parser.macros.clone_from(&statement.macros);
    parser
        .informal
        .set(parser.informal.get() || plain.is_some());
    Ok((domain, parser))
}

/// As `parser`. If it `has_places`, the parser records where each expression stands.
fn parser_recording(
    statement: &Statement,
    has_places: bool,
) -> Result<(Domain, Parser), SyntaxError> {
    let (generator, others) = statement.split_domain()?;
    let declarations = Declarations::of(&others)?;
    let (simple, bounds) = match read_ranges(&declarations.ranges) {
        Ok(domain) => (domain, None),
        Err(error) => {
            let (domain, bounds) = DomainConditions::of(&declarations.ranges).ok_or(error)?;
            (domain, Some(bounds))
        }
    };
    let simple = declarations.beside(simple)?;

    let mut parser = Parser::of(&simple);
    let mut comparisons = statement.given.iter().chain([&statement.claim]);
    parser.has_binders = comparisons.any(|text| has_binder(text));
    parser.generator = generator;
    parser.places = has_places.then(RefCell::default);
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

/// Reads an expression in the names and the abbreviations of a statement.
pub fn parse_term(statement: &Statement, text: &str) -> Result<Expr, SyntaxError> {
    let (_, mut parser) = parser(statement)?;
    parser.has_binders |= has_binder(text);
    with_room(|| parser.expression(text))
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

/// Reads one expression with its abbreviations, and checks the kinds of the names in it. The
/// `parser` knows the names of the `domain`.
pub fn lone_expression(
    text: &str,
    definitions: &[&str],
    domain: &Domain,
    parser: &mut Parser,
) -> Result<Expr, SyntaxError> {
    parser.has_binders = has_binder(text);
    parser.places = (parser.has_binders || !domain.declared.is_empty()).then(RefCell::default);
    for definition in definitions {
        parser.define(definition)?;
    }
    let expr = parser.expression(text)?;

    let places = parser.places.take().unwrap_or_default().into_inner();
    if expr.has_forms() || !domain.declared.is_empty() {
        let parsed = Parsed {
            claim: Claim::Compare(Comparison::new(
                expr.clone(),
                Relation::AtLeast,
                Expr::integer(0),
            )),
            domain: domain.clone(),
            given: Vec::new(),
        };
        check_kinds(&parsed, &Statement::new(text), &places)?;
    }
    Ok(expr)
}

/// The statement of a certificate, to be read as the release that wrote it did. That release took a
/// range on `g` or `n` for a real variable if its `plain_domain` still has the range, or if it
/// stored no plain form.
pub(crate) fn as_stored(mut statement: Statement, plain_domain: Option<&str>) -> Statement {
    let stored = parser(&Statement::new("").domain(plain_domain.unwrap_or(&statement.domain)));
    let Some((stored, _)) = stored
        .ok()
        .filter(|(domain, _)| has_range_on_built_in(domain))
    else {
        return statement;
    };

    statement.hides_built_in_names = with_room(|| match read_forgivingly(&statement, false) {
        Ok(Reading { meant, .. }) => {
            meant.domain.names().eq(stored.names()) && restated(&meant).is_some()
        }
        Err(_) => false,
    });
    statement
}

/// An error that points at the part of the claim, of a hypothesis or of an abbreviation that reads
/// as `place`. If an abbreviation's parameters make it up, that is the use of the abbreviation.
pub(crate) fn locate(statement: &Statement, place: &Expr, message: String) -> Option<SyntaxError> {
    with_room(|| {
        let places = read_forgivingly(statement, true).ok()?.places;
        let found = place_like(&places, place)?;
        Some(SyntaxError::new(&found.text, found.span.clone(), message))
    })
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

/// What the forgiving reader makes of a statement.
struct Reading {
    meant: Parsed,
    /// The statement with one text for each hypothesis of `meant`, for the sake of errors.
    sources: Statement,
    is_informal: bool,
    places: Vec<Place>,
}

fn read_forgivingly(statement: &Statement, has_places: bool) -> Result<Reading, SyntaxError> {
    let plain = plain_statement(statement)?;
    let statement = plain.as_ref().unwrap_or(statement);
    let (domain, mut parser) = parser_recording(statement, has_places)?;
    parser.random = random_variables(statement, &parser);
    let claim = parser.claim(&statement.claim)?;
    parser.setting = claim.expressions().into_iter().map(Expr::setting).collect();

    let mut given = parser.conditions.clone();
    let mut sources = statement.clone();
    sources.given = vec![statement.domain.clone(); given.len()];
    for text in &statement.given {
        given.extend(parser.links(text)?);
        sources.given.resize(given.len(), text.clone());
    }

    Ok(Reading {
        meant: sources.checked(Parsed {
            claim,
            domain,
            given,
        })?,
        sources,
        is_informal: parser.met_informal() || plain.is_some(),
        places: parser.places.unwrap_or_default().into_inner(),
    })
}

/// Reads with the forgiving reader and then with the strict grammar, and checks that they agree.
fn read_twice(statement: &Statement) -> Result<(Parsed, Option<Statement>), SyntaxError> {
    // The forgiving reader goes first, since it has the limits on size and the helpful errors.
    let Reading {
        meant,
        sources,
        is_informal,
        ..
    } = read_forgivingly(statement, false)?;

    // Places are recorded only when there is an error to point at.
    if let Err(error) = check_kinds(&meant, &sources, &[]) {
        let again = read_forgivingly(statement, true)?;
        check_kinds(&again.meant, &sources, &again.places)?;
        return Err(error);
    }

    if !statement.hides_built_in_names
        && let Some(parsed) = restated(&meant)
    {
        let plain = parsed.text();
        check_kinds(&parsed, &plain, &[])?;
        return Ok((parsed, Some(plain)));
    }

    if let Ok(parsed) = statement.parse_plain()
        && parsed == meant
        && !is_informal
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
