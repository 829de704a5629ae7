//! Laws, channels, random variables and Markov chains.

use pinsker_kernel::language::{
    Builtin, Comparison, Expr, Family, Function, LawTerm, Measure, Name, Object, OfLaws, Relation,
    check_call, is_channel_name, is_law_name, is_random_variable,
};

use super::cursor::Cursor;
use super::lexer::Token;
use super::parser::Parse;
use super::spellings::unlowered;

/// How far ahead the parts of one bracket are sought.
const LOOKAHEAD: usize = 2000;

fn family(word: &str) -> Option<Family> {
    match &*word.to_lowercase() {
        "ber" | "bern" | "bernoulli" => Some(Family::Bernoulli),
        "normal" => Some(Family::Normal),
        "poisson" | "pois" | "poi" => Some(Family::Poisson),
        _ => None,
    }
}

impl Cursor<'_> {
    /// The plain name of the word at `offset`, unless the user has given that word a meaning.
    fn free_word(&self, offset: usize) -> Option<String> {
        let word = self.peek_at(offset).word()?;
        (!self.is_user_defined(word)).then(|| unlowered(word))
    }

    /// Whether a law starts at `offset`, by its name or by an abbreviation.
    fn starts_law(&self, offset: usize) -> bool {
        let is_called = *self.peek_at(offset + 1) == Token::Symbol('(');
        let is_law = |expr: &Expr| expr.setting().has(Object::Several) && LawTerm::of(expr).is_ok();
        match (self.free_word(offset), self.peek_at(offset).word()) {
            (Some(word), _) => {
                is_law_name(&word)
                    || self.is_law_of_prelude(&word)
                    || (is_called && (is_channel_name(&word) || family(&word).is_some()))
            }
            (None, word) => {
                word.and_then(|word| self.abbreviation(word))
                    .is_some_and(|definition| {
                        is_law(&definition.body) || self.is_declared_law(&definition.body)
                    })
            }
        }
    }

    /// The offsets of the tokens in the bracket at `offset`, each with its depth in further
    /// brackets. The arguments of a call are left out.
    fn in_bracket(&self, offset: usize) -> Vec<(usize, usize)> {
        if *self.peek_at(offset) != Token::Symbol('(') {
            return Vec::new();
        }

        let mut found = Vec::new();
        // Whether each further bracket that is open holds the arguments of a call.
        let mut calls = Vec::new();
        for at in offset + 1..offset + LOOKAHEAD {
            match self.peek_at(at) {
                Token::Symbol('(') => {
                    let is_call = self
                        .peek_at(at - 1)
                        .word()
                        .is_some_and(|word| !self.is_variable(word));
                    calls.push(is_call || *self.peek_at(at - 1) == Token::Symbol(')'))
                }
                Token::Symbol(')') if calls.pop().is_some() => {}
                Token::Symbol(')') | Token::End => break,
                _ if calls.contains(&true) => {}
                _ => found.push((at, calls.len())),
            }
        }
        found
    }

    /// Whether one of `marks` stands directly in the bracket, outside all further brackets.
    fn is_marked(&self, inside: &[(usize, usize)], marks: &[char]) -> bool {
        let is_mark =
            |at| matches!(self.peek_at(at), Token::Symbol(symbol) if marks.contains(symbol));
        inside.iter().any(|&(at, depth)| depth == 0 && is_mark(at))
    }

    /// Whether the bracket at `offset` holds two laws. In an abbreviation they may be `parameters`.
    pub fn at_two_laws(&self, offset: usize, parameters: bool) -> bool {
        let is_bar = |at| *self.peek_at(at) == Token::Symbol('|');
        // A law may then start with any word, and the two in `kl(P(A),Q(A))` are numbers.
        if self.expects_tables {
            let is_comma = |at| parameters && *self.peek_at(at) == Token::Symbol(',');
            let mut inside = self.directly_in_bracket(offset).into_iter();
            return inside.any(|at| is_comma(at) || (is_bar(at) && is_bar(at + 1)));
        }

        let inside = self.in_bracket(offset);
        let is_parameter = |at| {
            let mut names = self.parameters.iter().flatten();
            parameters && names.any(|name| self.peek_at(at).word() == Some(name))
        };
        let has_law = inside
            .iter()
            .any(|&(at, _)| self.starts_law(at) || is_parameter(at));

        let is_double_bar = |&(at, _): &(usize, usize)| is_bar(at) && is_bar(at + 1);
        has_law && (self.is_marked(&inside, &[',']) || inside.iter().any(is_double_bar))
    }

    /// Reads the two laws after `name`.
    pub fn between(&mut self, name: Expr) -> Parse<Expr> {
        let laws = self.bracketed(|inside| {
            // A bar ends the first law, and opens no absolute value.
            inside.in_bars = true;
            let first = inside.sum()?;
            if !inside.eat(',') {
                inside.expect('|')?;
                inside.expect('|')?;
            }
            Ok([first, inside.sum()?])
        })?;
        Ok(Expr::call(OfLaws::Between, [&[name], &laws[..]].concat()))
    }

    /// A law, an entropy or an information, if the next word starts one.
    pub fn of_several(&mut self) -> Parse<Option<Expr>> {
        let start = self.start();
        let is_called = *self.peek_at(1) == Token::Symbol('(');
        let Some(word) = self.free_word(0) else {
            return Ok(None);
        };

        let (operation, name) = match &*word {
            _ if is_law_name(&word) => (OfLaws::Named, word.as_str()),
            _ if !is_called => return Ok(None),
            "I" => return self.measure(true).map(Some),
            "H" if self.at_random_variables() => return self.measure(false).map(Some),
            "H" if self.expects_tables => return self.entropy().map(Some),
            "H" if self
                .in_bracket(1)
                .iter()
                .any(|&(at, _)| self.starts_law(at)) =>
            {
                (OfLaws::Entropy, "H")
            }
            _ if is_channel_name(&word) => (OfLaws::Through, word.as_str()),
            _ if let Some(family) = family(&word) => (OfLaws::Family(family), family.name()),
            _ => return Ok(None),
        };

        if self.peek().word() != Some(name) {
            self.mark_informal();
        }
        self.skip(1);

        let arguments = match operation {
            OfLaws::Named => vec![Expr::names([name.into()])],
            OfLaws::Through => vec![Expr::names([name.into()]), self.input_of_channel(name)?],
            _ => self.arguments(None)?,
        };
        check_call(operation.into(), &arguments).map_err(|cause| self.error_since(start, cause))?;
        Ok(Some(Expr::call(operation, arguments)))
    }

    /// Reads the bracket after a channel that is not declared.
    fn input_of_channel(&mut self, name: &str) -> Parse<Expr> {
        let inside = self.directly_in_bracket(0).into_iter();
        let bars = inside.filter(|&at| *self.peek_at(at) == Token::Symbol('|'));
        if bars.count() == 1 {
            return Err(self.error(format!(
                "the masses of `{name}` need its declaration, such as `{name} in channels(X,Y)`"
            )));
        }
        self.bracketed(Self::sum)
    }

    /// Reads `H(…)` among tables: the entropy of a law, or the binary entropy of a number.
    fn entropy(&mut self) -> Parse<Expr> {
        let start = self.start();
        self.skip(1);
        let arguments = self.arguments(None)?;
        check_call(OfLaws::Entropy.into(), &arguments)
            .map_err(|cause| self.error_since(start, cause))?;

        if self.brackets(&arguments[0]) > 0 {
            return Ok(Expr::call(OfLaws::Entropy, arguments));
        }
        self.mark_informal();
        Ok(Expr::call(Function::BinaryEntropy, arguments))
    }

    /// The column of observations that the word at `offset` names.
    fn column(&self, offset: usize) -> Option<Name> {
        let word = self.peek_at(offset).word()?;
        let mut columns = self.parser.columns.iter();
        columns.find(|column| ***column == *word).cloned()
    }

    /// Whether random variables follow the `H` that comes next. `H(R)` alone is of a law.
    fn at_random_variables(&self) -> bool {
        if self.column(2).is_some() {
            return matches!(self.peek_at(3), Token::Symbol(')' | ',' | '|' | ';'));
        }

        let first = self.free_word(2).filter(|word| is_random_variable(word));
        first.is_some_and(|first| match self.peek_at(3) {
            Token::Symbol(')') => {
                !is_law_name(&first) || self.parser.random.iter().any(|known| **known == first)
            }
            next => matches!(next, Token::Symbol(',' | '|' | ';')),
        })
    }

    /// Names with commas between them, perhaps in brackets.
    fn random_variables(&mut self) -> Parse<Vec<Name>> {
        let mut names = Vec::new();
        while names.is_empty() || self.eat(',') {
            if self.at('(') {
                self.mark_informal();
                let mut inner = Vec::new();
                self.nested(|cursor| {
                    inner = cursor.bracketed(Self::random_variables)?;
                    Ok(Expr::integer(0))
                })?;
                names.extend(inner);
                continue;
            }

            if let Some(column) = self.column(0) {
                self.skip(1);
                names.push(column);
                continue;
            }

            let Some(name) = self.free_word(0).filter(|word| is_random_variable(word)) else {
                return Err(self.error(match self.peek().word() {
                    _ if !self.parser.columns.is_empty() => {
                        let columns = &self.parser.columns;
                        let shown = columns[..columns.len().min(12)].join("`, `");
                        format!("expected a random variable: a column, such as `{shown}`")
                    }
                    Some(word) if self.is_user_defined(word) => {
                        format!("`{word}` already has a meaning, and cannot name a random variable")
                    }
                    _ => {
                        "expected a random variable: a capital letter, with optional digits".into()
                    }
                }));
            };
            if self.peek().word() != Some(&name) {
                self.mark_informal();
            }
            self.skip(1);
            names.push(name.into());
        }
        Ok(names)
    }

    /// Reads `I(X;Y|Z)`, perhaps with a divergence after the `I`, or else `H(X|Z)`.
    fn measure(&mut self, is_mutual: bool) -> Parse<Expr> {
        let start = self.start();
        self.skip(1);

        let is_of_divergence = is_mutual
            && !self.is_marked(&self.in_bracket(0), &[';', ',', '|'])
            && self
                .peek_at(1)
                .word()
                .is_some_and(|word| self.is_user_defined(word) || word.len() > 1 || word == "H");
        let divergence = if is_of_divergence {
            Some(self.bracketed(Self::sum)?)
        } else {
            None
        };

        let measure = self.bracketed(|inside| {
            let of = inside.random_variables()?;
            let mut with = Vec::new();
            if is_mutual {
                if !inside.eat(';') {
                    return Err(inside.error("expected `;`, as in `I(X;Y)` or `I(X;Y,Z|W)`"));
                }
                with = inside.random_variables()?;
            }
            if inside.at(';') {
                return Err(inside.error("an entropy has no `;`, and an information has one"));
            }
            let given = if inside.eat('|') {
                inside.random_variables()?
            } else {
                Vec::new()
            };
            Ok(Measure {
                of,
                with,
                given,
                divergence,
            }
            .written())
        })?;

        let arguments = Vec::from_iter(measure.children().into_iter().cloned());
        check_call(Builtin::Information, &arguments)
            .map_err(|cause| self.error_since(start, cause))?;
        Ok(measure)
    }

    pub fn at_markov_chain(&self) -> bool {
        let mut tokens = self.upcoming().take_while(|token| **token != Token::End);
        tokens.any(|token| *token == Token::Arrow)
    }

    /// Reads a Markov chain X_1 -> … -> X_n as the informations I(X_1,…,X_{k-1}; X_{k+1} | X_k)
    /// for 1 < k < n, all of which must be 0.
    pub fn markov_chain(&mut self) -> Parse<Vec<Expr>> {
        self.mark_informal();
        let start = self.start();
        let mut groups = vec![self.random_variables()?];
        while *self.peek() == Token::Arrow && groups.len() <= 64 {
            self.skip(1);
            groups.push(self.random_variables()?);
        }
        if groups.len() < 3 {
            return Err(self.error_since(
                start,
                "a Markov chain has at least three parts, as in `X -> Y -> Z`",
            ));
        }

        let link = |last: usize| Measure {
            of: groups[..last].concat(),
            with: groups[last + 1].clone(),
            given: groups[last].clone(),
            divergence: None,
        };
        Ok((1..groups.len() - 1)
            .map(|last| link(last).written())
            .collect())
    }
}

pub fn vanishes(information: Expr) -> Comparison {
    Comparison::new(information, Relation::Equal, Expr::integer(0))
}
