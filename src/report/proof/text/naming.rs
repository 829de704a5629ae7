//! Gives a letter to each long sum or optimum that a proof repeats.
//!
//! This is a matter of syntax alone: a name stands for its text, with its letters as arguments.

use std::collections::BTreeSet;

use pinsker_kernel::language::{Binder, Expr, Form, Kind, Name, Set};

use super::math::Math;
use super::phrase::{Phrase, say};

/// A name must save this many characters, all told.
const LEAST_SAVING: usize = 28;
/// What a reader must remember.
const MOST_NAMES: usize = 8;

/// An expression with its free letters taken out, so that its occurrences can be counted.
#[derive(Clone, PartialEq)]
struct Pattern {
    /// The k-th free letter is `#k`, and each bound name is numbered too.
    shape: String,
    /// The free letters, in the order in which they first stand.
    letters: Vec<Expr>,
}

fn as_name(expr: &Expr) -> Option<&Name> {
    match expr.kind() {
        Kind::Var(name) => Some(name),
        _ => expr.as_named(),
    }
}

/// Every name that stands in the expression.
pub fn names_in(expr: &Expr) -> BTreeSet<Name> {
    let mut names = expr.built_in_names();
    for part in expr.descendants() {
        names.extend(as_name(part).cloned());
        if let Kind::Form(form, _) = part.kind() {
            names.extend(form.bound_names().iter().cloned());
        }
    }
    names
}

impl Pattern {
    fn of(expr: &Expr, letters: &BTreeSet<Name>) -> Option<Pattern> {
        let (binder, ..) = expr.as_binder()?;
        if binder.is_quantifier() {
            return None;
        }

        let mut free = Vec::new();
        let shape = numbered(expr, letters, &mut Vec::new(), &mut free).to_string();
        Some(Pattern {
            shape,
            letters: free,
        })
    }
}

/// The expression with a number for each name that is `bound`, and for each `free` letter.
fn numbered(
    expr: &Expr,
    letters: &BTreeSet<Name>,
    bound: &mut Vec<Name>,
    free: &mut Vec<Expr>,
) -> Expr {
    if let Some(name) = as_name(expr) {
        if let Some(depth) = bound.iter().rposition(|known| known == name) {
            return Expr::var(&format!("@{depth}"));
        }
        if !letters.contains(name) {
            return expr.clone();
        }
        if !free.contains(expr) {
            free.push(expr.clone());
        }
        let place = free.iter().position(|known| known == expr);
        return Expr::var(&format!("#{}", place.unwrap_or_default()));
    }

    // The x of a generator is no letter.
    if expr
        .as_call()
        .is_some_and(|(name, _)| name.takes_generator())
    {
        return expr.clone();
    }

    let depth = bound.len();
    let changed = expr.map_children(|child| numbered(child, letters, bound, free));
    let Kind::Form(form, children) = changed.kind() else {
        return changed;
    };
    let mut number = |name: &Name| {
        bound.push(name.clone());
        Name::from(format!("@{}", bound.len() - 1))
    };
    match form {
        Form::Member(name, set) => {
            let set = set.clone().filter(|set| !matches!(set, Set::Letters(_)));
            Expr::form(Form::Member(number(name), set), [])
        }
        Form::Drawn(names) => Expr::form(
            Form::Drawn(names.iter().map(number).collect()),
            &children[..],
        ),
        _ => {
            bound.truncate(depth);
            changed
        }
    }
}

/// The first occurrence of the pattern whose name would save the most.
fn most_repeated(sentences: &[Phrase], letters: &BTreeSet<Name>) -> Option<(Expr, Pattern)> {
    let mut counts: Vec<(&Expr, Pattern, usize)> = Vec::new();
    let expressions = sentences.iter().flat_map(Phrase::expressions);
    for part in expressions.flat_map(Expr::descendants) {
        let Some(pattern) = Pattern::of(part, letters) else {
            continue;
        };
        match counts
            .iter_mut()
            .find(|(_, known, _)| known.shape == pattern.shape)
        {
            Some((.., count)) => *count += 1,
            None => counts.push((part, pattern, 1)),
        }
    }

    let saving = |(first, pattern, count): &(&Expr, Pattern, usize)| {
        let as_name = 1 + 3 * pattern.letters.len();
        let saved = (count - 1) * first.to_string().len().saturating_sub(as_name);
        // A sum that stands beside one of its own terms is the hardest to read.
        if with_plain_letters(first, &BTreeSet::new()) == **first {
            saved
        } else {
            2 * saved
        }
    };
    let best = counts.into_iter().rev().max_by_key(saving)?;
    (saving(&best) >= LEAST_SAVING).then(|| (best.0.clone(), best.1))
}

