//! Divergences and entropies of laws that a claim builds: mixtures, products, images and families.

use std::cmp::Ordering::{Equal, Greater, Less};

use pinsker_error::Error;
use pinsker_kernel::exact::meter;
use pinsker_kernel::language::{ClosedForm, Expr, Family, LawTerm, Name};

use crate::fault::LocatedFault;
use crate::interval::{Fault, Real, Value};
use crate::scope::{Environment, Evaluable, Valued};

/// The most letters that a product is written out on.
const MAX_LETTERS: usize = 1 << 16;

/// An entropy or a divergence of laws, compiled. `F` is the type of compiled expressions.
#[derive(Debug)]
pub enum LawQuantity<F> {
    Entropy(CompiledLaw<F>),
    /// The name of a pair, and its two laws.
    Between(F, [CompiledLaw<F>; 2]),
    /// A divergence of two members of a family, by its closed form.
    Closed {
        /// The variances or the rates.
        positive: [F; 2],
        exceptions: Vec<[F; 2]>,
        finite_where: Option<F>,
        value: F,
    },
}

/// A `LawTerm` on a finite alphabet, compiled.
#[derive(Debug)]
pub struct CompiledLaw<F> {
    source: Expr,
    form: LawForm<F>,
}

#[derive(Debug)]
enum LawForm<F> {
    Named(Name),
    Mixture(Vec<(F, CompiledLaw<F>)>),
    Product(Vec<CompiledLaw<F>>),
    Power(Box<CompiledLaw<F>>, F),
    Through(Name, Box<CompiledLaw<F>>),
    Bernoulli(F),
}

impl<F: Evaluable> LawQuantity<F> {
    pub fn new(expr: &Expr, names: &[Name]) -> Result<LawQuantity<F>, Error> {
        let compile = |expr: &Expr| F::compile(expr, names);
        if let Some(law) = expr.as_entropy() {
            return Ok(LawQuantity::Entropy(CompiledLaw::new(&law, names)?));
        }

        let between = expr.as_between();
        let (name, laws) =
            between.ok_or_else(|| Error::new(format!("`{expr}` is not a number")))?;
        Ok(match &laws {
            [LawTerm::Family(family, first), LawTerm::Family(_, second)]
                if *family != Family::Bernoulli =>
            {
                let ClosedForm {
                    exceptions,
                    finite_where,
                    value,
                } = family
                    .closed_form(name, [first, second])
                    .map_err(Error::new)?;
                let both = |[a, b]: [&Expr; 2]| Ok([compile(a)?, compile(b)?]);
                LawQuantity::Closed {
                    positive: both(
                        [first, second].map(|arguments| &arguments[arguments.len() - 1]),
                    )?,
                    exceptions: exceptions
                        .iter()
                        .map(|exception| both(exception.each_ref()))
                        .collect::<Result<_, Error>>()?,
                    finite_where: finite_where.as_ref().map(compile).transpose()?,
                    value: compile(&value)?,
                }
            }
            [first, second] => LawQuantity::Between(
                compile(name)?,
                [
                    CompiledLaw::new(first, names)?,
                    CompiledLaw::new(second, names)?,
                ],
            ),
        })
    }

    /// The value of the quantity. A fault of its own is a `Value::Fault`, which the caller locates.
    pub fn value<N: Real>(&self, scope: &Environment<N>) -> Valued<N> {
        const UNDECIDED: Fault = Fault::Undecided;
        match self {
            LawQuantity::Entropy(law) => law.entropy(scope),
            LawQuantity::Between(name, [first, second]) => {
                let [p, q] = match (&first.form, &second.form) {
                    (LawForm::Power(p, copies), LawForm::Power(q, same)) => {
                        let copies = first.count(copies, scope)?;
                        let is_alike = second.count(same, scope)? == copies;
                        let (p, q) = (p.masses(scope)?, q.masses(scope)?);
                        let types =
                            (is_alike && p.len() == q.len()).then(|| by_types([&p, &q], copies));
                        types.flatten().ok_or_else(|| first.fault(UNDECIDED))?
                    }
                    _ => [first.masses(scope)?, second.masses(scope)?],
                };

                if p.len() != q.len() {
                    return Ok(Value::Fault(UNDECIDED));
                }
                name.value(&scope.with_laws(&p, &q))
            }
            LawQuantity::Closed {
                positive,
                exceptions,
                finite_where,
                value,
            } => {
                for parameter in positive {
                    match parameter.value(scope)?.sign() {
                        Some(Greater) => {}
                        Some(Less | Equal) => {
                            return Ok(Value::Fault(Fault::OutOfDomain(
                                "a variance or a rate that is not positive",
                            )));
                        }
                        None => return Ok(Value::Fault(UNDECIDED)),
                    }
                }

                for [condition, value] in exceptions {
                    if condition.value(scope)?.sign() == Some(Equal) {
                        return value.value(scope);
                    }
                }

                let margin = finite_where
                    .as_ref()
                    .map(|condition| condition.value(scope))
                    .transpose()?;
                match margin.map_or(Some(Greater), |margin| margin.sign()) {
                    Some(Greater) => value.value(scope),
                    Some(Less | Equal) => Ok(Value::INFINITY),
                    None => Ok(Value::Fault(UNDECIDED)),
                }
            }
        }
    }
}

