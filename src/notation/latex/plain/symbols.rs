//! A symbol of the user's: a number, a function, a table or an abbreviation.

use pinsker_kernel::language::{Builtin, Set, is_channel_name, is_law_name};

use super::names::{Meaning, latex_of};
use super::text::Plain;
use super::translator::{Found, Translator, two_readings};
use crate::notation::latex::tree::{Kind, Node, Read, Symbol, split};
use crate::notation::spellings::unlowered;

fn rank_of(set: &Set) -> usize {
    match set {
        Set::Channels(inputs, _) => inputs.len() + 1,
        _ => 1,
    }
}

pub(super) fn has_bar(call: Option<&Node>) -> bool {
    let inside = call.and_then(|call| call.inside("(["));
    inside.is_some_and(|inside| inside.iter().any(|node| node.sign() == "|"))
}

impl Translator<'_> {
    /// Reads what starts with this symbol. The user's meaning comes first, unless a subscript
    /// makes it a standard name, as in `d_{TV}` beside a variable `d`.
    pub(super) fn symbol(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Plain> {
        if let Some(found) = self.find_whole(node) {
            return self.users_name(node, found, rest);
        }
        if let Some(value) = self.marginal(node, rest)? {
            return Ok(value);
        }
        if let Some(value) = self.of_generator(node, rest)? {
            return Ok(value);
        }
        if let Some(value) = self.standard_name(node, rest)? {
            return Ok(value);
        }
        match self.find_in_any_font(node) {
            Some(found) => self.users_name(node, found, rest),
            None => self.undeclared_name(node, rest),
        }
    }

    fn users_name(&mut self, node: &Node, found: Found, rest: &mut &[Node]) -> Read<Plain> {
        self.note_use(node, &found.key)?;
        let lower = if found.has_lower {
            &[][..]
        } else {
            &node.lower
        };
        let upper = if found.has_upper {
            &[][..]
        } else {
            &node.upper
        };
        let name = Plain::atom(&found.known.spelling);
        let bracket = rest.first().and_then(|next| next.inside("("));

        match found.known.meaning {
            Meaning::Lost(reason) => Err(node.fault(reason)),
            Meaning::Table(Set::Events(_)) if matches!(upper, [c] if self.is_complement(c)) => {
                self.table(Plain::atom("1").join("-", &name).of_rank(1), &[], rest)
            }
            Meaning::Table(Set::RealFunctions(..)) | Meaning::Generator if lower.is_empty() => {
                self.real_function(name, upper, rest)
            }
            Meaning::Table(set) => {
                let head = name.of_rank(rank_of(&set));
                self.indexed_table(head, (lower, upper), rest)
            }
            Meaning::Parameter
                if !lower.is_empty()
                    || bracket.is_some_and(|inside| {
                        self.are_letters(inside) || self.is_event(inside)
                    }) =>
            {
                self.indexed_table(name.of_rank(1), (lower, upper), rest)
            }
            meaning @ Meaning::Abbreviation { .. } => {
                self.abbreviation(name, &meaning, node, (lower, upper), rest)
            }
            _ if !lower.is_empty() && !matches!(lower, [plus] if plus.sign() == "+") => {
                let is_index = lower.iter().any(|index| self.is_bound(index));
                let mut head = node.clone();
                head.lower.retain(|_| !is_index);
                Err(self.undeclared(&head, if is_index { "functions(X)" } else { "(0,inf)" }))
            }
            Meaning::Size(alphabet) => self.raised(Plain::atom(&*alphabet).inside("size"), upper),
            _ => self.number(name, node, (lower, upper), rest),
        }
    }

    /// A defined name, with the arguments in its subscript and in its bracket.
    fn abbreviation(
        &mut self,
        name: Plain,
        meaning: &Meaning,
        node: &Node,
        (lower, upper): (&[Node], &[Node]),
        rest: &mut &[Node],
    ) -> Read<Plain> {
        let Meaning::Abbreviation {
            lowered,
            bracketed,
            has_bar: bar,
            rank,
            takes_tables,
            ..
        } = *meaning
        else {
            unreachable!("the caller has matched an abbreviation");
        };

        let mut lists = if lowered > 0 {
            split(lower, &[","])
        } else {
            Vec::new()
        };
        if lists.len() != lowered || lowered == 0 && rank == 0 && !lower.is_empty() {
            return Err(self.undeclared(node, "(0,inf)"));
        }

        let call = rest
            .first()
            .filter(|next| bracketed > 0 && next.inside("([").is_some());
        if call.is_some() && bar.is_some_and(|bar| bar != has_bar(call)) {
            let name = latex_of(node);
            return Err(node.fault(format!(
                "`{name}` is defined with other marks between its arguments"
            )));
        }
        if let Some(inside) = call.and_then(|call| call.inside("([")) {
            *rest = &rest[1..];
            lists.extend(split(inside, &[",", ";", "||", "|"]));
        }

        let mut arguments = Vec::new();
        for list in lists {
            let argument = match takes_tables {
                true => self.whole(|reader| reader.nonempty(list, node))?,
                false => self.nonempty(list, node)?,
            };
            arguments.push(argument.text);
        }
        if call.is_none() && bracketed > 0 {
            arguments.extend(self.point.iter().cloned());
        }
        let value = match arguments.is_empty() {
            true => name.of_rank(rank),
            false => name.applied(&arguments.join(",")).of_rank(rank),
        };

        if rank > 0 && call.is_none_or(Node::is_bare) {
            let index = if lowered == 0 { lower } else { &[] };
            return self.indexed_table(value, (index, upper), rest);
        }
        self.with_scripts_of_call(value, upper, call)
    }

    /// A real variable. A bracket after it is a factor, unless it looks like an argument.
    fn number(
        &mut self,
        name: Plain,
        node: &Node,
        (lower, upper): (&[Node], &[Node]),
        rest: &mut &[Node],
    ) -> Read<Plain> {
        if let Some(next) = rest.first().filter(|_| upper.is_empty())
            && let Some(inside) = next.inside("(")
        {
            if !self.is_typeset() && Builtin::reserved(&name.text).is_some() {
                return self.call(&name.text, node, rest);
            }
            let is_argument = matches!(inside, [only] if only.symbol().is_some() && only.is_bare());
            if is_argument && self.is_typeset() {
                let argument = self.expression(inside)?;
                let readings = (
                    name.join("*", &argument).text,
                    name.applied(&argument.text).text,
                );
                return Err(two_readings(
                    &[node.clone(), next.clone()],
                    &readings.0,
                    &readings.1,
                ));
            }
        }
        let mut scripts = node.clone();
        (scripts.lower, scripts.upper) = (lower.into(), upper.into());
        self.with_scripts(name, &scripts)
    }

    /// In typed text, the plain reader may know the name, as it does `P` and `n`.
    fn undeclared_name(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Plain> {
        if node.plain_stem() == "d" && rest.first().is_some_and(|next| self.is_law(next)) {
            return Err(node
                .fault("write a density as `\\frac{dP}{dQ}`, and an integral as `\\int f \\,dP`"));
        }
        let bracket = rest.first().and_then(|next| next.inside("(["));
        let is_indexed = node.lower.iter().any(|index| self.is_bound(index));
        let is_at_letters = bracket.is_some_and(|inside| self.are_letters(inside));
        let mut head = node.clone();
        head.lower.retain(|_| !is_indexed);

        let name = self.new_name(&head.without_upper());
        let short = name.as_deref().map(unlowered).unwrap_or_default();
        match name {
            _ if self.is_typeset() && bracket.is_some() && !is_at_letters && !is_indexed => {
                let name = latex_of(node);
                Err(node.fault(format!(
                    "`{name}` is not declared; write, say, `% pinsker let: {name}(t) = …` for a \
                     function, or `% pinsker for: {name} in (0,inf)` for a number"
                )))
            }
            Ok(_) if !self.is_typeset() && is_law_name(&short) => {
                self.used.insert(short.clone());
                self.indexed_table(
                    Plain::atom(short).of_rank(1),
                    (&node.lower[head.lower.len()..], &node.upper),
                    rest,
                )
            }
            Ok(_) if !self.is_typeset() && is_channel_name(&short) && bracket.is_some() => {
                self.table(Plain::atom(short).of_rank(2), &node.upper, rest)
            }
            _ if is_indexed || is_at_letters => Err(self.undeclared(&head, "functions(X)")),
            Ok(name) if !self.is_typeset() => self.raised(Plain::atom(name), &node.upper),
            _ => Err(self.undeclared(node, "(0,inf)")),
        }
    }

    /// `f(t)` for a real function. Without a point, it is the generator of a divergence.
    fn real_function(&mut self, name: Plain, upper: &[Node], rest: &mut &[Node]) -> Read<Plain> {
        let Some(call) = rest.first().filter(|next| next.inside("([").is_some()) else {
            return self.raised(name, upper);
        };
        *rest = &rest[1..];
        let value = name.applied(
            &self
                .nonempty(call.inside("([").unwrap_or_default(), call)?
                .text,
        );
        self.with_scripts_of_call(value, upper, Some(call))
    }

    /// `f^*(y)`, `f'(\infty)`, `f''(1)` and `\sigma_f`, for a generator variable.
    fn of_generator(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let Some(symbol) = node.symbol() else {
            return Ok(None);
        };
        let mut bare = Node::new(
            Kind::Symbol(Symbol {
                marks: Vec::new(),
                ..symbol.clone()
            }),
            node.place,
        );
        if let ("sigma", [index]) = (node.plain_stem(), &node.lower[..]) {
            bare = index.clone();
        }
        let Some(Found { key, known, .. }) = self
            .find(&bare)
            .filter(|found| matches!(found.known.meaning, Meaning::Generator))
        else {
            return Ok(None);
        };
        self.note_use(&bare, &key)?;

        let f = Plain::atom(known.spelling);
        let point = rest
            .first()
            .and_then(|next| next.inside("("))
            .unwrap_or_default();
        let value = match (&symbol.marks[..], point) {
            ([], _) if symbol.stem == "sigma" => {
                return self.raised(f.inside("sigma"), &node.upper).map(Some);
            }
            (["star"], [_, ..]) => {
                return self
                    .real_function(f.inside("conjugate"), &node.upper, rest)
                    .map(Some);
            }
            (["prime"], [only]) if only.plain_stem() == "∞" => f.inside("recession"),
            (["prime", "prime"], [only]) if only.is_number("1") => f.inside("f2"),
            _ => return Ok(None),
        };
        let call = &rest[0];
        *rest = &rest[1..];
        self.with_scripts(value, call).map(Some)
    }

    /// The value with the superscript of its name, and then the scripts of its last bracket.
    pub(super) fn with_scripts_of_call(
        &mut self,
        value: Plain,
        upper: &[Node],
        call: Option<&Node>,
    ) -> Read<Plain> {
        let Some(call) = call else {
            return self.raised(value, upper);
        };

        // `f^2(x)` is a square, but `f^{-1}(x)` may be an inverse.
        if matches!(upper, [minus, one] if minus.sign() == "-" && one.is_number("1")) {
            return Err(
                upper[0].fault("this can be read as a reciprocal or as an inverse function")
            );
        }
        let value = self.raised(value, upper)?;
        self.with_scripts(value, call)
    }
}
