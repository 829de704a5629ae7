//! One expression, compiled for evaluation at many instances.

use std::cell::Cell;
use std::sync::Arc;

use pinsker_error::Error;
use pinsker_kernel::language::{Builtin, Domain, Expr, Name, Quantity, Range};
use pinsker_kernel::logic::Context;

use crate::divergence::MergedLetters;
use crate::fault::LocatedFault;
use crate::interval::{Certified, Fault, Number, Symbolic, Value};
use crate::learning::Learning;
use crate::program::{Arithmetic, Inputs, MAX_TERMS, Program, Shared, Style, Valued};
use crate::tables::{Instance, Layout};

/// How often the precision is doubled for an optimum. What then limits it is the number of boxes.
const DOUBLINGS_FOR_AN_OPTIMUM: usize = 1;

/// It finds its tables by their names, so it has a value at an instance of any statement that it is
/// a part of.
#[derive(Debug)]
pub struct Formula {
    source: Expr,
    context: Context,
    program: Program,
    root: Shared,
    style: Style,
}

/// The error for binders that would have this many terms, if those are too many.
pub(crate) fn ensure_affordable(terms: f64, with: &str) -> Result<(), Error> {
    if terms <= MAX_TERMS {
        return Ok(());
    }
    let count = if terms.is_finite() {
        format!("{terms:.1e}")
    } else {
        "over 1e308".into()
    };
    Err(Error::beyond_limit(format!(
        "{with}the nested binders have {count} terms, which is beyond the limit of {MAX_TERMS:e}"
    )))
}

fn of_reals(names: &[Name]) -> Domain {
    Domain::of_reals(
        names
            .iter()
            .map(|name| (name.clone(), Range::default()))
            .collect(),
    )
}

impl Formula {
    /// Compiles an expression. `names` are the real variables, in the order of their values.
    pub fn new(expr: &Expr, names: &[Name]) -> Result<Formula, Error> {
        Formula::under(expr, &of_reals(names))
    }

    /// Compiles an expression that may use all that the domain declares.
    pub fn under(expr: &Expr, domain: &Domain) -> Result<Formula, Error> {
        Formula::compile(expr, domain, false)
    }

    /// Takes the argument of each `sqrt` to be nonnegative, so that an enclosure which reaches
    /// below 0 is no reason to give up. The caller has a theorem that says so.
    pub fn with_nonnegative_roots(expr: &Expr, names: &[Name]) -> Result<Formula, Error> {
        Formula::compile(expr, &of_reals(names), true)
    }

    fn compile(expr: &Expr, domain: &Domain, trusts_roots: bool) -> Result<Formula, Error> {
        let is_declared = expr.has_forms() || !domain.declared.is_empty();
        let style = Style {
            is_declared,
            trusts_roots,
        };
        let (program, root, context) = Program::of_expression(expr, domain, style)?;
        Ok(Formula {
            source: expr.clone(),
            context,
            program,
            root,
            style,
        })
    }

    /// What an instance must have, for the formula to have a value.
    pub fn layout(&self) -> Result<Arc<Layout>, Error> {
        Layout::of(&self.context).map(Arc::new)
    }

    pub fn ensure_affordable_at(&self, instance: &Instance<Certified>) -> Result<(), Error> {
        if !self.style.is_declared {
            return Ok(());
        }
        let terms = self
            .program
            .run_at(instance, |machine| Ok(self.program.terms_on(machine)));
        ensure_affordable(terms.unwrap_or(0.0), "")
    }

    pub fn at<N: Arithmetic>(&self, instance: &Instance<N>) -> Valued<N> {
        self.program
            .run_at(instance, |machine| machine.value(&self.root))
    }

    pub fn on_letters(&self, letters: &MergedLetters) -> Valued<Certified> {
        let (p, q) = (
            |letter| letters.mass(0, letter),
            |letter| letters.mass(1, letter),
        );
        let mut inputs = Inputs::of(&[]);
        inputs.streamed = Some((letters.len(), [&p, &q]));
        self.program
            .run(&inputs, |machine| machine.value(&self.root))
    }

    pub fn on_problem(
        &self,
        variables: &[Certified],
        laws: &Learning<Certified>,
    ) -> Valued<Certified> {
        let mut inputs = Inputs::of(variables);
        inputs.expansion = Some(laws);
        self.program
            .run(&inputs, |machine| machine.value(&self.root))
    }

