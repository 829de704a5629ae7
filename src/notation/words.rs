//! What a word stands for: a variable, an abbreviation, or a built-in name with its arguments.

use pinsker_kernel::language::{
    Builtin, Definition, Divergence, Expr, Function, GENERATOR_VARIABLE, Kind, Name, Object,
    OfPair, Setting, check_call, parameter, parse_rational,
};

use super::cursor::Cursor;
use super::lexer::Token;
use super::operators::grouped;
use super::parser::Parse;
use super::spellings::builtin_spelt;
use super::symbols::GREEK;
use super::unknown::{is_foreign, is_infinity};

/// These may go without brackets, as in `log x`, and may be run together with variables, as in
/// `xlogx`.
const ELEMENTARY: [&str; 10] = [
    "log", "ln", "exp", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh",
];
const LONGEST_RUN: usize = 12;

/// Whether two spellings are of one name, as `θ` and `theta` are.
fn is_same(a: &str, b: &str) -> bool {
    let names = |letter: &str, name: &str| {
        GREEK
            .iter()
            .any(|(spelt, c)| *spelt == name && letter.chars().eq([*c]))
    };
    a == b || (a.is_ascii() != b.is_ascii() && (names(a, b) || names(b, a)))
}

/// The base in `log2`, `log10`, `log_3` or `log₂`.
fn base_of_logarithm(word: &str) -> Option<Expr> {
    let digits = match word.strip_prefix("log")? {
        "2" | "₂" => "2",
        "10" | "₁₀" => "10",
        "_e" => return Some(Expr::call(Function::E, [])),
        other => other
            .strip_prefix('_')
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?,
    };
    parse_rational(digits)
        .ok()
        .map(|base| Expr::rational(&base))
}