impl<F: Evaluable> CompiledLaw<F> {
    fn new(law: &LawTerm, names: &[Name]) -> Result<CompiledLaw<F>, Error> {
        let (compile, built) = (
            |expr| F::compile(expr, names),
            |law| CompiledLaw::new(law, names),
        );
        let form = match law {
            LawTerm::Named(name) => LawForm::Named(name.clone()),
            LawTerm::Mixture(parts) => {
                let parts = parts
                    .iter()
                    .map(|(weight, law)| Ok((compile(weight)?, built(law)?)));
                LawForm::Mixture(parts.collect::<Result<_, Error>>()?)
            }
            LawTerm::Product(factors) => {
                LawForm::Product(factors.iter().map(built).collect::<Result<_, _>>()?)
            }
            LawTerm::Power(law, copies) => LawForm::Power(Box::new(built(law)?), compile(copies)?),
            LawTerm::Through(channel, law) => {
                LawForm::Through(channel.clone(), Box::new(built(law)?))
            }
            LawTerm::Family(Family::Bernoulli, chance) => LawForm::Bernoulli(compile(&chance[0])?),
            LawTerm::Family(..) => {
                return Err(Error::new(format!("`{law}` is on no finite alphabet")));
            }
        };
        Ok(CompiledLaw {
            source: law.written(),
            form,
        })
    }

    fn fault(&self, fault: Fault) -> LocatedFault {
        LocatedFault {
            fault,
            place: self.source.clone(),
        }
    }

    /// A weight or a chance. A negative one is the fault with this `reason`.
    fn share<N: Real>(&self, value: Value<N>, reason: &'static str) -> Result<N, LocatedFault> {
        match (value.sign(), value) {
            (Some(Greater | Equal), Value::Finite(share)) => Ok(share),
            (Some(_), _) => Err(self.fault(Fault::OutOfDomain(reason))),
            (None, _) => Err(self.fault(Fault::Undecided)),
        }
    }

    fn count<N: Real>(&self, copies: &F, scope: &Environment<N>) -> Result<usize, LocatedFault> {
        let count = copies.value(scope)?.finite().and_then(Real::as_integer);
        let count = count
            .and_then(|whole| usize::try_from(whole).ok())
            .filter(|whole| (1..MAX_LETTERS).contains(whole));
        count.ok_or_else(|| self.fault(Fault::Undecided))
    }

    fn entropy<N: Real>(&self, scope: &Environment<N>) -> Valued<N> {
        // Entropy is additive, so copies need not be written out.
        if let LawForm::Power(law, copies) = &self.form {
            return Ok(copies.value(scope)? * law.entropy(scope)?);
        }
        let support = self
            .masses(scope)?
            .into_iter()
            .filter(|mass| !mass.is_zero());
        Ok(support
            .map(Value::Finite)
            .map(|mass| -(mass.clone() * mass.log()))
            .sum())
    }

