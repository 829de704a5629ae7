//! Rules for sums over letters.

use std::collections::BTreeSet;

use super::Subgoals;
use super::divergence::{NormalisedGenerator, expand, perspective};
use crate::exact::Rat;
use crate::goal::Goal;
use crate::language::{Builtin, Claim, Comparison, End, Expr, Letter, Name, Pair, Range, Relation};
use crate::real::indexed::{Indexed, Letters, Role};
use crate::real::lower::ensure_well_formed;
use crate::real::region::Region;
use crate::rejection::{Rejection, ensure};
use crate::signs::Signs;
use crate::terms::Term;

fn indexed<'a>(region: &'a Region, name: &str) -> Result<&'a Indexed, Rejection> {
    region
        .indexed_as(name)
        .ok_or_else(|| Rejection::NotAMassOrSum(name.into()))
}

/// The letter that two different laws are of.
fn letter_of(region: &Region, [p, q]: &[Name; 2]) -> Result<Letter, Rejection> {
    match (&indexed(region, p)?.role, &indexed(region, q)?.role) {
        (Role::Mass(letter), Role::Mass(other)) if letter == other && p != q => Ok(*letter),
        _ => Err(Rejection::NotTwoMasses),
    }
}

/// A combination of sums over one letter, with weights that do not depend on it.
struct SumCombination {
    /// The goal's region, with a variable for each sum that is left over the other letters.
    region: Region,
    /// The sum over the letter of `summand` is `total`.
    summand: Term,
    total: Term,
}

impl SumCombination {
    /// Each name is that of a sum over the letter, or of a mass, which sums to 1 over it. `change`
    /// is applied to what each is the sum of.
    fn of(
        region: &Region,
        letter: Letter,
        weights: &[(Name, Expr)],
        change: impl Fn(&Term) -> Result<Term, Rejection>,
    ) -> Result<Self, Rejection> {
        let names: BTreeSet<&Name> = weights.iter().map(|(name, _)| name).collect();
        ensure(
            !weights.is_empty() && names.len() == weights.len(),
            Rejection::WeightsMismatch,
        )?;
        let every = region.for_every(letter);
        let (mut region, mut summand, mut total) = (region.clone(), Term::zero(), Term::zero());
        for (name, weight) in weights {
            let weight = every.read(weight)?;
            ensure(
                !every.letters_of(&weight).contains(&letter),
                Rejection::WeightDependsOnLetter,
            )?;
            let (at_letter, whole) = match &indexed(&every, name)?.role {
                Role::Mass(of_mass) if *of_mass == letter => {
                    (change(&Term::var(name))?, Term::one())
                }
                Role::Sum { over, summand } if over.contains(&letter) => {
                    // Finite sums may be taken in any order, so this letter's can be the outermost.
                    let others = over - &Letters::from([letter]);
                    let mut inner = change(summand)?;
                    if !others.is_empty() {
                        let partial = region.fresh(&format!("{name}_{letter}"));
                        region = region.with_sum(&partial, others, inner, &Range::default())?;
                        inner = Term::var(&partial);
                    }
                    (inner, every.variable(name)?)
                }
                Role::Mass(_) | Role::Entry | Role::Sum { .. } => {
                    return Err(Rejection::NotOverLetter(name.clone(), letter));
                }
            };
            summand = summand + weight.times(&at_letter)?;
            total = total + weight.times(&whole)?;
        }
        Ok(SumCombination {
            region,
            summand,
            total,
        })
    }
}

/// A sum has the sign that its summand has at every letter. No alphabet is empty, so this holds
/// for a strict sign too.
pub fn letterwise(goal: &Goal, letter: Letter, weights: &[(Name, Expr)]) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let SumCombination {
        region,
        summand,
        total,
    } = SumCombination::of(&goal.region, letter, weights, |term| Ok(term.clone()))?;
    // The letter is a fresh one: nothing that is known of the present one may be used.
    let every = region.for_every(letter);
    Ok(vec![
        Goal::sign(&every, every.substitute(&summand, &[])?, strict),
        Goal::sign(&goal.region, term - total, false),
    ])
}

/// For a sum of q F(p/q), with two laws p and q. If every chord of F from below 1 to above 1 is
/// nonnegative at 1, then F is above a line through (1, 0), and the sum of q times that line is 0.
pub fn chords(
    goal: &Goal,
    weights: &[(Name, Expr)],
    laws: &[Name; 2],
    ends: &[Name; 2],
) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    ensure(!strict, Rejection::StrictGoal)?;
    let letter = letter_of(&goal.region, laws)?;
    let ([p, q], [below, above]) = (laws, ends.each_ref().map(Term::var));
    let wider = (goal.region.extended(&ends[0], Range::unit())?)
        .extended(&ends[1], Range::open(Some(Rat::ONE), None))?;
    // Inside a sum over a letter that they are conditional on, the laws would not be one pair.
    let given = wider.letters_of(&(Term::var(p) + Term::var(q)));
    for (name, _) in weights {
        let over = indexed(&goal.region, name)?.as_sum().map(|(over, _)| over);
        ensure(
            over.is_none_or(|over| over.intersection(&given).all(|shared| *shared == letter)),
            Rejection::LawsDependOnSummedLetter,
        )?;
    }
    let every = wider.for_all_letters();
    let chord = |summand: &Term| {
        let is_other = |variable: &Indexed| {
            variable.letters.contains(&letter) && !laws.contains(&variable.name)
        };
        let at = |ratio: &Term| {
            let values = [(p.clone(), ratio.clone()), (q.clone(), Term::one())];
            every.substitute_checked(summand, &values)
        };
        let ratio = every.quotient(&Term::var(p), &Term::var(q))?;
        ensure(
            !every.indexed_in(summand).any(is_other)
                && (summand - Term::var(q).times(&at(&ratio)?)?).vanishes()?,
            Rejection::NotAPerspective,
        )?;
        // The height of the chord at 1, times the distance between its ends.
        Ok((&above - Term::one()).times(&at(&below)?)?
            + (Term::one() - &below).times(&at(&above)?)?)
    };
    let is_end = |(_, weight): &(Name, Expr)| {
        weight
            .free_variables()
            .iter()
            .any(|name| ends.contains(name))
    };
    ensure(!weights.iter().any(is_end), Rejection::WeightDependsOnChord)?;
    let SumCombination {
        region,
        summand,
        total,
    } = SumCombination::of(&wider, letter, weights, chord)?;
    Ok(vec![
        Goal::sign(&region, summand, false),
        Goal::sign(&goal.region, term - total, false),
    ])
}

