//! The law of n independent copies, where n is a variable.
//!
//! It is taken to be any law on an alphabet of its own, the same one wherever it stands. What more
//! is true of it comes from `induct`, since a statement reads P^(n+1) as the product of P^n and P.

use super::workspace::{Missing, Workspace};
use crate::exact::Rat;
use crate::language::{Name, Range};
use crate::logic;
use crate::real::environment::{Environment, TableValue, count_of_copies, words};
use crate::real::extended::Extended::Finite;
use crate::real::region::Region;
use crate::real::symbols::{BIT, BITS, Copies, Symbol, SymbolRole, numerals};
use crate::rejection::{Rejection, ensure};

impl Workspace {
    pub(super) fn copies(
        &mut self,
        region: &Region,
        (law, alphabets): (&TableValue, &[Name]),
        count: &logic::Term,
        environment: &Environment,
    ) -> Result<TableValue, Missing> {
        let count = count_of_copies(count, environment)?;
        let (mut inner, mut letters) = (region.clone(), Vec::new());
        // A law on {0,1} is its mass at 1.
        let is_coin = alphabets == [BIT.into()];
        for alphabet in alphabets.iter().filter(|_| !is_coin) {
            letters.push(self.new_letter(&mut inner, "", alphabet)?);
        }
        let names = Vec::from_iter(letters.iter().map(|letter| letter.name.clone()));
        let at = if is_coin {
            vec![BITS[1].into()]
        } else {
            names.clone()
        };
        let masses = self.tabulate(&inner, &letters, &|workspace, region| {
            Ok(Some(Finite(workspace.entry(region, law, &at)?)))
        })?;

        let is_one_law = self
            .symbols
            .letters_in(&masses.total)
            .iter()
            .all(|letter| letters.contains(letter));
        ensure(
            is_one_law,
            Rejection::NoRuleFor("the copies of a row of a channel".into()),
        )?;
        let symbol = Symbol {
            alphabets: vec![words(alphabets, &count)],
            natural: Range::closed(Rat::ZERO, Rat::ONE),
            role: SymbolRole::Mass { inputs: 0 },
            copies: Some(Copies {
                alphabets: alphabets.to_vec(),
                mass: self
                    .symbols
                    .relettered(&masses.total, &names, &numerals(names.len())),
                count,
            }),
        };
        Ok(TableValue::Symbol(self.defined("C", symbol)?))
    }
}
