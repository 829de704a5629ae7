//! The words for the steps about tables.

use pinsker_kernel::language::{Binder, Expr, Function, Name};
use pinsker_kernel::logic::Item;
use pinsker_kernel::terms::Atom;
use pinsker_kernel::{
    Choice, Expansion, Invocation, NamedLetter, Part, Region, Step, SymbolRole, Theorem, Zeros,
    stem, variable_name,
};

use super::goals::{Place, Reason};
use super::objects::growth;
use super::plainness::CLEAR;
use super::prose::{Math, Phrase, say};
use super::symbols::binder;
use crate::search::library::title_of;
use crate::search::shorten::Tangent;

fn listed<'a>(letters: impl IntoIterator<Item = &'a Name>) -> Phrase {
    let letter = |name: &Name| Math::of(&Expr::named(name)).into();
    Phrase::listed(letters.into_iter().map(letter), "and")
}

/// A theorem in the words that a paper would use, with its source.
pub fn cited(theorem: Theorem) -> Phrase {
    let name = match theorem {
        Theorem::HarremoesVajda => "Harremoës and Vajda's theorem",
        Theorem::Gilardoni => "Gilardoni's theorem",
        Theorem::GaussianChannel => "the bound of Bu, Zou and Veeravalli for a Gaussian channel",
        Theorem::FenchelYoung => "the Fenchel-Young inequality",
        other => other.name(),
    };
    format!("{name} ({})", theorem.source()).into()
}

/// Says what each sum is that the premises are the first to speak of by name.
pub fn definitions(place: &Place) -> Phrase {
    let (mut told, mut clauses) = (place.named.clone(), Vec::new());
    for premise in place.premises() {
        for name in &premise.named {
            if !told.contains(name)
                && let Some(definition) = premise.speller().definition(name)
            {
                told.push(name.clone());
                clauses.push(
                    Math::of(&Expr::var(name))
                        .then(" = ")
                        .and(Math::of(&definition))
                        .into(),
                );
            }
        }
    }
    match clauses.is_empty() {
        true => Phrase::default(),
        false => say!(" Here {}.", Phrase::listed(clauses, "and")),
    }
}

/// For `expand` and `induct`.
pub fn expand<'a>(place: &Place<'a>, using: &Expansion) -> Reason<'a> {
    // The signs of the named generators come after the convexity of the typed ones.
    let mut left = place.premises();
    let convexities = left
        .iter()
        .take_while(|premise| premise.goal().as_statement().is_ok())
        .count();
    left.drain(convexities..convexities + using.nonnegative.len());

    // Beside the main case, one that needs no more than the range of a quantity is immediate.
    if left
        .iter()
        .any(|case| !case.is_bound_on_sum() && case.goal().as_sign().is_ok())
    {
        left.retain(|case| !case.is_bound_on_sum());
    }

    let mut said = match place.step() {
        Step::Induct { var: Some(var), .. } => say!(
            "Use induction on {}, and write out the definitions.",
            place.variable(var)
        ),
        Step::Induct { var: None, .. } => growth(place),
        _ if left.len() == convexities => "This is immediate from the definitions.".into(),
        _ => "Write out the definitions.".into(),
    };
    if left.iter().any(|case| has_partial_terms(case.region())) {
        said.push(" In a sum, a product counts as 0 where it is undefined.".into());
    }
    if !using.nonnegative.is_empty() {
        said.push(" No f-divergence is negative.".into());
    }
    if left.iter().any(|case| !case.novelties(place).is_empty())
        || matches!(place.step(), Step::Induct { .. })
    {
        said.push(
            " In each case but the following, the claim is immediate or has no value.".into(),
        );
    }
    Reason::leaving(said, left)
}

/// Whether some sum has a logarithm or a quotient in its terms.
fn has_partial_terms(region: &Region) -> bool {
    let mut summands = region
        .symbols()
        .iter()
        .filter_map(|(_, symbol)| symbol.role.summand());
    summands.any(|summand| {
        let mut powers = summand.powers();
        powers.any(|(atom, power)| {
            power.is_negative() || matches!(atom, Atom::Apply(Function::Log, _))
        })
    })
}

