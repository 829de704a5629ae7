//! The standard names: constants, real functions, and the other built-in names.

use pinsker_kernel::language::{Binder, Builtin, CLAIM_WORDS, is_word_of_prelude, prelude};

use super::arithmetic::read_part;
use super::binding::{binder_of, is_operator};
use super::names::{Meaning, index_of, latex_of};
use super::text::Plain;
use super::translator::{Translator, two_readings};
use crate::notation::elementary::base_of_logarithm;
use crate::notation::latex::tree::{Kind, Node, Read, split};
use crate::notation::spellings::{builtin_spelt, two_meanings};

/// The functions whose argument needs no bracket.
const BARE: &str = "log ln exp sqrt sin cos tan sinh cosh tanh arcsin arccos arctan arctanh artanh";

/// The letters that name a standard function only in a paper whose prose says so.
const LETTERS: [&str; 3] = ["h", "H", "Phi"];

fn is_bare_function(node: &Node) -> bool {
    let stem = node.plain_stem();
    BARE.split(' ').any(|name| name == stem) || base_of_logarithm(stem).is_some()
}

impl Translator<'_> {
    /// Reads what starts with this symbol, if it is a standard name.
    pub(super) fn standard_name(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let readers = [
            Self::plain_binder,
            Self::big_operator,
            Self::divergence,
            Self::mean,
            Self::indicator,
            Self::information,
            Self::family,
        ];
        for read in readers {
            if let Some(value) = read(self, node, rest)? {
                return Ok(Some(value));
            }
        }
        self.constant_or_function(node, rest)
    }

    fn constant_or_function(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let stem = node.plain_stem();
        let is_called = rest
            .first()
            .is_some_and(|next| next.inside("([{").is_some());
        let index = index_of(&node.lower).unwrap_or("?".into());
        let name = match index.is_empty() {
            true => stem.to_owned(),
            false => format!("{stem}_{index}"),
        };

        // In a paper, a single letter is more likely the author's own.
        let is_letter =
            stem.len() <= 1 || LETTERS.contains(&stem) || ["sigma", "alpha"].contains(&stem);
        let is_standard_here =
            !self.is_typeset() || self.conventions.standard_letters.contains(&stem);
        let is_named = !is_letter || is_standard_here;
        let may_have_two_meanings = stem == "lg"
            || is_called && (!self.is_typeset() || stem != "phi") && !LETTERS.contains(&&*name);

        Ok(Some(match &*name {
            _ if is_bare_function(node) => self.bare_function(node, rest)?,
            "∞" => self.with_scripts(Plain::atom("inf"), node)?,
            "pi" if !is_standard_here => return Ok(None),
            "e" | "pi" => self.with_scripts(Plain::atom(stem), node)?,
            _ if may_have_two_meanings && let Some([first, second]) = two_meanings(&name) => {
                let name = latex_of(node);
                return Err(node.fault(format!(
                    "`{name}` can be read as `{first}` or as `{second}`; write the one that you \
                     mean, or define it"
                )));
            }
            _ if !is_called || !is_named || !index.is_empty() => return Ok(None),
            _ if let Some(builtin) =
                builtin_spelt(stem, true).filter(|builtin| *builtin.arity().end() > 0) =>
            {
                let is_of_paper = matches!(builtin, Builtin::Real(_));
                if self.is_typeset() && !is_of_paper {
                    return Ok(None);
                }
                self.call(builtin.name(), node, rest)?
            }
            "convex" | "condition34" | "conjugate" | "recession" | "argmax"
                if !self.is_typeset() =>
            {
                self.call(stem, node, rest)?
            }
            _ if is_word_of_prelude(stem) && !self.is_typeset() => self.call(stem, node, rest)?,
            _ => return Ok(None),
        }))
    }

    /// A built-in name with the brackets that follow it.
    pub(super) fn call(&mut self, name: &str, node: &Node, rest: &mut &[Node]) -> Read<Plain> {
        let is_real =
            matches!(Builtin::named(name), Some(Builtin::Real(_))) || ["if", "ind"].contains(&name);
        let takes_generator = CLAIM_WORDS.contains(&name)
            || name == "conjugate"
            || matches!(Builtin::named(name), Some(Builtin::OfGenerator(_)));
        let groups = match name {
            "conjugate" | "argmax" => 2,
            _ => prelude::entry(name)
                .filter(|_| !is_real)
                .map_or(1, |entry| entry.groups().max(1)),
        };

        let mut value = Plain::atom(name);
        let mut last = None;
        for _ in 0..groups {
            let Some((call, inside)) = rest
                .first()
                .and_then(|next| Some((next, next.inside("([{")?)))
            else {
                break;
            };
            *rest = &rest[1..];
            let arguments = match is_real {
                _ if takes_generator && last.is_none() => self.generator(inside, call)?,
                true => self.arguments(inside, call)?,
                false => self.whole(|reader| reader.arguments(inside, call))?,
            };
            (value, last) = (value.applied(&arguments), Some(call));
        }

        if ["h", "kl"].contains(&name) {
            value = self.in_units(value);
        }
        let rank = usize::from(name == "joint_law");
        self.with_scripts_of_call(value.of_rank(rank), &node.upper, last)
    }

    /// A generator, which may name its variable, as `f(t) = t \log t` does.
    pub(super) fn generator(&mut self, mut nodes: &[Node], call: &Node) -> Read<String> {
        // `check` puts a formula in this bracket as it was pasted.
        if let [formula @ .., stop] = nodes
            && stop.sign() == "."
        {
            nodes = formula;
        }
        let Some(([_, head], body)) = Self::head_and_body(nodes, true) else {
            return self.whole(|reader| reader.arguments(nodes, call));
        };
        let Some([variable]) = head.inside("(") else {
            return Err(head.fault("a generator has one variable"));
        };

        self.scoped(|reader| {
            let name = reader.new_name(variable)?;
            let variable = reader.introduce(&name, Meaning::Number(None));
            let body = reader.whole(|reader| reader.expression(body))?;
            Ok(format!("f({variable})={}", body.text))
        })
    }

    pub(super) fn arguments(&mut self, inside: &[Node], call: &Node) -> Read<String> {
        let mut text = String::new();
        let mut marks = inside
            .iter()
            .map(Node::sign)
            .filter(|sign| [",", "||"].contains(sign));
        for argument in split(inside, &[",", "||"]) {
            if argument.is_empty() {
                return Err(call.fault("an argument is missing here"));
            }
            text += &self.formula(argument)?;
            text += marks.next().unwrap_or_default();
        }
        Ok(text)
    }

    /// An information, in the unit of the paper's logarithm.
    pub(super) fn in_units(&self, nats: Plain) -> Plain {
        match self.conventions.base {
            Some(base) => nats.join("/", &Plain::atom(base).inside("log")),
            None => nats,
        }
    }

    /// Reads `\log(x)`, `\log_2 x` or `\sin^2 x`.
    fn bare_function(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Plain> {
        let stem = node.plain_stem();
        let base = match &node.lower[..] {
            [] => base_of_logarithm(stem).map(|base| Plain::atom(base.to_string())),
            lower if stem == "log" => Some(self.expression(lower)?),
            _ => return Err(node.fault("this function takes no subscript")),
        };
        let is_whole = |power: &Node| match &power.kind {
            Kind::Number(digits) => digits.parse::<u8>().is_ok_and(|power| power > 0),
            _ => false,
        };
        if !matches!(&node.upper[..], [] | [_] if node.upper.iter().all(is_whole)) {
            return Err(node.fault("only a positive whole power can stand on a function's name"));
        }

        let name = builtin_spelt(stem, true).map_or("log", Builtin::name);
        let apply = |reader: &mut Self, argument: &Plain| {
            let value = match &base {
                Some(base) => argument.inside(name).join("/", &base.inside(name)),
                None if stem == "log" => reader.in_units(argument.inside(name)),
                None => argument.inside(name),
            };
            reader.raised(value, &node.upper)
        };

        let all = *rest;
        let Some(next) = all
            .first()
            .filter(|next| next.is_operand() || next.sign() == "-")
        else {
            return Err(node.fault(format!("`{name}` takes 1 argument, not 0")));
        };
        let enclosed = match &next.kind {
            Kind::Group(inside) if !self.is_typeset() => Some(&inside[..]),
            _ => next.inside("([{"),
        };
        if let Some(inside) = enclosed {
            *rest = &all[1..];
            let argument = self.nonempty(inside, next)?;
            let value = apply(self, &argument)?;
            let outside = self.with_scripts(value, next)?;
            if let Some(second) = rest
                .first()
                .and_then(|after| after.inside("("))
                .filter(|_| self.is_typeset() && name != "exp")
            {
                let second = self.nonempty(second, next)?;
                let inside = apply(self, &argument.join("*", &second))?;
                return Err(two_readings(
                    &all[..2],
                    &outside.join("*", &second).text,
                    &inside.text,
                ));
            }
            if next.is_bare() || !self.is_typeset() {
                return Ok(outside);
            }
            let raised = self.with_scripts(argument, next)?;
            return Err(two_readings(
                &all[..1],
                &outside.text,
                &apply(self, &raised)?.text,
            ));
        }

        // `\log x \log y` has one reading. `\log 2x` and `\log x/2` have two.
        self.is_leading = false;
        let argument = self.signed(rest)?;
        self.ensure_argument_has_ended(read_part(all, rest))?;
        let is_root = name == "sqrt";
        let starts_anew = |next: &Node| {
            is_bare_function(next) && (is_root || !["exp", "sqrt"].contains(&next.plain_stem()))
        };
        let divides = matches!(rest, [slash, next, ..] if slash.sign() == "/" && !starts_anew(next))
            && !is_root;
        if !divides
            && rest
                .first()
                .is_none_or(|next| !next.is_operand() || starts_anew(next))
        {
            return apply(self, &argument);
        }

        *rest = &rest[usize::from(divides)..];
        let (operator, next) = (if divides { "/" } else { "*" }, self.signed(rest)?);
        let outside = apply(self, &argument)?.join(operator, &next);
        let inside = apply(self, &argument.join(operator, &next))?;
        Err(two_readings(
            read_part(all, rest),
            &outside.text,
            &inside.text,
        ))
    }

    /// Refuses `\log \sum_i a_i / t`, where what has no i may be inside the logarithm or outside.
    fn ensure_argument_has_ended(&self, argument: &[Node]) -> Read<()> {
        let operator = &argument[0];
        if !is_operator(operator) && binder_of(operator, argument.get(1)).is_none() {
            return Ok(());
        }
        let letters = operator
            .lower
            .iter()
            .take_while(|item| item.symbol().is_some() || item.sign() == ",");
        let is_named =
            is_operator(operator) || operator.lower.iter().any(|item| item.sign() == "~");
        let names = Vec::from_iter(
            letters
                .filter_map(|letter| self.new_name(letter).ok())
                .filter(|_| is_named),
        );

        let is_break = |node: &Node| ["/", "*"].contains(&node.sign()) || is_bare_function(node);
        match (2..argument.len())
            .find(|at| is_break(&argument[*at]) && !self.is_free(&names, &argument[*at..]))
        {
            Some(at) => Err(argument[at].fault(
                "this can be read as inside the function before it or as outside; write brackets",
            )),
            None => Ok(()),
        }
    }

    /// A binder in the plain form, such as `sum(x in X: …)`, among LaTeX.
    fn plain_binder(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let Some(binder) = Binder::named(node.plain_stem()).filter(|_| node.is_bare()) else {
            return Ok(None);
        };
        let inside = rest
            .first()
            .and_then(|next| next.inside("(["))
            .unwrap_or_default();
        let Some(colon) = inside
            .iter()
            .position(|node| node.sign() == ":")
            .filter(|_| !self.is_typeset())
        else {
            return Ok(None);
        };
        let call = &rest[0];
        *rest = &rest[1..];

        let value = self.bound(binder.name(), &inside[..colon], &[], &inside[colon + 1..])?;
        let rank = usize::from(matches!(binder, Binder::Law | Binder::Function));
        self.with_scripts(value.of_rank(rank), call).map(Some)
    }

    pub(super) fn is_number_symbol(&self, node: &Node) -> bool {
        matches!(
            self.meaning(node),
            Some(Meaning::Number(_) | Meaning::Size(_) | Meaning::Abbreviation { rank: 0, .. })
        )
    }
}
