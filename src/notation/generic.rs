//! A generator variable: `f(y)`, `conjugate(f)(y)`, `recession(f)` and `condition34(f)`.

use pinsker_kernel::language::{Comparison, Expr, Generic, Name};

use super::cursor::Cursor;
use super::parser::Parse;

impl Cursor<'_> {
    /// Reads the expression that starts with `word`, if it is about the generator variable.
    pub fn of_generator_variable(&mut self, word: &str) -> Parse<Option<Expr>> {
        let (generic, name) = match (&self.parser.generator, Generic::named(word)) {
            (Some(name), _) if **name == *word => {
                self.skip(1);
                (Generic::Value, name.clone())
            }
            (_, Some(generic)) => {
                self.skip(1);
                (generic, self.generator_in_brackets(generic)?)
            }
            _ => return Ok(None),
        };

        if generic == Generic::Value && self.ratio.is_some() && !self.at('(') {
            return Ok(Some(Expr::generic_formula(&name)));
        }
        if generic.takes_point() && !self.at('(') {
            let example = generic.of(&name, Some(Expr::var("y")));
            return Err(self.error(format!("a point is missing here, as in `{example}`")));
        }

        let point = if generic.takes_point() {
            Some(self.bracketed(Cursor::sum)?)
        } else {
            None
        };
        Ok(Some(generic.of(&name, point)))
    }

    /// The hypothesis `condition34(f)`, if that comes next.
    pub fn condition_on_generator(&mut self) -> Parse<Option<Comparison>> {
        let word = Generic::Condition34.name();
        if self.peek().word() != Some(word) || self.is_user_defined(word) {
            return Ok(None);
        }
        self.skip(1);
        let name = self.generator_in_brackets(Generic::Condition34)?;
        Ok(Some(Comparison::meets_condition34(&name)))
    }

    fn generator_in_brackets(&mut self, of: Generic) -> Parse<Name> {
        let declared = self.parser.generator.clone();
        let Some(name) =
            declared.filter(|generator| self.at('(') && self.peek_at(1).word() == Some(generator))
        else {
            let word = of.name();
            return Err(self.error(format!(
                "`{word}` is here of a generator variable: write `{word}(f)`, with `f in \
                 generators` in the domain"
            )));
        };
        self.skip(2);
        self.expect(')')?;
        Ok(name)
    }
}