fn letter_for(expr: &Expr, taken: &BTreeSet<Name>) -> Name {
    let apt = match expr.as_binder() {
        Some((Binder::Max | Binder::Sup, ..)) => "MN",
        Some((Binder::Min | Binder::Inf, ..)) => "mk",
        Some((Binder::Law, ..)) => "JRL",
        Some((Binder::Function, ..)) => "uvg",
        Some((Binder::Variance, ..)) => "V",
        _ => "ST",
    };
    let singles = apt.chars().chain("ABCUVFGL".chars()).map(String::from);
    let mut names = singles.chain((1..).map(|number| format!("S{number}")));
    let free = names.find(|name| !taken.contains(name.as_str()));
    free.expect("the names do not run out").into()
}

fn applied(name: &Name, letters: &[Expr]) -> Expr {
    match letters {
        [] => Expr::var(name),
        _ => Expr::var(name).applied_to(letters.to_vec()),
    }
}

/// The text with names for what it repeats. Each is defined before the first sentence that has it.
/// Its arguments are the `letters` that the proof takes, other than those `fixed` by the statement.
/// No definition binds a letter that is `chosen`, and no new name is one of those `taken`.
pub fn name_what_recurs(
    text: &Phrase,
    [letters, fixed, chosen, taken]: [&BTreeSet<Name>; 4],
) -> Phrase {
    let (mut letters, mut taken) = (letters - fixed, taken.clone());
    for expr in text.expressions() {
        taken.extend(names_in(expr));
        let binders = expr.descendants().filter_map(Expr::as_binder);
        for item in binders.flat_map(|(_, items, _)| items) {
            if let Kind::Form(form, _) = item.kind() {
                letters.extend(
                    form.bound_names()
                        .iter()
                        .filter(|name| !fixed.contains(*name))
                        .cloned(),
                );
            }
        }
    }

    // A definition is a sentence for now, so that its parts may be named in turn.
    let mut sentences = text.sentences();
    let mut is_definition = vec![false; sentences.len()];
    for _ in 0..MOST_NAMES {
        let Some((first, pattern)) = most_repeated(&sentences, &letters) else {
            break;
        };
        let name = letter_for(&first, &taken);
        taken.insert(name.clone());

        let mut first_use = None;
        for (index, sentence) in sentences.iter_mut().enumerate() {
            // The definition may need a name that this sentence introduces.
            if first_use.is_none() && sentence.declares() {
                continue;
            }
            sentence.change(&mut |expr| {
                let named = with_name(expr, &name, &pattern, &letters);
                if named != *expr {
                    first_use.get_or_insert(index);
                }
                Math::of(&named)
            });
        }

        let Some(first_use) = first_use else {
            break;
        };

        let mut head = applied(&name, &pattern.letters);
        let mut body = with_plain_letters(&first, &(fixed | chosen));
        for letter in &pattern.letters {
            let plain = Expr::named(stem(&letter.to_string()));
            if letter.as_named().is_some() && !body.mentions(&plain.to_string()) {
                (head, body) = (head.replaced(letter, &plain), body.replaced(letter, &plain));
            }
        }
        let definition = Math::of(&head).equals(Math::of(&body));
        sentences.insert(first_use, definition.into());
        is_definition.insert(first_use, true);
    }

    let (mut named, mut definitions) = (Phrase::default(), Vec::new());
    for (sentence, is_definition) in sentences.into_iter().zip(is_definition) {
        if is_definition {
            definitions.push(sentence);
        } else {
            let defined = Phrase::listed(definitions.drain(..), "and").within("Write {}. ");
            named.push(say!("{}{}", defined, sentence));
        }
    }
    named
}

fn with_name(expr: &Expr, name: &Name, pattern: &Pattern, letters: &BTreeSet<Name>) -> Expr {
    match Pattern::of(expr, letters) {
        Some(found) if found.shape == pattern.shape => applied(name, &found.letters),
        _ => expr.map_children(|child| with_name(child, name, pattern, letters)),
    }
}

/// The binder with x for its letter x_1 or x1, which was kept apart from an x outside it.
fn with_plain_letters(binder: &Expr, fixed: &BTreeSet<Name>) -> Expr {
    let mut plain = binder.clone();
    for item in binder.as_binder().map_or(&[][..], |(_, items, _)| items) {
        let (Kind::Form(form, children), [name]) = (item.kind(), item_names(item)) else {
            continue;
        };
        let stem = Name::from(stem(name));
        let renamed = match form {
            Form::Member(_, set @ (None | Some(Set::Letters(_)))) => {
                Form::Member(stem.clone(), set.clone())
            }
            Form::Drawn(_) => Form::Drawn(vec![stem.clone()]),
            _ => continue,
        };
        if !plain.mentions(&stem) && !fixed.contains(&stem) {
            plain = plain.replaced(item, &Expr::form(renamed, &children[..]));
            plain = plain.replaced(&Expr::named(name), &Expr::named(&stem));
        }
    }
    plain
}

fn item_names(item: &Expr) -> &[Name] {
    match item.kind() {
        Kind::Form(form, _) => form.bound_names(),
        _ => &[],
    }
}

fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_')
}
