//! The sets that a name may range over.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{End, Name, Range, Set, Side, parse_rational};

use super::names::{Meaning, index_of, latex_of, name_of};
use super::translator::{Translator, two_readings};
use crate::notation::latex::tree::{Kind, Node, Read, Symbol, place_of, split};

/// The value of a literal, a fraction or a power of ten.
fn rational(nodes: &[Node]) -> Option<Rat> {
    let quotient =
        |a: &[Node], b: &[Node]| Some(&rational(a)? / &rational(b).filter(|b| !b.is_zero())?);
    match nodes {
        [sign, rest @ ..] if sign.sign() == "-" && rest.len() < 5 => Some(-rational(rest)?),
        [sign, rest @ ..] if sign.sign() == "+" && rest.len() < 5 => rational(rest),
        [only] if only.lower.is_empty() => match &only.kind {
            Kind::Number(digits) if only.upper.is_empty() => parse_rational(digits).ok(),
            Kind::Number(ten) if ten == "10" => {
                parse_rational(&format!("1e{}", rational(&only.upper)?)).ok()
            }
            Kind::Fraction([a, b]) if only.upper.is_empty() => quotient(a, b),
            Kind::Group(inside) if only.upper.is_empty() => rational(inside),
            _ => None,
        },
        [_, sign, _] if sign.sign() == "/" => quotient(&nodes[..1], &nodes[2..]),
        [_, sign, _] if ["*", "star", "times"].contains(&sign.sign()) => {
            Some(&rational(&nodes[..1])? * &rational(&nodes[2..])?)
        }
        _ => None,
    }
}

/// A rational end of a range, or `Some(None)` for an infinite one.
fn end(nodes: &[Node], closed: bool) -> Option<Option<End>> {
    let spellings = ["∞", "inf", "infinity", "oo"];
    let is_infinite = |node: &Node| spellings.contains(&&*node.plain_stem().to_lowercase());
    match nodes {
        [only]
        | [
            Node {
                kind: Kind::Sign("+" | "-"),
                ..
            },
            only,
        ] if is_infinite(only) => (!closed).then_some(None),
        _ => Some(Some(End {
            value: rational(nodes)?,
            closed,
        })),
    }
}

/// The variable and its range, if the nodes compare one symbol with rational numbers.
pub(super) fn bounded(nodes: &[Node]) -> Option<(&Node, Range)> {
    let sides = Vec::from_iter(nodes.split(Node::is_comparison));
    let signs = Vec::from_iter(
        nodes
            .iter()
            .filter(|node| node.is_comparison())
            .map(Node::sign),
    );
    let is_name =
        |side: &&[Node]| matches!(side, [only] if only.is_name() && only.plain_stem() != "∞");
    let at = sides
        .iter()
        .position(is_name)
        .filter(|at| *at <= 1 && sides.len() <= at + 2 && sides.len() > 1)?;

    let mut range = Range::default();
    for (place, sign) in signs.into_iter().enumerate() {
        let is_before = place < at;
        let bound = end(
            sides[if is_before { place } else { place + 1 }],
            sign.ends_with('='),
        )?;
        let side = match (sign.trim_end_matches('='), is_before) {
            ("<", true) | (">", false) => &mut range.lo,
            ("<", false) | (">", true) => &mut range.hi,
            _ => return None,
        };
        if side.is_some() {
            return None;
        }
        *side = bound;
    }
    Some((&sides[at][0], range))
}

/// Whether a bound on one side only cuts a declared range short, as `p <= 1/2` does (0,1). The
/// other side then stays as it is declared.
pub(super) fn narrows(bound: &Range, declared: &Range) -> bool {
    let common = bound.meet(declared);
    match Vec::from_iter(
        Side::BOTH
            .into_iter()
            .filter(|side| side.of(bound).is_some()),
    )[..]
    {
        [side] => side.of(&common) != side.of(declared),
        _ => false,
    }
}

