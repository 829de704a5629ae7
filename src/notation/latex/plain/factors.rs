//! One factor: a number, a fraction, a root, or what some kind of bracket encloses.

use pinsker_kernel::language::Set;

use super::arithmetic::misplaced;
use super::names::{Meaning, index_of};
use super::text::{Level, Plain};
use super::translator::{Translator, two_readings};
use crate::notation::latex::tree::{Kind, MAX_NESTING, Node, Read, descendants, split, too_deep};

/// A norm or an inner product as a call, under the name by which a paper may define its own:
/// `norm_2(u)`, `norm_TV(P,Q)` or `inner(u,v)`. Any other node stays as it is.
pub fn as_call(node: &Node) -> Vec<Node> {
    let (Some(inside), Some(index)) = (node.inside("‖⟨"), index_of(&node.lower)) else {
        return vec![node.clone()];
    };
    let stem = if node.inside("‖").is_some() {
        "norm"
    } else {
        "inner"
    };
    let (name, arguments) = match &*index.to_uppercase() {
        "" => (stem.into(), inside.to_vec()),
        "TV" => (
            "norm_TV".into(),
            split(inside, &["-"]).join(&Node::new(Kind::Sign(","), node.place)),
        ),
        _ => (format!("{stem}_{index}"), inside.to_vec()),
    };
    let call = Node {
        kind: Kind::Bracket(['(', ')'], arguments),
        lower: Vec::new(),
        ..node.clone()
    };
    vec![Node::word(&name, node.place), call]
}

