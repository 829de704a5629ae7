//! Equations. One that holds by the definitions is written as a chain of equalities.

use std::collections::HashSet;
use std::mem::discriminant;

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{
    Binder, Builtin, Claim, Comparison, Expr, Function, GENERATOR_VARIABLE, Kind, Name,
    OfGenerator, OfLaws, Operator, Range, Relation,
};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Expansion, Goal, Step, Subject, SymbolRole, apply};

use super::writer::Writer;
use crate::report::proof::formula::{Constant, Speller, is_long};
use crate::report::proof::goals::{Place, Target, are_proportional};
use crate::report::proof::routine::reason;
use crate::report::proof::text::{Math, Phrase, say};

/// More quantities than this are not written out one by one.
const MOST_QUANTITIES: usize = 6;
/// The most symbols of an identity that a reader multiplies out.
const MOST_BY_HAND: usize = 80;

/// Whether the two proofs take opposite goals through the same steps, so that one text, with
/// equations, serves for both.
fn are_opposite(place: &Place) -> bool {
    let Some(twin) = place.twin else {
        return false;
    };
    if reason(place).is_some() {
        return true;
    }

    let other = &place.proof.nodes[twin];
    let premises = place.premises();
    let is_linear = matches!(
        place.step(),
        Step::Termwise { at: None, .. } | Step::Sum { .. } | Step::Solve { .. }
    );
    is_linear
        && discriminant(place.step()) == discriminant(&other.step)
        && premises.len() == other.children.len()
        && premises
            .iter()
            .all(|premise| premise.term().is_empty() || are_opposite(premise))
}

/// The goals, with one for each pair of opposite inequalities that can be told as an equation.
pub fn paired(goals: Vec<Place>) -> Vec<Place> {
    let mut kept: Vec<Place> = Vec::new();
    for goal in goals {
        if let Some(last) = kept.last_mut().filter(|last| last.twin.is_none())
            && are_proportional(&last.term(), &-goal.term())
        {
            last.twin = Some(goal.index);
            if are_opposite(last) {
                continue;
            }
            last.twin = None;
        }
        kept.push(goal);
    }
    kept
}

/// For a `subtract` that leaves two goals, or none.
pub fn subtract(writer: Writer, place: &Place, target: Target) -> Phrase {
    let premises = place.premises();
    let (Some(claim), Some(first)) = (place.comparison(), premises.first()) else {
        return target.holds("since a side is infinite".into());
    };
    if first.term().vanishes() == Ok(true) {
        return of_reals(place, claim, &target);
    }

    match &paired(premises)[..] {
        [equation] => writer.prove(equation, target),
        directions => {
            let mut said = say!(
                "{}We prove an inequality in each direction.¶",
                target.clone().announce()
            );
            for direction in directions {
                said.push(say!("{}¶", writer.prove(direction, Target::of(direction))));
            }
            said
        }
    }
}

/// An equation whose sides have one normal form.
fn of_reals(place: &Place, claim: &Comparison, target: &Target) -> Phrase {
    let mut parts = Vec::from_iter(claim.sides().into_iter().flat_map(Expr::descendants));
    parts.reverse();
    let (mut said, mut worked_out) = (Phrase::default(), claim.clone());
    for part in parts {
        if worked_out
            .sides()
            .iter()
            .any(|side| side.descendants().any(|other| other == part))
            && let Some((reasoning, value)) = simplification(place, part)
        {
            said.push(reasoning);
            worked_out = worked_out.map(|side| side.replaced(part, &value));
        }
    }

    let value = place
        .region()
        .lower(&claim.left)
        .map(|value| place.speller.term(&value));
    let middle = value.ok().filter(|value| !is_long(value));
    let links = [&claim.left, &worked_out.left]
        .into_iter()
        .chain(&middle)
        .chain([&worked_out.right, &claim.right]);
    let constants = |link: &Expr| {
        let named = |link: Expr, constant: &Constant| {
            link.replaced(&constant.body, &Expr::var(&constant.name))
        };
        place
            .proof
            .constants
            .iter()
            .fold(place.speller.expr(link), named)
    };
    let mut links = Vec::from_iter(links.map(constants));
    links.dedup();
    let chain = links
        .iter()
        .map(Math::of)
        .reduce(Math::equals)
        .unwrap_or_default();

    match (said.is_empty(), target.is_stated()) {
        (true, true) if claim.left.size() + claim.right.size() > MOST_BY_HAND => {
            say!(
                "A machine check, which multiplies out each side, gives {}.",
                chain
            )
        }
        (true, true) => say!("Simplifying each side gives {}.", chain),
        (true, false) => say!("We have {}.", chain),
        (false, _) => say!("{}Hence {}.", said, chain),
    }
}

