//! Makes a claim of each link of a chain.

use pinsker_kernel::language::Statement;

use super::conventions::with_settled_base;
use super::displays::Reader;
use super::document::Display;
use super::scope::Addition;
use crate::notation::latex::{Assertion, Kind, Node, Read, Translator, descendants};
use crate::notation::parse_question;
use crate::tex::Place;

impl Reader<'_> {
    /// Adds the claims of a chain. `defined` has the names that its display has defined so far.
    pub(super) fn assertion(
        &mut self,
        assertion: &Assertion,
        display: &Display,
        defined: &mut Vec<String>,
    ) {
        let chain = &assertion.chain;
        let mut faults = Vec::new();
        let definition = self.definition(assertion, defined);
        let defining_sign = definition.as_ref().map(|(at, _)| *at);
        faults.extend(definition.and_then(|(_, read)| read.err()));

        let is_whole =
            assertion.property.is_some() || ["forall", "exists"].contains(&chain[0].sign());
        let signs =
            Vec::from_iter((0..chain.len()).filter(|at| chain[*at].is_relation() && !is_whole));
        let mut links = Vec::from_iter(is_whole.then(|| (chain.clone(), chain[0].place)));
        for (index, &at) in signs
            .iter()
            .enumerate()
            .filter(|(_, at)| Some(**at) != defining_sign)
        {
            let start = index.checked_sub(1).map_or(0, |before| signs[before] + 1);
            let mut link = chain[start..*signs.get(index + 1).unwrap_or(&chain.len())].to_vec();
            if [":=", "=:"].contains(&chain[at].sign()) {
                link[at - start].kind = Kind::Sign("==");
            }
            links.push((link, chain[at].place));
        }

        for (link, place) in links {
            if link.iter().any(|node| node.sign() == "->") && !is_whole {
                faults
                    .push(place.fault("an arrow is read only in a hypothesis, as a Markov chain"));
                continue;
            }
            match self.statement(assertion, link, place) {
                Ok(statement) => self.add_claim(statement, display, place),
                Err(fault) => faults.push(if fault.place.line == 0 {
                    place.fault(fault.message)
                } else {
                    fault
                }),
            }
        }
        faults.into_iter().for_each(|fault| self.give_up(fault));
    }

    /// One link of an assertion, as a statement that stands alone.
    fn statement(&self, assertion: &Assertion, link: Vec<Node>, place: Place) -> Read<Statement> {
        for node in descendants(&assertion.chain) {
            if let Kind::Unknown(reason) = &node.kind {
                return Err(node.fault(reason));
            }
        }

        let mut translator = Translator::new(&self.typeset, &self.scope.names);
        let hypotheses = translator.clauses(assertion)?;
        translator.infer(&[&[&assertion.chain[..]], &hypotheses[..]].concat())?;
        let claim = translator.claim(&Assertion {
            chain: link,
            property: assertion.property,
            clauses: Vec::new(),
        })?;
        for nodes in hypotheses {
            let text = translator.formula(nodes)?;
            translator.added.given.push(text);
        }

        let statement = self.scope.completed(claim, Addition::of(translator));
        let statement =
            with_settled_base(statement, self.base).map_err(|cause| place.fault(cause))?;
        match parse_question(&statement) {
            Ok(_) => Ok(statement),
            Err(error) => Err(place.fault(format!(
                "as `{statement}`, it is in error: {}",
                error.message()
            ))),
        }
    }
}
