//! A law, a channel or a function on an alphabet, with its indices and arguments.

use super::names::Meaning;
use super::text::Plain;
use super::translator::Translator;
use crate::notation::latex::tree::{Node, Read, split};

impl Translator<'_> {
    /// Whether these are the arguments of a table: letters, with commas or a bar between them.
    pub(super) fn are_letters(&self, nodes: &[Node]) -> bool {
        let is_letter = |part: &&[Node]| match part {
            [only] if only.upper.is_empty() => matches!(
                self.meaning(only),
                Some(Meaning::Letter | Meaning::Parameter)
            ),
            _ => false,
        };
        split(nodes, &[",", "|"]).iter().all(is_letter)
    }

    /// A table with the letters in its subscript, as in `a_{ij}`, and then its arguments.
    pub(super) fn indexed_table(
        &mut self,
        mut head: Plain,
        (lower, upper): (&[Node], &[Node]),
        rest: &mut &[Node],
    ) -> Read<Plain> {
        if lower.is_empty() {
            return self.table(head, upper, rest);
        }

        let mut letters = Vec::new();
        for index in lower.iter().filter(|index| index.sign() != ",") {
            if !self.are_letters(std::slice::from_ref(index)) {
                return Err(index.fault(format!(
                    "the index of `{}` is no letter that is bound or declared",
                    head.text
                )));
            }
            letters.push(self.expression(std::slice::from_ref(index))?.text);
        }
        // In `w_i(x)`, the index is the first argument.
        if let Some(more) = rest
            .first()
            .and_then(|next| next.inside("("))
            .filter(|more| head.rank == 1 && self.are_letters(more))
        {
            for letter in split(more, &[","]) {
                letters.push(self.expression(letter)?.text);
            }
            let (call, value) = (&rest[0], head.applied(&letters.join(",")));
            *rest = &rest[1..];
            let value = self.raised(value, upper)?;
            return self.with_scripts(value, call);
        }
        head = head
            .applied(&letters.join(","))
            .of_rank(head.rank.saturating_sub(letters.len()));
        self.table(head, upper, rest)
    }

    /// A table with all the brackets that apply it. `upper` is the superscript on its name.
    pub(super) fn table(
        &mut self,
        mut head: Plain,
        upper: &[Node],
        rest: &mut &[Node],
    ) -> Read<Plain> {
        let is_product = upper.first().is_some_and(|first| first.sign() == "otimes");
        if is_product {
            let product = self.raised(head, upper)?;
            return match rest.first().filter(|next| next.inside("([{").is_some()) {
                Some(next) => Err(next.fault("a power of a law is read only inside a divergence")),
                None => Ok(product),
            };
        }

        let mut last_call = None;
        while let Some(call) = rest
            .first()
            .filter(|_| head.rank > 0 && last_call.is_none_or(Node::is_bare))
            && let Some(value) = self.at_bracket(&head, call)?
        {
            (head, last_call) = (value, Some(call));
            *rest = &rest[1..];
        }
        if head.rank == 1 && !self.point.is_empty() {
            head = head.applied(&self.point.join(","));
        }

        self.with_scripts_of_call(head, upper, last_call)
    }

    /// The table at what the bracket holds, unless that is a factor, as in `P(1-t)`.
    fn at_bracket(&mut self, head: &Plain, call: &Node) -> Read<Option<Plain>> {
        let Some(inside) = call.inside("([{").filter(|inside| !inside.is_empty()) else {
            return Ok(None);
        };
        if head.rank == 1 && (call.inside("{").is_some() || self.is_event(inside)) {
            let event = if call.inside("{").is_some() {
                &[Node {
                    upper: Vec::new(),
                    lower: Vec::new(),
                    ..call.clone()
                }]
            } else {
                inside
            };
            return self.chance(head, event).map(Some);
        }
        // `K(\cdot|x)` is the law for one input.
        if let [dot, bar, inputs @ ..] = inside
            && [dot.sign(), bar.sign()] == ["*", "|"]
        {
            return Ok(Some(
                head.applied(&self.whole(|reader| reader.arguments(inputs, call))?)
                    .of_rank(1),
            ));
        }
        let parts = split(inside, &[",", "|"]);
        if parts.len() == 1
            && inside.iter().any(|node| ["+", "-"].contains(&node.sign()))
            && head.rank == 1
            && call.inside("(").is_some()
        {
            return Ok(None);
        }
        if head.rank == 1 && call.inside("[").is_some() && !self.are_letters(inside) {
            return self.mean_under(head, inside, call).map(Some);
        }

        let mut arguments = String::new();
        let mut marks = inside
            .iter()
            .map(Node::sign)
            .filter(|sign| [",", "|"].contains(sign));
        for part in &parts {
            if let [letter] = part
                && self.is_typeset()
                && letter.symbol().is_some()
                && matches!(
                    self.find_whole(letter).map(|found| found.known.meaning),
                    None | Some(Meaning::Number(_))
                )
            {
                let is_capital = letter
                    .symbol()
                    .is_some_and(|symbol| symbol.stem.starts_with(char::is_uppercase));
                return Err(self.undeclared(letter, if is_capital { "events(X)" } else { "X" }));
            }
            arguments += &self.whole(|reader| reader.nonempty(part, call))?.text;
            arguments += marks.next().unwrap_or_default();
        }
        let is_mass = inside.iter().any(|node| node.sign() == "|");
        let rank = if is_mass {
            0
        } else {
            head.rank
                .saturating_sub(parts.len())
                .max(usize::from(head.rank > 1))
        };
        Ok(Some(head.applied(&arguments).of_rank(rank)))
    }

    /// `P \otimes Q`, or the law of a channel's input and output in the order in which they stand.
    pub(super) fn joint_law(&mut self, left: &Plain, right: &Plain, sign: &Node) -> Read<Plain> {
        Ok(match (left.rank, right.rank) {
            (..=1, ..=1) => left.join("*", right),
            (2.., ..=1) => {
                Plain::atom(format!("joint_law({},{})", left.text, right.text)).of_rank(1)
            }
            (..=1, 2) => self.scoped(|reader| {
                let (x, y) = (reader.fresh_letter(), reader.fresh_letter());
                let mass = left
                    .applied(&x)
                    .join("*", &right.applied(&format!("{y}|{x}")));
                Ok(mass.under("law", &format!("{x}, {y}")).of_rank(1))
            })?,
            _ => return Err(sign.fault("the language has no product of channels")),
        })
    }
}
