//! A step of the proof, with what the reader has been told on the way to it.

use std::cell::{Cell, RefCell};

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Claim, Comparison, Expr, Function, Kind, Name, Operator, Relation};
use pinsker_kernel::terms::{Monomial, Term};
use pinsker_kernel::{Goal, Region, Step, Subject};

use crate::certificate::ProofNode;
use crate::report::proof::formula::{Constant, Quantity, Speller};
use crate::report::proof::text::{Label, Math, Phrase};

pub struct Lemma {
    /// The node whose goal it is.
    pub index: usize,
    pub statement: Phrase,
    pub proof: Phrase,
}

/// What is common to all the steps of a proof.
pub struct Proof<'a> {
    pub nodes: &'a [ProofNode],
    pub constants: Vec<Constant>,
    /// Claims that the reader has elsewhere, with what each is called.
    pub known: &'a [(Goal, String)],
    /// The lemmas that stand before the main proof.
    pub lemmas: RefCell<Vec<Lemma>>,
    /// Whether some inequality at a letter has no value at a zero mass.
    pub has_zero_masses: Cell<bool>,
    /// Whether the reader has seen that the statement's generator is convex.
    pub is_convexity_known: bool,
    labels: Cell<usize>,
    /// The sentences that stand before the proof, with their templates.
    pub introduction: RefCell<Vec<(&'static str, Phrase)>>,
}

impl<'a> Proof<'a> {
    pub fn new(
        nodes: &'a [ProofNode],
        constants: Vec<Constant>,
        known: &'a [(Goal, String)],
    ) -> Proof<'a> {
        Proof {
            nodes,
            constants,
            known,
            lemmas: RefCell::default(),
            has_zero_masses: Cell::default(),
            is_convexity_known: false,
            labels: Cell::default(),
            introduction: RefCell::default(),
        }
    }

    pub fn label(&self) -> Label {
        Label(self.labels.replace(self.labels.get() + 1))
    }

    /// Adds a sentence to those that stand before the proof, unless it is among them.
    pub fn introduce(&self, template: &'static str, parts: Vec<Phrase>) {
        let mut known = self.introduction.borrow_mut();
        if known.iter().all(|(other, _)| *other != template) {
            known.push((template, Phrase::filled(template, parts)));
        }
    }

    /// Whether the user put the smaller side first.
    fn is_rising(&self) -> bool {
        let claim = self.nodes[0]
            .goal
            .as_statement()
            .map(|(claim, _)| claim.links());
        let relation = claim
            .ok()
            .and_then(|links| links.first())
            .map(|link| link.relation);
        matches!(relation, Some(Relation::AtMost | Relation::Below))
    }
}

#[derive(Clone)]
pub struct Place<'a> {
    pub proof: &'a Proof<'a>,
    pub index: usize,
    /// The node that proves the opposite inequality, if the goal is told as an equation.
    pub twin: Option<usize>,
    pub speller: Speller<'a>,
    /// The functions that have been given names on the way here.
    pub functions: usize,
    /// The terms of the facts that have just been stated.
    pub told: Vec<Term>,
    /// Whether those facts have changed the goal since it was stated.
    pub has_drifted: bool,
    /// Whether the text is also for other cases, in which other laws may make a divergence infinite.
    pub is_for_several: bool,
    /// A product of masses that the reader is told to multiply by, and that the goal is shown without.
    pub weight: Monomial,
    /// The multiple of the goal's term that the reader has seen, if the goal has been stated.
    pub stated_scale: Option<Rat>,
}

/// Whether two terms are positive multiples of each other.
pub fn are_proportional(first: &Term, second: &Term) -> bool {
    let ((a, first), (b, second)) = (first.primitive(), second.primitive());
    first == second && a.sign() == b.sign()
}

