//! Elementary functions as they are written by hand: `log x`, `sin^2 x`, `log2(x)` and `xlogx`.

use pinsker_kernel::language::{Builtin, Expr, Function, Kind, parse_rational};

use super::cursor::Cursor;
use super::lexer::Token;
use super::operators::grouped;
use super::parser::Parse;

/// The functions that may go without brackets, as in `log x`, and may be run together with
/// variables, as in `xlogx`.
pub const ELEMENTARY: [&str; 10] = [
    "log", "ln", "exp", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh",
];
const LONGEST_RUN: usize = 12;

/// The base in `log2`, `log10`, `log_3` or `log₂`.
pub fn base_of_logarithm(word: &str) -> Option<Expr> {
    let digits = match word.strip_prefix("log")? {
        "2" | "₂" => "2",
        "10" | "₁₀" => "10",
        "_e" => return Some(Expr::call(Function::E, [])),
        other => other.strip_prefix('_').filter(|digits| is_digits(digits))?,
    };
    let base = parse_rational(digits).ok()?;
    Some(Expr::rational(&base))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Cursor<'_> {
    /// Reads what follows a logarithm with a base. `log2` names a base before a bracket, and is
    /// log(2) before an operator.
    pub fn logarithm(&mut self, start: usize, base: Expr, is_subscript: bool) -> Parse<Expr> {
        let log = |argument: Expr| Expr::call(Function::Log, [argument]);
        if is_subscript || self.at('(') {
            return self.elementary(start, Builtin::Real(Function::Log), |argument| {
                log(argument) / log(base.clone())
            });
        }

        if self.at('^') {
            let readings = [format!("log{base}(…)^…"), format!("log({base})^…")];
            return Err(self.ambiguous(start, readings));
        }
        if self.at_factor() {
            let next = self.signed()?;
            let readings = [format!("log{base}({next})"), (log(base) * next).to_string()];
            return Err(self.ambiguous(start, readings));
        }
        Ok(log(base))
    }

    /// Reads `(x)`, `x` or `^2 x` after a function, or `[3]x` after `√`.
    pub fn elementary(
        &mut self,
        start: usize,
        function: Builtin,
        apply: impl Fn(Expr) -> Expr,
    ) -> Parse<Expr> {
        let power = self.power_on_name(start)?;
        if power.is_some() || !self.at('(') {
            self.mark_informal();
        }
        let apply = |argument| match &power {
            Some(power) => apply(argument).pow(power.clone()),
            None => apply(argument),
        };
        let is_root = function == Builtin::Real(Function::Sqrt);

        if self.at('(') {
            let may_be_degree =
                self.typed() == "[" && self.since(start).starts_with('√') && is_root;
            return match &self.arguments(None)?[..] {
                [degree] if may_be_degree && self.at_operand() => {
                    let radicand = self.nested(Self::primary)?;
                    Ok(radicand.pow(Expr::integer(1) / degree.clone()))
                }
                [only] => Ok(apply(only.clone())),
                all => Err(self.error_since(
                    start,
                    format!("`{}` takes 1 argument, not {}", function.name(), all.len()),
                )),
            };
        }

        if !self.at_operand() {
            let cause = format!("`{}` takes 1 argument, not 0", function.name());
            return Err(self.error_since(start, cause));
        }
        let argument = self.signed()?;

        // `log x log y` and `√x/2` have one reading. `log 2x` and `log x/2` have two.
        let divides = !is_root && self.eat('/');
        if !divides && self.at_end_of_bare_argument(is_root) {
            return Ok(apply(argument));
        }

        let next = self.signed()?;
        let join = |left: Expr| {
            if divides {
                left / next.clone()
            } else {
                left * next.clone()
            }
        };
        let outside = if power.is_some() {
            grouped(&apply(argument.clone()))
        } else {
            apply(argument.clone())
        };
        let readings = [join(outside).to_string(), apply(join(argument)).to_string()];
        Err(self.ambiguous(start, readings))
    }

    /// Reads the `^2` of `sin^2 x`, if there is one.
    fn power_on_name(&mut self, start: usize) -> Parse<Option<Expr>> {
        if !self.eat('^') {
            return Ok(None);
        }

        let power = self.nested(Self::primary)?;
        if !matches!(power.kind(), Kind::Number(n) if n.is_integer() && n.is_positive()) {
            let cause = "only a positive whole power can stand on a function's name";
            return Err(self.error_since(start, cause));
        }
        Ok(Some(power))
    }

    /// Whether an argument with no brackets plainly ends here: before no factor, or before a
    /// logarithm, sine, cosine or tangent. The argument of a root ends before any function.
    fn at_end_of_bare_argument(&self, is_root: bool) -> bool {
        let word = self.peek().word().unwrap_or_default();
        let at_named = ["log", "ln", "sin", "cos", "tan"]
            .iter()
            .any(|name| word.starts_with(name));
        !self.at_factor() || (self.at_function() && (at_named || is_root))
    }

    fn at_operand(&self) -> bool {
        self.at_factor() || matches!(self.peek(), Token::Number(_))
    }

    /// The variables and functions that make up `xlogx`, `pq` or `ln2`, if they do so in exactly
    /// one way.
    pub fn run_together(&self, word: &str) -> Option<Vec<Token>> {
        if word.len() > LONGEST_RUN {
            return None;
        }

        // A search through the ways to cut the word, which stops at the second that works.
        let mut found = Vec::new();
        let mut pending = vec![(word, Vec::<Token>::new())];
        while found.len() < 2
            && let Some((rest, parts)) = pending.pop()
        {
            let with = |part| [parts.clone(), vec![part]].concat();
            if let [earlier @ .., Token::Word(function)] = &parts[..]
                && ELEMENTARY.contains(&function.as_str())
                && is_digits(rest)
                && !rest.is_empty()
            {
                // In `xlog2(x)` the digits are a base, and `logarithm` knows when.
                let name = format!("{function}{rest}");
                found.push(match base_of_logarithm(&name) {
                    Some(_) => [earlier, &[Token::Word(name)]].concat(),
                    None => with(Token::Number(parse_rational(rest).ok()?)),
                });
            }

            let known = self.variables().map(|(name, _)| &**name).chain(ELEMENTARY);
            let mut heads: Vec<&str> = known.filter(|name| rest.starts_with(name)).collect();
            heads.sort_unstable();
            heads.dedup();
            for head in heads {
                pending.push((&rest[head.len()..], with(Token::Word(head.into()))));
            }
            if rest.is_empty() {
                found.push(parts);
            }
        }

        let parts = found.pop()?;
        (found.is_empty() && parts.len() > 1).then_some(parts)
    }
}
