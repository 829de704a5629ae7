//! Cites a claim about any two laws and any function, for two laws of the problem and its loss.
//!
//! For a claim about all the samples, the index of a uniform sample is part of the letter. Each
//! mean and each f-divergence is then the mean of those of the samples.

use std::slice::from_ref;

use pinsker_evaluate::names;
use pinsker_kernel::Zeros;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Name, Object, Parsed, Quantity, Setting, Statement};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Choice, Fact, Goal, Invocation, NamedLetter, Region, Signs, Step, SymbolRole, stem,
};

use super::problem::{
    Problem, SAMPLE, W, Y, Z, by_invoking, letters, nothing_more, product, take_sum,
};
use crate::budget::HALF;
use crate::search::numeric::constraints;
use crate::search::prove::attempt::apply;
use crate::search::prove::forms::{conditions, oriented};
use crate::search::prove::search::{Search, Then, attempt};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::reals::as_real_numbers;
use crate::search::prove::tables::shapes::{
    IN_MOMENTS, bound_alphabets, in_moments, is_sum, names_of, new_letters, one_sum, term_at,
};

/// The lemma's real variables are those of the goal.
pub fn by_pair_lemma(
    search: &Search,
    goal: &Goal,
    lemma: &Parsed,
    name: Quantity,
    is_pooled: bool,
) -> Found {
    let cite = |goal: &Goal, lemma: &Parsed, then: Then| {
        by_invoking(
            search,
            goal,
            invocation(goal, lemma, name, is_pooled)?,
            then,
        )
    };
    if lemma.setting() == Setting::PAIR {
        return cite(goal, lemma, &|case| with_lemma(search, goal, case));
    }

    // A lemma that says nothing gives the two means their symbols, for the facts to speak of.
    let means = Statement::new("0 <= EP(g)+EQ(g)")
        .parse_plain()
        .expect("it is well formed");
    cite(goal, &means, &|named| {
        let (steps, known) = with_facts_about_risks(search, named, name, is_pooled)?;
        let rest = match apply(&known, &Step::EVIDENT) {
            Ok(_) => vec![Step::EVIDENT],
            Err(_) if let Ok(steps) = by_linear_facts(search, &known) => steps,
            Err(_) => cite(&known, lemma, &|case| with_lemma(search, &known, case))?,
        };
        Ok([steps, rest].concat())
    })
}

/// Data processing: the laws that `name` compares are on W and Z, and one of these is summed out.
pub fn by_marginals(
    search: &Search,
    goal: &Goal,
    name: Quantity,
    divergence: &Expr,
    forgets_hypothesis: bool,
) -> Found {
    let (kept, summed) = if forgets_hypothesis {
        ("z", "w")
    } else {
        ("w", "z")
    };
    let [first, second] = ["P", "Q"].map(|law| format!("law({kept}: sum({summed}: {law}(w,z)))"));
    let lemma = Statement::new(format!(
        "{divergence}({first}||{second}) <= {divergence}(P||Q)"
    ))
    .domain("P, Q in laws(W,Z)")
    .parse_plain()
    .map_err(|_| Stuck::default())?;

    let Invocation {
        values, alphabets, ..
    } = invocation(goal, &lemma, name, false)?;
    let alphabets = Vec::from_iter(alphabets.concat().into_iter().map(|factor| vec![factor]));
    let invocation = Invocation {
        lemma,
        alphabets,
        values,
    };
    by_invoking(search, goal, invocation, &|case| {
        with_lemma(search, goal, case)
    })
}