/// The sentences that work out a call which takes more than arithmetic, and its value.
fn simplification(place: &Place, part: &Expr) -> Option<(Phrase, Expr)> {
    let (region, (name, arguments)) = (place.region(), part.as_call()?);
    let term = region.lower(part).ok()?;
    let value = place.speller.term(&term);
    let is_lambert = |atom: &Atom| {
        matches!(
            atom,
            Atom::Apply(Function::LambertW0 | Function::LambertWm1, _)
        )
    };

    match name {
        Builtin::OfGenerator(of @ (OfGenerator::F2 | OfGenerator::Sigma)) => {
            let generator = region.generator(&arguments[0]).ok()?;
            let first = generator.derivative(GENERATOR_VARIABLE).ok()?;
            let second = first.derivative(GENERATOR_VARIABLE).ok()?.reduced().ok()?;
            let at_one = region
                .derivatives(&generator, &Rat::ONE, 2)
                .ok()?
                .coefficients
                .pop()?;

            let mut speller = place.speller.clone();
            speller.region = region.with_ratio();
            let [f, second, at_one] = [generator, second, at_one].map(|term| speller.term(&term));
            let said = say!(
                "The generator is {}, so {} and {}. ",
                Math::symbols("f(x) = ").and(Math::of(&f)),
                Math::symbols("f''(x) = ").and(Math::of(&second)),
                Math::symbols("f''(1) = ").and(Math::of(&at_one))
            );
            let root = Expr::call(Function::Sqrt, [at_one.clone()]);
            Some(match of {
                OfGenerator::Sigma => (said, Expr::integer(1) / (Expr::integer(2) * root)),
                _ => (said, at_one),
            })
        }
        Builtin::Real(Function::LambertW0 | Function::LambertWm1)
            if term.find_atom(&is_lambert).is_none() =>
        {
            let equation = Math::symbols("w e^w").equals(place.math(&arguments[0]));
            let is_principal = name == Function::LambertW0.into();
            let branch = Math::symbols(if is_principal { "w >= -1" } else { "w <= -1" });
            let words = "The solution of {} with {} is {}. ";
            Some((say!(words, equation, branch, Math::of(&value)), value))
        }
        Builtin::Real(Function::Exp | Function::Log) => {
            let argument = region.lower(&arguments[0]).ok()?;
            let lambert = argument.find_atom(&is_lambert)?;
            let (w, z) = (
                Term::atom(lambert.clone()).written(),
                lambert.argument()?.written(),
            );
            let short = |expr: &Expr| Math::of(&expr.replaced(&w, &Expr::var("w")));
            let inner = Expr::call(name, [argument.written()]);
            let said = say!(
                "Let {}, so that {}. Then {}. ",
                Math::name("w").equals(Math::of(&w)),
                Math::symbols("w e^w").equals(Math::of(&z)),
                place
                    .math(part)
                    .equals(short(&inner))
                    .equals(short(&term.written()))
                    .equals(Math::of(&value))
            );
            Some((said, value))
        }
        _ => None,
    }
}

/// The term with each sum in its normal form.
fn in_moments(speller: &Speller, term: &Term) -> Term {
    let mut values = Vec::new();
    for name in term.variables() {
        if let Some(applied) = speller.symbols.application(&name)
            && let SymbolRole::Sum { normal, .. } = &applied.symbol.role
        {
            let numerals = pinsker_kernel::numerals(applied.letters.len());
            values.push((
                name,
                speller
                    .symbols
                    .relettered(normal, &numerals, &applied.letters),
            ));
        }
    }
    let mut variables = term.variables();
    variables.extend(values.iter().flat_map(|(_, value)| value.variables()));
    let substituted = speller
        .region_with(variables, false)
        .substitute(term, &values);
    substituted.unwrap_or_else(|_| term.clone())
}

/// The kernel's sum for a quantity, without the terms Q(x) - P(x) that it adds to a KL divergence.
fn as_defined(quantity: &Expr, sum: Expr) -> Expr {
    let text = quantity.to_string();
    let is_kl = !quantity.is_operation() && (text.starts_with("KL(") || text.ends_with("(KL)"));
    let Some((_, _, body)) = sum.as_binder().filter(|_| is_kl) else {
        return sum;
    };
    let has_logarithm = |part: &Expr| part.calls(|name| name == Function::Log.into());
    let mut first = body;
    while let Kind::Binary(Operator::Add | Operator::Sub, left, right) = first.kind()
        && !has_logarithm(right)
    {
        first = left;
    }
    let is_one_term =
        matches!(first.kind(), Kind::Binary(Operator::Mul, _, last) if last.as_call().is_some());
    if is_one_term {
        sum.replaced(body, first)
    } else {
        sum
    }
}