/// Gives a name to a new sum, which is then a variable like any other.
pub fn abbreviate(goal: &Goal, name: &Name, over: &[Letter], summand: &Expr) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let summand = goal.region.for_all_letters().read(summand)?;
    let over = over.iter().copied().collect();
    let region = goal
        .region
        .with_sum(name, over, summand, &Range::default())?;
    Ok(vec![Goal::sign(&region, term.clone(), strict)])
}

/// What holds for every pair holds for two laws of one letter, whatever they are conditional on.
pub fn cite(goal: &Goal, lemma: &Expr, laws: &[Name; 2]) -> Subgoals {
    let (term, strict) = goal.as_sign()?;
    let letter = letter_of(&goal.region, laws)?;
    let mut sums = Divergences::on(&goal.region);
    let parameters = sums.parameters.clone();
    ensure_well_formed(lemma)?;
    let is_parameter = |name: &Name| parameters.range(name).is_ok();
    ensure(
        lemma.free_variables().iter().all(is_parameter),
        Rejection::LemmaMentionsSums,
    )?;
    let cells = [laws.each_ref().map(Term::var)];
    let mut leaf = |divergence: &Expr, order: Pair| {
        let generator = sums.generator(divergence, order)?;
        let name = sums.variable(divergence, &generator, Letters::from([letter]), &cells)?;
        Ok(Expr::var(&name))
    };
    let at_laws = expand(&parameters, lemma, Pair::USUAL, &mut leaf)?;
    // It is defined at these laws, so they are a pair that counts.
    let fact = sums.region.lower(&at_laws)?;
    let informed = sums.region.knowing(&fact, Signs::NONNEGATIVE, false)?;
    let claim = Comparison::new(lemma.clone(), Relation::AtLeast, Expr::integer(0));
    let mut goals = sums.convexity();
    goals.push(Goal::statement(&parameters, Claim::Compare(claim)));
    goals.push(Goal::sign(&informed, term.clone(), strict));
    Ok(goals)
}

/// A region to which variables for f-divergences are being added.
pub(super) struct Divergences {
    pub region: Region,
    pub parameters: Region,
    generators: Vec<Expr>,
}

impl Divergences {
    pub fn on(region: &Region) -> Divergences {
        Divergences {
            region: region.clone(),
            parameters: region.parameters(),
            generators: Vec::new(),
        }
    }

    /// The generator of a divergence whose laws are in this order.
    pub fn generator(
        &mut self,
        divergence: &Expr,
        order: Pair,
    ) -> Result<NormalisedGenerator, Rejection> {
        ensure(
            matches!(divergence.as_call(), Some((Builtin::Divergence(_), _))),
            Rejection::NotAnFDivergence(divergence.clone()),
        )?;
        let generator =
            NormalisedGenerator::of(&self.parameters, divergence, order != Pair::USUAL)?;
        if !self.generators.contains(&generator.formula) {
            self.generators.push(generator.formula.clone());
        }
        Ok(generator)
    }

    /// The variable for the divergence of two laws over some letters. At each value of those, the
    /// laws have the positive masses in `cells`.
    pub fn variable(
        &mut self,
        divergence: &Expr,
        generator: &NormalisedGenerator,
        over: Letters,
        cells: &[[Term; 2]],
    ) -> Result<Name, Rejection> {
        let every = self.region.for_all_letters();
        let of_cell = |[p, q]: &[Term; 2]| perspective(&every, &generator.term, p, q);
        let summand = cells.iter().map(of_cell).sum::<Result<Term, _>>()?;
        // By Jensen's inequality, and by convexity, 0 <= D <= f(0+) + f'(inf).
        let closed = |value| End {
            value,
            closed: true,
        };
        let range = Range {
            lo: Some(closed(Rat::ZERO)),
            hi: generator.bound(&self.parameters)?.map(closed),
        };
        let stem = divergence.as_call().map_or("D", |(named, _)| named.name());
        self.sum(stem, over, summand, &range)
    }

    pub fn sum(
        &mut self,
        stem: &str,
        over: Letters,
        summand: Term,
        known: &Range,
    ) -> Result<Name, Rejection> {
        let stem = format!("{stem}_{}", String::from_iter(&over));
        self.region.add_sum(&stem, over, summand, known)
    }

    /// The ranges of the variables rest on these goals.
    pub fn convexity(&self) -> Vec<Goal> {
        let convex =
            |formula: &Expr| Goal::statement(&self.parameters, Claim::Convex(formula.clone()));
        self.generators.iter().map(convex).collect()
    }
}
