//! A goal about the masses of single letters, as a lemma about their ratios.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Region, Signs};

use crate::search::prove::real::ratios::{Lemma, by_convexity};
use crate::search::prove::search::Search;
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::summands::letters_in_order;

/// The names of the ratios at the first letter, the second and the third.
const RATIOS: [&str; 3] = ["r", "a", "b"];

/// The term is homogeneous in the masses of each letter, so the reference mass is a factor.
pub fn in_ratios(search: &Search, goal: &Goal, term: &Term) -> Found {
    let region = &goal.region;
    let (mut lemma, mut weight) = (Lemma::on(goal), Term::one());
    let (mut values, mut ratios) = (Vec::new(), Vec::new());
    for (letter, stem) in letters_in_order(region).into_iter().zip(RATIOS) {
        let masses = region
            .indexed_in(term)
            .filter(|variable| variable.is_mass_of(letter));
        let masses: Vec<Name> = masses.map(|mass| mass.name.clone()).collect();
        let Some((reference, others)) = masses.split_last() else {
            continue;
        };
        weight = weight.times(&Term::var(reference))?;
        values.push((reference.clone(), Term::one()));
        for mass in others {
            let ratio = lemma.bind(stem, Expr::var(mass) / Expr::var(reference))?;
            values.push((mass.clone(), Term::var(&ratio)));
            ratios.push(ratio);
        }
    }
    let in_ratios = lemma.region.substitute(term, &values)?;
    // The root of a constant is as good as any positive number.
    let mut written = in_ratios.written();
    for (root, inner) in constant_roots(region, &in_ratios) {
        let square = Expr::var(&lemma.bind("k", root)?).pow(Expr::integer(2));
        written = written.replaced(&inner, &square);
    }
    let next = |index, subgoal: &Goal| match index {
        0 => by_convexity(search, subgoal, &ratios, ratios.len(), &[]),
        _ => Err(Stuck::at(subgoal)),
    };
    search.by_then(goal, lemma.step(written, &weight), &next)
}

/// The square roots of positive sums of whole sums, each with what is under it.
pub fn constant_roots(region: &Region, term: &Term) -> Vec<(Expr, Expr)> {
    let is_constant = |inner: &Term| {
        let mut variables = region.indexed_in(inner).peekable();
        variables.peek().is_some()
            && variables.all(|variable| variable.letters.is_empty())
            && inner
                .variables()
                .iter()
                .all(|name| region.range(name).is_ok())
            && region.require(inner, Signs::POSITIVE).is_ok()
    };
    let root = |atom: &Atom| match atom {
        Atom::Base(inner) if is_constant(inner) => {
            let root = Term::atom_power(atom.clone(), &Rat::HALF).ok()?;
            Some((root.written(), inner.written()))
        }
        _ => None,
    };
    term.atoms().into_iter().filter_map(root).collect()
}
