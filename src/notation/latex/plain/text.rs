//! A part of a formula in the plain form, which knows when it needs brackets.

/// How tightly the outermost operation holds.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Level {
    Sum,
    Product,
    Power,
    Atom,
}

#[derive(Clone, Debug)]
pub struct Plain {
    pub text: String,
    pub level: Level,
    /// The letters that it still takes: 0 for a number, 1 for a law or a function, and more for a
    /// channel.
    pub rank: usize,
}

impl Plain {
    pub fn new(text: impl Into<String>, level: Level) -> Plain {
        Plain {
            text: text.into(),
            level,
            rank: 0,
        }
    }

    pub fn atom(text: impl Into<String>) -> Plain {
        Plain::new(text, Level::Atom)
    }

    pub fn of_rank(self, rank: usize) -> Plain {
        Plain { rank, ..self }
    }

    /// The text, in brackets unless it holds at least this tightly.
    pub fn at(&self, level: Level) -> String {
        if self.level >= level {
            return self.text.clone();
        }
        format!("({})", self.text)
    }

    /// `self` and `right` joined by one of `+ - * / ^`.
    pub fn join(&self, operator: &str, right: &Plain) -> Plain {
        let (level, of_left, of_right) = match operator {
            "+" | "-" => (Level::Sum, Level::Sum, Level::Product),
            "^" => (Level::Power, Level::Atom, Level::Atom),
            _ => (Level::Product, Level::Product, Level::Power),
        };
        let text = format!("{}{operator}{}", self.at(of_left), right.at(of_right));
        Plain::new(text, level).of_rank(self.rank.max(right.rank))
    }

    pub fn negated(&self) -> Plain {
        Plain::new(format!("-{}", self.at(Level::Power)), Level::Product).of_rank(self.rank)
    }

    /// The argument of a function.
    pub fn inside(&self, function: &str) -> Plain {
        Plain::atom(format!("{function}({})", self.text))
    }

    /// The body of a binder.
    pub fn under(&self, binder: &str, items: &str) -> Plain {
        Plain::atom(format!("{binder}({items}: {})", self.text))
    }

    /// A table or a function at its arguments.
    pub fn applied(&self, arguments: &str) -> Plain {
        Plain::atom(format!("{}({arguments})", self.at(Level::Atom)))
    }
}
