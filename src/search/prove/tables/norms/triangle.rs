//! The triangle inequality, for a goal in which one absolute value is to be at most some others.

use pinsker_kernel::Goal;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Function, Range};
use pinsker_kernel::terms::{Atom, Term};

use crate::search::prove::real::ratios::Lemma;
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};

const MAX_SIDES: usize = 4;

pub fn by_triangle(search: &Search, goal: &Goal) -> Found {
    let (region, term) = (&goal.region, goal.as_sign()?.0);
    let is_kink = |atom: &Atom, power: &Rat| matches!(atom, Atom::Abs(_)) && *power == Rat::ONE;

    let (mut sides, mut longest) = (Vec::new(), Vec::new());
    for (kink, weight) in term.collect_by(is_kink) {
        if let [(Atom::Abs(inner), _)] = kink.factors() {
            match region.is_nonpositive(&-&weight) {
                true => sides.push((weight, inner.clone())),
                false => longest.push((weight, inner.clone())),
            }
        }
    }
    let ([(scale, longest)], 2..=MAX_SIDES) = (&longest[..], sides.len()) else {
        return Err(Stuck::default());
    };
    let scale = scale.as_rat().ok_or_else(Stuck::default)?.abs();

    for turns in 0..1usize << sides.len() {
        let (mut turned, mut sum) = (Vec::new(), Term::zero());
        for (place, (weight, side)) in sides.iter().enumerate() {
            let side = if turns >> place & 1 == 1 {
                -side
            } else {
                side.clone()
            };
            let weight = weight.scaled(&scale.recip());
            sum = sum + weight.times(&side)?;
            turned.push((weight, side));
        }
        if sum == *longest {
            return with_sides(search, goal, &turned, &scale.into());
        }
    }
    Err(Stuck::default())
}

/// Takes away a multiple of Σ w |u| - |Σ w u|, for sides u with weights w.
fn with_sides(search: &Search, goal: &Goal, sides: &[(Term, Term)], scale: &Term) -> Found {
    let size = |expr: Expr| Expr::call(Function::Abs, [expr]);
    let (mut lemma, mut sizes, mut signed) = (Lemma::on(goal), Vec::new(), Vec::new());
    for (weight, side) in sides {
        let mut weight = weight.written();
        if !weight.free_variables().is_empty() {
            weight = Expr::var(&lemma.bind_within("w", Range::nonnegative(), weight)?);
        }
        let side = Expr::var(&lemma.bind_within("u", Range::default(), side.written())?);
        sizes.push(weight.clone() * size(side.clone()));
        signed.push(weight * side);
    }

    let total = |parts: Vec<Expr>| {
        parts
            .into_iter()
            .reduce(|a, b| a + b)
            .expect("there are sides")
    };
    let step = lemma.step(total(sizes) - size(total(signed)), scale);
    search.by_all(goal, step, &|subgoal| match subgoal.region.has_symbols() {
        false => search.prove(subgoal),
        true => Err(Stuck::at(subgoal)),
    })
}
