//! Divergences, and the named families of laws.

use pinsker_kernel::language::{Builtin, Set, is_law_name};

use super::names::{Meaning, index_of};
use super::text::Plain;
use super::translator::{Translator, two_readings};
use crate::notation::latex::tree::{Node, Read, descendants, split};
use crate::notation::spellings::{builtin_spelt, unlowered};

/// The divergences whose unit is that of the logarithm.
const IN_NATS: [&str; 4] = ["KL", "RKL", "RENYI", "JS"];

/// The name of a divergence as it is written, before its parameter is read.
pub(super) struct Head<'n> {
    pub name: &'static str,
    /// The parameter, if it stands in the subscript.
    parameter: &'n [Node],
    /// The superscript, unless it is a part of the name.
    power: &'n [Node],
}

/// The two laws in a bracket, with the law that they are conditioned on, if there is one.
pub(super) fn laws_in(call: &Node) -> Option<Vec<&[Node]>> {
    let inside = call.inside("([")?;
    let mark = ["||", ",", ";", "|"]
        .into_iter()
        .find(|mark| inside.iter().any(|node| node.sign() == *mark))?;
    let laws = split(inside, &[mark, "|"]);
    let is_conditional =
        laws.len() == 3 && mark == "||" && split(inside, &["||"])[0].len() == laws[0].len();
    (laws.len() == 2 || is_conditional)
        .then_some(laws)
        .filter(|laws| laws.iter().all(|law| !law.is_empty()))
}

fn has_double_bar(call: Option<&Node>) -> bool {
    call.and_then(|call| call.inside("(["))
        .is_some_and(|inside| inside.iter().any(|node| node.sign() == "||"))
}

