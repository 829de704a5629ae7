//! The items of the proposition that say whether the generator has a property.

use std::cmp::min_by_key;

use pinsker_kernel::Region;
use pinsker_kernel::language::{Builtin, Expr, OfPair};

use super::item::Item;
use super::math::{constant, counterexample, display, instance, listed, math, membership};
use crate::decide::{Outcome, Verdict};
use crate::notation;
use crate::paper::generator::{Criterion, Distance, GeneratorReport, Property, Ranges};

const SIDES: [&str; 2] = ["the left side", "the right side"];

const CONDITION_34: &str = "Gilardoni's condition: it is convex and twice differentiable, \
    \\(f''(1) > 0\\), \\(f'''(1)\\) exists, and wherever the bracket is positive,\n\
    \\[ f''(x) \\left(3 - (x-1)\\,\\frac{f'''(1)}{f''(1)}\\right)^{3} \\ge 27\\,f''(1). \\tag{34} \
    \\]";

const SUBADDITIVITY: &str = "if \\(P\\) and \\(Q\\) are Markov on one directed acyclic graph, and \
    \\(F(v)\\) is the node \\(v\\) with its parents, then\n\
    \\[ D_f(P\\|Q) \\le \\sum_{v} D_f(P_{F(v)}\\|Q_{F(v)}). \\]";

pub const LEARNING: &str = "an algorithm draws \\(W\\) from independent samples \
    \\(Z_1,\\dots,Z_n\\) of a law \\(\\nu\\), the test sample \\(Z\\) is independent of these and \
    has the law \\(\\mu\\), the loss \\(\\ell\\) is in \\([0,1]\\), and \\(Q_W\\) is any prior on \
    the hypotheses, all on finite alphabets";

pub const GAP: &str = "\\[ \\mathrm{E}\\,\\ell(W,Z) - \\frac{1}{n}\\sum_{i=1}^{n} \
    \\mathrm{E}\\,\\ell(W,Z_i) \\le \\frac{1}{n}\\sum_{i=1}^{n} \
    \\sqrt{\\frac{D_f(P_{W,Z_i}\\|Q_W\\times\\mu)}{2\\,f''(1)}}";

const TRIANGLE: &str = "\\sqrt{D_f(P\\|R)} \\le \\sqrt{D_f(P\\|Q)} + \\sqrt{D_f(Q\\|R)}";

/// The start of a sentence that a witness shows. In a family, it is about one member.
fn about_member(outcome: &Outcome, is_family: bool) -> String {
    match outcome.witness() {
        Some(witness) if is_family && !witness.member().is_empty() => {
            format!("For {}, the", instance(&witness.member()))
        }
        Some(_) if is_family => "For some member of the family, the".into(),
        _ => "The".into(),
    }
}

impl GeneratorReport {
    pub(super) fn is_family(&self) -> bool {
        !self.statement.domain.trim().is_empty()
    }

    pub(super) fn ranges_of(&self, property: Property) -> Option<&Ranges> {
        let ranges = &self.full.as_ref()?.ranges;
        ranges.iter().find(|ranges| ranges.property == property)
    }

    /// The members that have a property, if some have it and others may not.
    fn some_members(
        &self,
        property: Property,
        outcome: &Outcome,
        sentence: &str,
    ) -> Option<Item<'_>> {
        let ranges = self.ranges_of(property)?;
        let holding = ranges.holding();
        if outcome.verdict() == Verdict::Proved || holding.is_empty() {
            return None;
        }

