//! A goal as a reader sees it: in the user's names, and with only what is new about its region.

use pinsker_kernel::language::{Builtin, Claim, Expr, Name, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{Goal, Region, Step, Subject};

use super::prose::{Math, Phrase, say};
use super::readable::{readable, two_sided};
use super::symbols::{Quantity, Speller};
use crate::certificate::ProofNode;
use crate::search::numeric::constraints;

/// A sum that takes more characters to write out keeps its name.
const SHORT_SUM: usize = 20;

/// A step of the proof, with what is written for the kernel's variables there.
#[derive(Clone)]
pub struct Place<'a> {
    nodes: &'a [ProofNode],
    index: usize,
    pub aliases: Vec<(Name, Expr)>,
    quantities: Vec<Quantity>,
    /// The sums that have been given names on the way here.
    pub named: Vec<Name>,
    /// The functions that have been given names on the way here.
    pub functions: usize,
    /// Whether the reader has just been told the one fact that holds for all values.
    pub has_cited_universal: bool,
}

impl<'a> Place<'a> {
    pub fn root(nodes: &'a [ProofNode]) -> Place<'a> {
        Place {
            nodes,
            index: 0,
            aliases: Vec::new(),
            quantities: Vec::new(),
            named: Vec::new(),
            functions: 0,
            has_cited_universal: false,
        }
    }

    pub fn goal(&self) -> &'a Goal {
        &self.nodes[self.index].goal
    }

