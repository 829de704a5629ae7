//! Puts two distributions on one alphabet: by label where both have labels, and otherwise by
//! position.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use pinsker_error::{Error, printable};

use super::distribution::Distribution;
use crate::files::{Labels, Standing, Texts, Weight};

impl Distribution {
    /// Whether `align` would leave the masses as they are.
    #[doc(hidden)]
    pub fn is_aligned_with(&self, other: &Distribution) -> bool {
        let [labels, others] =
            [self, other].map(|law| law.labels.as_ref().map(|labels| &labels.texts));
        self.len() == other.len() && labels == others
    }

    /// The two on one alphabet: by label if both have labels, else by position. A label that one
    /// lacks has mass 0 there, and the notes say so. It is an error if either matching may be
    /// meant.
    pub fn align(&self, other: &Distribution) -> Result<[Distribution; 2], Error> {
        match (&self.labels, &other.labels) {
            _ if self.is_aligned_with(other) => Ok([self.clone(), other.clone()]),
            (Some(ours), Some(others)) if are_matched_by_label(ours, others)? => {
                by_label([self, other], [ours, others])
            }
            _ => by_position([self, other]),
        }
    }
}

fn either_matching(reason: String) -> Error {
    Error::new(format!(
        "{reason}, so P and Q can be matched by label or by position; name the labels as \
         FILE:labels=COLUMN, or write FILE:labels=none"
    ))
}

/// Whether two different lists of labels are matched by label, and not by position. Either list may
/// turn out to be no labels at all.
fn are_matched_by_label(ours: &Labels, others: &Labels) -> Result<bool, Error> {
    let shared = || {
        let places: HashMap<&str, usize> = ours.texts.iter().zip(0..).collect();
        others
            .texts
            .iter()
            .zip(0..)
            .filter_map(move |(label, place)| Some([*places.get(label)?, place]))
    };
    let have_one_length = ours.texts.len() == others.texts.len();
    let are_reordered = || {
        have_one_length
            && shared()
                .map(|[place, _]| place)
                .collect::<HashSet<_>>()
                .len()
                == ours.texts.len()
    };

    match (&ours.standing, &others.standing) {
        (Standing::Labels, Standing::Labels) => Ok(true),
        // Two columns of one table are each other's doubtful labels.
        (Standing::Column { name: first, .. }, Standing::Column { name: second, .. })
            if first != second =>
        {
            Ok(false)
        }

        (
            Standing::Column {
                name,
                are_whole,
                is_before_values,
            },
            _,
        )
        | (
            _,
            Standing::Column {
                name,
                are_whole,
                is_before_values,
            },
        ) => {
            match (are_reordered(), *are_whole) {
                (true, true) if *is_before_values => Ok(true),
                // The masses of two more distributions may well share a value.
                (false, false) => Ok(false),
                (false, true) if shared().next().is_none() => Ok(false),
                _ => Err(either_matching(format!(
                    "the numbers in column {name} may be labels"
                ))),
            }
        }

        (Standing::Comment, _) | (_, Standing::Comment) => match are_reordered() {
            false if shared().any(|[first, second]| first != second) => Err(either_matching(
                "the words of a comment may be labels".into(),
            )),
            are_same_words => Ok(are_same_words),
        },

        // R numbers its rows from 1, and pandas from 0.
        (
            Standing::RowNumbers {
                are_quoted: true, ..
            },
            Standing::RowNumbers { .. },
        )
        | (
            Standing::RowNumbers { .. },
            Standing::RowNumbers {
                are_quoted: true, ..
            },
        ) if have_one_length => Ok(false),
        (Standing::RowNumbers { first, .. }, _) => {
            beside_row_numbers(*first, &others.texts, have_one_length)
        }
        (_, Standing::RowNumbers { first, .. }) => {
            beside_row_numbers(*first, &ours.texts, have_one_length)
        }
    }
}

/// Whether rows that are numbered from `first` are matched by label with the other file's `labels`.
fn beside_row_numbers(first: i64, labels: &Texts, have_one_length: bool) -> Result<bool, Error> {
    let numbers: Vec<i64> = labels.iter().filter_map(whole_number).collect();
    let (least, most) = (numbers.iter().min().copied(), numbers.iter().max().copied());
    let other_first = 1 - first;
    if have_one_length
        && least == Some(other_first)
        && most == Some(other_first + labels.len() as i64 - 1)
    {
        return Err(either_matching(
            "one file counts its rows from 0, and the other from 1".into(),
        ));
    }
    Ok(!numbers.is_empty())
}

fn whole_number(label: &str) -> Option<i64> {
    label
        .parse::<f64>()
        .ok()
        .filter(|value| value.fract() == 0.0)
        .map(|value| value as i64)
}

fn by_position(laws: [&Distribution; 2]) -> Result<[Distribution; 2], Error> {
    let [mut p, mut q] = laws.map(Distribution::clone);
    if p.len() != q.len() {
        let (longer, shorter) = if p.len() > q.len() {
            (&p, &q)
        } else {
            (&q, &p)
        };
        let may_be_heading = longer.starts_with_zero && longer.len() == shorter.len() + 1;
        let hint = "; if the first `0` is the heading that pandas gives an unnamed column, write \
                    FILE:heading=yes";
        let hint = if may_be_heading { hint } else { "" };
        return Err(Error::new(format!(
            "P has {} masses and Q has {}{hint}",
            p.len(),
            q.len()
        )));
    }

    if let Some(labels) = [p.labels.take(), q.labels.take()]
        .into_iter()
        .flatten()
        .find(|labels| labels.standing == Standing::Labels)
    {
        // Counts from `bincount` are in the order of their classes, and those from `value_counts`
        // are not.
        let classes: Option<Vec<i64>> = labels.texts.iter().map(whole_number).collect();
        if classes.is_some_and(|classes| !classes.is_sorted()) {
            return Err(Error::new(
                "only one of P and Q has labels, and they are numbers out of order, so the \
                 other's masses may be in that order or in increasing order; sort the rows or \
                 label both, or write FILE:labels=none",
            ));
        }
        p.notes
            .push("only one of P and Q has labels, so their masses are matched by position".into());
    }
    Ok([p, q])
}

