//! Compiles a link of a claim, with its hypotheses.

use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::language::{Claim, Comparison, Domain, Expr, Kind, Name, Parsed, Relation};

use super::Evaluator;
use super::opening::Opened;
use super::test::Test;
use crate::formula::ensure_affordable;
use crate::program::Style;
use crate::stored::StoredWitness;
use crate::tables::Layout;

/// The terms of one evaluation, up to which a search may make the alphabets large.
const AFFORDABLE_TERMS: f64 = 100_000.0;

impl Evaluator {
    /// The evaluator whose instances have the variables of this domain, and no others.
    pub fn new(
        claim: &Comparison,
        given: &[Comparison],
        domain: &Domain,
    ) -> Result<Evaluator, Error> {
        let statement = Parsed {
            claim: Claim::Compare(claim.clone()),
            domain: domain.clone(),
            given: given.to_vec(),
        };
        Evaluator::of_opened(&statement, 0, Opened::closed(&statement, 0))
    }

    /// The evaluator for one comparison of a claim, which may be a chain. What violates that link
    /// refutes the whole.
    pub fn of_link(statement: &Parsed, link: usize) -> Result<Evaluator, Error> {
        let closed = Evaluator::of_opened(statement, link, Opened::closed(statement, link))?;
        if !closed.style.is_declared {
            return Ok(closed);
        }

        let opened = Opened::new(statement, link, &closed.layout);
        if opened.names.is_empty() {
            Ok(closed)
        } else {
            Evaluator::of_opened(statement, link, opened)
        }
    }

    /// As `of_link`, for a witness that may lack the values of the bound variables.
    pub fn for_witness(
        statement: &Parsed,
        link: usize,
        witness: &StoredWitness,
    ) -> Result<Evaluator, Error> {
        let evaluator = Evaluator::of_link(statement, link)?;
        let [first, _] = witness
            .ends(&statement.domain)
            .unwrap_or_else(|| [witness.clone(), witness.clone()]);
        if evaluator
            .opened()
            .iter()
            .all(|name| first.field(name).is_ok())
        {
            return Ok(evaluator);
        }
        Evaluator::of_opened(statement, link, Opened::closed(statement, link))
    }

    fn of_opened(statement: &Parsed, link: usize, opened: Opened) -> Result<Evaluator, Error> {
        let Parsed { domain, given, .. } = &opened.statement;
        let links = statement.claim.links();

        let mut comparisons = Vec::from_iter([&opened.link].into_iter().chain(given));
        let nodes = comparisons.iter().flat_map(|comparison| comparison.sides());
        let (mut weight, mut literal_bits) = (0, 0);
        for node in nodes.flat_map(Expr::descendants) {
            weight += if node.as_call().is_some() { 4 } else { 1 };
            if let Kind::Number(value) = node.kind() {
                literal_bits = literal_bits.max(value.bits() as u32);
            }
        }

        for (place, other) in links.iter().enumerate() {
            if place != link || opened.has_letters {
                comparisons.push(other);
            }
        }
        let is_declared =
            !statement.domain.declared.is_empty() || statement.expressions().any(Expr::has_forms);
        let style = Style {
            is_declared,
            trusts_roots: false,
        };
        let (program, mut tests, context) = Test::compile(&comparisons, domain, style)?;
        let (others, hypotheses) = (tests.split_off(1 + given.len()), tests.split_off(1));

        let mut most_letters = usize::MAX;
        if is_declared {
            ensure_affordable(program.terms_with(2), "with two letters in each alphabet, ")?;
            let is_affordable = |letters: &usize| program.terms_with(*letters) <= AFFORDABLE_TERMS;
            most_letters = (3..=1024).take_while(is_affordable).last().unwrap_or(2);
        }

        let is_whole = |name: &Name| {
            given
                .iter()
                .any(|hypothesis| hypothesis.whole_variable() == Some(name))
        };
        let whole = domain
            .names()
            .enumerate()
            .filter(|(_, name)| is_whole(name));
        let is_equation = |&place: &usize| {
            hypotheses[place].relation == Relation::Equal && given[place].whole_variable().is_none()
        };

        Ok(Evaluator {
            whole: whole.map(|(place, _)| place).collect(),
            equations: (0..given.len()).filter(is_equation).collect(),
            most_letters,
            statement: Arc::new(statement.clone()),
            comparison: links[link].clone(),
            domain: Arc::new(domain.clone()),
            layout: Arc::new(Layout::of(&context)?),
            program,
            style,
            is_about_numbers: !is_declared && statement.expressions().all(Expr::is_number),
            cost: 2 + weight / 4,
            literal_bits,
            claim: tests.remove(0),
            others,
            given: hypotheses,
            opened,
        })
    }
}
