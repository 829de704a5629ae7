//! Events, with their complements, unions and intersections; their indicators and probabilities.

use pinsker_kernel::language::Set;

use crate::notation::latex::plain::names::{Known, Meaning};
use crate::notation::latex::plain::text::{Level, Plain};
use crate::notation::latex::plain::translator::Translator;
use crate::notation::latex::tree::{Kind, Node, Read, Symbol, place_of, split};

const OF_SETS: [&str; 3] = ["cap", "cup", "without"];

/// The parts between "and", and those between "or". `∧` and `∨` count between comparisons.
fn connected(nodes: &[Node]) -> [Vec<&[Node]>; 2] {
    [("and", ",", "wedge"), ("or", "or", "vee")].map(|(word, mark, sign)| {
        let has_comparisons = split(nodes, &[sign])
            .iter()
            .all(|part| part.iter().any(Node::is_relation));
        let parts = |node: &Node| {
            node.text() == Some(word)
                || node.sign() == mark
                || node.sign() == sign && has_comparisons
        };
        nodes.split(parts).collect()
    })
}

impl Translator<'_> {
    pub fn is_complement(&self, upper: &Node) -> bool {
        ["c", "C", "∁"].contains(&upper.plain_stem())
    }

    /// The name of a declared event, and whether the node is its complement: `A^c` or `\bar{A}`.
    fn named_event(&self, node: &Node) -> Option<(Node, bool)> {
        let symbol = node.symbol()?;
        let has_c = matches!(&node.upper[..], [c] if self.is_complement(c));
        let mut name = node.without_upper();
        let has_bar = symbol.marks == ["bar"] && self.find(&name).is_none();
        if has_bar {
            name.kind = Kind::Symbol(Symbol {
                marks: Vec::new(),
                ..symbol.clone()
            });
        }
        let is_event = matches!(self.meaning(&name), Some(Meaning::Table(Set::Events(_))));
        (is_event && (has_c || node.upper.is_empty())).then_some((name, has_c != has_bar))
    }

    /// Whether the nodes say that something happens, and are no letter, number or function.
    pub fn is_event(&self, nodes: &[Node]) -> bool {
        let is_set = |part: &&[Node]| match part {
            [only] => {
                self.named_event(only).is_some()
                    || only.inside("{").is_some()
                    || only.inside("(").is_some_and(|inside| self.is_event(inside))
            }
            _ => false,
        };
        nodes
            .iter()
            .any(|node| node.is_relation() || OF_SETS.contains(&node.sign()))
            || split(nodes, &[",", "|"]).iter().all(is_set)
    }

    /// The indicator of an event, at the letters of the enclosing mean.
    pub fn event(&mut self, nodes: &[Node]) -> Read<Plain> {
        let one = Plain::atom("1");
        let signs = Vec::from_iter(
            nodes
                .iter()
                .map(Node::sign)
                .filter(|sign| OF_SETS.contains(sign)),
        );
        let [conjuncts, disjuncts] = connected(nodes);
        let (operation, parts) = match signs.first() {
            _ if conjuncts.len() > 1 && disjuncts.len() > 1 => {
                return Err(place_of(nodes).fault("write brackets between \"and\" and \"or\""));
            }
            _ if conjuncts.len() > 1 => ("cap", conjuncts),
            _ if disjuncts.len() > 1 => ("cup", disjuncts),
            _ if nodes.iter().any(Node::is_relation) => {
                return Ok(Plain::atom(self.formula(nodes)?).inside("ind"));
            }
            Some(first) if signs.iter().all(|sign| sign == first) => {
                (*first, split(nodes, &OF_SETS))
            }
            Some(_) => {
                return Err(
                    place_of(nodes).fault("write brackets between a union and an intersection")
                );
            }
            None => return self.one_event(nodes),
        };

        let mut value = self.event(parts[0])?;
        for part in &parts[1..] {
            let next = self.event(part)?;
            value = match operation {
                "cap" => value.join("*", &next),
                "cup" => one.join("-", &one.join("-", &value).join("*", &one.join("-", &next))),
                _ => value.join("*", &one.join("-", &next)),
            };
        }
        Ok(value)
    }

    fn one_event(&mut self, nodes: &[Node]) -> Read<Plain> {
        let [node] = nodes else {
            return Err(place_of(nodes).fault("expected an event"));
        };
        let (value, is_complement) = match (self.named_event(node), node.inside("({")) {
            (Some((name, is_complement)), _) if !self.point.is_empty() => {
                (self.expression(&[name])?, is_complement)
            }
            (_, Some(inside))
                if node.lower.is_empty() && node.upper.iter().all(|c| self.is_complement(c)) =>
            {
                (self.set_of_letters(inside)?, !node.upper.is_empty())
            }
            _ if self.is_known_alphabet(nodes) => (Plain::atom("1"), false),
            _ if node.symbol().is_some() && self.find(node).is_none() => {
                return Err(self.undeclared(node, "events(X)"));
            }
            _ => return Err(node.fault("expected an event")),
        };
        Ok(if is_complement {
            Plain::atom("1").join("-", &value)
        } else {
            value
        })
    }

    /// The indicator of `\{x : c\}`, or of `\{c\}`.
    fn set_of_letters(&mut self, inside: &[Node]) -> Read<Plain> {
        let ([head, condition], [letter]) =
            (&split(inside, &[":", "|"])[..], &self.point.clone()[..])
        else {
            return self.event(inside);
        };
        let (name, is_whole) = match head {
            [name] => (name, true),
            [name, member, set] if member.sign() == "in" => (name, self.alphabet(set).is_ok()),
            _ => return self.event(inside),
        };
        if !is_whole {
            return Err(name.fault("expected the letter of an alphabet"));
        }
        let (name, spelling) = (self.new_name(name)?, letter.clone());
        self.scoped(|reader| {
            reader.local.push((
                name,
                Known {
                    spelling,
                    meaning: Meaning::Letter,
                },
            ));
            reader.event(condition)
        })
    }

    /// The probability of an event, under a binder with these items.
    pub fn probability(&mut self, items: &str, nodes: &[Node]) -> Read<Plain> {
        let is_condition = nodes.iter().any(Node::is_relation)
            && connected(nodes).iter().all(|parts| parts.len() == 1);
        if is_condition || !self.is_event(nodes) && !self.is_typeset() {
            return Ok(self.operand(nodes)?.under("Pr", items));
        }
        let indicator = self.event(nodes)?;
        let condition = indicator
            .text
            .strip_prefix("ind(")
            .and_then(|text| text.strip_suffix(')'));
        Ok(match condition.filter(|_| indicator.level == Level::Atom) {
            Some(condition) => Plain::atom(condition).under("Pr", items),
            None => indicator.under("E", items),
        })
    }

    /// `P(A)`, `P(A^c)` or `P\{x : c\}`.
    pub fn chance(&mut self, law: &Plain, event: &[Node]) -> Read<Plain> {
        if let [only] = event
            && let Some((name, is_complement)) = self.named_event(only)
        {
            let chance = law.applied(&self.whole(|reader| reader.expression(&[name]))?.text);
            return Ok(if is_complement {
                Plain::atom("1").join("-", &chance)
            } else {
                chance
            });
        }
        self.scoped(|reader| {
            let items = reader.draw_from(law, event)?;
            let value =
                reader.under_law("Pr", &items, event, &Node::word("Pr", place_of(event)))?;
            let body = value.text.split_once(':').map_or("", |(_, body)| body);
            reader.ensure_varies(&Plain::atom(body), &event[0])?;
            Ok(value)
        })
    }

    /// The law in `\operatorname{supp}(P)`.
    pub fn support<'n>(&self, set: &'n [Node]) -> Option<&'n [Node]> {
        match set {
            [word, law] if word.plain_stem() == "supp" => {
                Some(law.inside("(").unwrap_or(&set[1..]))
            }
            _ => None,
        }
    }

    /// The condition P ≪ Q.
    pub fn absolute_continuity(
        &mut self,
        first: &[Node],
        sign: &Node,
        second: &[Node],
    ) -> Read<Plain> {
        self.scoped(|reader| {
            reader.point.clear();
            let (p, q) = (reader.expression(first)?, reader.expression(second)?);
            if (p.rank, q.rank) != (1, 1) {
                return Err(sign.fault("`≪` is read only between two laws"));
            }
            let letter = reader.fresh_letter();
            let has_mass = Plain::atom(format!("{} > 0", q.applied(&letter).text));
            Ok(has_mass.under("forall", &format!("{letter} ~ {}", p.text)))
        })
    }

    /// The condition `x \in A` or `t \in (0,1]`.
    pub fn membership(&mut self, member: &[Node], relation: &Node, set: &[Node]) -> Read<Plain> {
        let value = self.expression(member)?.text;
        let is_in = relation.sign() == "in";
        let text = match set {
            [
                Node {
                    kind: Kind::Bracket([open @ ('(' | '['), close], ends),
                    ..
                },
            ] if is_in
                && set[0].is_bare()
                && let [least, most] = split(ends, &[","])[..] =>
            {
                let is_infinite =
                    |end: &[Node]| end.last().is_some_and(|last| last.plain_stem() == "∞");
                // Only a divergence or a binder can be infinite.
                let must_be_finite = *close == ')' && (value.contains("||") || value.contains(':'));
                let mut text = value;
                if !is_infinite(least) {
                    text = format!(
                        "{} {} {text}",
                        self.nonempty(least, relation)?.text,
                        if *open == '(' { "<" } else { "<=" }
                    );
                }
                if !is_infinite(most) || must_be_finite {
                    text = format!(
                        "{text} {} {}",
                        if *close == ')' { "<" } else { "<=" },
                        self.nonempty(most, relation)?.text
                    );
                }
                text
            }
            _ if let Some(law) = self.support(set) => {
                let mass = self.whole(|reader| reader.expression(law))?.applied(&value);
                format!("{} {} 0", mass.text, if is_in { ">" } else { "==" })
            }
            _ if self.are_letters(member) => self.scoped(|reader| {
                reader.point = vec![value];
                Ok(format!(
                    "{} == {}",
                    reader.event(set)?.text,
                    u8::from(is_in)
                ))
            })?,
            _ => return Err(relation.fault("`∈` is read only before an interval or an event")),
        };
        Ok(Plain::new(text, Level::Sum))
    }

    /// `\mathbf{1}\{c\}`, `\mathbb{I}[c]`, `\mathbb{1}_{\{c\}}` or `\mathbf{1}_A(x)`.
    pub fn indicator(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let is_information = rest
            .first()
            .and_then(|next| next.inside("(["))
            .is_some_and(|inside| !self.is_event(inside));
        match node.symbol().map(|symbol| (&*symbol.stem, symbol.font)) {
            Some(("1", Some(_))) => self.indicator_function(node, rest).map(Some),
            Some(("I", Some("bb" | "bf"))) if !is_information || !node.lower.is_empty() => {
                self.indicator_function(node, rest).map(Some)
            }
            _ => Ok(None),
        }
    }

    pub fn indicator_function(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Plain> {
        let call = rest.first().filter(|next| next.inside("([{").is_some());
        let inside = call.and_then(|call| call.inside("([{")).unwrap_or_default();
        let is_at_letters =
            !node.lower.is_empty() && !inside.is_empty() && self.are_letters(inside);
        let call = call.filter(|_| node.lower.is_empty() || is_at_letters);
        *rest = &rest[usize::from(call.is_some())..];

        let value = self.scoped(|reader| match call {
            Some(call) if is_at_letters => {
                reader.point = vec![reader.arguments(inside, call)?];
                reader.event(&node.lower)
            }
            Some(_) => reader.event(inside),
            None if node.lower.is_empty() => Err(node.fault("an indicator needs its event")),
            None => reader.event(&node.lower),
        })?;
        let value = self.raised(value, &node.upper)?;
        call.map_or(Ok(value.clone()), |call| self.with_scripts(value, call))
    }
}