impl Translator<'_> {
    /// The divergence that this symbol names, if it names one before `next`.
    pub(super) fn head_of_divergence<'n>(
        &self,
        node: &'n Node,
        next: Option<&Node>,
    ) -> Option<Head<'n>> {
        let is_d_in_any_font = node.symbol().is_some_and(|symbol| {
            symbol.stem == "D" && symbol.marks.is_empty() && !node.lower.is_empty()
        });
        let (stem, lower) = (
            if is_d_in_any_font {
                "D"
            } else {
                node.plain_stem()
            },
            &node.lower[..],
        );
        let is_two = |upper: &[Node]| matches!(upper, [two] if two.is_number("2"));
        let named = |word: &str| {
            builtin_spelt(word, false)
                .filter(|builtin| builtin.compares_laws())
                .map(Builtin::name)
        };
        let head = |name, parameter, power| {
            Some(Head {
                name,
                parameter,
                power,
            })
        };
        let has_laws = next.and_then(laws_in).is_some();
        let index = index_of(lower).unwrap_or_default();
        let is_distance = ["D", "d"].contains(&stem);

        match (stem, lower) {
            ("chi", []) if is_two(&node.upper) => head("CHI2", &[], &[]),
            ("H" | "Hel", [])
                if is_two(&node.upper)
                    && (has_laws
                        || !self.is_typeset()
                        || next.is_none_or(|next| next.inside("(").is_none())) =>
            {
                head("H2", &[], &[])
            }
            _ if is_distance && is_two(&node.upper) && ["H", "Hel", "Hell"].contains(&&*index) => {
                head("H2", &[], &[])
            }
            (_, [square])
                if is_distance && square.plain_stem() == "chi" && is_two(&square.upper) =>
            {
                head("CHI2", &[], &node.upper)
            }
            ("D", []) if has_double_bar(next) || has_laws && !self.is_typeset() => {
                head("KL", &[], &node.upper)
            }
            ("d", []) if has_double_bar(next) => head("kl", &[], &node.upper),
            ("kl", []) if has_laws => head("kl", &[], &node.upper),
            ("D", _) if ["inf", "max"].contains(&&*index) => head("RENYI", lower, &node.upper),
            ("D", [f])
                if matches!(
                    self.meaning(f),
                    Some(Meaning::Generator | Meaning::Abbreviation { bracketed: 1, .. })
                ) =>
            {
                head("DF", lower, &node.upper)
            }
            ("E", [_, ..]) if has_double_bar(next) => head("EGAMMA", lower, &node.upper),
            _ if is_distance && index.len() > 1 && index != "alpha" => {
                head(named(&index)?, &[], &node.upper)
            }
            _ if stem.len() < 2
                || ["alpha", "kl"].contains(&stem) && (self.is_typeset() || stem == "alpha") =>
            {
                None
            }
            ("JS" | "JSD", _) => head("JS", lower, &node.upper),
            (_, []) => head(named(stem)?, &[], &node.upper),
            _ => None,
        }
    }

    pub(super) fn divergence(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let Some(head) = self.head_of_divergence(node, rest.first()) else {
            if node.plain_stem() == "D"
                && rest.first().and_then(laws_in).is_some()
                && !node.lower.is_empty()
                && index_of(&node.lower).is_none_or(|index| index != "f")
            {
                let order = self
                    .expression(&node.lower)
                    .map_or("α".into(), |order| order.text.replace("alpha", "α"));
                return Err(two_readings(
                    std::slice::from_ref(node),
                    &format!("RENYI({order})"),
                    &format!("ALPHA({order})"),
                ));
            }
            return Ok(None);
        };

        // The paper may have its own normalisation, under another of the usual names.
        let synonyms: &[&str] = match head.name {
            "TV" => &["TV", "d_TV", "D_TV", "norm_TV"],
            "H2" => &["H_sq", "Hel_sq", "d_H_sq", "D_H_sq"],
            _ => &[],
        };
        self.ensure_not_defined(synonyms, node)?;

        let takes_parameter = Builtin::named(head.name)
            .is_some_and(|builtin| builtin.compares_laws() && *builtin.arity().end() > 0);
        let mut last = None;
        let name = match (head.parameter, rest.first()) {
            ([order], _) if ["∞", "max"].contains(&order.plain_stem()) => "RENYI(inf)".to_owned(),
            ([f], _) if head.name == "DF" => {
                let found = self
                    .find_in_any_font(f)
                    .ok_or_else(|| self.undeclared(f, "generators"))?;
                self.note_use(f, &found.key)?;
                let point = if matches!(found.known.meaning, Meaning::Generator) {
                    ""
                } else {
                    "(x)"
                };
                format!("DF({}{point})", found.known.spelling)
            }
            ([_, ..], _) => self.expression(head.parameter)?.inside(head.name).text,
            ([], Some(call))
                if head.name == "DF"
                    && laws_in(call).is_none()
                    && let Some(inside) = call.inside("([") =>
            {
                *rest = &rest[1..];
                last = Some(call);
                format!("DF({})", self.generator(inside, call)?)
            }
            ([], Some(call))
                if takes_parameter
                    && laws_in(call).is_none()
                    && let Some(inside) = call.inside("(") =>
            {
                *rest = &rest[1..];
                last = Some(call);
                self.whole(|reader| reader.nonempty(inside, call))?
                    .inside(head.name)
                    .text
            }
            _ => head.name.into(),
        };

        let mut value = Plain::atom(&name);
        match rest.first().filter(|_| last.is_none_or(Node::is_bare)) {
            Some(call) if let Some(laws) = laws_in(call) => {
                *rest = &rest[1..];
                last = Some(call);
                value = match self.of_provided_laws(&name, call) {
                    Some(quantity) => quantity,
                    None if laws.len() == 3 => self.conditional(&name, &laws)?,
                    None => self.between(&name, laws[0], laws[1])?,
                };
            }
            Some(call)
                if call.inside("(").is_some_and(|inside| {
                    !inside.iter().any(|node| ["+", "-"].contains(&node.sign()))
                }) =>
            {
                return Err(call.fault(format!(
                    "`{}` takes two laws; for a product, write `\\cdot`",
                    head.name
                )));
            }
            _ => self.used.extend(["P", "Q"].map(String::from)),
        }

        if IN_NATS.contains(&head.name) || head.name == "kl" {
            value = self.in_units(value);
        }
        self.with_scripts_of_call(value, head.power, last).map(Some)
    }

    pub(super) fn ensure_not_defined(&self, synonyms: &[&str], node: &Node) -> Read<()> {
        let is_defined = |key: &&&str| {
            matches!(
                self.known(key).map(|known| &known.meaning),
                Some(Meaning::Abbreviation { .. } | Meaning::Lost(_))
            )
        };
        match synonyms
            .iter()
            .find(is_defined)
            .filter(|_| self.is_typeset())
        {
            Some(key) => Err(node.fault(format!(
                "this can be read as the built-in divergence or as the paper's own `{key}`; \
                 define it too"
            ))),
            None => Ok(()),
        }
    }

    /// A divergence of two laws. The relative entropy of two numbers is the binary one.
    pub(super) fn between(&mut self, name: &str, first: &[Node], second: &[Node]) -> Read<Plain> {
        let laws =
            self.whole(|reader| Ok([reader.expression(first)?, reader.expression(second)?]))?;
        let are_numbers = laws.iter().all(|law| law.rank == 0)
            && descendants(first)
                .chain(descendants(second))
                .all(|node| !matches!(self.meaning(node), Some(Meaning::Parameter)))
            && (self.is_typeset()
                || [first, second].iter().all(|side| {
                    side.len() > 1 || side[0].symbol().is_none() || self.is_number_symbol(&side[0])
                }));
        Ok(Plain::atom(match name {
            "kl" if laws.iter().any(|law| law.rank > 0) => {
                format!("KL({}||{})", laws[0].text, laws[1].text)
            }
            "kl" => format!("kl({},{})", laws[0].text, laws[1].text),
            "KL" if are_numbers => format!("kl({},{})", laws[0].text, laws[1].text),
            _ => format!("{name}({}||{})", laws[0].text, laws[1].text),
        }))
    }

    /// `D(K \| L | P)`.
    fn conditional(&mut self, name: &str, laws: &[&[Node]]) -> Read<Plain> {
        self.scoped(|reader| {
            reader.point.clear();
            let input = reader.expression(laws[2])?;
            let letter = reader.fresh_letter();
            let rows = [
                reader.expression(laws[0])?.applied(&letter),
                reader.expression(laws[1])?.applied(&letter),
            ];
            let divergence = Plain::atom(format!("{name}({}||{})", rows[0].text, rows[1].text));
            Ok(divergence.under("E", &format!("{letter} ~ {}", input.text)))
        })
    }

    /// Whether the symbol is a law, declared or built in.
    pub(super) fn is_law(&self, node: &Node) -> bool {
        match self.meaning(node) {
            Some(meaning) => matches!(meaning, Meaning::Table(Set::Laws(_))),
            None => self
                .new_name(node)
                .is_ok_and(|name| is_law_name(&unlowered(&name))),
        }
    }

    /// `\operatorname{Ber}(p)`, `\mathcal{N}(m,v)` and `\operatorname{Poisson}(r)`.
    pub(super) fn family(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let (Some(symbol), Some(call)) = (node.symbol(), rest.first()) else {
            return Ok(None);
        };
        let Some(inside) = call
            .inside("(")
            .filter(|_| node.is_bare() && symbol.marks.is_empty())
        else {
            return Ok(None);
        };
        let name = match &*symbol.stem.to_lowercase() {
            "ber" | "bern" | "bernoulli" => "Ber",
            "normal" => "Normal",
            "n" if symbol.stem == "N" && split(inside, &[","]).len() == 2 => "Normal",
            "poisson" | "pois" | "poi" => "Poisson",
            _ => return Ok(None),
        };
        *rest = &rest[1..];
        let law = Plain::atom(self.arguments(inside, call)?)
            .inside(name)
            .of_rank(1);
        self.with_scripts(law, call).map(Some)
    }
}
