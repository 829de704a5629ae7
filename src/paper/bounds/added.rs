//! A generator that the user adds to a table, with the Pinsker constant that is proved for it.

use pinsker_error::Error;
use pinsker_kernel::Region;
use pinsker_kernel::language::{Expr, OfGenerator, Statement};

use crate::budget::{HALF, QUARTER, Share};
use crate::decide::{Options, Verdict, best_constant, decide};
use crate::notation::Parser;

/// The user's generator, as a bound on the total variation of a pair.
pub(super) struct AddedGenerator {
    pub source: String,
    pub on_tv: Result<String, String>,
}

impl AddedGenerator {
    pub fn new(
        generator: Option<&str>,
        options: &Options,
    ) -> Result<Option<AddedGenerator>, Error> {
        let Some(text) = generator else {
            return Ok(None);
        };
        let generator = Parser::default().generator(text)?;
        let divergence = generator.as_divergence();
        let is_proved = |share: Share, statement: &Statement| -> Result<bool, Error> {
            let outcome = share.of_work_and_time(|| decide(statement, None, options))?;
            Ok(outcome.verdict() == Verdict::Proved)
        };

        let local = Expr::integer(2) * Expr::call(OfGenerator::F2, [divergence.clone()]);
        // With (34) the Pinsker constant is 2 f''(1). Without it, the best constant is searched
        // for.
        let by_34 = is_proved(QUARTER, &format!("condition34({text})").into())?;
        let factor = if by_34 { local.to_string() } else { "c".into() };
        let statement = Statement::new(format!("{divergence} >= {factor}*TV^2"));
        let constant = match by_34 {
            true if is_proved(HALF, &statement)? => {
                Region::default().lower(&local).ok().map(|c| c.to_string())
            }
            true => None,
            false => {
                let options = Options {
                    digits: None,
                    ..options.clone()
                };
                let best = HALF.of_work_and_time(|| best_constant(&statement, "c", &options))?;
                best.proved().map(|(value, _)| value.to_owned())
            }
        };

        Ok(Some(match constant {
            Some(constant) if constant != "0" && !constant.starts_with('-') => AddedGenerator {
                source: format!("f = {generator}, for which D_f >= {constant} TV² is proved"),
                on_tv: Ok(format!("sqrt({divergence}/({constant}))")),
            },
            _ => AddedGenerator {
                source: format!("f = {generator}"),
                on_tv: Err("no positive Pinsker constant was proved for it".into()),
            },
        }))
    }
}
