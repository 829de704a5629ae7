//! What stands under a sum, an extreme or a mean: the names that it binds, and their conditions.

use pinsker_kernel::language::{Range, Set};

use crate::notation::latex::plain::names::Meaning;
use crate::notation::latex::plain::sets::{bounded, narrows};
use crate::notation::latex::plain::translator::{Translator, two_readings};
use crate::notation::latex::tree::{Kind, Node, Read, descendants, place_of, split};

#[derive(Default)]
pub struct Items {
    pub text: String,
    /// The names that are bound.
    pub names: Vec<String>,
    /// Whether a name ranges over an infinite set.
    is_infinite: bool,
}

impl Items {
    /// A maximum over an infinite set is read as a supremum.
    pub fn binder<'a>(&self, written: &'a str) -> &'a str {
        match written {
            "max" if self.is_infinite => "sup",
            "min" if self.is_infinite => "inf",
            _ => written,
        }
    }

    fn push(&mut self, item: &str) {
        if !self.text.is_empty() {
            self.text += ", ";
        }
        self.text += item;
    }
}

/// The index and its last value, if the scripts say `i=1` to n, `i \in [n]` or `1 \le i \le n`.
pub fn counted<'n>(item: &'n [Node], upper: &'n [Node]) -> Option<(&'n Node, &'n [Node])> {
    match item {
        [index, equals, one]
            if equals.sign() == "==" && one.is_number("1") && !upper.is_empty() =>
        {
            Some((index, upper))
        }
        [one, first, index, second, last @ ..]
            if one.is_number("1") && [first, second].map(Node::sign) == ["<="; 2] =>
        {
            Some((index, last))
        }
        [index, sign, last] if sign.sign() == "<=" && last.plain_stem().len() == 1 => {
            Some((index, &item[2..]))
        }
        [index, member, set] if member.sign() == "in" => match &set.kind {
            Kind::Bracket(['[', ']'], last) if last.len() == 1 => Some((index, last)),
            Kind::Bracket(['{', _], all)
                if all.len() > 3
                    && all[0].is_number("1")
                    && all.iter().any(|node| node.sign() == "…") =>
            {
                Some((index, &all[all.len() - 1..]))
            }
            _ => None,
        },
        _ => None,
    }
}

/// The items of a subscript. The colon of `g: X \to R` parts none.
pub fn items_in(lower: &[Node]) -> Vec<&[Node]> {
    let mut items = Vec::new();
    for item in split(lower, &[",", "row", ";"]) {
        match item.iter().any(|node| node.sign() == "->") {
            true => items.push(item),
            false => items.extend(split(item, &[":", "|"])),
        }
    }
    items.retain(|item| !item.is_empty());
    items
}

