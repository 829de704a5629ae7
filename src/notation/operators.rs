//! Sums, products, signs, powers and brackets.

use pinsker_kernel::language::{Expr, Function, Kind, Operator};

use super::cursor::Cursor;
use super::lexer::Token;
use super::parser::Parse;

/// The expression in brackets that printing would leave out, for use in a message.
pub fn grouped(expr: &Expr) -> Expr {
    Expr::var(&format!("({expr})"))
}

impl Cursor<'_> {
    pub fn sum(&mut self) -> Parse<Expr> {
        let start = self.start();
        let mut left = self.product()?;
        loop {
            let operator = if self.eat('+') {
                Operator::Add
            } else if self.eat('-') {
                Operator::Sub
            } else {
                return Ok(left);
            };
            let right = self.product()?;
            let next = Expr::new(Kind::Binary(operator, left, right));
            left = self.limited(self.placed(start, next))?;
        }
    }

    /// Whether a factor follows with no operator before it. A number never does, as in `2 3` or
    /// `(x)2`.
    pub fn at_factor(&self) -> bool {
        matches!(self.peek(), Token::Word(_)) || self.at('(') || (self.at('|') && !self.in_bars)
    }

    fn product(&mut self) -> Parse<Expr> {
        let start = self.start();
        let mut left = self.signed()?;
        loop {
            let next = if self.eat('*') {
                left * self.signed()?
            } else if self.eat('/') {
                self.quotient(start, left)?
            } else if self.at_factor() {
                self.juxtaposition(start, left)?
            } else {
                return Ok(left);
            };
            left = self.limited(self.placed(start, next))?;
        }
    }

    /// Reads the divisor of `left`. `a/b c` has two readings, and is refused.
    fn quotient(&mut self, start: usize, left: Expr) -> Parse<Expr> {
        let divisor = self.signed()?;
        if self.at_factor() {
            let factor = self.signed()?;
            let readings = [
                grouped(&(left.clone() / divisor.clone())) * factor.clone(),
                left / (divisor * factor),
            ];
            return Err(self.ambiguous(start, readings.map(|reading| reading.to_string())));
        }
        Ok(left / divisor)
    }

    /// Reads a factor that follows `left` with no `*`.
    fn juxtaposition(&mut self, start: usize, left: Expr) -> Parse<Expr> {
        // In `|a|b|-c|`, the second bar may as well open.
        if self.at('|') && matches!(self.peek_at(1), Token::Symbol('+' | '-')) {
            return Err(self.error("it is not clear how these bars pair up; write `abs(…)`"));
        }
        self.ensure_product_is_meant(start, &left)?;

        self.mark_informal();
        Ok(left * self.signed()?)
    }

    /// Refuses a bracket that may multiply nothing, as pasted text has them. It holds the number of
    /// an equation or a citation, as in `x <= 1 (3a)` and `(3) x <= 1`, or an index, as in `x[i]`.
    /// The product so far is `left`, which starts at `start`.
    fn ensure_product_is_meant(&self, start: usize, left: &Expr) -> Parse<()> {
        if self.since(0).trim_start() == self.since(start)
            && self.since(start).starts_with(['(', '['])
            && is_number(left)
            && !self.is_adjacent()
        {
            let readings = "this can be read as a factor or as the number of an equation; write a \
                            `*` after it, or leave it out";
            return Err(self.error_since(start, readings));
        }
        if !self.at('(') {
            return Ok(());
        }

        let closes = |offset| *self.peek_at(offset) == Token::Symbol(')');
        let is_letter = |token: &Token| token.word().is_some_and(|word| word.len() == 1);
        let other_reading = match (self.peek_at(1), self.peek_at(2)) {
            (Token::Number(_), _)
                if closes(2) && *self.peek_at(3) == Token::End && !self.is_adjacent() =>
            {
                "the number of an equation"
            }
            (Token::Number(_), letter)
                if is_letter(letter)
                    && closes(3)
                    && *self.peek_at(4) == Token::End
                    && !self.is_adjacent() =>
            {
                "the number of an equation"
            }
            // `2(3)+1` is plainly a product.
            (Token::Number(_), _)
                if closes(2)
                    && is_number(left)
                    && self.is_adjacent()
                    && *self.peek_at(3) != Token::End =>
            {
                return Ok(());
            }
            (Token::Number(_), _) if closes(2) => {
                "an index, an argument or the number of an equation"
            }
            (Token::Word(_), _)
                if closes(2) && self.typed() == "[" && self.is_adjacent() && !is_number(left) =>
            {
                "an index"
            }
            _ => return Ok(()),
        };

        Err(self.error(format!(
            "this bracket can be read as a factor or as {other_reading}; write a `*` before it, \
             or leave it out"
        )))
    }

    pub fn signed(&mut self) -> Parse<Expr> {
        self.nested(|cursor| {
            if cursor.eat('-') {
                Ok(-cursor.signed()?)
            } else if cursor.eat('+') {
                cursor.signed()
            } else {
                cursor.power()
            }
        })
    }

    fn power(&mut self) -> Parse<Expr> {
        let start = self.start();
        let base = self.applied()?;
        if !self.eat('^') {
            return Ok(base);
        }
        if self.positive_part() {
            return Ok(Expr::call(Function::Max, [base, Expr::integer(0)]));
        }

        let is_closed = self.at('(');
        let exponent = self.signed()?;
        let base = self.of_laws(base)?;

        // `e^2x` has two readings. `x^2log(x)` and `x^2 y` have one.
        let varies = !base.free_variables().is_empty() || !base.setting().is_real();
        let runs_on = self.is_adjacent() && self.peek().word().is_some();
        if !is_closed && runs_on && !(varies && self.at_function()) {
            let factor = self.signed()?;
            let readings = [
                base.clone().pow(exponent.clone()) * factor.clone(),
                base.pow(exponent * factor),
            ];
            return Err(self.ambiguous(start, readings.map(|reading| reading.to_string())));
        }
        Ok(base.pow(exponent))
    }

    /// Takes the `+` of `(x)^+` or `(x)^{+}`, unless it is the sign of an exponent that follows at
    /// once.
    fn positive_part(&mut self) -> bool {
        let is = |offset, symbol| *self.peek_at(offset) == Token::Symbol(symbol);
        let is_braced = is(0, '(') && is(1, '+') && is(2, ')');
        if !is_braced && !is(0, '+') {
            return false;
        }
        self.skip(if is_braced { 3 } else { 1 });
        let is_sign = !is_braced
            && self.is_adjacent()
            && (self.at_factor() || matches!(self.peek(), Token::Number(_)));
        if !is_sign {
            self.mark_informal();
        }
        !is_sign
    }

    pub fn primary(&mut self) -> Parse<Expr> {
        match self.peek().clone() {
            Token::Number(value) => {
                self.skip(1);
                Ok(Expr::new(Kind::Number(value)))
            }
            Token::Word(word) => self.word(&word),
            Token::Symbol('(') => self.bracketed(Self::sum),
            Token::Symbol('|') => {
                self.mark_informal();
                self.skip(1);
                let outer = std::mem::replace(&mut self.in_bars, true);
                let inside = self.sum()?;
                self.in_bars = outer;
                self.expect('|')?;
                Ok(Expr::call(Function::Abs, [inside]))
            }
            _ => Err(self.error("expected a number, a name or `(`")),
        }
    }
}

fn is_number(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Number(_))
}