pub fn termwise<'a>(
    place: &Place<'a>,
    letters: &[NamedLetter],
    parts: &[Part],
    at: Option<&[Name]>,
    zeros: Zeros,
) -> Reason<'a> {
    let is_at_letter =
        |premise: &Place| premise.region().letters().len() > place.region().letters().len();
    let (cases, rests): (Vec<Place>, Vec<Place>) =
        place.premises().into_iter().partition(is_at_letter);
    let summand = |Part { over, term }: &Part| {
        let term = cases
            .first()
            .unwrap_or(place)
            .speller()
            .with_letters(&[letters, over].concat())
            .expr(term);
        if over.is_empty() {
            term
        } else {
            binder(Binder::Sum, over, vec![term])
        }
    };
    let Some(summand) = parts.iter().map(summand).reduce(|a, b| a + b) else {
        let said = "Multiply out the sums, exchange their order, and use that each law has mass 1.";
        return Reason::leaving(said.into(), place.premises());
    };

    let over = Vec::from_iter(letters.iter().map(|letter| &*letter.name)).join(",");
    let (summand, why) = match &cases[..] {
        [only] if only.novelties(place).is_empty() => plain_summand(only, &over),
        _ => (
            Math::sum(&over).and(Math::of(&summand).bracketed()).into(),
            None,
        ),
    };

    let sum = match at {
        Some(at) => say!("{}, without its term at {}", summand, listed(at)),
        None => summand,
    };
    let mut said = match rests.is_empty() {
        true => say!(
            "Since each law has mass 1, the difference is at least {}.",
            sum
        ),
        false => say!("From the difference, take away {}.", sum),
    };
    if zeros == Zeros::Limits {
        said.push(
            " Where a term is continuous at a zero mass, we may take that mass to be positive."
                .into(),
        );
    }
    said.push(match why {
        Some(why) => why,
        None if cases.is_empty() => " No term is negative.".into(),
        None => {
            said.push(
                " We show that no term is negative, in each case where that is not immediate."
                    .into(),
            );
            return Reason::leaving(said, place.premises());
        }
    });
    Reason::leaving(said, rests)
}

/// The sum in the form in which the sign of its terms shows, and the reason for that sign if a
/// phrase gives it.
fn plain_summand(place: &Place, over: &str) -> (Phrase, Option<Phrase>) {
    let (mut inner, mut clause) = (place.clone().settled(), Phrase::default());
    if let (
        Step::Instance {
            bindings, weight, ..
        },
        [lemma, rest],
    ) = (inner.step(), &inner.premises()[..])
        && *weight == Expr::integer(1)
        && rest.is_trivial()
        && lemma.plainly().is_some()
        && Tangent::used_by(inner.step()).is_none()
    {
        let mut values = Vec::new();
        for binding in bindings {
            let name = Math::of(&Expr::var(&binding.var));
            values.push(name.then(" = ").and(inner.math(&binding.value)).into());
        }
        (inner, clause) = (
            lemma.clone().settled(),
            say!(", where {}", Phrase::listed(values, "and")),
        );
    }

    let why = inner.plainly().map(|why| match why {
        CLEAR => " No term is negative.".into(),
        _ => say!(" No term is negative, {}.", inner.because(why)),
    });
    (
        say!(
            "{}{}",
            Math::sum(over).and(inner.plain_form().bracketed()),
            clause
        ),
        why,
    )
}

pub fn member(place: &Place, of: &Name, at: &[Name]) -> Phrase {
    let whole = Math::of(&place.speller().expr(&Expr::var(of)));
    say!("Compare {} with its term at {}.", whole, listed(at))
}

pub fn obtain(place: &Place, of: &Name, letters: &[NamedLetter]) -> Phrase {
    let whole = Math::of(&place.speller().expr(&Expr::var(of)));
    let template = match place.region().symbols().role(of) {
        Some(SymbolRole::Extreme { .. }) => "Choose {} at which {} is attained.",
        Some(SymbolRole::Mass { .. }) => "Choose {} at which {} is positive.",
        _ => "Choose {} at which the term of {} is positive.",
    };
    say!(
        template,
        listed(letters.iter().map(|letter| &letter.name)),
        whole
    )
}

pub fn take<'a>(place: &Place<'a>, universal: usize, values: &[Choice]) -> Reason<'a> {
    let values = Phrase::listed(taken(place, universal, values), "and");
    let text = Phrase::from(place.region().universals()[universal].text.clone());
    let mut said = match place.has_cited_universal {
        true => say!("Use the lemma at {}.", values),
        false => say!("We may assume {}. Use that at {}.", text, values),
    };

    let Some((renaming, rest)) = after_instance(place) else {
        return Reason::leaving(said, place.premises());
    };
    said.push(renaming);
    Reason::leaving(said, vec![rest])
}

/// For the two cases of which intercept is the lower, each of which takes the lemma on two
/// tangents.
pub fn take_in_both<'a>(place: &Place<'a>) -> Option<Reason<'a>> {
    let (Step::Cases { .. }, [first, second]) = (place.step(), &place.premises()[..]) else {
        return None;
    };
    let (Step::Take { universal, values }, Step::Take { values: others, .. }) =
        (first.step(), second.step())
    else {
        return None;
    };
    if !place.has_cited_universal || values.get(..2) != others.get(..2) {
        return None;
    }

    let ((renaming, low), (_, high)) = (after_instance(first)?, after_instance(second)?);
    let points = Phrase::listed(taken(first, *universal, &values[..2]), "and");
    let said = say!(
        "Use the lemma at {}, with the greatest $c$ that it allows.{}",
        points,
        renaming
    );
    Some(Reason::leaving(said, vec![low, high]))
}

