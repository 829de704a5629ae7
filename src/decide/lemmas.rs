//! The lemmas that a user offers to a proof.

use pinsker_error::{Error, printable};
use pinsker_kernel::language::{
    Claim, Expr, Kind, Name, Object, Parsed, Setting, Statement, is_name,
};
use pinsker_kernel::{Proved, axioms, stem};

use super::options::Options;
use super::outcome::{Grounds, Outcome, Verdict};
use crate::budget::Share;
use crate::notation;
use crate::search::prove::Memory;

/// An earlier claim of a suite, which a proof may cite.
#[derive(Clone)]
pub(crate) struct EarlierClaim {
    pub statement: Parsed,
    /// Its proof, whose steps the search takes over, with the proofs of the claims that it cites.
    pub proof: Option<Proved>,
}

#[derive(Default)]
pub(super) struct Lemmas {
    /// The lemmas that are proved, and the claims that are cited. A proof holds the proof of each
    /// that it uses, which the search finds in its `memory`.
    pub proved: Vec<Parsed>,
    pub memory: Memory,
    /// What became of each lemma that was not proved, and of each value that has no use.
    failures: Vec<String>,
}

impl Lemmas {
    /// Decides each lemma in turn. A lemma may use those before it.
    pub fn of(
        statement: &Statement,
        cited: &[EarlierClaim],
        options: &Options,
        decide: impl Fn(&Statement, &Lemmas) -> Result<Outcome, Error>,
    ) -> Result<Lemmas, Error> {
        let mut lemmas = Lemmas::default();
        let values = options
            .values
            .iter()
            .map(|text| offered_value(statement, text));
        lemmas.memory.offered_values = values.collect::<Result<_, _>>()?;
        if options.lemmas.is_empty() && options.values.is_empty() && cited.is_empty() {
            return Ok(lemmas);
        }

        let parsed = notation::parse(statement)?;
        let mut texts = Vec::new();
        for EarlierClaim { statement, proof } in cited {
            lemmas.add(statement);
            if let Some(proof) = proof {
                lemmas.memory.learn(proof);
            }

            // On another domain it is a new lemma, with the statement's variables for its own.
            let is_alike = statement.domain == parsed.domain && statement.given == parsed.given;
            let mut names = statement.domain.names();
            let fits = names.all(|name| parsed.domain.range(&name).is_some());
            let is_plain = statement.setting().is_within(parsed.setting())
                && !parsed.setting().has_structure()
                && !parsed.setting().is_declared()
                && !statement.claim.is_of_generator();
            if fits && is_plain && !is_alike {
                texts.push(statement.claim.to_string());
            }
        }
        texts.extend(options.lemmas.iter().cloned());

        for text in &texts {
            let lemma = statement.with_claim(text);
            let in_lemma = |error: Error| error.within("a lemma");
            let parsed_lemma = notation::parse(&lemma).map_err(|error| in_lemma(error.into()))?;
            let claim = &parsed_lemma.claim;
            ensure_may_be_lemma(claim)?;

            let share = Share::one_in(2 * texts.len());
            let outcome = share
                .of_work_and_time(|| decide(&lemma, &lemmas))
                .map_err(in_lemma)?;
            match (outcome.verdict(), outcome.witness()) {
                (Verdict::Proved, _) => {
                    lemmas.add(&parsed_lemma);
                    if let Grounds::Proved(proof) = outcome.evidence() {
                        lemmas.memory.learn(proof);
                    }
                }
                (_, Some(witness)) => lemmas
                    .failures
                    .push(format!("the lemma {claim} is false at {witness}")),
                (_, None) => lemmas
                    .failures
                    .push(format!("the lemma {claim} was not proved")),
            }
        }

        let statements = Vec::from_iter([&parsed].into_iter().chain(&lemmas.proved));
        for (name, _) in lemmas.memory.offered_values.iter() {
            if !may_be_chosen(name, &statements) {
                let unused = format!("a value is offered for `{name}`, which nothing binds");
                lemmas.failures.push(unused);
            }
        }
        Ok(lemmas)
    }

    fn add(&mut self, lemma: &Parsed) {
        for link in lemma.claim.links() {
            let link = Parsed {
                claim: Claim::Compare(link.clone()),
                ..lemma.clone()
            };
            if !self.proved.contains(&link) {
                self.proved.push(link);
            }
        }
    }

    /// If the claim stays open, its reason begins with the lemmas that could not be used.
    pub fn explain(&self, evidence: &mut Grounds) {
        if let Grounds::Open { reason, .. } = evidence {
            *reason = [&self.failures[..], std::slice::from_ref(reason)]
                .concat()
                .join("; ");
        }
    }
}

/// Whether a binder has the name, or a lemma or an axiom has it as a variable. The first of the
/// `statements` is the claim's own, whose variables are not chosen.
fn may_be_chosen(name: &Name, statements: &[&Parsed]) -> bool {
    let mut lemmas = statements[1..].to_vec();
    if statements[0].generator().is_some() {
        lemmas.extend(axioms().iter().map(|axiom| &axiom.statement));
    }

    let mut names = Vec::new();
    for lemma in &lemmas {
        names.extend(lemma.domain.names().chain(lemma.domain.declared_names()));
    }
    for statement in lemmas.iter().chain(&statements[..1]) {
        for part in statement.expressions().flat_map(Expr::descendants) {
            if let Kind::Form(form, _) = part.kind() {
                names.extend_from_slice(form.bound_names());
            }
        }
    }
    names.iter().any(|known| stem(known) == stem(name))
}

/// Reads `name=value`. The value may use the names and the abbreviations of the statement.
fn offered_value(statement: &Statement, text: &str) -> Result<(Name, Expr), Error> {
    let in_value = |error: Error| error.within(format!("the value `{}`", printable(text)));
    match text.split_once('=') {
        Some((name, value)) if is_name(name.trim()) => {
            let value =
                notation::parse_term(statement, value).map_err(|error| in_value(error.into()))?;
            Ok((name.trim().into(), value))
        }
        _ => Err(in_value(Error::new("a value reads like `t=sqrt(2*y)`"))),
    }
}

fn ensure_may_be_lemma(claim: &Claim) -> Result<(), Error> {
    let objects = [
        Object::Laws,
        Object::Function,
        Object::Several,
        Object::Problem,
        Object::Langevin,
        Object::Declared,
    ];
    let allowed: Setting = objects.map(Setting::of).into_iter().collect();
    let setting: Setting = claim.links().iter().map(|link| link.setting()).collect();
    if claim.is_of_generator() || !setting.is_within(allowed) {
        return Err(Error::new(
            "a lemma is a comparison of real numbers, of the divergences and means of laws, or \
             about a learning problem",
        ));
    }
    Ok(())
}
