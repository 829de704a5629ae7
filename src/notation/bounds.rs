//! Domains that are no box with rational ends: `x in [0,pi/2]`, `0 < p < q < 1` and `n in N`.
//!
//! Each is rewritten as a box that holds it, and hypotheses that cut it out of that box.

use pinsker_error::SyntaxError;
use pinsker_kernel::Region;
use pinsker_kernel::exact::{Rat, meter};
use pinsker_kernel::language::{
    Builtin, Comparison, Domain, End, Expr, Kind, Name, Range, Relation, Side, check_variable_name,
};

use super::domains::{as_list, ensure_one_reading, items, read_ranges};
use super::parser::{Parse, Parser};

const WORK: u64 = 1_000_000;

/// What a domain says of its variables, beyond their simple ranges.
pub struct DomainConditions {
    text: String,
    /// Comparisons, as text.
    comparisons: Vec<String>,
    whole: Vec<Name>,
}

/// Whether the word can only be meant as a new variable.
fn is_new_name(word: &str) -> bool {
    check_variable_name(word).is_ok()
        && !matches!(Builtin::named(word), Some(Builtin::Real(_)) if word.len() > 1)
}

impl DomainConditions {
    /// The variables with those of their ranges that are simple, and the remaining conditions.
    /// `None` if the text is no list of ranges and chains.
    pub fn of(text: &str) -> Option<(Domain, DomainConditions)> {
        let list = as_list(text);
        let items = items(&list);
        ensure_one_reading(&items).ok()?;

        let mut declared = Vec::new();
        // In `x, y in (0,1)`, the name `x` waits for its range.
        let mut waiting = Vec::new();
        let mut bounds = DomainConditions {
            text: text.into(),
            comparisons: Vec::new(),
            whole: Vec::new(),
        };
        let mut names: Vec<&str> = Vec::new();

        for item in items {
            if let Some((name, range)) = item.split_once(" in ") {
                waiting.push(name.trim());
                for name in waiting.drain(..) {
                    let simple = bounds.of_range(name, range.trim())?;
                    declared.push(format!("{name} in {simple}"));
                    names.push(name);
                }
            } else if item.contains(['<', '>']) && waiting.is_empty() {
                let parts = item
                    .split(['<', '>'])
                    .map(|part| part.trim_start_matches('=').trim());
                let new: Vec<&str> = parts
                    .filter(|part| is_new_name(part) && !names.contains(part))
                    .collect();
                if new.is_empty() {
                    return None;
                }
                declared.extend(new.iter().map(|name| format!("{name} in (-inf,inf)")));
                names.extend(new);
                let chain = item.trim_start_matches("-inf <").trim_end_matches("< inf");
                bounds.comparisons.push(chain.into());
            } else {
                waiting.push(item);
            }
        }

        let domain = read_ranges(&declared.join(", ")).ok()?;
        if !waiting.is_empty() {
            return None;
        }
        Some((domain, bounds))
    }

    /// A simple range that holds this one. What it leaves out is added to the conditions.
    fn of_range(&mut self, name: &str, range: &str) -> Option<String> {
        if range == "N" {
            self.whole.push(name.into());
            return Some("[1,inf)".into());
        }
        if read_ranges(&format!("{name} in {range}")).is_ok() {
            return Some(range.into());
        }

        let inside = range.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
        let [lo, hi] = items(inside)[..] else {
            return None;
        };
        let simple_domain = |range: String| read_ranges(&format!("{name} in {range}")).ok();
        let ends = [
            simple_domain(format!("({lo},inf)")),
            simple_domain(format!("(-inf,{hi})")),
        ];
        // With two simple ends, the range is in error.
        if ends.iter().all(Option::is_some) {
            return None;
        }

        let is_whole_line = |domain: Domain| {
            let (_, range) = &domain.ranges[0];
            *range == Range::default()
        };
        let [is_lo_infinite, is_hi_infinite] = ends.map(|end| end.is_some_and(is_whole_line));
        let relation = |is_closed| if is_closed { "<=" } else { "<" };
        if !is_lo_infinite {
            self.comparisons
                .push(format!("{lo} {} {name}", relation(range.starts_with('['))));
        }
        if !is_hi_infinite {
            self.comparisons
                .push(format!("{name} {} {hi}", relation(range.ends_with(']'))));
        }
        Some("(-inf,inf)".into())
    }