impl<'a> Place<'a> {
    /// The statement at this node, of which the reader knows nothing yet.
    pub fn at(proof: &'a Proof<'a>, index: usize) -> Place<'a> {
        let region = &proof.nodes[index].goal.region;
        Place {
            proof,
            index,
            twin: None,
            speller: Speller {
                region: region.clone(),
                symbols: region.symbols(),
                quantities: Vec::new(),
                constants: &proof.constants,
                aliases: Vec::new(),
                letters: Vec::new(),
                tables: Vec::new(),
            },
            functions: 0,
            told: Vec::new(),
            has_drifted: false,
            is_for_several: false,
            weight: Monomial::ONE,
            stated_scale: None,
        }
    }

    fn node(&self) -> &'a ProofNode {
        &self.proof.nodes[self.index]
    }

    pub fn goal(&self) -> &'a Goal {
        &self.node().goal
    }

    pub fn region(&self) -> &'a Region {
        &self.goal().region
    }

    pub fn step(&self) -> &'a Step {
        &self.node().step
    }

    /// The term whose sign is claimed, or 0 if the goal is of another kind.
    pub fn term(&self) -> Term {
        let sign = self.goal().as_sign();
        sign.map(|(term, _)| term.over_monomial(&self.weight))
            .unwrap_or_default()
    }

    pub fn is_sign(&self) -> bool {
        self.goal().as_sign().is_ok()
    }

    pub fn is_strict(&self) -> bool {
        matches!(self.goal().subject, Subject::Sign { strict: true, .. })
    }

    /// The claim, if the goal is a statement of one comparison.
    pub fn comparison(&self) -> Option<&'a Comparison> {
        match self.goal().as_statement() {
            Ok((Claim::Compare(comparison), _)) => Some(comparison),
            _ => None,
        }
    }

    /// The nodes that prove this goal. Those of a subproof are consecutive.
    pub fn subproof(&self) -> &'a [ProofNode] {
        let mut last = self.index;
        while let Some(&child) = self.proof.nodes[last].children.last() {
            last = child;
        }
        &self.proof.nodes[self.index..=last]
    }

    /// The steps on the way here, from the last to the first.
    pub fn ancestors(&self) -> Vec<&'a ProofNode> {
        let (mut found, mut child) = (Vec::new(), self.index);
        for (index, node) in self.proof.nodes[..self.index].iter().enumerate().rev() {
            if node.children.contains(&child) {
                found.push(node);
                child = index;
            }
        }
        found
    }

    pub fn premises(&self) -> Vec<Place<'a>> {
        let children = self.node().children.iter();
        children.map(|&index| self.premise(index)).collect()
    }

    fn premise(&self, index: usize) -> Place<'a> {
        let nodes = self.proof.nodes;
        let goal = &nodes[index].goal;
        let region = &goal.region;
        let mut premise = Place {
            index,
            has_drifted: false,
            stated_scale: None,
            ..self.clone()
        };

        let is_opposite = |other: &&usize| match (goal.as_sign(), nodes[**other].goal.as_sign()) {
            (Ok((term, _)), Ok((opposite, _))) => are_proportional(term, &-opposite),
            _ => false,
        };
        premise.twin =
            (self.twin).and_then(|twin| nodes[twin].children.iter().find(is_opposite).copied());

        let speller = &mut premise.speller;
        speller.region = region.clone();
        speller
            .aliases
            .retain(|(name, _)| region.range(name).is_ok());
        if region.has_symbols() || goal.as_statement().is_ok() {
            speller.symbols = region.symbols();
            speller.quantities = Quantity::all_of(region.symbols());
            for node in self.ancestors().into_iter().chain([self.node()]) {
                if let Step::Invoke(invocation) = &node.step {
                    Quantity::add_cited(
                        &mut speller.quantities,
                        region.symbols(),
                        &invocation.lemma,
                    );
                }
            }
        }
        // The name of a symbol has no underscore.
        for name in self
            .region()
            .domain()
            .declared_names()
            .filter(|name| name.contains('_'))
        {
            speller.tables.push((name.replace('_', "").into(), name));
        }
        for letter in region.letters() {
            if !speller.letters.contains(&letter.name) {
                speller.letters.push(letter.name.clone());
            }
        }

        // The kernel has forgotten the tables and the letters, and may give their names to reals.
        for name in region.ranges().keys() {
            let is_table = |name: &str| {
                speller
                    .symbols
                    .iter()
                    .any(|(known, symbol)| **known == *name && !symbol.alphabets.is_empty())
            };
            if self.region().range(name).is_err()
                && (is_table(name) || speller.letters.contains(name))
            {
                let is_free = |new: &&str| {
                    region.range(new).is_err()
                        && !is_table(new)
                        && !speller.letters.iter().any(|letter| **letter == **new)
                        && !speller.aliases.iter().any(|(_, alias)| alias.mentions(new))
                };
                let new = ["s", "t", "r", "c", "k", "m", "n"]
                    .into_iter()
                    .find(is_free);
                speller
                    .aliases
                    .extend(new.map(|new| (name.clone(), Expr::var(new))));
            }
        }
        premise
    }

    /// The first place past the steps that a reader takes without being told.
    pub fn settled(&self) -> Place<'a> {
        let is_silent = matches!(
            self.step(),
            Step::Subtract | Step::Rewrite { .. } | Step::Assume { .. } | Step::Abstract { .. }
        );
        match self.node().children[..] {
            [only] if is_silent => {
                let mut next = self.premise(only);
                next.has_drifted = self.has_drifted;
                next.stated_scale.clone_from(&self.stated_scale);
                next.settled()
            }
            _ => self.clone(),
        }
    }

    /// The same place, for a reader who has just been told the facts that the `earlier` one lacks.
    pub fn informed(mut self, earlier: &Place) -> Place<'a> {
        let facts = self.region().facts().iter();
        let new = facts.filter(|fact| !earlier.region().facts().contains(fact));
        self.told.extend(new.map(|fact| fact.term.clone()));
        self
    }

    pub fn drifted(mut self) -> Place<'a> {
        self.has_drifted = true;
        self
    }

    /// Whether the variable is a mass, a sum or another symbol.
    pub fn is_symbol(&self, variable: &str) -> bool {
        let applied = self.speller.symbols.application(variable);
        applied.is_some_and(|at| at.letters.len() == at.symbol.alphabets.len())
    }

    pub fn math(&self, expr: &Expr) -> Math {
        Math::of(&self.speller.expr(expr))
    }

    pub fn variable(&self, name: &Name) -> Math {
        self.written(&Term::var(name))
    }

    pub fn written(&self, term: &Term) -> Math {
        Math::of(&self.speller.term(term))
    }

    /// The term for an expression of a step. It may be total, and so have no value at a zero mass.
    pub fn read(&self, expr: &Expr) -> Option<Term> {
        let lowered = |is_interior| {
            let region = self.speller.region_with(expr.free_variables(), is_interior);
            region.lower(expr).ok()
        };
        lowered(false).or_else(|| lowered(true))
    }

    /// An expression of a step, in its most readable form.
    pub fn tidy(&self, expr: &Expr) -> Math {
        let term = self.read(expr);
        term.map_or_else(|| self.math(expr), |term| self.written(&term))
    }

    /// The number by which the goal's term is multiplied when it is shown.
    pub fn scale(&self) -> Rat {
        self.stated_scale
            .clone()
            .unwrap_or_else(|| self.speller.scale(&self.term()))
    }

    /// The larger and the smaller side of term ≥ 0. A short product stays on one side.
    pub fn sides_of(&self, term: &Term) -> [Expr; 2] {
        let [larger, smaller] = self.speller.sides(term);
        let whole = self
            .speller
            .showing_sign(term)
            .unwrap_or_else(|| self.speller.term(term));
        let is_product = matches!(
            whole.kind(),
            Kind::Binary(Operator::Mul | Operator::Div | Operator::Pow, ..)
        );
        let is_square = |part: &Expr| matches!(part.kind(), Kind::Binary(Operator::Pow, base, _) if base.is_operation());
        let has_logarithm = whole.calls(|name| name == Function::Log.into());
        let margin = if whole.descendants().any(is_square) {
            2
        } else {
            6
        };
        match whole.size() + margin < larger.size() + smaller.size()
            && (is_product || margin == 2)
            && !has_logarithm
        {
            true => [whole, Expr::integer(0)],
            false => [larger, smaller],
        }
    }

    /// The comparison of a term with 0. It is an equation if the goal is one.
    pub fn inequality(&self, term: &Term, is_strict: bool) -> Math {
        let [larger, smaller] = self.sides_of(term);
        let zero = Expr::integer(0);
        let is_rising = larger == zero || (smaller != zero && self.proof.is_rising());
        let relation = match (is_rising, is_strict) {
            _ if self.twin.is_some() => Relation::Equal,
            (true, true) => Relation::Below,
            (true, false) => Relation::AtMost,
            (false, true) => Relation::Above,
            (false, false) => Relation::AtLeast,
        };
        Math::comparison(&match is_rising {
            true => Comparison::new(smaller, relation, larger),
            false => Comparison::new(larger, relation, smaller),
        })
    }

    /// The goal as a formula, without its region.
    pub fn claim(&self) -> Math {
        match &self.goal().subject {
            Subject::Statement { claim, .. } => match claim {
                Claim::Compare(link) => Math::comparison(&self.speller.comparison(link)),
                Claim::Chain(links) => {
                    let mut chain = self.math(&links[0].left);
                    for link in links.iter() {
                        let sign = format!(" {} ", link.relation.symbol());
                        chain = chain.then(&sign).and(self.math(&link.right));
                    }
                    chain
                }
                Claim::Convex(generator) => self.math(generator).and(Math::words(" is convex")),
                Claim::Condition34(generator) => {
                    let words = Math::words(" meets Gilardoni's condition");
                    self.math(generator).and(words)
                }
            },
            Subject::Sign { strict, .. } => {
                self.inequality(&self.term().scaled(&self.scale()), *strict)
            }
            Subject::Curvature { .. } => Math::symbols("f''(x) >= 0"),
        }
    }
}