/// Each quantity of the term, with its value once its sums are multiplied out.
fn written_out(speller: &Speller, term: &Term) -> Vec<Math> {
    let mut bare = speller.clone();
    bare.quantities.clear();

    let mut chains: Vec<(Expr, Math)> = Vec::new();
    for variable in term.variables() {
        let quantity = speller
            .quantities
            .iter()
            .find(|known| known.variable == variable);
        let value = quantity.map_or(Term::var(&variable), |quantity| quantity.value());
        let (name, normal) = (
            speller.term(&value),
            bare.term(&in_moments(speller, &value)),
        );
        if name.is_same_up_to_bound_names(&normal) {
            continue;
        }
        match chains.iter_mut().find(|(known, _)| *known == normal) {
            Some((_, chain)) => *chain = chain.clone().equals(Math::of(&name)),
            None => {
                // The sum as it is defined stands between its name and its normal form.
                let defined = as_defined(&name, bare.term(&value));

                let is_split = normal.as_binder().is_none()
                    && normal.calls(|name| name == Function::Log.into());
                let is_shown = is_split
                    && defined.as_binder().is_some()
                    && !defined.is_same_up_to_bound_names(&name)
                    && !is_long(&defined);
                let links = [Some(&name), is_shown.then_some(&defined), Some(&normal)];
                let chain = links
                    .into_iter()
                    .flatten()
                    .map(Math::of)
                    .reduce(Math::equals);
                chains.push((normal.clone(), chain.unwrap_or_default()));
            }
        }
    }
    chains.into_iter().map(|(_, chain)| chain).collect()
}

/// "Writing out the sums, we have …", or nothing if that would be too long.
pub fn expansion(speller: &Speller, term: &Term) -> Phrase {
    let chains = written_out(speller, term);
    let is_short = |chain: &Math| !chain.expressions().into_iter().any(is_long);
    match chains.len() {
        1..=MOST_QUANTITIES if chains.iter().all(is_short) => {
            let calls = |function: Function| {
                let mut parts = chains.iter().flat_map(Math::expressions);
                parts.any(|part| part.calls(|name| name == function.into()))
            };
            let mut actions = vec![say!("writing out the sums")];
            let has_middle = chains.iter().any(|chain| chain.expressions().len() > 2);
            actions.extend(
                (has_middle && calls(Function::Log)).then(|| say!("splitting the logarithms")),
            );
            actions.extend(calls(Function::Min).then(|| say!("using $min(u,v) = (u+v-|u-v|)/2$")));
            actions.extend(calls(Function::Max).then(|| say!("using $max(u,v) = (u+v+|u-v|)/2$")));
            if actions.len() > 1 {
                actions.push(say!("using that each law has mass 1"));
            }
            let actions = Phrase::listed(actions, "and").capitalised();
            say!("{}, we have {}. ", actions, Phrase::listed(chains, "and"))
        }
        _ => Phrase::default(),
    }
}

