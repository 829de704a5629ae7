//! The divergences, entropies, means and sums of laws with no zero mass, as variables.

use super::divergence::{expand, perspective};
use super::sums::Divergences;
use super::tables::{Tables, label, positive_mass};
use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{
    Builtin, Comparison, Divergence, End, Expr, Function, LawTerm, Name, OfLaws, OfPair, Pair,
    Quantity, Range, Signature,
};
use crate::real::indexed::{Indexed, Letters, Role};
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

type Unfolded = Result<Expr, Rejection>;
type Two<'a> = [&'a LawTerm; 2];

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq)]
enum MassPlace {
    Outside,
    InSum,
    /// A letter with no mass does not count in a mean, so the argument must stay finite there while
    /// the masses go to their limits. It does if it is defined for each g inside (0,1).
    InMean,
}

pub(super) struct MassVariables<'a> {
    tables: Tables<'a>,
    sums: Divergences,
}

fn named(divergence: Divergence) -> Expr {
    Expr::divergence(divergence, [])
}

fn at_least_one() -> Range {
    Range {
        lo: Some(End {
            value: Rat::ONE,
            closed: true,
        }),
        hi: None,
    }
}

impl<'a> MassVariables<'a> {
    pub fn new(
        parameters: &Region,
        signature: Signature,
        whole: Vec<&'a Name>,
    ) -> Result<Self, Rejection> {
        let (tables, region) = Tables::new(parameters, signature, whole)?;
        Ok(MassVariables {
            tables,
            sums: Divergences::on(&region),
        })
    }

    pub fn region(&self) -> &Region {
        &self.sums.region
    }

    pub fn convexity(&self) -> Vec<Goal> {
        self.sums.convexity()
    }

    pub fn check(&self, law: &LawTerm) -> Result<(), Rejection> {
        self.tables.check(law)
    }

    /// Its divergences name their laws.
    pub fn comparison(&mut self, claim: &Comparison) -> Result<Comparison, Rejection> {
        let left = self.expression(&claim.left, MassPlace::Outside)?;
        Ok(Comparison::new(
            left,
            claim.relation,
            self.expression(&claim.right, MassPlace::Outside)?,
        ))
    }

    fn expression(&mut self, expr: &Expr, place: MassPlace) -> Unfolded {
        let parameters = self.tables.parameters.clone();
        expand(&parameters, expr, Pair::USUAL, &mut |leaf, _| {
            leaf.laws()
                .iter()
                .try_for_each(|law| self.tables.check(law))?;
            match (leaf.as_between(), leaf.as_entropy(), leaf.as_call()) {
                (_, _, Some((Builtin::Quantity(quantity), arguments))) => {
                    self.quantity(quantity, arguments, place)
                }
                (Some((name, [p, q])), ..) if place != MassPlace::InMean => {
                    self.between(name, [&p, &q])
                }
                (_, Some(law), _) if place != MassPlace::InMean => self.entropy(&law),
                _ => Err(Rejection::NoRuleHere(leaf.clone())),
            }
        })
    }