        let members = membership(&ranges.parameter, &holding);
        let is_exact = ranges.undecided().is_empty();
        let opening = if is_exact { "Exactly for" } else { "For" };
        let mut item = Item::new(format!("{opening} {members}, the {sentence}"));
        for (span, proof) in &ranges.proofs {
            let domain = membership(&ranges.parameter, std::slice::from_ref(span));
            item = item
                .since(format!("Let {domain}."))
                .by(proof)
                .new_paragraph();
        }
        if ranges.proofs.is_empty() {
            item =
                item.since("That it holds there was checked by computer, on several subintervals.");
        }
        if is_exact {
            item = item.since(
                "The other values fall into finitely many intervals. On each, one counterexample \
                 serves for every member, as was checked by computer.",
            );
        }
        Some(item)
    }

    pub(super) fn convexity(&self) -> Option<Item<'_>> {
        let sentence = r"function \(f\) is convex.";
        if let Some(item) = self.some_members(Property::Convex, &self.convex, sentence) {
            return Some(item);
        }

        let the = about_member(&self.convex, self.is_family());
        match self.convex.verdict() {
            Verdict::Proved => {
                let mut values = Vec::new();
                for (name, order) in [("f(1)", 0), ("f''(1)", 2), ("f'''(1)", 3)] {
                    let value = self.at_one.get(order).map(constant);
                    values.extend(value.map(|value| format!(r"\({name} = {value}\)")));
                }
                let statement = match values.is_empty() {
                    true => format!("The {sentence}"),
                    false => format!(r"The function \(f\) is convex, with {}.", listed(&values)),
                };
                Some(Item::new(statement).by(&self.convex))
            }
            Verdict::Refuted => {
                let witness = instance(self.convex.witness()?);
                let reason = format!(r"Take {witness}. Then \(f((x+y)/2) > (f(x)+f(y))/2\).");
                Some(Item::new(format!(r"{the} function \(f\) is not convex.")).since(reason))
            }
            _ => None,
        }
    }

    pub(super) fn known_as(&self) -> Option<Item<'_>> {
        let known = self.known.as_ref()?;
        let mut meanings = Vec::new();
        for part in known.formula.descendants() {
            match part.as_call() {
                Some((Builtin::Divergence(named), arguments)) => {
                    let typed = named.generator(arguments.first(), None);
                    let generator = match Region::default().generator(part) {
                        Ok(term) => {
                            min_by_key(typed, notation::factored(&term, |_| false), Expr::size)
                        }
                        Err(_) => typed,
                    };
                    let (name, generator) = (math(part), display("", &generator, "."));
                    meanings.push(format!("Here \\({name}\\) has the generator\n{generator}"));
                }
                Some((Builtin::OfPair(OfPair::REVERSE), _)) => {
                    meanings
                        .push(r"The operator \(\operatorname{rev}\) swaps the two laws.".into());
                }
                _ => {}
            }
        }
        let formula = math(&known.formula);
        let statement = format!("We have \\(D_f = {formula}\\).\n{}", meanings.join("\n"));
        Some(Item::new(statement).by(known.proof.as_ref()?))
    }

    pub(super) fn gilardoni(&self) -> Option<Item<'_>> {
        let outcome = &self.condition34;
        let sentence = format!(r"function \(f\) meets {CONDITION_34}");
        if let Some(item) = self.some_members(Property::Condition34, outcome, &sentence) {
            return Some(item);
        }

        let the = about_member(outcome, self.is_family());
        match outcome.verdict() {
            Verdict::Proved => Some(Item::new(format!("The {sentence}")).by(outcome)),
            Verdict::Refuted => {
                let demand = CONDITION_34.replacen(": it", ", which asks that it", 1);
                let item = Item::new(format!(r"{the} function \(f\) fails {demand}"));
                Some(
                    item.since(counterexample(outcome, SIDES))
                        .since("The bracket is positive."),
                )
            }
            _ => None,
        }
    }

    pub(super) fn subadditivity(&self) -> Option<Item<'_>> {
        let outcome = &self.subadditive;
        let sentence = format!(r"\(D_f\) is sub-additive on Bayes nets: {SUBADDITIVITY}");
        // A member that is not convex has no divergence, so it is outside the ranges.
        let of_member = format!(r"function \(f\) is convex and {sentence}");
        if let Some(item) = self.some_members(Property::Subadditive, outcome, &of_member) {
            return Some(item);
        }

        let the = about_member(outcome, self.is_family());
        match outcome.verdict() {
            Verdict::Proved => Some(Item::new(format!("The divergence {sentence}")).by(outcome)),
            Verdict::Refuted => {
                let item = Item::new(format!(
                    "{the} divergence \\(D_f\\) is not sub-additive on Bayes nets. That is, it is \
                     false that {SUBADDITIVITY}"
                ));
                let layout = "Number the nodes from 0, and list for each its law at each value of \
                              its parents.";
                Some(item.since(layout).since(counterexample(outcome, SIDES)))
            }
            _ => None,
        }
    }

    /// The conclusion of Lemma 3.
    pub(super) fn generalization(&self) -> Option<Item<'_>> {
        let outcome = &self.lemma3;
        let the = about_member(outcome, self.is_family());
        match outcome.verdict() {
            Verdict::Proved => {
                let statement = format!("Suppose that {LEARNING}. Then\n{GAP}. \\]");
                Some(Item::new(statement).by(outcome))
            }
            Verdict::Refuted => {
                let item = Item::new(format!(
                    "Suppose that {LEARNING}. {the} generalization bound\n{GAP} \\]\ncan fail."
                ));
                let layout = "The loss has a row for each hypothesis, and the algorithm one for \
                              each value of the sample.";
                Some(item.since(counterexample(outcome, SIDES)).since(layout))
            }
            _ => None,
        }
    }
}

