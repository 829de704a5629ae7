//! Expectations, variances, probabilities and integrals.

use pinsker_kernel::language::Set;

use super::operators::length_of_term;
use crate::notation::latex::plain::names::{Known, Meaning};
use crate::notation::latex::plain::text::Plain;
use crate::notation::latex::plain::translator::{Translator, two_readings};
use crate::notation::latex::tree::{Kind, Node, Read, descendants, place_of, split};
use crate::notation::lexer::words_of;

/// The binder that a symbol names, if it is not the user's.
pub fn binder_of(node: &Node, next: Option<&Node>) -> Option<&'static str> {
    let symbol = node.symbol().filter(|symbol| symbol.marks.is_empty())?;
    let is_operator = !node.lower.is_empty() || next.is_some_and(|next| next.inside("[").is_some());
    match (&*symbol.stem, symbol.font) {
        ("E", Some("bb" | "bf")) | ("Ex", None) => Some("E"),
        ("E", None) if is_operator => Some("E"),
        ("Var" | "var", None) | ("V", Some("bb")) => Some("Var"),
        ("Pr" | "Prob", None) | ("P", Some("bb")) => Some("Pr"),
        ("P", Some("bf")) if is_operator => Some("Pr"),
        _ => None,
    }
}

/// The law in `dP`, or in `\mathrm{d}P`.
fn differential(nodes: &[Node]) -> Option<&[Node]> {
    let (first, law) = nodes.split_first()?;
    (first.plain_stem() == "d" && first.is_bare() && !law.is_empty()).then_some(law)
}