/// Bounds each sum of losses by the number of samples. Writes the risk under the test law as the
/// one under the training law, which the lemma has, and the shift between them.
fn with_facts_about_risks(
    search: &Search,
    goal: &Goal,
    name: Quantity,
    is_pooled: bool,
) -> Result<(Vec<Step>, Goal), Stuck> {
    let (region, test_law) = (&goal.region, Problem(&goal.region).test(Z)?);
    let (mut steps, mut goal) = (Vec::new(), goal.clone());
    let (mut own_sample, mut test, mut fresh, mut shift) = (None, None, None, None);

    for sum in region.ranges().keys().filter(|sum| is_sum(region, sum)) {
        let used = region.symbols().used_by(&[&Term::var(sum)]);
        if used
            .iter()
            .all(|(_, symbol)| symbol.role != SymbolRole::Function)
        {
            continue;
        }
        let letters = new_letters(region, &bound_alphabets(region, sum));
        let summand = term_at(region, sum, &names_of(&letters));
        let is_loss = |name: &Name| region.symbols().role(name) == Some(&SymbolRole::Function);
        let loss = summand.variables().into_iter().find(is_loss);
        let Some((mass, _)) = loss.and_then(|loss| summand.linear_in(&loss)) else {
            shift = Some(sum.clone());
            continue;
        };

        // A sum of several terms keeps the share of a sample inside it.
        let mut total = Term::var(sum);
        if is_pooled && matches!(region.symbols().role(sum), Some(SymbolRole::Sum { .. })) {
            total = total.times(&size(region)?)?;
        }
        let scale = total
            .linear_in(sum)
            .map(|(scale, _)| scale)
            .unwrap_or_default();

        if letters.len() == 2 + usize::from(is_pooled) {
            own_sample = Some(Term::var(sum));
        } else {
            let is_of_test = used.iter().any(|(law, _)| {
                test_law
                    .variables()
                    .iter()
                    .any(|mass| stem(mass) == &***law)
            });
            match is_of_test {
                true => test = Some(sum.clone()),
                false => fresh = Some(total.clone()),
            }
        }
        if is_pooled {
            let unused = scale.times(&(mass - summand))?;
            let proof = one_sum(&letters, &[], &unused, Zeros::Undivided);
            let room = size(region)? - total;
            steps.extend(add_fact(&mut goal, &room, &|bound| {
                search.by(bound, proof.clone())
            })?);
        }
    }

    // Given the pair, the second law picks the sample's own value half of the time.
    let fresh = match (fresh, own_sample) {
        (Some(mixed), Some(own_sample)) if name == names::CONDITIONAL_INFO => {
            mixed.scaled(&2.into()) - own_sample
        }
        (Some(fresh), _) if name != names::JOINT => fresh,
        _ => return Ok((steps, goal)),
    };
    let (var, value) = match (shift, test) {
        (Some(shift), Some(test)) => (shift, Term::var(&test) - fresh),
        (None, Some(test)) => (test, fresh),
        _ => return Ok((steps, goal)),
    };
    let excess = Term::var(&var) - &value;
    for term in [excess.clone(), -excess] {
        steps.extend(add_fact(&mut goal, &term, &|sign| {
            without_shift(search, sign, is_pooled)
        })?);
    }

    // The lemma is then read in the same case as the goal.
    for (condition, signs) in constraints(region) {
        let Ok(restated) = region.substitute(&condition, &[(var.clone(), value.clone())]) else {
            continue;
        };
        for (side, wanted) in [
            (Rat::ONE, Signs::NONNEGATIVE),
            (-Rat::ONE, Signs::NONPOSITIVE),
        ] {
            if restated != condition && wanted.includes(signs) {
                let known = Step::Sum {
                    part: condition.scaled(&side).written(),
                };
                let proof = |sign: &Goal| search.by(sign, known.clone());
                steps.extend(add_sign(
                    &mut goal,
                    &restated.scaled(&side),
                    signs.is_strict(),
                    &proof,
                )?);
            }
        }
    }

    steps.push(Step::Solve {
        var,
        value: value.written(),
        new: None,
    });
    let solved = apply(&goal, &steps[steps.len() - 1])?.pop();
    Ok((steps, solved.ok_or_else(Stuck::default)?))
}

