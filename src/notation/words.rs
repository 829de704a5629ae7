//! What a word stands for: a variable, an abbreviation, or a built-in name with its arguments.

use pinsker_error::SyntaxError;
use pinsker_evaluate::names;
use pinsker_kernel::language::{
    Builtin, Definition, Divergence, Expr, Form, Function, GENERATOR_VARIABLE, Kind, Name, Object,
    OfPair, Setting, check_call, parameter,
};

use super::cursor::Cursor;
use super::elementary::{ELEMENTARY, base_of_logarithm};
use super::lexer::Token;
use super::parser::Parse;
use super::spellings::{builtin_spelt, unlowered};
use super::symbols::GREEK;
use super::unknown::{is_foreign, is_infinity};

/// Whether two spellings are of one name, as `θ` and `theta` are.
fn is_same(a: &str, b: &str) -> bool {
    let names = |letter: &str, name: &str| {
        GREEK
            .iter()
            .any(|(spelt, greek)| *spelt == name && letter.chars().eq([*greek]))
    };
    a == b || (a.is_ascii() != b.is_ascii() && (names(a, b) || names(b, a)))
}

/// Whether the name is of a function even where a variable is spelt like it, given that a bracket
/// follows. A variable hides each real function that is not reserved.
fn is_function_before_bracket(builtin: Builtin) -> bool {
    match builtin {
        Builtin::Real(function) if !Function::is_reserved(function) => false,
        _ => *builtin.arity().end() > 0,
    }
}