    /// The value to `digits` digits, or as near as the cap on precision and `go_on` allow.
    pub fn number(
        &self,
        instance: &Instance<Certified>,
        digits: usize,
        go_on: impl Fn() -> bool,
    ) -> Result<Number, LocatedFault> {
        number_at(
            &self.program,
            &self.root,
            self.style,
            instance,
            digits,
            go_on,
        )
        .map_err(|fault| {
            fault.unwrap_or(LocatedFault {
                fault: Fault::Undecided,
                place: self.source.clone(),
            })
        })
    }

    /// As `number`, where `value` evaluates the formula at the precision in force.
    pub fn refined(
        &self,
        digits: usize,
        go_on: impl Fn() -> bool,
        value: impl Fn() -> Valued<Certified>,
    ) -> Result<Number, LocatedFault> {
        let bounds = || value().map(|value| [value.clone(), value]);
        refined(digits, go_on, bounds).map_err(|fault| {
            fault.unwrap_or(LocatedFault {
                fault: Fault::Undecided,
                place: self.source.clone(),
            })
        })
    }
}

/// The value of one node of a program. The error is `None` if the time ran out before any fault.
pub(crate) fn number_at(
    program: &Program,
    node: &Shared,
    style: Style,
    instance: &Instance<Certified>,
    digits: usize,
    go_on: impl Fn() -> bool,
) -> Result<Number, Option<LocatedFault>> {
    let has_skipped = Cell::new(false);
    let bounds = || {
        let found = bounds_at(program, node, instance, &has_skipped);

        // A condition may be an equality, and the masses of a law must sum to exactly 1.
        let may_be_exact = match &found {
            Ok((_, has_hedged)) => *has_hedged && !program.has_optimum,
            Err(located) => located.fault == Fault::Undecided,
        };
        if !may_be_exact || !style.is_declared {
            return found.map(|(bounds, _)| bounds);
        }
        let (bounds, _) = bounds_at(program, node, &instance.map(Symbolic::of), &has_skipped)?;
        Ok(bounds.map(|bound| bound.converted(|number| number.value.clone())))
    };

    let mut doublings = 0..DOUBLINGS_FOR_AN_OPTIMUM;
    let mut number = refined(
        digits,
        || go_on() && (!program.has_optimum || doublings.next().is_some()),
        bounds,
    )?;
    number.skips_points = has_skipped.get();
    Ok(number)
}

/// The bounds on a node, and whether a condition was left undecided.
fn bounds_at<N: Arithmetic>(
    program: &Program,
    node: &Shared,
    instance: &Instance<N>,
    has_skipped: &Cell<bool>,
) -> Result<([Value<N>; 2], bool), LocatedFault> {
    program.run_at(instance, |machine| {
        let bounds = machine.bounds(node);
        has_skipped.set(machine.has_skipped);
        Ok((bounds?, machine.has_hedged))
    })
}

fn refined(
    digits: usize,
    go_on: impl FnMut() -> bool,
    bounds: impl Fn() -> Result<[Value<Certified>; 2], LocatedFault>,
) -> Result<Number, Option<LocatedFault>> {
    let mut undecided = None;
    let compute = || match bounds() {
        Err(located) if located.fault == Fault::Undecided => {
            undecided = Some(located);
            Ok(None)
        }
        result => result.map(Some),
    };
    Number::refine_bounds(digits, go_on, compute)?.ok_or(undecided)
}

impl Learning<Certified> {
    /// The value of a name that has no argument, such as `gap`.
    pub fn quantity(&self, name: Quantity) -> Value<Certified> {
        value_of(&Expr::call(Builtin::Quantity(name), []), |formula| {
            formula.on_problem(&[], self)
        })
    }
}

fn value_of(expr: &Expr, evaluate: impl FnOnce(&Formula) -> Valued<Certified>) -> Value<Certified> {
    match Formula::new(expr, &[]).as_ref().map(evaluate) {
        Ok(Ok(value)) => value,
        Ok(Err(located)) => Value::Fault(located.fault),
        Err(_) => Value::Fault(Fault::Undecided),
    }
}

/// The value of an expression with no variables, at the precision in force.
pub fn constant_value(expr: &Expr) -> Value<Certified> {
    value_of(expr, |formula| formula.at(&Instance::point(Vec::new())))
}