/// For a statement whose sides the kernel finds equal as it reads their definitions.
pub fn by_definitions(place: &Place, using: &Expansion, target: &Target) -> Phrase {
    let alone = Step::Expand(Expansion {
        hypotheses: Vec::new(),
        ..using.clone()
    });
    let is_closed = |goals: Vec<Goal>| goals.iter().all(|goal| goal.as_sign().is_err());
    let grounds = if using.hypotheses.is_empty() || apply(place.goal(), &alone).is_ok_and(is_closed)
    {
        "the definitions"
    } else {
        "the definitions and the hypotheses"
    };
    let direct = || target.holds(say!("by {}", grounds));
    let Some(claim) = place
        .comparison()
        .filter(|claim| claim.relation == Relation::Equal)
    else {
        return direct();
    };

    if let Some(factor) = claim.sides().into_iter().find_map(common_factor)
        && claim
            .sides()
            .iter()
            .all(|side| matches!(side.as_call(), Some((Builtin::OfLaws(OfLaws::Between), _))))
    {
        let words = "The factor {} of both laws cancels in the ratio of their masses, and its own \
                     masses sum to 1. So {}.";
        return say!(words, place.math(&factor), target.stated_as(place.claim()));
    }

    // The kernel leaves no goal for the equation, so it is asked about each side.
    let mut values = Vec::new();
    for side in claim.sides() {
        let bound = place.region().fresh("bound");
        let Ok(region) = place.region().extended(&bound, Range::default()) else {
            return direct();
        };
        let question = Comparison::new(Expr::var(&bound), Relation::AtMost, side.clone());
        let mut goal = Goal::statement(&region, Claim::Compare(question));
        if let (Subject::Statement { given, .. }, Ok((_, hypotheses))) =
            (&mut goal.subject, place.goal().as_statement())
        {
            given.clone_from(hypotheses);
        }
        let goals = apply(&goal, &Step::Expand(using.clone())).unwrap_or_default();
        let Some(case) = goals.iter().rfind(|goal| goal.as_sign().is_ok()) else {
            return direct();
        };

        let mut speller = place.speller.clone();
        (speller.region, speller.symbols) = (case.region.clone(), case.region.symbols());
        speller.letters.extend(
            case.region
                .letters()
                .iter()
                .map(|letter| letter.name.clone()),
        );
        let value = case
            .as_sign()
            .map(|(term, _)| term + &Term::var(&bound))
            .unwrap_or_default();
        if value.mentions(&bound) {
            return direct();
        }
        values.push(speller.term(&in_moments(&speller, &value)));
    }

    let [left, right] = claim.sides().map(|side| place.math(side));
    let middle = values
        .into_iter()
        .min_by_key(Expr::size)
        .filter(|value| !is_long(value));
    match middle {
        Some(middle) => {
            let is_new = |middle: &Expr| {
                // A sum may be a side with the terms of its summand in another order.
                let is_it = |side: &&Expr| {
                    side.to_string() == middle.to_string()
                        || (matches!(side.as_binder(), Some((Binder::Sum, ..)))
                            && sorted(side) == sorted(middle))
                };
                !claim.sides().iter().any(is_it)
            };
            if middle.to_string().contains("ind(") {
                place.proof.has_zero_masses.set(true);
            }
            let chain = match is_new(&middle) {
                true => left.equals(Math::of(&middle)).equals(right),
                false => left.equals(right),
            };
            let words = match is_new(&middle)
                || claim.right != Expr::integer(0)
                || matches!(claim.left.as_binder(), Some((Binder::Probability, ..)))
            {
                true => "By {}, {}.",
                false => {
                    "Write out the sums by {}. As each law has mass 1, the terms cancel, and {}."
                }
            };
            say!(words, grounds, target.stated_as(chain))
        }
        None => direct(),
    }
}

/// The names in an expression, in order.
fn sorted(expr: &Expr) -> Vec<&Name> {
    let mut names = Vec::from_iter(expr.descendants().filter_map(Expr::as_named));
    names.sort();
    names
}

/// The law that is a factor of both products which a divergence compares.
fn common_factor(side: &Expr) -> Option<Expr> {
    let (Builtin::OfLaws(OfLaws::Between), [_, first, second]) = side.as_call()? else {
        return None;
    };
    let (Kind::Binary(Operator::Mul, a, b), Kind::Binary(Operator::Mul, c, d)) =
        (first.kind(), second.kind())
    else {
        return None;
    };
    [(a, c), (b, d)]
        .into_iter()
        .find(|(one, other)| one == other)
        .map(|(factor, _)| factor.clone())
}

/// The number of the term's sums that have logarithms in their summands.
pub fn sums_of_logarithms(speller: &Speller, term: &Term) -> usize {
    let is_logarithm = |atom: &Atom| matches!(atom, Atom::Apply(Function::Log, _));
    let has_logarithm = |name: &Name| {
        let summand = speller.symbols.role(name).and_then(SymbolRole::summand);
        summand.is_some_and(|summand| summand.powers().any(|(atom, _)| is_logarithm(atom)))
    };
    let variables = term.variables();
    let in_moments = variables
        .iter()
        .map(|name| in_moments(speller, &Term::var(name)));
    in_moments
        .filter(|sum| sum.variables().iter().any(has_logarithm))
        .count()
}

/// The most letters that a sum of the term runs over, once it is multiplied out.
pub fn depth(speller: &Speller, term: &Term) -> usize {
    let variables = in_moments(speller, term).variables();
    let roles = variables
        .iter()
        .filter_map(|name| speller.symbols.role(name));
    roles
        .map(|role| role.over().len())
        .max()
        .unwrap_or_default()
}

/// The number of the statement's quantities that are sums of logarithms.
pub fn quantities_with_logarithms(speller: &Speller) -> usize {
    let quantities = speller.symbols.quantities.iter();
    let with_logarithms = quantities.filter(|(_, value)| sums_of_logarithms(speller, value) > 0);
    HashSet::<String>::from_iter(with_logarithms.map(|(written, _)| written.to_string())).len()
}