impl Translator<'_> {
    /// Reads the items, and binds their names. The `body` shows what a bare name ranges over.
    pub fn items(
        &mut self,
        binder: &str,
        lower: &[Node],
        upper: &[Node],
        body: &[Node],
    ) -> Read<Items> {
        let mut items = Items::default();
        let is_mean = ["E", "Var", "Pr"].contains(&binder);
        let outer_point = std::mem::take(&mut self.point);
        if lower.is_empty() {
            for letter in self.unbound_letters(body) {
                self.bind_bare(&letter, binder, body, &mut items)?;
            }
        }

        let list = items_in(lower);
        let mut waiting: Vec<&Node> = Vec::new();
        for (at, item) in list.iter().enumerate() {
            // `t \le T` bounds a number, unless T is a size.
            let is_counted = |(_, last): &(&Node, &[Node])| {
                item[1].sign() != "<="
                    || last.first().is_some_and(|size| {
                        matches!(self.meaning(size), Some(Meaning::Size(_)))
                            || item.len() > 3 && binder == "sum"
                    })
            };
            if let Some((index, last)) = counted(item, upper).filter(is_counted) {
                waiting.push(index);
                let alphabet = self.alphabet_of_size(last)?;
                self.bind_all(&mut waiting, &Set::Letters(alphabet), &mut items)?;
                continue;
            }
            match item {
                [name] if name.symbol().is_some() => waiting.push(name),
                // `(x,y)`, and `xy` as under `\sum_{ij}`.
                [tuple]
                    if let Some(inside) = tuple
                        .inside("(")
                        .filter(|inside| !inside.iter().any(Node::is_relation)) =>
                {
                    waiting.extend(inside.iter().filter(|node| node.sign() != ","));
                }
                _ if binder == "sum" && item.iter().all(|node| node.symbol().is_some()) => {
                    waiting.extend(*item)
                }
                _ => self.item(item, &mut waiting, binder, body, &mut items)?,
            }
            if !upper.is_empty() && at + 1 == list.len() {
                return Err(place_of(upper).fault(
                    "a sum is read only from 1 to the size of an alphabet, as in `\\sum_{i=1}^n \
                     a_i`",
                ));
            }
        }
        for name in waiting {
            self.bind_bare(name, binder, body, &mut items)?;
        }

        if items.names.is_empty() {
            return Err(place_of(if lower.is_empty() { body } else { lower })
                .fault("it is not clear which variable this runs over"));
        }
        // Inside an extreme over numbers, a function still means its value at the mean's letter.
        if is_mean {
            self.point = items
                .names
                .iter()
                .filter_map(|name| Some(self.known(name)?.spelling.clone()))
                .collect();
        } else if items.is_infinite {
            self.point = outer_point;
        }
        Ok(items)
    }

    /// Reads an item that has a relation. The `waiting` names stand before it, and share its set.
    fn item<'n>(
        &mut self,
        item: &'n [Node],
        waiting: &mut Vec<&'n Node>,
        binder: &str,
        body: &[Node],
        items: &mut Items,
    ) -> Read<()> {
        let (first, sign, set) = (
            &item[0],
            item.get(1).map_or("", Node::sign),
            item.get(2..).unwrap_or_default(),
        );
        let is_new = self.is_new(first, items);
        let tuple = first
            .inside("(")
            .map(|inside| Vec::from_iter(inside.iter().filter(|node| node.sign() != ",")));

        match sign {
            "~" => {
                let law = self.nonempty(set, &item[1])?.text;
                let mut letters = Vec::new();
                let is_tuple = tuple.is_some();
                for name in waiting.drain(..).chain(tuple.unwrap_or(vec![first])) {
                    letters.push(self.bind(name, Meaning::Letter, items)?);
                }
                if letters.len() > 1 && !is_tuple {
                    return Err(first.fault(
                        "these letters can be read as drawn together or one by one; write \
                         `(x,y) \\sim J`, or `x \\sim P, y \\sim P`",
                    ));
                }
                let letters = if is_tuple {
                    format!("({})", letters.join(","))
                } else {
                    letters.join(",")
                };
                items.push(&format!("{letters} ~ {law}"));
            }
            "in" if let Some(names) =
                tuple.filter(|names| names.len() == split(set, &["times"]).len()) =>
            {
                for (name, factor) in names.into_iter().zip(split(set, &["times"])) {
                    let factor = self.set(&item[1], factor)?;
                    self.bind_all(&mut vec![name], &factor, items)?;
                }
            }
            "in" | "notin"
                if is_new
                    && (self.is_event(set) && self.set(&item[1], set).is_err()
                        || self.support(set).is_some()) =>
            {
                self.bind_bare(first, "sum", body, items)?;
                items.push(&self.formula(item)?);
            }
            "≪" if is_new
                && let [law] = set
                && let Some(Meaning::Table(laws)) = self.meaning(law) =>
            {
                self.bind_all(&mut vec![first], &laws, items)?;
                items.push(&self.formula(item)?);
            }
            "in" | "subset" | ":" if is_new => {
                waiting.push(first);
                match self.set(&item[1], set) {
                    Ok(set) => self.bind_all(waiting, &set, items)?,
                    // An end of the range mentions a variable.
                    Err(_)
                        if matches!(set, [range] if range.inside("([").is_some())
                            && waiting.len() == 1 =>
                    {
                        self.bind_all(waiting, &Set::Reals(Range::default()), items)?;
                        items.push(&self.formula(item)?);
                    }
                    Err(fault) => return Err(fault),
                }
            }
            _ => self.comparison(item, waiting, binder, body, items)?,
        }
        Ok(())
    }

    /// Reads a condition, which may name the variable, as `0 < t < 1` and `i \ne j` do.
    fn comparison<'n>(
        &mut self,
        item: &'n [Node],
        waiting: &mut Vec<&'n Node>,
        binder: &str,
        body: &[Node],
        items: &mut Items,
    ) -> Read<()> {
        let is_first = items.names.is_empty() && waiting.is_empty();
        let mut new = self.named_by(item, is_first, body, items);

        // `\sup_{P \ne Q}` and `\sup_{0 \le f \le 1}` are about no number.
        let is_table = |name: &&&Node| matches!(self.meaning(name), Some(Meaning::Table(_)));
        if let Some(table) = new.iter().find(is_table) {
            let rule = "a condition on a table is read only at its letters, or through a norm";
            return Err(table.fault(rule));
        }

        let is_of_letters =
            binder == "sum" || new.iter().any(|name| self.is_used_as_letter(name, body));
        if !is_of_letters
            && let Some((name, mut range)) = bounded(item)
            && (new.contains(&name) || waiting.contains(&name))
        {
            if !waiting.contains(&name) {
                waiting.push(name);
            }
            if let Some(Meaning::Number(Some(Set::Reals(declared)))) = self.meaning(name)
                && narrows(&range, &declared)
            {
                range = range.meet(&declared);
            }

            let set = self.range_of_bound(name, range)?;
            self.bind_all(waiting, &set, items)?;
            if !matches!(set, Set::Reals(_)) {
                items.push(&self.formula(item)?);
            }
            return Ok(());
        }

        if !is_of_letters && waiting.is_empty() {
            self.bind_all(&mut new, &Set::Reals(Range::default()), items)?;
        }
        new.retain(|name| !waiting.contains(name));
        for name in waiting.drain(..).chain(new) {
            self.bind_bare(name, binder, body, items)?;
        }
        items.push(&self.formula(item)?);
        Ok(())
    }

    /// The sides of a comparison that it binds. Only the first item binds a declared name anew.
    fn named_by<'n>(
        &self,
        item: &'n [Node],
        is_first: bool,
        body: &[Node],
        items: &Items,
    ) -> Vec<&'n Node> {
        let mut new = Vec::new();
        for side in item.split(Node::is_comparison) {
            if let [only] = side
                && self.is_new(only, items)
            {
                new.push(only);
            }
        }

        let is_undeclared = |side: &&Node| self.find(side).is_none();
        if !is_first {
            let stands_in_body =
                |side: &Node| self.is_free(&[self.new_name(side).unwrap_or_default()], body);
            new.retain(|side| is_undeclared(side) && stands_in_body(side));
        } else if new.iter().any(is_undeclared) {
            new.retain(is_undeclared);
        } else if new.len() > 1 && !new.iter().all(|side| self.is_used_as_letter(side, body)) {
            let middle = usize::from(new.len() == 3);
            new = vec![new[middle]];
        }
        new
    }

    fn is_new(&self, node: &Node, items: &Items) -> bool {
        node.symbol().is_some()
            && self
                .new_name(node)
                .is_ok_and(|name| !items.names.contains(&name))
    }

    /// The set of a variable that only a comparison introduces. A paper's n or k may be whole.
    pub fn range_of_bound(&self, name: &Node, range: Range) -> Read<Set> {
        match self.meaning(name) {
            Some(Meaning::Number(Some(Set::Whole))) => Ok(Set::Whole),
            None if ["i", "j", "k", "m", "n", "N"].contains(&name.plain_stem()) => {
                let stem = name.plain_stem();
                Err(two_readings(
                    std::slice::from_ref(name),
                    &format!("{stem} in N"),
                    &format!("{stem} in {range}"),
                ))
            }
            _ => Ok(Set::Reals(range)),
        }
    }

    fn bind(&mut self, node: &Node, meaning: Meaning, items: &mut Items) -> Read<String> {
        let name = self.new_name(node)?;
        items.names.push(name.clone());
        Ok(self.introduce(&name, meaning))
    }

    fn bind_all(&mut self, names: &mut Vec<&Node>, set: &Set, items: &mut Items) -> Read<()> {
        for name in names.drain(..) {
            let spelling = self.bind(name, Meaning::of(set), items)?;
            items.is_infinite |= !set.is_finite();
            items.push(&format!("{spelling} in {set}"));
        }
        Ok(())
    }

    /// Binds a name that has no set. It is a letter, or else it keeps the set of its declaration.
    fn bind_bare(
        &mut self,
        name: &Node,
        binder: &str,
        body: &[Node],
        items: &mut Items,
    ) -> Read<()> {
        let is_letter =
            ["sum", "law", "function"].contains(&binder) || self.is_used_as_letter(name, body);
        match self.meaning(name).filter(|_| !is_letter) {
            Some(Meaning::Table(set) | Meaning::Number(Some(set))) => {
                self.bind_all(&mut vec![name], &set, items)
            }
            None if !is_letter
                && (self.is_typeset()
                    || ["sup", "inf"].contains(&binder)
                        && self.alphabets().is_empty()
                        && !descendants(body).any(|node| self.is_law(node))) =>
            {
                Err(name.fault("write the range of this variable under the operator"))
            }
            Some(Meaning::Number(None)) => {
                Err(name.fault("write the range of this variable under the operator"))
            }
            _ => {
                let spelling = self.bind(name, Meaning::Letter, items)?;
                items.push(&spelling);
                Ok(())
            }
        }
    }
}
