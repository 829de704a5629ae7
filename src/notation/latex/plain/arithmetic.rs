//! Comparisons, sums, products and powers.

use super::binding::{binder_of, is_operator};
use super::text::{Level, Plain};
use super::translator::{Translator, two_readings};
use crate::notation::latex::tree::{
    Assertion, Kind, Node, Read, ensure_no_connective, place_of, split,
};
use crate::tex::Fault;

/// The part of `all` that has been read when `rest` is left.
pub(super) fn read_part<'n>(all: &'n [Node], rest: &[Node]) -> &'n [Node] {
    &all[..all.len() - rest.len()]
}

impl Translator<'_> {
    /// What is asserted, without the clauses beside it.
    pub fn claim(&mut self, assertion: &Assertion) -> Read<String> {
        let chain = self.operand(&assertion.chain)?;
        Ok(assertion
            .property
            .map_or(chain.clone(), |property| chain.inside(property))
            .text)
    }

    /// A comparison, a chain, a quantifier, or else an expression.
    pub fn formula(&mut self, nodes: &[Node]) -> Read<String> {
        Ok(self.operand(nodes)?.text)
    }

    pub(super) fn operand(&mut self, nodes: &[Node]) -> Read<Plain> {
        if let [only] = nodes
            && let Some(inside) = only.inside("(").filter(|_| only.is_bare())
            && inside.iter().any(Node::is_relation)
        {
            return self.operand(inside);
        }
        if nodes
            .first()
            .is_some_and(|first| ["forall", "exists"].contains(&first.sign()))
        {
            return self.quantifier(nodes);
        }
        let Some(relation) = nodes.iter().find(|node| node.is_relation()) else {
            return self.expression(nodes);
        };
        if relation.sign() == "->" && self.is_markov_chain(nodes) {
            return self.markov_chain(nodes);
        }

        ensure_no_connective(nodes)?;
        let mut text = String::new();
        let mut rest = nodes;
        while let Some(at) = rest.iter().position(Node::is_relation) {
            let (side, relation) = (&rest[..at], &rest[at]);
            rest = &rest[at + 1..];
            match relation.sign() {
                _ if side.is_empty() || rest.is_empty() => {
                    return Err(relation.fault("a side is missing here"));
                }
                sign if relation.is_comparison() => {
                    text += &format!("{} {sign} ", self.expression(side)?.text)
                }
                "in" | "notin" if text.is_empty() => return self.membership(side, relation, rest),
                "≪" if text.is_empty() => return self.absolute_continuity(side, relation, rest),
                _ => return Err(relation.fault("the language has no such relation")),
            }
        }
        Ok(Plain::new(text + &self.expression(rest)?.text, Level::Sum))
    }

    pub(super) fn expression(&mut self, nodes: &[Node]) -> Read<Plain> {
        for (sign, function) in [("wedge", "min"), ("vee", "max")] {
            if let [first, second] = split(nodes, &[sign])[..]
                && !first.iter().any(is_operator)
            {
                let parts = [self.expression(first)?, self.expression(second)?];
                let has_bare_mean = first.windows(2).any(|pair| {
                    binder_of(&pair[0], None).is_some() && pair[1].inside("([").is_none()
                });
                if has_bare_mean || parts.iter().any(|part| part.level == Level::Sum) {
                    return Err(place_of(nodes)
                        .fault("write brackets, to show how far this `∧` or `∨` reaches"));
                }
                return Ok(Plain::atom(format!(
                    "{function}({},{})",
                    parts[0].text, parts[1].text
                )));
            }
        }

        let was_leading = std::mem::replace(&mut self.is_leading, true);
        let mut rest = nodes;
        let mut sum = self.product(&mut rest)?;
        while let Some(sign) = rest.split_off_first() {
            if !["+", "-"].contains(&sign.sign()) || !sign.is_bare() {
                return Err(misplaced(sign));
            }
            if rest.is_empty() {
                return Err(sign.fault("a term is missing after this"));
            }
            self.is_leading = sign.sign() == "+";
            sum = sum.join(sign.sign(), &self.product(&mut rest)?);
        }
        self.is_leading = was_leading;
        Ok(sum)
    }

    fn product(&mut self, rest: &mut &[Node]) -> Read<Plain> {
        let all = *rest;
        let mut product = self.signed(rest)?;
        while let Some(next) = rest.first() {
            self.is_leading = false;
            if next.is_operand() {
                product = self.juxtaposed(&product, all, rest)?;
                continue;
            }
            if next.sign() == "star" && self.is_typeset() {
                return Err(next.fault(
                    "this can be read as a product or as a convolution; write `\\cdot` for a \
                     product",
                ));
            }
            if !["*", "star", "times", "otimes", "circ", "/"].contains(&next.sign()) {
                break;
            }

            rest.split_off_first();
            if rest.is_empty() || !next.is_bare() {
                return Err(misplaced(next));
            }
            let right = self.signed(rest)?;
            product = match next.sign() {
                "otimes" | "times" => self.joint_law(&product, &right, next)?,
                "circ" if (product.rank, right.rank) == (2, 1) => {
                    product.applied(&right.text).of_rank(1)
                }
                "circ" => return Err(next.fault("`∘` is read only between a channel and a law")),
                "/" if rest.first().is_some_and(Node::is_operand) => {
                    let factor = self.signed(rest)?;
                    let first = format!(
                        "({})*{}",
                        product.join("/", &right).text,
                        factor.at(Level::Power)
                    );
                    let second = product.join("/", &right.join("*", &factor));
                    return Err(two_readings(read_part(all, rest), &first, &second.text));
                }
                "/" => product.join("/", &right),
                _ => product.join("*", &right),
            };
        }
        Ok(product)
    }

    /// Reads a factor that follows `left`, which starts `all`, with no sign between them.
    fn juxtaposed(&mut self, left: &Plain, all: &[Node], rest: &mut &[Node]) -> Read<Plain> {
        let is_number = |nodes: &[Node]| match nodes {
            [only] => matches!(only.kind, Kind::Number(_)) && only.is_bare(),
            _ => false,
        };
        let (before, next) = (read_part(all, rest), &rest[0]);
        let last = &before[before.len() - 1..];
        let factor = self.signed(rest)?;
        let product = left.join("*", &factor);

        // In a typed `\frac12 3`, the space shows where the fraction ends.
        let runs_on_from_fraction = !self.is_typeset()
            && next.is_bare()
            && matches!(last[0].kind, Kind::Fraction(_))
            && last[0].place.end == next.place.start;

        match &next.kind {
            _ if (left.rank, factor.rank) == (1, 2) => {
                let joint = format!("{} ⊗ {}", left.text, factor.text);
                Err(two_readings(
                    read_part(all, rest),
                    &factor.applied(&left.text).text,
                    &joint,
                ))
            }
            Kind::Number(_) if is_number(last) || runs_on_from_fraction => {
                Err(next.fault("an operator is missing before this"))
            }
            // `2\frac12` may be the mixed number 2 + 1/2.
            Kind::Fraction(parts)
                if is_number(last) && parts.iter().all(|part| is_number(part)) =>
            {
                Err(two_readings(
                    read_part(all, rest),
                    &left.join("+", &factor).text,
                    &product.text,
                ))
            }
            Kind::Bracket(['(' | '[', _], inside)
                if is_number(inside) && next.is_bare() && (rest.is_empty() || !is_number(last)) =>
            {
                Err(next.fault(
                    "this bracket can be read as a factor or as an index, an argument or the \
                     number of an equation; write `\\cdot` before it, or leave it out",
                ))
            }
            _ => Ok(product),
        }
    }

    pub(super) fn signed(&mut self, rest: &mut &[Node]) -> Read<Plain> {
        let count = rest
            .iter()
            .take_while(|node| ["+", "-"].contains(&node.sign()) && node.is_bare())
            .count();
        let (signs, after) = rest.split_at(count.min(2));
        *rest = after;
        if rest.is_empty() {
            return Err(place_of(signs).fault("expected a number, a name or a bracket"));
        }

        let minuses = signs.iter().filter(|sign| sign.sign() == "-").count();
        self.is_leading &= minuses == 0;
        let mut value = self.factor(rest)?;
        for _ in 0..minuses {
            value = value.negated();
        }
        Ok(value)
    }

    /// The value with the scripts of `node`, which ends it.
    pub(super) fn with_scripts(&mut self, value: Plain, node: &Node) -> Read<Plain> {
        match &node.lower[..] {
            [] => self.raised(value, &node.upper),
            [plus] if plus.sign() == "+" => self.raised(positive_part(&value), &node.upper),
            lower => Err(place_of(lower).fault("this subscript has no meaning here")),
        }
    }

    pub(super) fn raised(&mut self, base: Plain, upper: &[Node]) -> Read<Plain> {
        let exponent = match upper {
            [] => return Ok(base),
            [plus] if plus.sign() == "+" => return Ok(positive_part(&base)),
            [times, count @ ..] if times.sign() == "otimes" && base.rank > 0 => count,
            [only]
                if self.is_typeset()
                    && only.inside("(").is_some_and(|inside| inside.len() == 1)
                    && only.is_bare() =>
            {
                return Err(only.fault("this superscript can be read as a power or as an index"));
            }
            _ => upper,
        };
        Ok(base.join("^", &self.expression(exponent)?))
    }
}

fn positive_part(value: &Plain) -> Plain {
    Plain::atom(format!("max({},0)", value.text))
}

/// The error for a node that cannot stand where it does.
pub(super) fn misplaced(node: &Node) -> Fault {
    node.fault(match &node.kind {
        Kind::Lacking(reason) | Kind::Unknown(reason) => reason.clone(),
        Kind::Text(words) => format!("the words \"{words}\" are no part of a formula"),
        Kind::Sign("…") => "the language has no `…`; write a sum over an index".into(),
        Kind::Sign("±") => "`±` stands for two formulas; write each of them".into(),
        _ if node.is_relation() => "no comparison can stand here".into(),
        Kind::Sign(sign) => format!("the sign `{sign}` cannot stand here"),
        _ => "an operator is missing before this".into(),
    })
}