impl Cursor<'_> {
    /// Each spelling in scope with the variable, table or letter that it stands for, the innermost
    /// first.
    pub fn variables(&self) -> impl Iterator<Item = (&Name, Kind)> {
        let named = |name: &Name| Kind::Form(Form::Named(name.clone()), Vec::new());

        let ratio = self.ratio.iter();
        let ratio = ratio.map(|name| (name, Kind::Var(GENERATOR_VARIABLE.into())));
        let bound = self.members.iter().rev();
        let bound = bound.map(move |member| (&member.spelling, named(&member.name)));
        let parameters = self.parameters.iter().flatten().enumerate();
        let parameters = parameters.map(|(index, name)| (name, Kind::Var(parameter(index))));
        let tables = self.parser.declared.iter();
        let tables = tables.map(move |(name, _)| (name, named(name)));
        let reals = self.parser.variables.iter();
        let reals = reals.map(|name| (name, Kind::Var(name.clone())));

        ratio
            .chain(bound)
            .chain(parameters)
            .chain(tables)
            .chain(reals)
    }

    /// What the word stands for. An exact spelling comes first, and `P_1` may be a table `P1`.
    fn variable(&self, word: &str) -> Option<Expr> {
        let is_alike = |(spelling, kind): &(&Name, Kind)| {
            let is_named = matches!(kind, Kind::Form(..));
            is_same(spelling, word) || (is_named && ***spelling == unlowered(word))
        };
        let exact = self.variables().find(|(spelling, _)| ***spelling == *word);
        let (_, kind) = exact.or_else(|| self.variables().find(is_alike))?;
        Some(Expr::new(kind))
    }

    pub fn is_variable(&self, word: &str) -> bool {
        self.variable(word).is_some()
    }

    pub fn abbreviation(&self, word: &str) -> Option<&Definition> {
        let all = || self.parser.definitions.iter();
        all()
            .find(|definition| *definition.name == *word)
            .or_else(|| all().find(|definition| is_same(&definition.name, word)))
    }

    /// Whether the user has given the word a meaning.
    pub fn is_user_defined(&self, word: &str) -> bool {
        self.variable(word).is_some() || self.abbreviation(word).is_some()
    }

    pub fn at_function(&self) -> bool {
        let takes_arguments =
            |word| builtin_spelt(word, true).is_some_and(|function| !function.arity().contains(&0));
        self.peek().word().is_some_and(|word| {
            !self.is_user_defined(word)
                && (takes_arguments(word) || base_of_logarithm(word).is_some())
        })
    }

    /// Reads what starts with `word`, the next token. The user's names come before built-in ones.
    pub fn word(&mut self, word: &str) -> Parse<Expr> {
        let start = self.start();
        let called = *self.peek_at(1) == Token::Symbol('(');
        if let Some(binder) = self.binder(word)? {
            return Ok(binder);
        }

        let variable = self.variable(word);
        if let Some(named) = variable.as_ref().filter(|found| found.as_named().is_some()) {
            return self.bound_or_declared(word, named);
        }
        let definition = self.abbreviation(word).cloned();

        // A variable may be spelt like a function, as `h` is. A bracket after it then means the
        // function.
        let is_call = called
            && (definition.is_some()
                || Builtin::named(word).is_some_and(is_function_before_bracket));
        if !is_call && let Some(variable) = variable {
            self.skip(1);
            return Ok(variable);
        }
        if is_call
            && definition.is_none()
            && self.variable(word).is_some()
            && !ELEMENTARY.contains(&word)
        {
            self.mark_informal();
            if self.in_next_bracket(|inner| is_same(inner, word)) {
                return Err(self.factor_or_function(word));
            }
        }

        if let Some(definition) = definition {
            return self.expand_abbreviation(start, &definition);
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
        self.builtin_or_product(start, word, called)
    }

    /// Reads a table, a letter or a bound number, which hides any other meaning of its word.
    fn bound_or_declared(&mut self, word: &str, named: &Expr) -> Parse<Expr> {
        let is_function = word == "H"
            || Builtin::named(word).is_some_and(|builtin| *builtin.arity().end() > 0)
            || self
                .abbreviation(word)
                .is_some_and(|found| !found.parameters.is_empty());
        if is_function && *self.peek_at(1) == Token::Symbol('(') && self.brackets(named) == 0 {
            return Err(self.factor_or_function(word));
        }
        self.skip(1);
        Ok(named.clone())
    }

    fn factor_or_function(&self, word: &str) -> SyntaxError {
        self.error(format!(
            "this can be read as `{word}*(…)` or as the function `{word}`; write the `*`, or \
             rename the variable"
        ))
    }

    /// Reads an abbreviation with its arguments, and substitutes them in its body.
    fn expand_abbreviation(&mut self, start: usize, definition: &Definition) -> Parse<Expr> {
        self.skip(1);
        let arguments = if definition.parameters.is_empty() {
            Vec::new()
        } else {
            self.list(Self::operand)?
        };

        let expanded = definition
            .apply(arguments, |name| self.parser.is_declared(name))
            .map_err(|cause| self.error_since(start, cause))?;
        let expanded = self.limited(expanded)?;
        self.charge(expanded.size())?;
        if expanded.setting().is_declared() {
            self.mentioned = self.mentioned.union(Setting::DECLARED);
        }
        Ok(expanded)
    }

    /// Reads a built-in name in any spelling, or else a product that is run together, as `pq` is.
    fn builtin_or_product(&mut self, start: usize, word: &str, called: bool) -> Parse<Expr> {
        if let Some(expr) = self.of_prelude(word)? {
            return Ok(expr);
        }

        let has_laws = self.pair_of_laws(1).is_some() || self.at_two_laws(1, word != "kl");
        if word == "D" && has_laws {
            self.mark_informal();
            self.skip(1);
            return self.call(start, Builtin::Divergence(Divergence::KL));
        }

        // In `KL(P,Q)` the bracket names the laws, and holds no argument.
        let called = called && !has_laws;
        // A lone `n` or `g` in a claim about nothing else is a variable without its range.
        let is_stray = |function: &Builtin| {
            let setting = function.setting();
            let is_expected = setting.is_within(self.parser.setting.union(self.mentioned));
            word.len() == 1 && setting.has_structure() && !is_expected && self.parameters.is_none()
        };
        if let Some(function) = builtin_spelt(word, called)
            && !is_stray(&function)
        {
            if function.name() != word {
                self.ensure_not_hidden(word, function)?;
                self.mark_informal();
                self.mentioned = self.mentioned.union(function.setting());
            }
            self.skip(1);
            return self.call(start, function);
        }

        match self.run_together(word) {
            // With the variables a, n and d, `and` is still no product.
            Some(parts) if !is_foreign(word) => {
                self.respell(parts);
                self.nested(Self::primary)
            }
            _ => Err(self.unknown(word)),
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
            "χ" | "chi" | "Chi" | "CHI" => names::CHI2,
            "H" => names::H2,
            _ => return None,
        };

        let two = Token::Number(2.into());
        let [open, close, raised] = ['(', ')', '^'].map(Token::Symbol);
        let follows = |form: &[&Token]| {
            self.upcoming()
                .skip(1)
                .take(form.len())
                .eq(form.iter().copied())
        };
        let length = if follows(&[&raised, &two]) {
            3
        } else if follows(&[&raised, &open, &two, &close]) {
            5
        } else {
            return None;
        };

        self.mark_informal();
        self.skip(length);
        Some(divergence)
    }

    /// The number of tokens in a `(P,Q)` or `(Q||P)` at `offset`, and whether its laws are swapped.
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
                .filter(|word| !self.is_user_defined(word))
        });
        let swapped = match (first?, second?) {
            // In a sum over the letters, these are two masses.
            ("p" | "q", _) if between == 1 && self.mentioned.has(Object::Several) => return None,
            // Among tables, these are two laws like any others.
            ("P" | "Q", _) if self.expects_tables && (between == 2 || is(2, ',')) => return None,
            ("P", "Q") | ("p", "q") => false,
            ("Q", "P") | ("q", "p") => true,
            _ => return None,
        };
        (is(0, '(') && between > 0 && is(3 + between, ')')).then_some((4 + between, swapped))
    }

    /// Reads the arguments and the laws that follow a built-in name.
    fn call(&mut self, start: usize, function: Builtin) -> Parse<Expr> {
        if ELEMENTARY.contains(&function.name()) {
            return self.elementary(start, function, |argument| Expr::call(function, [argument]));
        }

        // D_∞(P‖Q) = log max dP/dQ.
        let is_infinite = self.peek_at(1).word().is_some_and(is_infinity);
        if function == names::RENYI.into()
            && self.at('(')
            && is_infinite
            && *self.peek_at(2) == Token::Symbol(')')
        {
            self.mark_informal();
            self.skip(3);
            let largest_ratio = self.of_laws(Expr::call(names::RMAX, []))?;
            return Ok(Expr::call(Function::Log, [largest_ratio]));
        }

        let has_laws = self.pair_of_laws(0).is_some()
            || (function.compares_laws() && self.at_two_laws(0, true));
        let has_arguments = *function.arity().end() > 0 && !has_laws;
        let arguments = if has_arguments {
            self.arguments(Some(function))?
        } else {
            Vec::new()
        };
        check_call(function, &arguments).map_err(|cause| self.error_since(start, cause))?;

        if function.setting() == Setting::PAIR && !has_arguments && !has_laws {
            self.ensure_no_argument_is_meant(function.name())?;
        }
        self.of_laws(Expr::call(function, arguments))
    }

    /// Refuses a bracket after a name that takes no argument, unless it is plainly a factor.
    /// `TV(1+TV)` is a product, but `H2(p)` may be meant as an entropy.
    fn ensure_no_argument_is_meant(&self, name: &str) -> Parse<()> {
        let is_of_pair = |word: &str| {
            builtin_spelt(word, false).is_some_and(|builtin| builtin.setting() == Setting::PAIR)
        };
        if !self.at('(') || self.in_next_bracket(is_of_pair) {
            return Ok(());
        }

        let binary = if name == "KL" {
            ", and on two letters `kl(p,q)`"
        } else {
            ""
        };
        Err(self.error(format!(
            "`{name}` takes no argument; for a product, write `{name}*(…)`{binary}"
        )))
    }

    /// Takes any two laws after the name of a divergence.
    pub fn of_laws(&mut self, name: Expr) -> Parse<Expr> {
        let Some((builtin, _)) = name.as_call() else {
            return Ok(name);
        };

        if builtin.setting() == Setting::PAIR
            && let Some((length, swapped)) = self.pair_of_laws(0)
        {
            self.mark_informal();
            self.skip(length);
            return Ok(if swapped {
                Expr::call(OfPair::REVERSE, [name])
            } else {
                name
            });
        }
        if builtin.compares_laws() && self.at_two_laws(0, true) {
            return self.between(name);
        }
        Ok(name)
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
        self.list(|inside| match function {
            Some(function) if function.takes_generator() => {
                inside.generator(function.setting().is_real())
            }
            _ => inside.sum(),
        })
    }

    /// The items of a list in brackets, or none if no bracket follows.
    fn list(&mut self, item: impl Fn(&mut Self) -> Parse<Expr>) -> Parse<Vec<Expr>> {
        if !self.at('(') {
            return Ok(Vec::new());
        }
        self.bracketed(|inside| {
            let mut items = Vec::new();
            while items.is_empty() || inside.eat(',') {
                items.push(item(inside)?);
            }
            Ok(items)
        })
    }
}