/// The two sides are one sum, or else a hypothesis makes the two laws of a sample equal.
fn without_shift(search: &Search, goal: &Goal, is_pooled: bool) -> Found {
    search.by_all(goal, IN_MOMENTS, &|normal| {
        let (region, problem) = (&normal.region, Problem(&normal.region));
        let change = product(&[
            &problem.joint(Y)?,
            &problem.loss(Z)?,
            &(problem.test(Z)? - problem.train(Z)?),
        ])?;
        let (at, [mut summand]) = pooled(region, letters(&[W, Y, Z]), [change], is_pooled)?;

        let mut failure = Stuck::at(normal);
        for _ in 0..2 {
            let at_letters = |case: &Goal| as_real_numbers(search, case);
            attempt!(
                failure,
                HALF,
                take_sum(
                    search,
                    normal,
                    (&at, &[], &summand),
                    &at_letters,
                    &nothing_more
                )
            );
            summand = -summand;
        }
        Err(failure)
    })
}

/// The letters and some terms, with any sample for the first if `is_pooled`.
fn pooled<const N: usize>(
    region: &Region,
    mut at: Vec<NamedLetter>,
    terms: [Term; N],
    is_pooled: bool,
) -> Result<(Vec<NamedLetter>, [Term; N]), Stuck> {
    if !is_pooled {
        return Ok((at, terms));
    }
    let (name, alphabet) = (Name::from("j"), Name::from("I"));
    let terms = terms.map(|term| {
        region
            .symbols()
            .relettered(&term, &[SAMPLE.into()], from_ref(&name))
    });
    at.insert(0, NamedLetter { name, alphabet });
    Ok((at, terms))
}

/// Makes it a fact of the goal that a term is not negative.
fn add_fact(goal: &mut Goal, term: &Term, prove: Then) -> Found {
    add_sign(goal, term, false, prove)
}

fn add_sign(goal: &mut Goal, term: &Term, strict: bool, prove: Then) -> Found {
    let lemma = Step::Lemma {
        term: term.written(),
        strict,
        everywhere: false,
    };
    let [sign, informed] =
        <[Goal; 2]>::try_from(apply(goal, &lemma)?).map_err(|_| Stuck::default())?;
    *goal = informed;
    Ok([vec![lemma], prove(&sign)?].concat())
}

/// The number of samples.
fn size(region: &Region) -> Result<Term, Stuck> {
    let mut symbols = region.symbols().iter();
    let size = symbols.find(|(_, symbol)| matches!(symbol.role, SymbolRole::Size(_)));
    Ok(Term::var(size.ok_or_else(Stuck::default)?.0))
}

fn invocation(
    goal: &Goal,
    lemma: &Parsed,
    name: Quantity,
    is_pooled: bool,
) -> Result<Invocation, Stuck> {
    let (region, problem) = (&goal.region, Problem(&goal.region));
    let (at, masses) = match name {
        // By symmetry the sign may be taken to pick z.
        names::CONDITIONAL_INFO => {
            let pair = product(&[&problem.train(Y)?, &problem.train(Z)?])?;
            let mixture = (problem.posterior(Y)? + problem.posterior(Z)?).scaled(&Rat::HALF);
            (
                letters(&[W, Y, Z]),
                [pair.times(&problem.posterior(Z)?)?, pair.times(&mixture)?],
            )
        }
        _ => {
            let laws = problem.compared(name)?;
            (
                laws.letters,
                [laws.weight.times(&laws.p)?, laws.weight.times(&laws.q)?],
            )
        }
    };

    let (at, mut masses) = pooled(region, at, masses, is_pooled)?;
    for mass in masses.iter_mut().filter(|_| is_pooled) {
        *mass = mass.times(&size(region)?.integer_power(&-Rat::ONE)?)?;
    }

    let mut values = Vec::from_iter(
        lemma
            .domain
            .names()
            .map(|name| Choice::Number(Expr::var(&name))),
    );
    let has_function = lemma.setting().has(Object::Function);
    let loss = has_function.then(|| problem.loss(Z)).transpose()?;
    for entry in masses.iter().chain(&loss) {
        values.push(Choice::Table {
            letters: names_of(&at),
            entry: entry.written(),
        });
    }
    let alphabets = vec![Vec::from_iter(at.into_iter().map(|letter| letter.alphabet))];
    Ok(Invocation {
        lemma: lemma.clone(),
        alphabets,
        values,
    })
}