    pub fn region(&self) -> &'a Region {
        &self.goal().region
    }

    pub fn step(&self) -> &'a Step {
        &self.nodes[self.index].step
    }

    /// The term whose sign is claimed, or 0 if the goal is of another kind.
    pub fn term(&self) -> Term {
        self.goal()
            .as_sign()
            .map(|(term, _)| term.clone())
            .unwrap_or_default()
    }

    pub fn premises(&self) -> Vec<Place<'a>> {
        // A lemma that these steps cite has other variables.
        let keeps_aliases = !matches!(self.step(), Step::Entropies(_));
        let names_a_function = matches!(
            self.step(),
            Step::Monotone { .. } | Step::Concave { .. } | Step::Convex { .. }
        );

        let mut premises = Vec::new();
        for &index in &self.nodes[self.index].children {
            let region = &self.nodes[index].goal.region;
            let is_kept = |name: &Name| keeps_aliases && region.range(name).is_ok();
            let mut premise = Place {
                index,
                ..self.clone()
            };
            premise.functions += usize::from(names_a_function);
            premise.aliases.retain(|(name, _)| is_kept(name));
            premise.quantities.retain(|known| is_kept(&known.variable));
            premise.named.retain(is_kept);

            if region.has_symbols() {
                premise.spell_symbols();
            }
            premises.push(premise);
        }
        premises
    }

    /// A symbol keeps the form that the reader has seen. A new one gets a name if it is long.
    fn spell_symbols(&mut self) {
        self.quantities = Quantity::all_of(self.region().symbols());
        let mut mentioned = self.term().variables();
        for (condition, _) in constraints(self.region()) {
            mentioned.extend(condition.variables());
        }

        for name in mentioned {
            let is_long = self.speller().expr(&Expr::var(&name)).to_string().len() > SHORT_SUM;
            let is_seen = self.aliases.iter().any(|(seen, _)| *seen == name)
                || self.quantities.iter().any(|known| known.variable == name);
            let range = self.region().range(&name);
            let is_condition = !self.term().mentions(&name)
                && range.is_ok_and(|range| self.speller().as_condition(&name, range).is_some());
            if is_long && !is_seen && !is_condition {
                self.named.push(name.clone());
            }
            let alias = self.speller().aliases([&name].into_iter());
            self.aliases.retain(|(seen, _)| *seen != name);
            self.aliases.extend(alias);
        }
    }

    pub fn speller(&self) -> Speller<'_> {
        Speller::new(self.region(), &self.quantities, &self.named)
    }

    /// The term in the statement's quantities, with its region and what is written for its
    /// variables.
    fn in_quantities(&self, term: &Term) -> (Region, Term, Vec<(Name, Expr)>) {
        let (mut region, mut term, mut aliases) =
            (self.region().clone(), term.clone(), self.aliases.clone());
        for quantity in &self.quantities {
            if let Some(rewritten) = quantity.put_into(&region, &term) {
                (region, term) = rewritten;
                aliases.retain(|(name, _)| *name != quantity.variable);
                aliases.push((quantity.variable.clone(), quantity.written.clone()));
            }
        }
        (region, term, aliases)
    }

    /// The first place past the steps that a reader takes without being told.
    pub fn settled(self) -> Place<'a> {
        // A lemma that is the goal, up to a positive number.
        if let (Step::Lemma { .. }, [lemma, rest]) = (self.step(), &self.premises()[..]) {
            let (scale, core) = self.term().primitive();
            let (lemma_scale, lemma_core) = lemma.term().primitive();
            if core == lemma_core
                && scale.sign() == lemma_scale.sign()
                && self.sign() == lemma.sign()
                && rest.plainly().is_some()
            {
                return lemma.clone().settled();
            }
        }

        let is_silent = matches!(
            self.step(),
            Step::Subtract | Step::Rewrite { .. } | Step::Assume { .. } | Step::Abstract { .. }
        );
        if is_silent && let Ok([only]) = <[Place; 1]>::try_from(self.premises()) {
            return only.settled();
        }
        self
    }

    pub fn math(&self, expr: &Expr) -> Math {
        Math::of(&self.speller().expr(&expr.substitute(&self.aliases)))
    }

    pub fn variable(&self, name: &str) -> Math {
        self.math(&Expr::var(name))
    }

    /// The quantity that a variable is a multiple of, or else the variable.
    pub fn quantity_of(&self, name: &Name) -> Math {
        match self.quantities.iter().find(|known| known.variable == *name) {
            Some(quantity) => Math::of(&quantity.written),
            None => self.variable(name),
        }
    }

    pub fn written(&self, term: &Term) -> Math {
        let (region, term, aliases) = self.in_quantities(term);
        Math::of(
            &self
                .speller()
                .expr(&readable(&region, &term).substitute(&aliases)),
        )
    }

    /// A term of a step, in its most readable form.
    pub fn tidy(&self, expr: &Expr) -> Math {
        self.region()
            .read(expr)
            .map_or_else(|_| self.math(expr), |term| self.written(&term))
    }

    /// The most readable form of a term in a variable that the step brings in.
    pub fn tidy_with(&self, new: &Name, range: &Range, expr: &Expr) -> Math {
        let region = self.region().with_variable(new, range.clone());
        self.math(
            &region
                .read(expr)
                .map_or(expr.clone(), |term| readable(&region, &term)),
        )
    }

    /// ` >= 0` or ` > 0`.
    pub fn sign(&self) -> &'static str {
        if matches!(self.goal().subject, Subject::Sign { strict: true, .. }) {
            " > 0"
        } else {
            " >= 0"
        }
    }

    /// The goal as a formula, without its region.
    pub fn claim(&self) -> Math {
        match &self.goal().subject {
            _ if matches!(self.step(), Step::Absurd { .. }) || self.has_positive_term() => {
                Math::words("no point exists")
            }
            Subject::Statement { claim, .. } => match claim {
                Claim::Compare(link) => Math::comparison(&link.substitute(&self.aliases)),
                Claim::Chain(links) => {
                    let mut chain = self.math(&links[0].left);
                    for link in links.iter() {
                        chain = chain
                            .then(&format!(" {} ", link.relation.symbol()))
                            .and(self.math(&link.right));
                    }
                    chain
                }
                Claim::Convex(generator) => self.math(generator).and(Math::words(" is convex")),
                Claim::Condition34(generator) => self
                    .math(generator)
                    .and(Math::words(" meets Gilardoni's condition")),
            },

            Subject::Sign { .. } if self.plainly().is_some() => self.plain_form().then(self.sign()),
            Subject::Sign { term, strict } => {
                let (region, term, aliases) = self.in_quantities(term);
                Math::comparison(&two_sided(&region, &term, *strict).substitute(&aliases))
            }

            Subject::Curvature { weight, offset, .. } => {
                let second = Math::symbols("f''(x)");
                let weighted = if *weight == Term::one() {
                    second
                } else {
                    second.then("*").and(self.written(weight).bracketed())
                };
                weighted.then(" >= ").and(self.written(offset))
            }
        }
    }

    /// The ranges and the conditions of the goal that the `earlier` one did not have.
    pub fn novelties(&self, earlier: &Place) -> Phrase {
        let ranges = self.new_ranges(earlier);
        let conditions = self.new_conditions(earlier);

        let mut phrase = Phrase::default();
        if !ranges.is_empty() {
            phrase.push(say!(" for {}", Phrase::listed(ranges, "and")));
        }
        if !conditions.is_empty() {
            let conditions = conditions.into_iter().map(Phrase::from);
            phrase.push(say!(" when {}", Phrase::listed(conditions, "and")));
        }
        phrase
    }

    fn new_ranges(&self, earlier: &Place) -> Vec<Phrase> {
        let (region, before) = (self.region(), earlier.region());
        let mentioned = match &self.goal().subject {
            Subject::Statement { claim, .. } => claim
                .expressions()
                .into_iter()
                .flat_map(Expr::free_variables)
                .collect(),
            Subject::Sign { term, .. } => term.variables(),
            Subject::Curvature { generator, .. } => generator.variables(),
        };

        // The reader knows the range of a divergence, a mass or a sum.
        let is_known = |name: &Name, range: &Range| {
            let is_named = self.aliases.iter().any(|(alias, _)| alias == name)
                || Builtin::reserved(name).is_some();
            match (before.range(name), region.symbols().application(name)) {
                (Ok(earlier), _) => earlier == range,
                (_, Some(applied)) => {
                    applied.symbol.natural == *range || *range == Range::nonnegative()
                }
                _ => is_named,
            }
        };

        let mut ranges = Vec::new();
        for (name, range) in region.ranges() {
            // A case may be one of a sum that its goal does not have.
            let matters = mentioned.contains(name) || region.symbols().role(name).is_some();
            if matters && !is_known(name, range) {
                ranges.push(self.membership(name, range).into());
            }
        }
        ranges
    }

    pub fn membership(&self, name: &Name, range: &Range) -> Math {
        if let Some(condition) = self.speller().as_condition(name, range) {
            return condition;
        }
        let (variable, range) = match self.quantities.iter().find(|known| known.variable == *name) {
            Some(quantity) => (Math::of(&quantity.written), quantity.range(range)),
            None => (self.variable(name), range.clone()),
        };
        match range
            .as_point()
            .filter(|_| self.region().symbols().role(name).is_some())
        {
            Some(value) => variable.then(" = ").and(Math::of(&Expr::rational(value))),
            None => Math::membership(variable, &range),
        }
    }

    /// The facts about signs and the hypotheses that the `earlier` goal did not have.
    fn new_conditions(&self, earlier: &Place) -> Vec<Math> {
        let mut conditions = Vec::new();
        let known_facts = earlier.region().facts();
        for fact in self.region().facts() {
            if !fact.everywhere
                && !known_facts
                    .iter()
                    .any(|known| known.term == fact.term && known.signs == fact.signs)
            {
                let sign = format!(" {}", fact.signs).replace("is not", "≠");
                conditions.push(self.written(&fact.term).then(&sign));
            }
        }

        if let Ok((_, given)) = self.goal().as_statement() {
            let before = earlier.goal().as_statement();
            for hypothesis in given.iter() {
                if !before
                    .as_ref()
                    .is_ok_and(|(_, known)| known.contains(hypothesis))
                {
                    conditions.push(Math::comparison(hypothesis));
                }
            }
        }
        conditions
    }
}

/// What is said of one step.
pub struct Reason<'a> {
    pub said: Phrase,
    /// The premises that are still to be stated and proved.
    pub left: Vec<Place<'a>>,
    /// A premise that has just been stated, and whose proof comes next.
    pub next: Option<Place<'a>>,
    /// Whether that proof goes on in the same paragraph.
    pub is_brief: bool,
}

impl<'a> Reason<'a> {
    pub fn closing(said: Phrase) -> Reason<'a> {
        Reason::leaving(said, Vec::new())
    }

    /// For a step that leaves the same claim, which is not stated again.
    pub fn going_on(said: Phrase, next: Place<'a>) -> Reason<'a> {
        Reason {
            said,
            left: Vec::new(),
            next: Some(next),
            is_brief: true,
        }
    }

    pub fn leaving(said: Phrase, left: Vec<Place<'a>>) -> Reason<'a> {
        Reason {
            said,
            left,
            next: None,
            is_brief: false,
        }
    }
}