    /// Narrows the box, and gives the parser the conditions that the box does not express.
    pub fn apply(self, mut domain: Domain, parser: &mut Parser) -> Parse<Domain> {
        let mut links = Vec::new();
        for text in &self.comparisons {
            links.extend(parser.links(text)?);
        }
        let fail = |cause: String| SyntaxError::new(&self.text, 0..self.text.len(), cause);
        if links.iter().any(|link| !link.setting().is_real()) {
            return Err(fail(
                "the ends of a range are about real numbers alone".into(),
            ));
        }

        // Lower ends pass along a chain one way, and upper ends the other.
        for link in links.iter().chain(links.iter().rev()).chain(&links) {
            for side in Side::BOTH {
                let Some((name, end)) =
                    meter::aside(|| meter::within(WORK, None, || implied(&domain, link, side)))
                else {
                    continue;
                };
                for (variable, range) in &mut domain.ranges {
                    if *variable != name {
                        continue;
                    }
                    *range = range.meet(&end);
                    if range.is_empty() {
                        return Err(fail(format!("the range of `{name}` is empty")));
                    }
                }
            }
        }

        links.retain(|link| !is_in_box(link));
        links.extend(self.whole.iter().map(|name| Comparison::is_whole(name)));
        parser.conditions = links;
        Ok(domain)
    }
}

fn as_variable(expr: &Expr) -> Option<&Name> {
    match expr.kind() {
        Kind::Var(name) => Some(name),
        _ => None,
    }
}

fn as_rational(expr: &Expr) -> Option<Rat> {
    let term = meter::aside(|| meter::within(WORK, None, || Region::default().lower(expr)));
    term.ok()?.as_rat()
}

/// Whether it compares a variable with a rational number, so that a range says it all.
fn is_in_box(link: &Comparison) -> bool {
    let is_bound = |var, end| as_variable(var).is_some() && as_rational(end).is_some();
    link.relation != Relation::Equal
        && (is_bound(&link.left, &link.right) || is_bound(&link.right, &link.left))
}

/// The variable that the comparison bounds on this side, and a half line that holds it.
fn implied(domain: &Domain, link: &Comparison, side: Side) -> Option<(Name, Range)> {
    let (smaller, larger) = link.ordered();
    let (var, bound) = if side == Side::Lower {
        (larger, smaller)
    } else {
        (smaller, larger)
    };
    let name = as_variable(var)?.clone();

    let mut end = match (as_rational(bound), as_variable(bound)) {
        (Some(value), _) => End {
            value,
            closed: true,
        },
        (_, Some(other)) => side.of(domain.range(other)?)?.clone(),
        (None, None) => {
            let region = Region::new(domain);
            let (lo, hi) = region.enclose(&region.lower(bound).ok()?, 64).ok()?.ends();
            // An upper end is rounded up, as -rounded_down(-hi).
            let (end, sign) = if side == Side::Lower {
                (lo?, Rat::from(1))
            } else {
                (hi?, Rat::from(-1))
            };
            let value = rounded_down(&(end * &sign)) * sign;
            End {
                value,
                closed: true,
            }
        }
    };

    end.closed &= !link.relation.is_strict();
    let [lo, hi] = Side::BOTH.map(|which| (which == side).then(|| end.clone()));
    Some((name, Range { lo, hi }))
}

/// The value rounded down to three significant digits, or to thirty places.
fn rounded_down(value: &Rat) -> Rat {
    let mut scale = Rat::ONE;
    for _ in 0..30 {
        if (value * &scale).abs() < Rat::from(100) {
            scale = scale * Rat::from(10);
        }
    }
    (value * &scale).floor() / scale
}