impl Translator<'_> {
    pub fn mean(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        if node.plain_stem() == "∫" {
            return self.integral(node, rest).map(Some);
        }
        if ["Cov", "cov"].contains(&node.plain_stem()) {
            return self.covariance(node, rest);
        }
        let Some(binder) = binder_of(node, rest.first()) else {
            return Ok(None);
        };

        let all = *rest;
        let call = all.first().filter(|next| next.inside("([{").is_some());
        let length = if call.is_some() {
            1
        } else {
            length_of_term(all)
        };
        let body = match call {
            Some(call) if call.inside("{").is_some() && binder == "Pr" => {
                &[Node::new(call.kind.clone(), call.place)]
            }
            Some(call) => call.inside("([{").unwrap_or_default(),
            None => &all[..length],
        };
        if body.is_empty() || call.is_none() && binder != "E" && (binder == "Pr" || length > 1) {
            return Err(node.fault("write a bracket, to show how far this reaches"));
        }
        *rest = &all[length..];

        let value = self.scoped(|reader| {
            let (items, names) = reader.drawing(binder, node, body)?;
            if reader.is_free(&names, rest) && node.lower.iter().any(|item| item.sign() == "~") {
                return Err(node.fault(
                    "its letter also stands after its bracket; write one bracket around all \
                     that it reaches",
                ));
            }
            match items {
                Some(items) => reader.under_law(binder, &items, body, node),
                None => Ok(reader
                    .expression(body)?
                    .inside(&format!("E{}", node.lower[0].plain_stem()))),
            }
        })?;

        // `E[X]^2` is the square of a mean, but `E(X-m)^2` is often the mean of a square.
        let value = self.raised(value, &node.upper)?;
        let Some(call) = call.filter(|call| !call.is_bare()) else {
            return Ok(Some(value));
        };
        let outside = self.with_scripts(value, call)?;
        let is_sum = body[1..]
            .iter()
            .any(|node| ["+", "-"].contains(&node.sign()));
        if binder == "E" && (is_sum || call.inside("[").is_none()) {
            return Err(two_readings(
                &[node.clone(), call.clone()],
                &outside.text,
                "the mean of a power",
            ));
        }
        Ok(Some(outside))
    }

    /// Cov(f,g) = E[fg] - E[f] E[g].
    fn covariance(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let inside = rest
            .first()
            .and_then(|call| call.inside("(["))
            .unwrap_or_default();
        let [first, second] = split(inside, &[","])[..] else {
            return Ok(None);
        };
        let call = &rest[0];
        *rest = &rest[1..];

        let operator = Node {
            lower: node.lower.clone(),
            ..Node::word("E", node.place)
        };
        let product = Node::product(first, second, call.place);
        let mut mean = |body: &[Node]| {
            self.mean(&operator, &mut &[Node::bracket(body, call.place)][..])
                .map(|mean| mean.expect("`E` before a bracket is a mean"))
        };
        let value = mean(&product)?.join("-", &mean(first)?.join("*", &mean(second)?));
        let value = self.raised(value, &node.upper)?;
        self.with_scripts(value, call).map(Some)
    }

    /// Binds the letters of a mean. It returns the items, or `None` for the short form `EP`, and
    /// the names of the letters.
    fn drawing(
        &mut self,
        binder: &str,
        node: &Node,
        body: &[Node],
    ) -> Read<(Option<String>, Vec<String>)> {
        if node.lower.iter().any(|item| item.sign() == "~") {
            let items = self.items("E", &node.lower, &[], body)?;
            return Ok((Some(items.text), items.names));
        }
        if binder == "E" && self.is_short_form(node, body)? {
            return Ok((None, Vec::new()));
        }

        let law = match &node.lower[..] {
            [] => self.only_law(node, body)?,
            [name] if self.find_in_any_font(name).is_none() && !self.is_law(name) => {
                return Err(self.undeclared(name, "laws(X)"));
            }
            [name]
                if matches!(
                    self.meaning(name),
                    Some(Meaning::Letter | Meaning::Number(_))
                ) =>
            {
                return Err(name.fault("a mean needs its law, as in `x \\sim P`"));
            }
            lower => self.whole(|reader| reader.expression(lower))?,
        };
        Ok((Some(self.draw_from(&law, body)?), Vec::new()))
    }

    /// Whether this is `EP` or `EQ`: a mean under a built-in law, of no table.
    fn is_short_form(&self, node: &Node, body: &[Node]) -> Read<bool> {
        let [law] = &node.lower[..] else {
            return Ok(false);
        };
        let is_built_in =
            ["P", "Q"].contains(&law.plain_stem()) && law.is_bare() && self.find(law).is_none();
        let is_table = |node: &Node| {
            matches!(
                self.meaning(node),
                Some(Meaning::Table(_) | Meaning::Letter)
            ) || node.plain_stem() == "d"
        };
        if self.is_typeset()
            || !is_built_in
            || descendants(body).any(is_table)
            || !self.unbound_letters(body).is_empty()
        {
            return Ok(false);
        }
        match descendants(body).find(|node| node.plain_stem() == "g" && self.find(node).is_none()) {
            Some(g) => Err(self.undeclared(g, "[0,1]")),
            None => Ok(true),
        }
    }

    /// The law of a mean that names none: `\mathbb{P}`, or else the one law that fits its tables.
    fn only_law(&mut self, node: &Node, body: &[Node]) -> Read<Plain> {
        let alphabets = descendants(body).find_map(|node| match self.meaning(node)? {
            Meaning::Table(set) => Some(set.alphabets()).filter(|alphabets| !alphabets.is_empty()),
            _ => None,
        });
        let fits = |known: &Known| match (&known.meaning, &alphabets) {
            (Meaning::Table(Set::Laws(over)), Some(wanted)) => over == wanted,
            (Meaning::Table(Set::Laws(_)), None) => true,
            _ => false,
        };
        let mut laws = self.all_known();
        laws.retain(|(_, known)| fits(known));
        if laws.iter().any(|(key, _)| *key == "P_bb") {
            laws.retain(|(key, _)| *key == "P_bb");
        }

        let (key, law) = match laws[..] {
            [(key, law)] => (key.to_owned(), Plain::atom(&law.spelling)),
            [] => {
                let hint = "declare its law and each random variable, as in `P in laws(Omega), \
                            X in functions(Omega)`";
                return Err(node.fault(format!("this mean or probability names no law; {hint}")));
            }
            [(_, first), (_, second), ..] => {
                let [first, second] = [first, second].map(|law| format!("x ~ {}", law.spelling));
                return Err(two_readings(std::slice::from_ref(node), &first, &second));
            }
        };
        self.used.insert(key);
        Ok(law)
    }

    /// Binds the letters of a law whose mean does not name them, and returns its item. They are the
    /// X of `\mathbb{E}_P[f(X)]`, or else new ones.
    pub fn draw_from(&mut self, law: &Plain, body: &[Node]) -> Read<String> {
        let mut alphabets = Vec::new();
        let known = self.all_known();
        if let Some((_, known)) = known.iter().find(|(_, known)| known.spelling == law.text)
            && let Meaning::Table(Set::Laws(over)) = &known.meaning
        {
            alphabets.clone_from(over);
        }

        let mut names = self.letters_to_draw(body)?;
        let count = alphabets.len().max(1);
        if names.len() > 1 || count > 1 {
            let is_by_alphabet = names
                .iter()
                .all(|name| alphabets.iter().any(|alphabet| **alphabet == **name));
            if !is_by_alphabet {
                return Err(place_of(body).fault(
                    "it is not clear which letters this law draws; write `x \\sim P` under the \
                     mean",
                ));
            }
            names = alphabets
                .iter()
                .map(|alphabet| alphabet.to_string())
                .collect();
        }

        self.point.clear();
        for place in 0..count {
            let spelling = self.fresh_letter();
            self.point.push(spelling.clone());
            if let Some(name) = names.get(place) {
                let meaning = Meaning::Letter;
                self.local.push((name.clone(), Known { spelling, meaning }));
            }
        }
        let letters = self.point.join(",");
        Ok(if count > 1 {
            format!("({letters}) ~ {}", law.text)
        } else {
            format!("{letters} ~ {}", law.text)
        })
    }

    /// The names that stand for letters in `body` and that nothing binds.
    fn letters_to_draw(&self, body: &[Node]) -> Read<Vec<String>> {
        let mut names = Vec::new();
        for letter in self.unbound_letters(body) {
            names.push(self.new_name(&letter)?);
        }

        // A capital that is alone in a bracket is a random variable.
        for (call, argument) in descendants(body).zip(descendants(body).skip(1)) {
            let name = argument.plain_stem().to_owned();
            let is_alone = call.inside("(").is_some_and(|inside| inside.len() == 1);
            let is_capital = argument.is_bare() && matches!(name.as_bytes(), [b'A'..=b'Z']);
            if is_alone
                && is_capital
                && self.find(argument).is_none()
                && !self.is_law(argument)
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
        if !names.is_empty() {
            return Ok(names);
        }

        // An inner mean takes over the letter of an outer one that did not name it either.
        for (key, known) in &self.local {
            let is_outer = self.point.contains(&known.spelling)
                && *key != known.spelling
                && !key.starts_with('#');
            if is_outer && self.is_free(std::slice::from_ref(key), body) {
                names.push(key.clone());
            }
        }
        Ok(names)
    }

    /// The mean, the variance or the probability of `body`, perhaps given an event.
    pub fn under_law(
        &mut self,
        binder: &str,
        items: &str,
        body: &[Node],
        around: &Node,
    ) -> Read<Plain> {
        let is_drawn_by_name = around.lower.iter().any(|item| item.sign() == "~");
        let parts = split(body, &["|"]);
        let value = match binder {
            _ if parts.len() > 2 || parts.len() == 2 && binder == "Var" => {
                return Err(around.fault("this condition is not read"));
            }
            "Pr" if parts.len() == 1 => return self.probability(items, body),
            "Pr" => self.event(parts[0])?,
            _ => self.nonempty(parts[0], around)?,
        };
        if !is_drawn_by_name {
            self.ensure_varies(&value, around)?;
        }

        let Some(condition) = parts.get(1) else {
            return Ok(value.under(binder, items));
        };
        let joint = value.join("*", &self.event(condition)?).under("E", items);
        Ok(joint.join("/", &self.probability(items, condition)?))
    }

    /// `P[f]`.
    pub fn mean_under(&mut self, law: &Plain, body: &[Node], call: &Node) -> Read<Plain> {
        self.scoped(|reader| {
            let items = reader.draw_from(law, body)?;
            reader.under_law("E", &items, body, &Node::new(call.kind.clone(), call.place))
        })
    }

    /// Refuses the mean or the norm of a number, which is more likely meant as a function.
    pub fn ensure_varies(&self, value: &Plain, around: &Node) -> Read<()> {
        if words_of(&value.text)
            .iter()
            .any(|word| self.point.contains(word))
        {
            return Ok(());
        }
        Err(around.fault(
            "nothing in this varies with the letter; declare a random variable or a vector as \
             in `u in functions(X)`",
        ))
    }

    /// `\int f \,dP`, `\int_A f(x) \,dP(x)` or `\int f(x) \,P(dx)`, for a law P.
    fn integral(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Plain> {
        let all = *rest;
        let is_measure = |pair: &[Node]| {
            differential(pair).is_some() && self.is_law(&pair[1])
                || self.is_law(&pair[0]) && pair[1].inside("(").and_then(differential).is_some()
        };
        let is_whole = node.lower.is_empty() || self.is_known_alphabet(&node.lower);
        let has_region = node.upper.is_empty() && (is_whole || self.is_event(&node.lower));
        let Some(at) = all
            .windows(2)
            .position(is_measure)
            .filter(|at| has_region && *at > 0)
        else {
            return Err(node.fault(
                "an integral is read only as `\\int f \\,dP`, for a declared law, over its \
                 alphabet or an event",
            ));
        };

        let (law, letter, length) = match all[at + 1].inside("(").and_then(differential) {
            Some(letter) => (&all[at], Some(letter), 2),
            None => {
                let letter = all
                    .get(at + 2)
                    .and_then(|next| next.inside("("))
                    .filter(|inside| inside.len() == 1);
                (&all[at + 1], letter, 2 + usize::from(letter.is_some()))
            }
        };
        *rest = &all[at + length..];

        let mut mean = Node::word("E", node.place);
        mean.lower.extend(letter.into_iter().flatten().cloned());
        mean.lower
            .extend(letter.map(|_| Node::new(Kind::Sign("~"), node.place)));
        mean.lower.push(law.clone());
        self.scoped(|reader| {
            let (items, _) = reader.drawing("integral", &mean, &all[..at])?;
            let mut value = reader.expression(&all[..at])?;
            if !is_whole {
                value = value.join("*", &reader.event(&node.lower)?);
            }
            reader.ensure_varies(&value, node)?;
            Ok(value.under("E", &items.unwrap_or_default()))
        })
    }

    /// `\frac{dP}{dQ}`, at the letter in the next bracket or else at that of the enclosing mean. It
    /// exists only if P ≪ Q, which becomes a hypothesis.
    pub fn density(&mut self, parts: &[Vec<Node>; 2], rest: &mut &[Node]) -> Read<Option<Plain>> {
        let is_derivative = parts[0]
            .first()
            .is_some_and(|first| first.plain_stem() == "d")
            && differential(&parts[1]).is_some_and(|after| after[0].is_operand());
        let laws = match parts.each_ref().map(|part| differential(part)) {
            [Some([p]), Some([q])]
                if self.is_law(p) && self.is_law(q) && !self.is_bound(p) && !self.is_bound(q) =>
            {
                [p, q]
            }
            _ if is_derivative && (self.is_typeset() || self.find(&parts[0][0]).is_none()) => {
                return Err(place_of(&parts[0]).fault(
                    "a derivative is read only as the density of one declared law against another",
                ));
            }
            _ => return Ok(None),
        };

        let [p, q] = self.whole(|reader| {
            Ok([
                reader.expression(std::slice::from_ref(laws[0]))?,
                reader.expression(std::slice::from_ref(laws[1]))?,
            ])
        })?;
        let letters = match rest.first().and_then(|next| {
            next.inside("(")
                .filter(|inside| next.is_bare() && self.are_letters(inside))
        }) {
            Some(inside) => {
                *rest = &rest[1..];
                self.arguments(inside, laws[0])?
            }
            None if self.point.len() == 1 => self.point.join(","),
            None => {
                return Err(laws[0].fault("a density is read only at a letter, or inside a mean"));
            }
        };

        let hypothesis = self.absolute_continuity(&parts[0][1..], laws[0], &parts[1][1..])?;
        self.add_hypothesis(hypothesis.text);
        Ok(Some(p.applied(&letters).join("/", &q.applied(&letters))))
    }
}