impl Distance {
    pub(super) fn symmetry(&self, is_family: bool) -> Option<Item<'_>> {
        let outcome = &self.symmetric;
        let the = about_member(outcome, is_family);
        match outcome.verdict() {
            Verdict::Proved => {
                let statement = r"The divergence is symmetric: \(D_f(P\|Q) = D_f(Q\|P)\).";
                Some(Item::new(statement).by(outcome))
            }
            Verdict::Refuted => {
                let item = Item::new(format!(
                    r"{the} divergence is not symmetric, and so \(\sqrt{{D_f}}\) is not a metric."
                ));
                Some(item.since(counterexample(
                    outcome,
                    [r"\(D_f(P\|Q)\)", r"\(D_f(Q\|P)\)"],
                )))
            }
            _ => None,
        }
    }

    pub(super) fn triangle(&self, is_family: bool) -> Option<Item<'_>> {
        let outcome = &self.metric;
        let the = about_member(outcome, is_family);
        match outcome.verdict() {
            Verdict::Proved => {
                let item = Item::new(format!(
                    "The root \\(\\sqrt{{D_f}}\\) is a metric. In particular, for all laws \
                     \\(P\\), \\(Q\\) and \\(R\\),\n\\[ {TRIANGLE}. \\]"
                ));
                Some(match &self.criterion {
                    Some(criterion) => by_criterion(item, criterion),
                    None => item.since(SEPARATION).by(outcome),
                })
            }
            // The item on symmetry has said so.
            Verdict::Refuted if outcome.statement() == self.symmetric.statement() => None,
            Verdict::Refuted => {
                let item = Item::new(format!(
                    "{the} root \\(\\sqrt{{D_f}}\\) fails the triangle inequality\n\\[ {TRIANGLE}. \
                     \\]"
                ));
                Some(item.since(counterexample(outcome, SIDES)))
            }
            _ => None,
        }
    }
}

const SEPARATION: &str = "The divergence is symmetric, and its greatest value \
    \\(f(0+)+f'(\\infty)\\) is finite and positive. If it were 0 at two distinct laws, \\(f\\) \
    would be affine near 1, and by the triangle inequality it would be 0 at all. So only that \
    inequality is left.";

fn by_criterion<'a>(item: Item<'a>, criterion: &'a Criterion) -> Item<'a> {
    let (generator, opening) = match &criterion.symmetric_form {
        Some(form) => (
            r"\tilde f",
            format!(
                "A multiple of \\(x-1\\) does not change the divergence, so take the \
                 generator\n{}\n",
                display(r"\tilde f(x) =", form, ".")
            ),
        ),
        None => ("f", String::new()),
    };

    let slope = display(r"\psi(x) =", &criterion.slope, ".");
    let reduction = format!(
        "We have \\({generator}(x) = x\\,{generator}(1/x)\\), and \\({generator}(0+)\\) is finite \
         and positive. By the criterion of Kafka, \\\"Osterreicher and Vincze (1991), it is enough \
         that \\({generator}(x)/(1-\\sqrt{{x}})^{{2}}\\) does not decrease on \\((0,1)\\). Its \
         derivative is \\(\\psi(x)/(\\sqrt{{x}}\\,(1-\\sqrt{{x}})^{{3}})\\), where\n{slope}\n\
         We show that \\(\\psi(x) \\ge 0\\) there."
    );
    item.since(opening + &reduction).by(&criterion.proof)
}