    fn between(&mut self, name: &Expr, laws @ [p, q]: Two) -> Unfolded {
        let (one, two) = (|| Expr::integer(1), || Expr::integer(2));
        let parameters = &self.tables.parameters;
        let (builtin, arguments) = name.as_call().ok_or(Rejection::NoDivergence)?;
        let blocks = self.blocks(laws);
        Ok(match builtin {
            Builtin::OfPair(OfPair::Renyi) | Builtin::Divergence(Divergence::Alpha) => {
                let (order, is_renyi) = (&arguments[0], builtin == OfPair::Renyi.into());
                let value = parameters.lower(order)?;
                match value.as_rat() {
                    Some(value) if value == Rat::ONE => {
                        return self.between(&named(Divergence::Kl), laws);
                    }
                    Some(value) if value.is_zero() && !is_renyi => {
                        return self.between(&named(Divergence::Kl), [q, p]);
                    }
                    _ => {}
                }
                parameters.require(
                    &value,
                    if is_renyi {
                        Signs::POSITIVE
                    } else {
                        Signs::NONZERO
                    },
                )?;
                parameters.require(&(value - Term::one()), Signs::NONZERO)?;
                let (sum, below) = (self.power_sum(order, laws)?, order.clone() - one());
                if is_renyi {
                    Expr::call(Function::Log, [sum]) / below
                } else {
                    (sum - one()) / (order.clone() * below)
                }
            }
            Builtin::OfPair(OfPair::Bhattacharyya) => self.power_sum(&(one() / two()), laws)?,
            Builtin::Divergence(Divergence::ReverseKl) => {
                self.between(&named(Divergence::Kl), [q, p])?
            }
            Builtin::Divergence(Divergence::Hellinger) if blocks.is_some() => {
                two() - two() * self.power_sum(&(one() / two()), laws)?
            }
            Builtin::Divergence(Divergence::Chi2) if blocks.is_some() => {
                self.power_sum(&two(), laws)? - one()
            }
            // The logarithm of a product of ratios is the sum of their logarithms.
            Builtin::Divergence(Divergence::Kl) if let Some(blocks) = blocks => {
                let mut sum = Vec::new();
                for (laws, copies) in blocks {
                    sum.push(
                        copies
                            .into_iter()
                            .fold(self.between(name, laws)?, |own, copies| {
                                copies.clone() * own
                            }),
                    );
                }
                sum.into_iter().reduce(|a, b| a + b).unwrap_or_else(one)
            }
            Builtin::Divergence(_) => self.divergence(name, laws)?,
            Builtin::OfPair(OfPair::RatioMax) => {
                self.extreme(name, laws, at_least_one(), |ratio, [p, q]| {
                    Ok(ratio.times(&q)? - p)
                })?
            }
            Builtin::OfPair(OfPair::RatioMin) => {
                self.extreme(name, laws, positive_mass(), |ratio, [p, q]| {
                    Ok(p - ratio.times(&q)?)
                })?
            }
            other => return Err(Rejection::NoRuleFor(other.name().into())),
        })
    }