/// What a label stands for, if programs write that in several ways.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum LabelMeaning {
    /// A float, by its bits.
    Number(u64),
    Truth(bool),
}

impl LabelMeaning {
    /// A number with a zero before it, or one after its decimals, is a code: `01` and `1.10` are
    /// not 1 and 1.1.
    fn of(label: &str) -> Option<LabelMeaning> {
        if let Ok(truth) = label.to_ascii_lowercase().parse() {
            return Some(LabelMeaning::Truth(truth));
        }
        let value = label
            .parse::<f64>()
            .ok()
            .filter(|value| value.abs() < 1e15)?;
        let is_whole_float = label.split_once('.').is_some_and(|(whole, zeros)| {
            whole == value.to_string() && zeros.bytes().all(|digit| digit == b'0')
        });
        let has_exponent = label.contains('.') && (label.contains("e+") || label.contains("e-"));
        (label == value.to_string() || is_whole_float || has_exponent)
            .then_some(LabelMeaning::Number(value.to_bits()))
    }

    /// The place of each meaning that exactly one of the labels has.
    fn places(labels: &Texts) -> HashMap<LabelMeaning, usize> {
        let mut places = HashMap::default();
        for (meaning, place) in labels
            .iter()
            .zip(0..)
            .filter_map(|(label, place)| Some((LabelMeaning::of(label)?, place)))
        {
            places
                .entry(meaning)
                .and_modify(|only| *only = None)
                .or_insert(Some(place));
        }
        places
            .into_iter()
            .filter_map(|(meaning, place)| Some((meaning, place?)))
            .collect()
    }
}

/// The place of each label of Q among those of P; and a note if some are matched though they are
/// spelt differently.
fn partners([ours, others]: [&Texts; 2]) -> (Vec<Option<u32>>, Option<String>) {
    let places: HashMap<&str, u32> = ours.iter().zip(0..).collect();
    let mut partners: Vec<Option<u32>> = others
        .iter()
        .map(|label| places.get(label).copied())
        .collect();
    drop(places);

    let is_open = |(partner, label): (&Option<u32>, &str)| {
        partner.is_none() && LabelMeaning::of(label).is_some()
    };
    if !partners.iter().zip(others.iter()).any(is_open) {
        return (partners, None);
    }

    // One program writes `1` or `True` where another writes `1.0` or `TRUE`.
    let (meanings, mut first_pair) = (LabelMeaning::places(ours), None::<[usize; 2]>);
    for (meaning, place) in LabelMeaning::places(others) {
        if let (None, Some(&partner)) = (partners[place], meanings.get(&meaning)) {
            partners[place] = Some(partner as u32);
            first_pair = first_pair.into_iter().chain([[partner, place]]).min();
        }
    }

    let note = |[partner, place]: [usize; 2]| {
        format!(
            "`{}` in P and `{}` in Q were taken for one label, as were any like them",
            ours.get(partner),
            others.get(place)
        )
    };
    (partners, first_pair.map(note))
}

fn by_label(laws: [&Distribution; 2], labels: [&Labels; 2]) -> Result<[Distribution; 2], Error> {
    let [ours, others] = labels.map(|labels| &labels.texts);
    let (partners, respelt) = partners([ours, others]);
    if partners.iter().all(Option::is_none) {
        return Err(Error::new(format!(
            "P and Q are matched by label, and have none in common: P starts with `{}`, and Q \
             with `{}`",
            ours.get(0),
            others.get(0)
        )));
    }

    // The alphabet is that of P, and then the letters that only Q has.
    let (mut texts, mut places_in_q) = (ours.clone(), vec![None; ours.len()]);
    for ((partner, label), place) in partners.into_iter().zip(others.iter()).zip(0u32..) {
        match partner {
            Some(partner) => places_in_q[partner as usize] = Some(place),
            None => {
                texts.push(label);
                places_in_q.push(Some(place));
            }
        }
    }

    let [mut p, mut q] = laws.map(Distribution::clone);
    p.notes.extend(respelt);
    p.notes.extend(lacking("P", texts.iter().skip(ours.len())));
    q.notes.extend(lacking(
        "Q",
        ours.iter()
            .zip(&places_in_q)
            .filter(|(_, place)| place.is_none())
            .map(|(label, _)| label),
    ));

    if texts.len() > ours.len() {
        let zeros = std::iter::repeat_n(Weight::ZERO, texts.len() - ours.len());
        p.law = p.law.rearranged(p.weights().iter().chain(zeros).collect());
    }
    let weight_in_q =
        |place: Option<u32>| place.map_or(Weight::ZERO, |index| q.weights().get(index as usize));
    q.law = q
        .law
        .rearranged(places_in_q.into_iter().map(weight_in_q).collect());

    p.labels = Some(Arc::new(Labels {
        texts,
        standing: Standing::Labels,
    }));
    q.labels.clone_from(&p.labels);
    Ok([p, q])
}

fn lacking<'a>(law: &str, mut labels: impl Iterator<Item = &'a str>) -> Option<String> {
    let first = printable(labels.next()?);
    let more = match labels.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    Some(format!(
        "{law} lacks the label `{first}`{more}, and has mass 0 there"
    ))
}