    /// The probability vector of the law.
    fn masses<N: Real>(&self, scope: &Environment<N>) -> Result<Vec<N>, LocatedFault> {
        let undecided = || self.fault(Fault::Undecided);
        let unit = || vec![N::integer(1)];
        match &self.form {
            LawForm::Named(name) => {
                let law = scope.world.and_then(|world| world.law(name));
                law.map(<[N]>::to_vec).ok_or_else(undecided)
            }

            LawForm::Mixture(parts) => {
                let (mut weights, mut rows) = (Vec::new(), Vec::new());
                for (weight, law) in parts {
                    weights.push(
                        self.share(weight.value(scope)?, "a mixture with a negative weight")?,
                    );
                    rows.push(law.masses(scope)?);
                }

                // Where no enclosure can tell, validation has had it proved that they sum to 1.
                let excess = weights
                    .iter()
                    .fold(N::integer(-1), |sum, weight| sum.add(weight));
                if excess.sign().is_some_and(|sign| sign != Equal) {
                    return Err(self.fault(Fault::OutOfDomain(
                        "a mixture whose weights do not sum to 1",
                    )));
                }
                mixed(&weights, &rows).ok_or_else(undecided)
            }

            LawForm::Product(factors) => factors.iter().try_fold(unit(), |whole, factor| {
                product(&whole, &factor.masses(scope)?).ok_or_else(undecided)
            }),

            LawForm::Power(law, copies) => {
                let factor = law.masses(scope)?;
                let mut copies = 0..self.count(copies, scope)?;
                copies
                    .try_fold(unit(), |whole, _| product(&whole, &factor))
                    .ok_or_else(undecided)
            }

            LawForm::Through(channel, input) => {
                let rows = scope
                    .world
                    .and_then(|world| world.channel(channel))
                    .ok_or_else(undecided)?;
                mixed(&input.masses(scope)?, rows).ok_or_else(undecided)
            }

            LawForm::Bernoulli(chance) => {
                let chance = chance.value(scope)?;
                let masses = [Value::integer(1) - chance.clone(), chance].into_iter();
                masses
                    .map(|mass| self.share(mass, "a chance outside [0,1]"))
                    .collect()
            }
        }
    }
}

/// Pays for this many letters, unless they are too many.
fn afford<N: Real>(letters: usize) -> Option<()> {
    (letters <= MAX_LETTERS).then_some(())?;
    meter::charge(2 * letters as u64 * N::LETTER_COST).ok()
}

/// The mixture Σ w_i row_i. `None` if the lengths do not fit.
fn mixed<N: Real>(weights: &[N], rows: &[Vec<N>]) -> Option<Vec<N>> {
    let letters = rows.first()?.len();
    (weights.len() == rows.len() && rows.iter().all(|row| row.len() == letters)).then_some(())?;
    let mass = |letter: usize| {
        let parts = weights
            .iter()
            .zip(rows)
            .map(|(weight, row)| weight.mul(&row[letter]));
        parts.fold(N::integer(0), |sum, part| sum.add(&part))
    };
    Some((0..letters).map(mass).collect())
}

fn product<N: Real>(first: &[N], second: &[N]) -> Option<Vec<N>> {
    afford::<N>(first.len().saturating_mul(second.len()))?;
    Some(
        first
            .iter()
            .flat_map(|a| second.iter().map(|b| a.mul(b)))
            .collect(),
    )
}

/// The laws of the type of some independent letters. All words of one type have one likelihood
/// ratio, so no divergence changes when they are merged.
fn by_types<N: Real>([p, q]: [&[N]; 2], copies: usize) -> Option<[Vec<N>; 2]> {
    let choose = |count: usize, more: usize| Some(count.checked_mul(copies + more)? / more);
    afford::<N>((1..p.len()).try_fold(1, choose)?)?;

    // The masses of a type so far, and the number of places that it has left to fill.
    let mut types = vec![([N::integer(1), N::integer(1)], copies)];
    for letter in 0..p.len() {
        let (masses, is_last) = ([&p[letter], &q[letter]], letter + 1 == p.len());
        let mut longer = Vec::new();
        for (mut of_type, left) in types {
            if is_last {
                let filled = |law: usize| {
                    if left == 0 {
                        of_type[law].clone()
                    } else {
                        of_type[law].mul(&masses[law].powi(left as i64))
                    }
                };
                longer.push(([0, 1].map(filled), 0));
                continue;
            }
            for taken in 0..=left {
                longer.push((of_type.clone(), left - taken));
                // From one binomial coefficient to the next.
                let ways = N::integer((left - taken) as i64).div(&N::integer(taken as i64 + 1));
                of_type = [0, 1].map(|law| of_type[law].mul(masses[law]).mul(&ways));
            }
        }
        types = longer;
    }

    Some([0, 1].map(|law| {
        types
            .iter()
            .map(|(masses, _)| masses[law].clone())
            .collect()
    }))
}