    /// The independent parts of two products or two powers, each with its number of copies. They
    /// are on one alphabet, so the parts are too if they are as many and as long.
    fn blocks<'b>(&self, laws: Two<'b>) -> Option<Vec<(Two<'b>, Option<&'b Expr>)>> {
        let alphabet = |law| self.tables.signature.alphabet(law);
        match laws {
            [LawTerm::Power(p, copies), LawTerm::Power(q, same)] if copies == same => {
                Some(vec![([&**p, &**q], Some(copies))])
            }
            [LawTerm::Product(first), LawTerm::Product(second)] if first.len() == second.len() => {
                let block = |(p, q)| (alphabet(p) == alphabet(q)).then_some(([p, q], None));
                first.iter().zip(second).map(block).collect()
            }
            _ => None,
        }
    }

    /// The sum of p^a q^(1-a). Over a product of alphabets, it is the product of the sums.
    fn power_sum(&mut self, order: &Expr, laws: Two) -> Unfolded {
        let one = || Expr::integer(1);
        if laws[0] == laws[1] {
            return Ok(one());
        } else if let Some(blocks) = self.blocks(laws) {
            let mut product = Vec::new();
            for (laws, copies) in blocks {
                product.push(
                    copies
                        .into_iter()
                        .cloned()
                        .fold(self.power_sum(order, laws)?, Expr::pow),
                );
            }
            return Ok(product.into_iter().reduce(|a, b| a * b).unwrap_or_else(one));
        }
        let parameters = self.tables.parameters.clone();
        let value = parameters.lower(order)?;
        if value == Rat::HALF.into() {
            return Ok(
                one() - self.divergence(&named(Divergence::Hellinger), laws)? / Expr::integer(2)
            );
        } else if value == Rat::from(2).into() {
            return Ok(one() + self.divergence(&named(Divergence::Chi2), laws)?);
        }
        // It is the mean under Q of (p/q)^a, which Jensen's inequality compares with 1.
        let range = match parameters
            .sign(&value)?
            .times(parameters.sign(&(&value - Term::one()))?)
        {
            Signs::POSITIVE => at_least_one(),
            Signs::NEGATIVE => positive_mass(),
            _ => Range::positive(),
        };
        let (order, alpha) = (
            value.written(),
            Expr::divergence(Divergence::Alpha, [value.written()]),
        );
        let meaning = one() + order.clone() * (order.clone() - one()) * Expr::between(alpha, laws);
        self.variable("Z", meaning, &laws, range, |every, masses| {
            let [p, q] = [0, 1].map(|law| masses[law].written());
            every.lower(&(p.pow(order.clone()) * q.pow(one() - order.clone())))
        })
    }

    fn divergence(&mut self, name: &Expr, mut laws: Two) -> Unfolded {
        let generator = self.sums.generator(name, Pair::USUAL)?;
        let builtin = name.as_call().map(|(builtin, _)| builtin);
        if matches!(builtin, Some(Builtin::Divergence(own)) if own.is_symmetric()) {
            laws.sort_by_key(|law| law.to_string());
        }
        // 0 <= D <= (f(0+) + f'(inf)) TV, and TV < 1.
        let range = Range::nonnegative().meet(&Range::open(
            None,
            generator.bound(&self.tables.parameters)?,
        ));
        let (stem, meaning) = (
            builtin.map_or("D", Builtin::name),
            Expr::between(name.clone(), laws),
        );
        self.variable(stem, meaning, &laws, range, |every, masses| {
            perspective(every, &generator.term, &masses[0], &masses[1])
        })
    }

    /// Entropy is additive over independent parts.
    fn entropy(&mut self, law: &LawTerm) -> Unfolded {
        match law {
            LawTerm::Power(law, copies) => Ok(copies.clone() * self.entropy(law)?),
            LawTerm::Product(factors) => {
                factors.iter().try_fold(Expr::integer(0), |sum, factor| {
                    Ok(sum + self.entropy(factor)?)
                })
            }
            _ => {
                let meaning = Expr::call(OfLaws::Entropy, [law.written()]);
                self.variable(
                    "H",
                    meaning,
                    &[law],
                    Range::nonnegative(),
                    |every, masses| Ok(-masses[0].times(&every.log(&masses[0])?)?),
                )
            }
        }
    }

    /// The letters and the masses of some laws on one alphabet, if each has a term.
    fn masses(&mut self, laws: &[&LawTerm]) -> Result<Option<(Letters, Vec<Term>)>, Rejection> {
        let masses = laws
            .iter()
            .map(|law| self.tables.mass(&mut self.sums.region, law));
        let masses = masses.collect::<Result<Option<Vec<Term>>, _>>()?;
        Ok(self.tables.letters(laws[0]).zip(masses))
    }

    /// For a sum over the letters of some laws, whose value is `meaning`.
    fn variable(
        &mut self,
        stem: &str,
        meaning: Expr,
        laws: &[&LawTerm],
        range: Range,
        summand: impl FnOnce(&Region, &[Term]) -> Result<Term, Rejection>,
    ) -> Unfolded {
        let stem = format!(
            "{stem}_{}",
            String::from_iter(laws.iter().map(|law| label(law)))
        );
        let Some((over, masses)) = self.masses(laws)? else {
            return self.number(&stem, meaning, range, |_| Ok(None));
        };
        let summand = summand(&self.sums.region.for_all_letters(), &masses)?;
        Ok(Expr::var(
            &self.sums.region.add_sum(&stem, over, summand, &range)?,
        ))
    }

    /// For the largest or the least ratio. `bound` is what is then nonnegative at every letter.
    fn extreme(
        &mut self,
        name: &Expr,
        laws: Two,
        range: Range,
        bound: fn(Term, [Term; 2]) -> Result<Term, Rejection>,
    ) -> Unfolded {
        let masses = self
            .masses(&laws)?
            .and_then(|(_, own)| <[Term; 2]>::try_from(own).ok());
        let stem = format!("{name}_{}{}", label(laws[0]), label(laws[1]));
        self.number(&stem, Expr::between(name.clone(), laws), range, |ratio| {
            masses.map(|masses| bound(ratio, masses)).transpose()
        })
    }

    /// For a quantity that is no sum.
    fn number(
        &mut self,
        stem: &str,
        meaning: Expr,
        natural: Range,
        bound: impl FnOnce(Term) -> Result<Option<Term>, Rejection>,
    ) -> Unfolded {
        let region = &mut self.sums.region;
        let is_it =
            |own: &&Indexed| matches!(&own.role, Role::Quantity { of, .. } if *of == meaning);
        if let Some(same) = region.indexed().iter().find(is_it) {
            return Ok(Expr::var(&same.name));
        }
        let name = region.fresh(stem);
        let role = Role::Quantity {
            of: meaning,
            bound: bound(Term::var(&name))?,
        };
        *region = region.with_indexed(Indexed {
            name: name.clone(),
            letters: Letters::new(),
            natural,
            role,
        })?;
        Ok(Expr::var(&name))
    }

    fn table(&self, name: &str) -> Result<Term, Rejection> {
        let variable = self.tables.variable(name);
        variable.ok_or(Rejection::NoFreeAlphabet)
    }

    fn quantity(&mut self, quantity: Quantity, arguments: &[Expr], place: MassPlace) -> Unfolded {
        let (p, q) = (self.table("P")?, self.table("Q")?);
        let over = self.sums.region.letters_of(&p);
        Ok(match (quantity, place) {
            (Quantity::FunctionValue, MassPlace::InSum | MassPlace::InMean) => {
                self.table("g")?.written()
            }
            (Quantity::MassUnderP, MassPlace::InSum) => p.written(),
            (Quantity::MassUnderQ, MassPlace::InSum) => q.written(),
            (Quantity::LeastMass, MassPlace::Outside | MassPlace::InSum) => {
                let meaning = Expr::call(Builtin::Quantity(quantity), []);
                self.number("QMIN", meaning, positive_mass(), |least| {
                    Ok(Some(q - least))
                })?
            }
            (Quantity::Sum, MassPlace::Outside | MassPlace::InSum) => {
                let summand = self.expression(&arguments[0], MassPlace::InSum)?;
                let every = self.sums.region.for_all_letters();
                let summand = every.lower(&summand)?;
                let range = every.sign(&summand)?.range();
                Expr::var(&self.sums.region.add_sum("S", over, summand, &range)?)
            }
            (Quantity::MeanUnderP | Quantity::MeanUnderQ, _) => {
                let value = self.expression(&arguments[0], MassPlace::InMean)?;
                let mass = if quantity == Quantity::MeanUnderP {
                    p
                } else {
                    q
                };
                self.mean(
                    quantity.name(),
                    over,
                    &mass,
                    &self.sums.region.lower(&value)?,
                )?
            }
            _ => return Err(Rejection::NoRuleFor(quantity.name().into())),
        })
    }

    fn mean(&mut self, stem: &str, over: Letters, mass: &Term, value: &Term) -> Unfolded {
        let g = self.table("g")?;
        let name = g.variables().pop_first();
        let affine = name.and_then(|name| value.linear_in(&name));
        let region = &mut self.sums.region;
        // A mean is linear, and lies between the extremes of what it is a mean of.
        if let Some((slope, constant)) = affine {
            ensure(
                region.letters_of(&(&slope + &constant)).is_empty(),
                Rejection::CoefficientDependsOnLetter,
            )?;
            let mean = region.add_sum(stem, over, mass.times(&g)?, &Range::unit())?;
            return Ok((slope.times(&Term::var(&mean))? + constant).written());
        }
        let (lo, hi) = region.enclose(value, 32)?.ends();
        let closed = |value| End {
            value,
            closed: true,
        };
        let range = Range {
            lo: lo.map(closed),
            hi: hi.map(closed),
        }
        .meet(&region.sign(value)?.range());
        Ok(Expr::var(&region.add_sum(
            stem,
            over,
            mass.times(value)?,
            &range,
        )?))
    }
}
