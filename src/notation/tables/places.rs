//! Finds the place in the typed text of an expression that is at fault.

use pinsker_error::SyntaxError;
use pinsker_kernel::language::{Builtin, Expr, Object, Parsed, Quantity, Statement};
use pinsker_kernel::logic::{Elaborator, Misuse};

use crate::notation::parser::{Parse, Place};

/// Checks that each name of a statement with declarations, binders or named laws stands where its
/// kind may, and that the alphabets match. `sources` has one text for each hypothesis, and the
/// error points at one of the `places` if it can.
pub fn check_kinds(parsed: &Parsed, sources: &Statement, places: &[Place]) -> Parse<()> {
    // Beside a mean over the paths, a name outside it could be of one path or of the algorithm.
    for outer in Quantity::with_varying_tables() {
        let has_it = parsed
            .expressions()
            .any(|side| side.calls(|name| name == Builtin::Quantity(outer)));
        if let Some(name) = parsed
            .expressions()
            .filter(|_| has_it)
            .find_map(|side| side.varying_outside(outer))
        {
            let cause = format!(
                "`{name}` depends on the path, so beside `{outer}(…)` it stands inside one too"
            );
            return Err(SyntaxError::new(
                &sources.claim,
                0..sources.claim.len(),
                cause,
            ));
        }
    }

    let setting = parsed.setting();
    if !setting.is_declared() && !setting.has(Object::Several) {
        return Ok(());
    }

    let mut elaborator = Elaborator::new(&parsed.domain, parsed.expressions())
        .with_whole_numbers(parsed.whole_numbers());
    let links = parsed
        .claim
        .links()
        .iter()
        .map(|link| (link, &sources.claim));
    for (comparison, text) in links.chain(parsed.given.iter().zip(&sources.given)) {
        if let Err(misuse) = elaborator.comparison(comparison) {
            return Err(pointing(misuse, text, places));
        }
    }

    match elaborator.finish() {
        Ok(_) => Ok(()),
        Err(misuse) => Err(pointing(misuse, &sources.claim, places)),
    }
}

/// An error under the innermost part of the misuse that was typed, or else under all of `text`.
fn pointing(misuse: Misuse, text: &str, places: &[Place]) -> SyntaxError {
    for expr in &misuse.places {
        if let Some(place) = places.iter().find(|place| place.expr.is_same_node(expr)) {
            return SyntaxError::new(&place.text, place.span.clone(), misuse.message);
        }
    }
    SyntaxError::new(text, 0..text.len(), misuse.message)
}

/// The first place that reads as `wanted`, or else the innermost one that has it as a part.
pub fn place_like<'a>(places: &'a [Place], wanted: &Expr) -> Option<&'a Place> {
    let is_like =
        |expr: &Expr| expr.size() == wanted.size() && expr.is_same_up_to_bound_names(wanted);
    let whole = places.iter().find(|place| is_like(&place.expr));
    whole.or_else(|| {
        places
            .iter()
            .find(|place| place.expr.descendants().any(is_like))
    })
}
