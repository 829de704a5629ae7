//! Writes out the prelude's definitions, with their arguments for their parameters.

use std::rc::Rc;
use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::Region;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{Expr, Function, GENERATOR_VARIABLE, Name, Range, Relation, Side};
use pinsker_kernel::logic::{
    Argument, Body, Call, Declaration, Generator, Letter, Sort, Table, Term, TermKind, Variable,
};

use super::compile::{Binding, Compiler, Meaning, Names};
use super::node::{Condition, GeneratorNode, NodeKind, Shared, Size, TableNode, Worked};
use crate::interval::{Real, from_rug, to_rug};

const OUTSIDE_ITS_RANGE: &str = "a parameter outside its range";

impl Compiler {
    pub(super) fn defined_number<'a>(
        &mut self,
        call: &'a Call,
        names: &Names<'a>,
    ) -> Result<Shared, Error> {
        let Body::Number(body) = &call.definition.body else {
            unreachable!("the call is a number")
        };
        let (inside, requirement) = self.enter(call, names)?;

        let mut value = self.number(body, &inside)?;

        // Between equal laws, an enclosure of a divergence reaches below 0, where it has no root.
        let entry = call.definition.entry;
        let is_nonnegative = entry
            .field("range")
            .is_some_and(|range| range.starts_with("[0,"));
        if self.is_under_root && entry.compares_laws() && is_nonnegative {
            let zero = self.node(NodeKind::Constant(rug::Rational::new().into()));
            value = self.node(NodeKind::Apply(Function::Max, vec![value, zero]));
        }
        Ok(match requirement {
            Some(condition) => self.node(NodeKind::Requires(condition, OUTSIDE_ITS_RANGE, value)),
            None => value,
        })
    }

    pub(super) fn defined_law<'a>(
        &mut self,
        call: &'a Call,
        names: &Names<'a>,
    ) -> Result<Arc<TableNode>, Error> {
        let Body::Law(body, _) = &call.definition.body else {
            unreachable!("the call is a law")
        };
        let (inside, requirement) = self.enter(call, names)?;

        let law = self.table(body, &inside)?;
        Ok(match requirement {
            Some(condition) => {
                TableNode::Requires(condition, OUTSIDE_ITS_RANGE, self.place.clone(), law).into()
            }
            None => law,
        })
    }

    /// The names inside a definition, and the condition that its numbers are in their ranges.
    fn enter<'a>(
        &mut self,
        call: &'a Call,
        names: &Names<'a>,
    ) -> Result<(Names<'a>, Option<Condition>), Error> {
        let definition = call.definition;
        let sizes = call.sorts.iter().map(|sort| self.size(sort, names));
        let mut sizes = sizes.collect::<Result<Vec<_>, _>>()?;

        let (mut arguments, mut requirements) = (Vec::new(), Vec::new());
        for (argument, parameter) in call.arguments.iter().zip(&definition.context.declarations) {
            let binding = self.argument(argument, names)?;
            if let (Meaning::Number(value, _), Declaration::Real(range)) =
                (&binding.meaning, &parameter.declaration)
            {
                requirements.extend(self.within(value, range));
            }
            arguments.push(binding);
        }

        if definition.is_divergence
            && definition.entry.compares_laws()
            && let [.., first, second] = &mut arguments[..]
            && let Some(Declaration::Table(law)) = definition
                .context
                .declarations
                .last()
                .map(|last| &last.declaration)
            && let [Sort::Alphabet(alphabet)] = law.outputs[..]
            && let Some(types) = self.over_types([first, second])
        {
            sizes[alphabet] = types;
        }

        let inside = Names {
            context: &definition.context,
            declared: arguments.into(),
            bound: Vec::new(),
            sizes: sizes.into(),
        };
        Ok((
            inside,
            (!requirements.is_empty()).then_some(Condition::And(requirements)),
        ))
    }

    /// The conditions for a number to be in a range, less those that are known to hold.
    fn within(&self, value: &Shared, range: &Range) -> Vec<Condition> {
        let infinity = self.node(NodeKind::Infinity);
        let sides = [
            (
                &range.lo,
                self.node(NodeKind::Neg(infinity.clone())),
                [Relation::Above, Relation::AtLeast],
            ),
            (&range.hi, infinity, [Relation::Below, Relation::AtMost]),
        ];

        let mut conditions = Vec::new();
        for (end, infinite, [strict, weak]) in sides {
            let (relation, bound) = match end {
                Some(end) => {
                    let bound = self.node(NodeKind::Constant(to_rug(&end.value).into()));
                    (if end.closed { weak } else { strict }, bound)
                }
                None if matches!(value.kind, NodeKind::Variable(_) | NodeKind::Bound(_)) => {
                    continue;
                }
                None => (strict, infinite),
            };
            conditions.push(Condition::Compare(value.clone(), relation, bound));
        }
        conditions.retain(|condition| condition.as_fixed() != Some(true));
        conditions
    }

    fn argument<'a>(
        &mut self,
        argument: &'a Argument,
        names: &Names<'a>,
    ) -> Result<Binding<'a>, Error> {
        let (mut meaning, trace) = self.traced(|inner| {
            Ok(match argument {
                Argument::Number(term) => inner.number_as_written(term, names)?,
                Argument::Letter(letter) => Meaning::Letter(inner.letter(letter, names)?),
                Argument::Table(table) => Meaning::Table(inner.table(table, names)?),
                Argument::Generator(generator) => {
                    Meaning::Generator(inner.generator(generator, names)?.into())
                }
                Argument::Condition(formula) => {
                    Meaning::Condition(inner.condition(formula, names)?)
                }
                Argument::OfLetter(body) => Meaning::Template(names.clone().into(), body, None),
                Argument::OfPair(alphabet, body) => {
                    Meaning::Template(names.clone().into(), body, Some(*alphabet))
                }
            })
        })?;

        if let Meaning::Number(node, _) = &mut meaning {
            *node = self.cached(node.clone(), &trace);
        }
        Ok(Binding {
            meaning,
            reads: trace.reads,
        })
    }

    /// A number with its expression, from which the kernel finds limits even if it is irrational.
    fn number_as_written<'a>(
        &mut self,
        term: &'a Term,
        names: &Names<'a>,
    ) -> Result<Meaning<'a>, Error> {
        if let TermKind::Variable(variable) = &*term.kind {
            return Ok(self.meaning(*variable, names));
        }

        let node = self.number(term, names)?;
        let written = match node
            .as_fixed()
            .as_ref()
            .and_then(|value| value.finite()?.exact())
        {
            Some(value) => Some(Expr::rational(&from_rug(value))),
            None => term.source.clone().filter(Expr::is_number),
        };
        Ok(Meaning::Number(node, written))
    }

    fn generator<'a>(
        &mut self,
        generator: &'a Generator,
        names: &Names<'a>,
    ) -> Result<GeneratorNode, Error> {
        let mut limit = |side| {
            let work_out = |inner: &mut Self| {
                inner.worked(&generator.formula, Some(side), &generator.parameters, names)
            };
            let (limit, trace) = self.traced(work_out)?;
            Ok::<_, Error>(self.cached(limit, &trace))
        };
        let limits = [limit(Side::Lower)?, limit(Side::Upper)?];

        let ratio = self.new_cell();
        let meaning = Meaning::Number(self.node(NodeKind::Bound(ratio)), None);
        self.loops.push((ratio, Size::Fixed(1)));
        let body = self.number(
            &generator.body,
            &names.with([Binding {
                meaning,
                reads: vec![ratio],
            }]),
        )?;
        self.loops.pop();
        Ok(GeneratorNode {
            ratio,
            body,
            limits,
        })
    }

    /// A generator's `limit` on one side, or else the value of a call such as `f2(G)`.
    pub(super) fn worked<'a>(
        &mut self,
        expr: &Expr,
        limit: Option<Side>,
        parameters: &'a [(Name, Term)],
        names: &Names<'a>,
    ) -> Result<Shared, Error> {
        // A parameter is replaced by its expression, or else waits for its value under a new name.
        let (mut images, mut waiting) = (Vec::new(), Vec::new());
        for (name, term) in parameters {
            let Meaning::Number(node, written) = self.number_as_written(term, names)? else {
                unreachable!("a parameter is a number")
            };

            // The generator's own `x` would capture a variable of that name.
            let written =
                written.filter(|expr| !expr.free_variables().contains(GENERATOR_VARIABLE));
            let new_name = Name::from(format!("'{name}"));
            images.push((
                name.clone(),
                written.clone().unwrap_or_else(|| Expr::var(&new_name)),
            ));
            waiting.extend(written.is_none().then_some((new_name, node)));
        }

        let expr = expr.substitute(&images);
        for name in expr.free_variables() {
            let is_ratio = limit.is_some() && *name == *GENERATOR_VARIABLE;
            if !is_ratio && let Some(index) = self.reals.iter().position(|real| *real == name) {
                waiting.push((name, self.node(NodeKind::Variable(index))));
            }
        }

        // With parameters, f''(1) may exist for some members only.
        if limit.is_none() && waiting.is_empty() {
            meter::aside(|| Region::default().lower(&expr))
                .map_err(|cause| Error::new(format!("`{expr}` has no value: {cause}")))?;
        }
        Ok(self.node(NodeKind::Worked(Worked::new(expr, limit), waiting)))
    }

    pub(super) fn at_letter<'a>(
        &mut self,
        template: Variable,
        letter: &'a Letter,
        names: &Names<'a>,
    ) -> Result<Shared, Error> {
        let Meaning::Template(outer, body, _) = self.meaning(template, names) else {
            unreachable!("the variable is an expression in a letter")
        };
        let (letter, trace) = self.traced(|inner| inner.letter(letter, names))?;
        let letter = Binding {
            meaning: Meaning::Letter(letter),
            reads: trace.reads,
        };
        self.number(body, &outer.with([letter]))
    }

    pub(super) fn at_pair<'a>(
        &mut self,
        template: Variable,
        sort: &'a Sort,
        laws: &'a [Table; 2],
        names: &Names<'a>,
    ) -> Result<Shared, Error> {
        let Meaning::Template(outer, body, Some(alphabet)) = self.meaning(template, names) else {
            unreachable!("the variable is an expression in two laws")
        };

        let mut inside = (*outer).clone();
        Rc::make_mut(&mut inside.sizes)[alphabet] = self.size(sort, names)?;
        for law in laws {
            let (law, trace) = self.traced(|inner| inner.table(law, names))?;
            inside.bound.push(Binding {
                meaning: Meaning::Table(law),
                reads: trace.reads,
            });
        }
        self.number(body, &inside)
    }
}