fn taken(place: &Place, universal: usize, values: &[Choice]) -> Vec<Phrase> {
    let mut names = Vec::new();
    for item in &place.region().universals()[universal].items {
        if let Item::Declare(name, _) = item {
            names.push(Math::of(&Expr::named(name)));
        }
    }

    let mut clauses = Vec::new();
    for (name, value) in names.into_iter().zip(values) {
        clauses.push(match value {
            Choice::Number(expr) => name.then(" = ").and(place.tidy(expr)).into(),
            _ => say!("{} for {}", choice(place, value), name),
        });
    }
    clauses
}

/// If the fact that a `take` gives is simply taken from the difference: a sentence on the names of
/// what remains, and that.
fn after_instance<'a>(take: &Place<'a>) -> Option<(Phrase, Place<'a>)> {
    let [informed] = &take.premises()[..] else {
        return None;
    };
    let (Step::Instance { bindings, .. }, [rest, known]) =
        (informed.step(), &informed.premises()[..])
    else {
        return None;
    };

    let mut renaming = Phrase::default();
    for binding in bindings {
        let name = Math::of(&Expr::var(&binding.var));
        renaming.push(say!(
            " Put {}.",
            name.then(" = ").and(informed.tidy(&binding.value))
        ));
    }
    known.is_known().then(|| (renaming, rest.clone()))
}

/// The lemma is the first premise. One that is classical, or is derived in a sentence, is not
/// proved.
pub fn invoke<'a>(place: &Place<'a>, invocation: &Invocation) -> Reason<'a> {
    let claim = Math::comparison(&invocation.lemma.claim.links()[0]);
    let mut left = place.premises();

    // A lemma about P and Q, for the laws of those names, needs no list of values.
    let is_as_stated = |value: &Choice| match value {
        Choice::Number(expr) => expr.free_variables().len() == 1 && expr.size() == 1,
        Choice::Table { letters, entry } => {
            let is_entry = |law| *entry == Expr::var(&variable_name(law, letters));
            is_entry("P") || is_entry("Q")
        }
        _ => false,
    };
    let mut values = Phrase::default();
    if !invocation.values.iter().all(is_as_stated) || is_swapped(invocation) {
        let each = invocation.values.iter().map(|value| choice(place, value));
        values = say!(" for {}", Phrase::listed(each, "and"));
    }

    let said = if is_of_two_tangents(&left[0]) {
        left.remove(0);
        left.iter_mut()
            .for_each(|case| case.has_cited_universal = true);
        say!(
            "The generator is above its tangent at $v$ where $p > q$, and above that at $u$ \
             elsewhere. Summing over the letters gives the lemma {}{}.",
            claim,
            values
        )
    } else if let Some(theorem) = left[0]
        .step()
        .theorem()
        .filter(|_| left[0].premises().is_empty())
    {
        left.remove(0);
        say!("Use {}{}, which is {}.", claim, values, cited(theorem))
    } else if let Some(title) = title_of(left[0].goal()) {
        left.remove(0);
        say!("Use {}{}, which is classical ({}).", claim, values, title)
    } else {
        return Reason::leaving(say!("Use {}{}.", claim, values), left);
    };
    match &left[..] {
        [only] if only.term() == place.term() && only.plainly().is_none() => {
            Reason::going_on(said, only.clone())
        }
        _ => Reason::leaving(said, left),
    }
}

/// Whether the first law of a lemma is not the one called P.
fn is_swapped(invocation: &Invocation) -> bool {
    let first = invocation.values.iter().find_map(|value| match value {
        Choice::Table { entry, .. } => entry.free_variables().pop_first(),
        _ => None,
    });
    first.is_some_and(|mass| stem(&mass) != "P")
}

/// Whether a lemma bounds divergences by a multiple of TV, for all points u and v and each height
/// c.
fn is_of_two_tangents(lemma: &Place) -> bool {
    let text = lemma
        .goal()
        .as_statement()
        .map(|(claim, _)| claim.to_string());
    text.is_ok_and(|text| {
        text.starts_with("forall(u") && text.contains(" in R, c") && text.ends_with("*TV)")
    })
}

fn choice(place: &Place, value: &Choice) -> Phrase {
    let spelt = |expr: &Expr| Math::of(&place.speller().expr(expr));
    match value {
        Choice::Number(expr) => spelt(expr).into(),
        Choice::Letter(letters) => listed(letters),
        Choice::Table { letters, entry } => {
            say!("the table {} in {}", spelt(entry), listed(letters))
        }
        Choice::TwoValues {
            positive,
            values: [first, second],
            ..
        } => say!(
            "the table that is {} where {}, and {} elsewhere",
            Math::of(&Expr::rational(first)),
            spelt(positive).then(" > 0"),
            Math::of(&Expr::rational(second))
        ),
    }
}