impl Translator<'_> {
    /// Reads the factor that starts `rest`, with its arguments and its scripts.
    pub(super) fn factor(&mut self, rest: &mut &[Node]) -> Read<Plain> {
        // Every cycle of the reader passes through here.
        if self.nesting == MAX_NESTING {
            return Err(too_deep(rest[0].place));
        }
        self.nesting += 1;
        let factor = self.factor_by_kind(rest);
        self.nesting -= 1;
        factor
    }

    fn factor_by_kind(&mut self, rest: &mut &[Node]) -> Read<Plain> {
        if let Some(quantity) = self.of_learning_problem(rest)? {
            return Ok(quantity);
        }
        let all = *rest;
        let node = &all[0];
        *rest = &all[1..];

        let value = match &node.kind {
            Kind::Symbol(_) => return self.symbol(node, rest),
            Kind::Number(digits) if digits == "1" && !node.lower.is_empty() => {
                return self.indicator_function(node, rest);
            }
            Kind::Number(digits) => Plain::atom(digits),
            Kind::Fraction(parts) if let Some(ratio) = self.density(parts, rest)? => ratio,
            Kind::Fraction([numerator, denominator]) => self
                .nonempty(numerator, node)?
                .join("/", &self.nonempty(denominator, node)?),
            Kind::Root([degree, radicand]) if degree.is_empty() => {
                self.nonempty(radicand, node)?.inside("sqrt")
            }
            Kind::Root([degree, radicand]) => {
                let exponent = Plain::atom("1").join("/", &self.expression(degree)?);
                self.nonempty(radicand, node)?.join("^", &exponent)
            }
            Kind::Group(inside) => self.group(inside, node, rest)?,
            Kind::Cases(rows) => self.cases(rows, node)?,
            Kind::Bracket([open, close], inside) => match (*open, *close) {
                ('‖' | '⟨', _) if self.find(&as_call(node)[0]).is_some() => {
                    return self.expression(&as_call(node));
                }
                ('‖', _) => return self.norm(inside, node),
                ('(', ')')
                    if node
                        .lower
                        .first()
                        .is_some_and(|first| first.symbol().is_some())
                        && !self.is_typeset() =>
                {
                    return self
                        .bound("function", &node.lower, &[], inside)
                        .map(|table| table.of_rank(1));
                }
                ('(', ')') | ('[', ']') | ('{', '}') if self.is_applied(inside, rest) => {
                    let table = self.whole(|reader| reader.expression(inside))?;
                    let table = self.with_scripts(table, node)?;
                    return self.table(table, &[], rest);
                }
                ('(', ')') | ('[', ']') | ('{', '}') => self.nonempty(inside, node)?,
                ('|', _) if let Some(size) = self.size(inside) => size,
                ('|', _) if matches!(&node.upper[..], [plus] if plus.sign() == "+") => {
                    let value = self.nonempty(inside, node)?;
                    return Err(two_readings(
                        &all[..1],
                        &format!("max({},0)", value.text),
                        &value.inside("abs").text,
                    ));
                }
                ('|', _) => self.nonempty(inside, node)?.inside("abs"),
                ('⌊', _) => self.nonempty(inside, node)?.inside("floor"),
                ('⌈', _) => self
                    .nonempty(inside, node)?
                    .negated()
                    .inside("floor")
                    .negated(),
                ('⟨', _) => self.inner_product(inside, node)?,
                _ => return Err(node.fault(format!("`{close}` cannot close `{open}`"))),
            },
            _ => return Err(misplaced(node)),
        };
        self.with_scripts(value, node)
    }

    pub(super) fn nonempty(&mut self, inside: &[Node], around: &Node) -> Read<Plain> {
        if inside.is_empty() {
            return Err(around.fault("a formula is missing here"));
        }
        self.expression(inside)
    }

    /// Braces print no bracket, so a paper's reader does not see what they hold together.
    fn group(&mut self, inside: &[Node], node: &Node, rest: &[Node]) -> Read<Plain> {
        let is_alone = self.is_leading
            && node.is_bare()
            && rest
                .first()
                .is_none_or(|next| ["+", "-"].contains(&next.sign()));
        let value = self.expression(inside)?;
        if self.is_typeset() && !is_alone && value.level <= Level::Product {
            return Err(two_readings(
                std::slice::from_ref(node),
                &value.at(Level::Atom),
                &value.text,
            ));
        }
        Ok(value)
    }

    /// Whether the bracket holds a table, and the next one its letters or an event.
    fn is_applied(&mut self, inside: &[Node], rest: &[Node]) -> bool {
        let arguments = rest.first().and_then(|next| next.inside("("));
        arguments.is_some_and(|arguments| self.are_letters(arguments) || self.is_event(arguments))
            && inside.iter().any(|node| {
                matches!(
                    self.meaning(node),
                    Some(Meaning::Table(_) | Meaning::Parameter | Meaning::Abbreviation { .. })
                ) || node.inside("(").is_some()
            })
    }

    /// `|\mathcal{X}|`.
    fn size(&mut self, inside: &[Node]) -> Option<Plain> {
        let [only] = inside else { return None };
        let alphabet = self.alphabet(only).ok()?;
        self.alphabets()
            .contains(&*alphabet)
            .then(|| Plain::atom(alphabet).inside("size"))
    }

    /// Reads `a & \text{if } c \\ b & \text{otherwise}`. The last row must take all other cases,
    /// or else two rows must have opposite conditions.
    fn cases(&mut self, rows: &[Node], node: &Node) -> Read<Plain> {
        let mut branches = Vec::new();
        for row in split(rows, &["row"])
            .into_iter()
            .filter(|row| !row.is_empty())
        {
            let [value, condition] = split(row, &["tab"])[..] else {
                return Err(node.fault("each case has a value, a `&` and a condition"));
            };
            let is_filler = |node: &&Node| match &node.kind {
                Kind::Text(words) => ["if", "for", "when", "otherwise", "else", ""]
                    .contains(&words.trim_matches([',', '.', ';', ' '])),
                _ => [",", ".", ";", "gap"].contains(&node.sign()),
            };
            let [value, condition] = [value, condition].map(|nodes| {
                let start = nodes.iter().take_while(is_filler).count();
                let kept = &nodes[start..];
                &kept[..kept.len() - kept.iter().rev().take_while(is_filler).count()]
            });
            let condition = if condition.is_empty() {
                None
            } else {
                Some(self.formula(condition)?)
            };
            branches.push((self.nonempty(value, node)?, condition));
        }

        let opposite = |condition: &str| {
            let mut pairs = [(" <= ", " > "), (" < ", " >= "), (" == ", " != ")]
                .into_iter()
                .flat_map(|(a, b)| [(a, b), (b, a)]);
            pairs
                .find(|(sign, _)| condition.contains(sign))
                .map(|(sign, other)| condition.replacen(sign, other, 1))
        };
        let is_complete = match &branches[..] {
            [(_, Some(first)), (_, Some(second))] => {
                first.matches(' ').count() == 2 && opposite(first).as_ref() == Some(second)
            }
            [earlier @ .., (_, None)] => earlier.iter().all(|(_, condition)| condition.is_some()),
            _ => false,
        };
        let Some((mut value, _)) = branches.pop().filter(|_| is_complete) else {
            return Err(node.fault("these cases are read only if the last is \"otherwise\""));
        };
        for (branch, condition) in branches.into_iter().rev() {
            value = Plain::atom(format!(
                "if({},{},{})",
                condition.unwrap_or_default(),
                branch.text,
                value.text
            ));
        }
        Ok(value)
    }

    /// `\|u\|_p`, for the counting measure, or `\|P-Q\|_{TV}`.
    fn norm(&mut self, inside: &[Node], node: &Node) -> Read<Plain> {
        let is_variation =
            index_of(&node.lower).is_some_and(|index| index.eq_ignore_ascii_case("tv"));
        let is_sum = matches!(&node.lower[..], [order] if order.is_number("1"));
        let laws = split(inside, &["-"]);

        if let [first, second] = laws[..]
            && (is_variation
                || is_sum
                    && laws
                        .iter()
                        .all(|law| matches!(law, [only] if self.is_law(only))))
        {
            if is_variation {
                self.ensure_not_defined(&["TV", "d_TV", "D_TV"], node)?;
            }
            let distance = self.between("TV", first, second)?;
            let value = if is_sum {
                Plain::atom("2").join("*", &distance)
            } else {
                distance
            };
            return self.raised(value, &node.upper);
        }
        if node.lower.first().is_none_or(|order| {
            order.is_number("0")
                || order.plain_stem().len() > 2
                    && self.find(order).is_none()
                    && order.plain_stem() != "∞"
        }) {
            return Err(node.fault(
                "a norm needs a positive order, as in `\\|u\\|_2`, or is `\\|P-Q\\|_{TV}`",
            ));
        }
        let is_random = |node: &Node| {
            let is_capital = node.plain_stem().starts_with(char::is_uppercase);
            is_capital && matches!(self.meaning(node), Some(Meaning::Table(Set::Functions(..))))
        };
        if descendants(inside).any(is_random) {
            return Err(node.fault(
                "the norm of a random variable can be read as a sum or as a mean; write the mean",
            ));
        }

        let (letters, entry) = self.at_fresh_letters(inside, node)?;
        let magnitude = entry.inside("abs");
        let value = match &node.lower[..] {
            [order] if order.plain_stem() == "∞" => magnitude.under("max", &letters),
            _ if is_sum => magnitude.under("sum", &letters),
            [order] if order.is_number("2") => {
                let squares = entry.join("^", &Plain::atom("2")).under("sum", &letters);
                if node.upper == node.lower {
                    return Ok(squares);
                }
                squares.inside("sqrt")
            }
            order => {
                let order = self.expression(order)?;
                let sum = magnitude.join("^", &order).under("sum", &letters);
                sum.join("^", &Plain::atom("1").join("/", &order))
            }
        };
        self.raised(value, &node.upper)
    }

    fn inner_product(&mut self, inside: &[Node], node: &Node) -> Read<Plain> {
        let [first, second] = split(inside, &[","])[..] else {
            return Err(node.fault("an inner product has two arguments"));
        };
        let product = Node::product(first, second, node.place);
        let (letters, entry) = self.at_fresh_letters(&product, node)?;
        Ok(entry.under("sum", &letters))
    }

    /// A new letter, and the value there of an expression in functions of letters.
    fn at_fresh_letters(&mut self, inside: &[Node], around: &Node) -> Read<(String, Plain)> {
        self.scoped(|reader| {
            reader.point = vec![reader.fresh_letter()];
            let entry = reader.nonempty(inside, around)?;
            reader.ensure_varies(&entry, around)?;
            Ok((reader.point.join(", "), entry))
        })
    }
}