impl Translator<'_> {
    /// The name of an alphabet: `X` for `\mathcal{X}`.
    pub(super) fn alphabet(&self, node: &Node) -> Read<String> {
        let is_taken = self.find_whole(node).is_some();
        let symbol = node
            .symbol()
            .filter(|symbol| node.upper.is_empty() && !is_taken && symbol.font != Some("bb"));
        let (Some(symbol), Some(index)) = (symbol, index_of(&node.lower)) else {
            return Err(node.fault("expected an alphabet"));
        };
        let plain = name_of(
            &Symbol {
                font: None,
                ..symbol.clone()
            },
            &symbol.stem,
            &index,
        );
        let is_free = self.known(&plain).is_none() && !["R", "N"].contains(&&*plain);
        Ok(if is_free {
            plain
        } else {
            name_of(symbol, &symbol.stem, &index)
        })
    }

    /// The factors of an alphabet. In a paper, a binder's must be known, or it may be a mere
    /// subset.
    fn factors(&self, nodes: &[Node], is_new: bool) -> Read<Vec<Name>> {
        let nodes = match nodes {
            [only] => only.inside("(").unwrap_or(nodes),
            _ => nodes,
        };
        let mut factors = Vec::new();
        for factor in split(nodes, &["times", "star", ","]) {
            let [factor] = factor else {
                return Err(place_of(nodes).fault("expected an alphabet"));
            };
            let name = self.alphabet(factor)?;
            if !is_new && self.is_typeset() && !self.alphabets().contains(&*name) {
                let name = latex_of(factor);
                return Err(factor.fault(format!(
                    "`{name}` is the alphabet of no declared table; write, say, \
                     `% pinsker for: P in laws({name})`, or `{name} in events(X)`"
                )));
            }
            factors.push(name.into());
        }
        Ok(factors)
    }

    fn range(&self, nodes: &[Node]) -> Read<Option<Range>> {
        let [only] = nodes else { return Ok(None) };
        if let Kind::Bracket([open @ ('(' | '['), close], inside) = &only.kind
            && let [least, most] = split(inside, &[","])[..]
            && let (Some(lo), Some(hi)) = (end(least, *open == '['), end(most, *close == ']'))
        {
            return Ok(Some(Range { lo, hi }));
        }
        if !only
            .symbol()
            .is_some_and(|symbol| symbol.stem == "R" && symbol.font != Some("cal"))
        {
            return Ok(None);
        }

        let script =
            if only.lower.is_empty() && only.upper.iter().all(|node| node.symbol().is_none()) {
                &only.upper
            } else {
                &only.lower
            };
        match &Vec::from_iter(script.iter().map(|node| {
            if node.is_number("0") {
                "0"
            } else {
                node.sign()
            }
        }))[..]
        {
            [] => Ok(Some(Range::default())),
            [">", "0"] | ["+", "+"] => Ok(Some(Range::positive())),
            [">=", "0"] => Ok(Some(Range::nonnegative())),
            ["+"] => Err(two_readings(nodes, "[0,inf)", "(0,inf)")),
            _ => Ok(None),
        }
    }

    /// The set after `\in`, after `\subseteq`, or after the colon of `u: X \to [0,1]`.
    pub(super) fn set(&self, relation: &Node, nodes: &[Node]) -> Read<Set> {
        let is_new = self.first_bound.is_none();
        let expected = || relation.fault(Set::EXPECTED);
        let functions = |over: &[Node], values: Option<Range>| match (self.range(over)?, values) {
            (Some(over), Some(values)) => Ok(Set::RealFunctions(over, values)),
            (None, Some(values)) => Ok(Set::Functions(self.factors(over, is_new)?, values)),
            (_, None) => Err(expected()),
        };

        match (relation.sign(), nodes) {
            ("subset", _) => Ok(Set::Events(self.factors(nodes, is_new)?)),
            (":", _) if let [over, values] = split(nodes, &["->"])[..] => {
                functions(over, self.range(values)?)
            }
            ("in", [power]) if self.is_known_alphabet(&power.upper) => {
                functions(&power.upper, self.range(&[power.without_upper()])?)
            }
            ("in", [only])
                if only.upper.iter().all(|node| node.sign() == "+")
                    && let Some(range) = self.range(nodes)? =>
            {
                Ok(Set::Reals(range))
            }
            ("in", [only])
                if only
                    .symbol()
                    .is_some_and(|symbol| symbol.stem == "N" && symbol.font != Some("cal"))
                    && only.is_bare() =>
            {
                Ok(Set::Whole)
            }
            ("in", [only]) if only.plain_stem() == "Delta" && !only.lower.is_empty() => {
                Ok(Set::Laws(self.factors(&only.lower, is_new)?))
            }
            ("in", [only]) if only.symbol().is_some() => {
                Ok(Set::Letters(self.factors(nodes, is_new)?.remove(0)))
            }
            ("in", [word, call])
                if let (Some(word), Some(inside)) =
                    (word.symbol().filter(|_| word.is_bare()), call.inside("(")) =>
            {
                match (&*word.stem, word.font, &split(inside, &[","])[..]) {
                    ("laws" | "Delta", ..) | ("P", Some("cal"), _) => {
                        Ok(Set::Laws(self.factors(inside, is_new)?))
                    }
                    ("events", ..) => Ok(Set::Events(self.factors(inside, is_new)?)),
                    ("channels", _, [inputs, outputs]) => Ok(Set::Channels(
                        self.factors(inputs, is_new)?,
                        self.factors(outputs, is_new)?,
                    )),
                    ("functions", _, [over]) => functions(over, Some(Range::default())),
                    ("functions", _, [over, values]) => functions(over, self.range(values)?),
                    _ => Err(expected()),
                }
            }
            _ => Err(expected()),
        }
    }

    pub(super) fn is_known_alphabet(&self, nodes: &[Node]) -> bool {
        let [only] = nodes else { return false };
        self.alphabet(only)
            .is_ok_and(|name| self.alphabets().contains(&*name))
    }

    /// The alphabet whose size is the last value of an index.
    pub(super) fn alphabet_of_size(&mut self, last: &[Node]) -> Read<Name> {
        match last {
            [only]
                if only.upper.is_empty()
                    && let Some(Meaning::Size(alphabet)) = self.meaning(only) =>
            {
                Ok(alphabet)
            }
            [only] if let Some([alphabet]) = only.inside("|") => Ok(self
                .factors(std::slice::from_ref(alphabet), false)?
                .remove(0)),
            _ => Err(place_of(last).fault(
                "an index runs from 1 to a letter such as n, and stands on a declared table: \
                 write, say, `a in functions(X)` for `a_i`",
            )),
        }
    }
}