impl Cursor<'_> {
    /// Each spelling in scope with the variable that it stands for, the innermost first.
    pub fn variables(&self) -> impl Iterator<Item = (&Name, Name)> {
        let ratio = self
            .ratio
            .iter()
            .map(|name| (name, GENERATOR_VARIABLE.into()));
        let parameters = self.parameters.iter().flatten().zip((0..).map(parameter));
        ratio.chain(parameters).chain(
            self.parser
                .variables
                .iter()
                .map(|name| (name, name.clone())),
        )
    }

    fn variable(&self, word: &str) -> Option<Name> {
        let found = self.variables().find(|(name, _)| ***name == *word);
        found
            .or_else(|| self.variables().find(|(name, _)| is_same(name, word)))
            .map(|(_, name)| name)
    }

    pub fn is_variable(&self, word: &str) -> bool {
        self.variable(word).is_some()
    }

    pub fn abbreviation(&self, word: &str) -> Option<&Definition> {
        let all = || self.parser.definitions.iter();
        all()
            .find(|d| *d.name == *word)
            .or_else(|| all().find(|d| is_same(&d.name, word)))
    }

    /// Whether the user has given the word a meaning.
    pub fn is_own(&self, word: &str) -> bool {
        self.variable(word).is_some() || self.abbreviation(word).is_some()
    }

    pub fn at_function(&self) -> bool {
        let takes_arguments =
            |word| builtin_spelt(word, true).is_some_and(|function| !function.arity().contains(&0));
        self.peek().word().is_some_and(|word| {
            !self.is_own(word) && (takes_arguments(word) || base_of_logarithm(word).is_some())
        })
    }

    pub fn word(&mut self, word: &str) -> Parse<Expr> {
        let (start, called) = (self.start(), *self.peek_at(1) == Token::Symbol('('));
        let definition = self.abbreviation(word).cloned();
        // A variable may be spelt like a function, as `h` is. A bracket after it then means the
        // function.
        let is_function = |builtin| match builtin {
            // A variable hides each function that is not reserved.
            Builtin::Real(function) if !Function::is_reserved(function) => false,
            _ => *Builtin::arity(builtin).end() > 0,
        };
        let is_call =
            called && (definition.is_some() || Builtin::named(word).is_some_and(is_function));
        if let Some(name) = self.variable(word).filter(|_| !is_call) {
            self.skip(1);
            return Ok(Expr::var(&name));
        }
        if is_call
            && definition.is_none()
            && self.variable(word).is_some()
            && !ELEMENTARY.contains(&word)
        {
            self.mark_informal();
            if self.in_next_bracket(|inner| is_same(inner, word)) {
                return Err(self.error(format!(
                    "this can be read as `{word}*(…)` or as the function `{word}`; write the `*`, \
                     or rename the variable"
                )));
            }
        }
        if let Some(definition) = definition {
            self.skip(1);
            let arguments = if definition.parameters.is_empty() {
                Vec::new()
            } else {
                self.arguments(None)?
            };
            let expanded = self.limited(
                definition
                    .apply(arguments)
                    .map_err(|cause| self.error_since(start, cause))?,
            )?;
            return self.charge(expanded.size()).map(|()| expanded);
        }
        if let Some(expr) = self.of_generator_variable(word)? {
            return Ok(expr);
        }
        if let Some(expr) = self.of_several()? {
            return Ok(expr);
        }
        if let Some(base) = base_of_logarithm(word) {
            self.mark_informal();
            self.skip(1);
            return self.logarithm(start, base, word.starts_with("log_") || !word.is_ascii());
        }
        if let Some(divergence) = self.squared(word) {
            return self.call(start, Builtin::Divergence(divergence));
        }
        let has_laws = self.pair_of_laws(1).is_some() || self.at_two_laws(1, word != "kl");
        if word == "D" && has_laws {
            self.mark_informal();
            self.skip(1);
            return self.call(start, Builtin::Divergence(Divergence::Kl));
        }
        // In `KL(P,Q)` the bracket names the laws, and holds no argument.
        let called = called && !has_laws;
        // A lone `n` or `g` in a claim about nothing else is a variable without its range.
        let is_stray = |function: &Builtin| {
            let setting = function.setting();
            let is_expected = setting.is_within(self.parser.setting.union(self.mentioned));
            word.len() == 1 && setting.has_structure() && !is_expected && self.parameters.is_none()
        };
        match builtin_spelt(word, called).filter(|function| !is_stray(function)) {
            Some(function) => {
                if function.name() != word {
                    self.ensure_not_hidden(word, function)?;
                    self.mark_informal();
                    self.mentioned = self.mentioned.union(function.setting());
                }
                self.skip(1);
                self.call(start, function)
            }
            None => {
                // With the variables a, n and d, `and` is still no product.
                let parts = self
                    .run_together(word)
                    .filter(|_| !is_foreign(word))
                    .ok_or_else(|| self.unknown(word))?;
                self.respell(parts);
                self.nested(Self::primary)
            }
        }
    }

    /// A variable hides the built-in name that it shares. Another spelling, such as `GAP` beside a
    /// variable `gap`, could mean either, and its plain form would read back as the variable.
    fn ensure_not_hidden(&self, word: &str, function: Builtin) -> Parse<()> {
        let name = function.name();
        if function.arity().contains(&0)
            && self
                .parser
                .variables
                .iter()
                .any(|variable| **variable == *name)
        {
            return Err(self.error(format!(
                "`{word}` can be read as the variable `{name}` or as the built-in name that it \
                 hides; write `{name}`, or rename the variable"
            )));
        }
        Ok(())
    }

    /// Takes `χ^2` or `H²`, which are names and not powers.
    fn squared(&mut self, word: &str) -> Option<Divergence> {
        let divergence = match word {
            "χ" | "chi" | "Chi" | "CHI" => Divergence::Chi2,
            "H" => Divergence::Hellinger,
            _ => return None,
        };
        let (two, [open, close, raised]) =
            (Token::Number(2.into()), ['(', ')', '^'].map(Token::Symbol));
        let forms = [vec![&raised, &two], vec![&raised, &open, &two, &close]];
        let length = 1 + forms
            .iter()
            .find(|form| self.upcoming().skip(1).zip(*form).all(|(a, b)| a == *b))?
            .len();
        self.mark_informal();
        self.skip(length);
        Some(divergence)
    }

    /// For `(P,Q)` or `(Q||P)` at `offset`: its length, and whether the laws are swapped.
    fn pair_of_laws(&self, offset: usize) -> Option<(usize, bool)> {
        let is = |at: usize, symbol| *self.peek_at(offset + at) == Token::Symbol(symbol);
        let between = if is(2, '|') && is(3, '|') {
            2
        } else {
            usize::from(is(2, ',') || is(2, '|'))
        };
        let [first, second] = [1, 2 + between].map(|at| {
            self.peek_at(offset + at)
                .word()
                .filter(|word| !self.is_own(word))
        });
        let swapped = match (first?, second?) {
            // In a sum over the letters, these are two masses.
            ("p" | "q", _) if between == 1 && self.mentioned.has(Object::Several) => return None,
            ("P", "Q") | ("p", "q") => false,
            ("Q", "P") | ("q", "p") => true,
            _ => return None,
        };
        (is(0, '(') && between > 0 && is(3 + between, ')')).then_some((4 + between, swapped))
    }

    /// What follows a built-in name.
    fn call(&mut self, start: usize, function: Builtin) -> Parse<Expr> {
        if ELEMENTARY.contains(&function.name()) {
            return self.elementary(start, function, |argument| Expr::call(function, [argument]));
        }
        let is_infinite = self.peek_at(1).word().is_some_and(is_infinity);
        if function == OfPair::Renyi.into()
            && self.at('(')
            && is_infinite
            && *self.peek_at(2) == Token::Symbol(')')
        {
            self.mark_informal();
            self.skip(3);
            let largest_ratio = self.of_laws(Expr::call(OfPair::RatioMax, []))?;
            return Ok(Expr::call(Function::Log, [largest_ratio]));
        }
        let (name, arity, of_pair) = (
            function.name(),
            function.arity(),
            function.setting() == Setting::PAIR,
        );
        let has_laws = self.pair_of_laws(0).is_some()
            || (function.compares_laws() && self.at_two_laws(0, true));
        let has_arguments = *arity.end() > 0 && !has_laws;
        let arguments = if has_arguments {
            self.arguments(Some(function))?
        } else {
            Vec::new()
        };
        check_call(function, &arguments).map_err(|cause| self.error_since(start, cause))?;
        let call = Expr::call(function, arguments);
        // `TV(1+TV)` is a product, but `H2(p)` may be meant as an entropy.
        let is_of_pair = |word: &str| {
            builtin_spelt(word, false).is_some_and(|builtin| builtin.setting() == Setting::PAIR)
        };
        if of_pair
            && !has_arguments
            && self.at('(')
            && !has_laws
            && !self.in_next_bracket(is_of_pair)
        {
            let binary = if name == "KL" {
                ", and on two letters `kl(p,q)`"
            } else {
                ""
            };
            return Err(self.error(format!(
                "`{name}` takes no argument; for a product, write `{name}*(…)`{binary}"
            )));
        }
        self.of_laws(call)
    }

    /// Takes any two laws after the name of a divergence.
    pub fn of_laws(&mut self, name: Expr) -> Parse<Expr> {
        let of_pair = name
            .as_call()
            .is_some_and(|(function, _)| function.setting() == Setting::PAIR);
        let Some((length, swapped)) = self.pair_of_laws(0).filter(|_| of_pair) else {
            let compares = name
                .as_call()
                .is_some_and(|(builtin, _)| builtin.compares_laws());
            return if compares && self.at_two_laws(0, true) {
                self.between(name)
            } else {
                Ok(name)
            };
        };
        self.mark_informal();
        self.skip(length);
        Ok(if swapped {
            Expr::call(OfPair::Reverse, [name])
        } else {
            name
        })
    }

    /// Whether such a word comes after the next token, and before the next closing bracket.
    fn in_next_bracket(&self, wanted: impl Fn(&str) -> bool) -> bool {
        let inside = self
            .upcoming()
            .skip(1)
            .take_while(|token| !matches!(token, Token::Symbol(')') | Token::End));
        inside.take(100).filter_map(Token::word).any(wanted)
    }

    pub fn arguments(&mut self, function: Option<Builtin>) -> Parse<Vec<Expr>> {
        if !self.at('(') {
            return Ok(Vec::new());
        }
        self.bracketed(|inside| {
            let mut arguments = Vec::new();
            while arguments.is_empty() || inside.eat(',') {
                arguments.push(match function {
                    Some(f) if f.takes_generator() => inside.generator(f.setting().is_real())?,
                    _ => inside.sum()?,
                });
            }
            Ok(arguments)
        })
    }

    /// `log2` names a base before a bracket, and is log(2) before an operator.
    fn logarithm(&mut self, start: usize, base: Expr, is_subscript: bool) -> Parse<Expr> {
        let log = |argument: Expr| Expr::call(Function::Log, [argument]);
        if is_subscript || self.at('(') {
            return self.elementary(start, Builtin::Real(Function::Log), |argument| {
                log(argument) / log(base.clone())
            });
        }
        if self.at('^') {
            return Err(
                self.ambiguous(start, [format!("log{base}(…)^…"), format!("log({base})^…")])
            );
        }
        if self.at_factor() {
            let next = self.signed()?;
            return Err(self.ambiguous(
                start,
                [format!("log{base}({next})"), (log(base) * next).to_string()],
            ));
        }
        Ok(log(base))
    }

    /// Reads `(x)`, `x` or `^2 x` after a function, or `[3]{x}` after `\sqrt`.
    fn elementary(
        &mut self,
        start: usize,
        function: Builtin,
        apply: impl Fn(Expr) -> Expr,
    ) -> Parse<Expr> {
        let power = if self.eat('^') {
            Some(self.nested(Self::primary)?)
        } else {
            None
        };
        let is_whole = |power: &Expr| matches!(power.kind(), Kind::Number(n) if n.is_integer() && n.is_positive());
        if !power.as_ref().is_none_or(is_whole) {
            return Err(self.error_since(
                start,
                "only a positive whole power can stand on a function's name",
            ));
        }
        if power.is_some() || !self.at('(') {
            self.mark_informal();
        }
        let apply = |argument| power.iter().cloned().fold(apply(argument), Expr::pow);
        if self.at('(') {
            let may_be_degree = self.typed() == "["
                && self.since(start).starts_with(['√', '\\'])
                && function == Builtin::Real(Function::Sqrt);
            return match &self.arguments(None)?[..] {
                [degree]
                    if may_be_degree
                        && (self.at_factor() || matches!(self.peek(), Token::Number(_))) =>
                {
                    Ok(self
                        .nested(Self::primary)?
                        .pow(Expr::integer(1) / degree.clone()))
                }
                [only] => Ok(apply(only.clone())),
                all => Err(self.error_since(
                    start,
                    format!("`{}` takes 1 argument, not {}", function.name(), all.len()),
                )),
            };
        }
        if !self.at_factor() && !matches!(self.peek(), Token::Number(_)) {
            return Err(self.error_since(
                start,
                format!("`{}` takes 1 argument, not 0", function.name()),
            ));
        }
        let argument = self.signed()?;
        // `log x log y` and `√x/2` have one reading. `log 2x` and `log x/2` have two.
        let divides = function != Builtin::Real(Function::Sqrt) && self.eat('/');
        let at_named = self.peek().word().is_some_and(|word| {
            ["log", "ln", "sin", "cos", "tan"]
                .iter()
                .any(|function| word.starts_with(function))
        });
        if divides
            || (self.at_factor()
                && !(self.at_function() && (at_named || function == Builtin::Real(Function::Sqrt))))
        {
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
            return Err(self.ambiguous(
                start,
                [join(outside).to_string(), apply(join(argument)).to_string()],
            ));
        }
        Ok(apply(argument))
    }

    /// The variables and functions that make up `xlogx`, `pq` or `ln2`, if they do so in exactly
    /// one way.
    fn run_together(&self, word: &str) -> Option<Vec<Token>> {
        // A search through the ways to cut the word, which stops at the second that works.
        let (mut found, mut pending) = (Vec::new(), vec![(word, Vec::<Token>::new())]);
        while let Some((rest, parts)) = pending
            .pop()
            .filter(|_| word.len() <= LONGEST_RUN && found.len() < 2)
        {
            let after_function = parts
                .last()
                .and_then(Token::word)
                .is_some_and(|last| ELEMENTARY.contains(&last));
            let with = |part| [parts.clone(), vec![part]].concat();
            if after_function && rest.bytes().all(|byte| byte.is_ascii_digit()) && !rest.is_empty()
            {
                // In `xlog2(x)` the digits are a base, and `logarithm` knows when.
                let name = format!("{}{rest}", parts[parts.len() - 1].word()?);
                found.push(match base_of_logarithm(&name) {
                    Some(_) => [&parts[..parts.len() - 1], &[Token::Word(name)]].concat(),
                    None => with(Token::Number(parse_rational(rest).ok()?)),
                });
            }
            let known = self.variables().map(|(name, _)| &**name).chain(ELEMENTARY);
            let mut heads: Vec<&str> = known.filter(|name| rest.starts_with(name)).collect();
            heads.sort_unstable();
            heads.dedup();
            pending.extend(
                heads
                    .into_iter()
                    .map(|head| (&rest[head.len()..], with(Token::Word(head.into())))),
            );
            found.extend(rest.is_empty().then_some(parts));
        }
        found
            .pop()
            .filter(|parts| found.is_empty() && parts.len() > 1)
    }
}