/// The goal is the lemma, or else the two have been read in cases that exclude each other.
fn with_lemma(search: &Search, before: &Goal, goal: &Goal) -> Found {
    if let Some(found) = by_new_fact(search, before, goal) {
        return found;
    }
    let (steps, known) = with_pooled_sums(search, before, goal)?;
    let rest = by_new_fact(search, before, &known).unwrap_or_else(|| search.prove(&known));
    Ok([steps, rest?].concat())
}

fn by_new_fact(search: &Search, before: &Goal, goal: &Goal) -> Option<Found> {
    let is_new = |fact: &&Fact| !before.region.facts().contains(fact) && !fact.signs.is_mixed();
    let mut facts = conditions(&goal.region).filter(is_new).rev();
    let part = facts.find_map(|fact| multiple_in(goal, &oriented(fact)))?;
    let step = Step::Sum {
        part: part.written(),
    };
    Some(search.by_all(goal, step, &|rest| search.by(rest, IN_MOMENTS)))
}

/// Writes each sum of the goal as one of a pooled lemma, times the number of samples.
fn with_pooled_sums(
    search: &Search,
    before: &Goal,
    goal: &Goal,
) -> Result<(Vec<Step>, Goal), Stuck> {
    let (mut steps, mut known) = (Vec::new(), goal.clone());
    let Ok(count) = size(&goal.region) else {
        return Ok((steps, known));
    };
    let sums = goal
        .region
        .ranges()
        .keys()
        .filter(|sum| is_sum(&goal.region, sum));
    let (old, new): (Vec<&Name>, Vec<&Name>) =
        sums.partition(|sum| before.region.range(sum).is_ok());

    let is_zero = |sign: &Goal| search.by_all(sign, IN_MOMENTS, &nothing_more);
    for var in old {
        for sum in &new {
            let value = Term::var(sum).times(&count)?;
            let (excess, mut informed) = (Term::var(var) - &value, known.clone());
            let Ok(above) = add_fact(&mut informed, &excess, &is_zero) else {
                continue;
            };
            let below = add_fact(&mut informed, &-excess, &is_zero)?;

            let (var, value) = (var.clone(), value.written());
            let solve = Step::Solve {
                var,
                value,
                new: None,
            };
            known = apply(&informed, &solve)?.pop().ok_or_else(Stuck::default)?;
            steps.extend([above, below, vec![solve]].concat());
            break;
        }
    }
    Ok((steps, known))
}

/// Excludes a case in which the facts about sums deny a condition, one alone or two together.
fn by_linear_facts(search: &Search, goal: &Goal) -> Found {
    let mut known = Vec::new();
    for (term, signs) in constraints(&goal.region) {
        known.extend(
            Signs::NONNEGATIVE
                .includes(signs)
                .then(|| (term.clone(), signs.is_strict())),
        );
        known.extend(
            Signs::NONPOSITIVE
                .includes(signs)
                .then(|| (-term, signs.is_strict())),
        );
    }

    for (condition, _) in known.iter().filter(|(_, is_strict)| *is_strict) {
        for (fact, _) in &known {
            let (absurd, part) = (
                Step::Absurd {
                    term: condition.written(),
                },
                fact.written(),
            );
            let by_sum = |denial: &Goal| {
                search.by_all(denial, Step::Sum { part: part.clone() }, &nothing_more)
            };
            if goal.region.is_nonpositive(&(condition + fact))
                && let Ok(steps) = search.by_all(goal, absurd, &by_sum)
            {
                return Ok(steps);
            }
        }
    }
    Err(Stuck::at(goal))
}

/// The positive multiple of a fact that the goal's term is, in normal form.
fn multiple_in(goal: &Goal, fact: &Term) -> Option<Term> {
    let normal = |term: &Term| {
        Some(
            in_moments(&goal.region, &-term)
                .ok()?
                .as_sign()
                .ok()?
                .0
                .clone(),
        )
    };
    let ((wanted, core), (known, other)) = (
        normal(goal.as_sign().ok()?.0)?.primitive(),
        normal(fact)?.primitive(),
    );
    let ratio = (core == other && !core.is_empty()).then(|| wanted / known)?;
    ratio.is_positive().then(|| fact.scaled(&ratio))
}
