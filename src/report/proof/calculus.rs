//! The words for the steps that differentiate a function, which gets a name.

use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Side};

use super::goals::{Place, Reason};
use super::prose::{Math, Phrase, say};

const LETTERS: [[&str; 2]; 5] = [
    ["φ", "phi"],
    ["ψ", "psi"],
    ["ξ", "xi"],
    ["ζ", "zeta"],
    ["ω", "omega"],
];

/// The function that a step differentiates: the goal's term, in one variable.
struct Named<'a> {
    place: &'a Place<'a>,
    var: &'a str,
    letter: &'static str,
}

impl<'a> Named<'a> {
    fn new(place: &'a Place<'a>, var: &'a str) -> Named<'a> {
        let is_free =
            |names: &[&str; 2]| names.iter().all(|name| place.region().range(name).is_err());
        let mut free = LETTERS.into_iter().filter(is_free).cycle();
        let letter = free.nth(place.functions).map_or("Φ", |[letter, _]| letter);
        Named { place, var, letter }
    }

    /// The function or a derivative at a point, such as φ''(x), or -φ'(1).
    fn at(&self, sign: &str, primes: &str, point: Math) -> Math {
        Math::symbols(&format!("{sign}{}{primes}", self.letter)).and(point.bracketed())
    }

    fn derivative(&self, sign: &str, primes: &str) -> Math {
        self.at(sign, primes, self.place.variable(self.var))
    }

    fn definition(&self) -> Phrase {
        say!(
            "Let {}.",
            self.derivative("", "")
                .then(" = ")
                .and(self.place.written(&self.place.term()))
        )
    }

    /// The function's value at a closed end, or its limit at an open one: the term of `premise`.
    fn at_end(&self, side: Side, premise: &Place) -> Phrase {
        let end = self
            .place
            .region()
            .range(self.var)
            .ok()
            .and_then(|range| side.of(range));
        let point = match (end, side) {
            (Some(end), _) => Math::of(&Expr::rational(&end.value)),
            (None, Side::Lower) => Math::infinity("-"),
            (None, Side::Upper) => Math::infinity(""),
        };
        let approach = self
            .place
            .variable(self.var)
            .and(Math::arrow())
            .and(point.clone());

        match end {
            Some(end) if end.closed => equation(self.at("", "", point), premise),
            // The kernel puts 1 for a limit that is infinite.
            _ if premise.term().as_rat() == Some(Rat::ONE) => say!(
                "{} has a positive limit as {}",
                self.derivative("", ""),
                approach
            ),
            _ => say!(
                "{} as {}",
                self.derivative("", "")
                    .and(Math::arrow())
                    .and(with_sign(premise)),
                approach
            ),
        }
    }
}

fn with_sign(premise: &Place) -> Math {
    if premise.term().as_rat().is_some() && premise.is_trivial() {
        premise.written(&premise.term())
    } else {
        premise.plain_form().then(premise.sign())
    }
}

fn equation(name: Math, premise: &Place) -> Phrase {
    let stated = name.then(" = ").and(with_sign(premise));
    match premise.plainly().filter(|why| why.starts_with("by ")) {
        Some(why) => say!("{} ({})", stated, premise.because(why)),
        None => stated.into(),
    }
}

/// The `facts` are the premises, in words, and `so` is what follows from them.
fn concluded<'a>(place: &Place<'a>, function: &Named, facts: Vec<Phrase>, so: &str) -> Reason<'a> {
    let mut open = place.premises();
    open.retain(|premise| premise.plainly().is_none());
    let definition = function.definition();
    let facts = Phrase::listed(facts, "and");
    let letter = Math::symbols(function.letter);
    if open.is_empty() {
        return Reason::closing(say!("{} Then {}, so {} {}.", definition, facts, letter, so));
    }

    let said = say!(
        "{} It is enough that {}, for then {} {}.",
        definition,
        facts,
        letter,
        so
    );
    // The last premise is the last thing that the reader saw.
    let is_last = place
        .premises()
        .last()
        .is_some_and(|premise| premise.plainly().is_none());
    let next = (open.len() == 1 && is_last).then(|| open.remove(0));
    Reason {
        is_brief: false,
        said,
        left: open,
        next,
    }
}

pub fn monotone<'a>(place: &Place<'a>, var: &str, from: Side) -> Reason<'a> {
    let function = Named::new(place, var);
    let premises = place.premises();
    let sign = if from == Side::Lower { "" } else { "-" };
    let facts = vec![
        function.at_end(from, &premises[0]),
        equation(function.derivative(sign, "'"), &premises[1]),
    ];
    concluded(place, &function, facts, "is least at that end")
}

pub fn concave<'a>(place: &Place<'a>, var: &str) -> Reason<'a> {
    let function = Named::new(place, var);
    let premises = place.premises();
    let facts = vec![
        function.at_end(Side::Lower, &premises[0]),
        function.at_end(Side::Upper, &premises[1]),
        equation(function.derivative("-", "''"), &premises[2]),
    ];
    concluded(place, &function, facts, "is concave, and least at an end")
}

pub fn convex<'a>(place: &Place<'a>, var: &str, at: &Expr) -> Reason<'a> {
    let function = Named::new(place, var);
    let premises = place.premises();
    let point = place.tidy(at);
    let facts = vec![
        equation(function.at("", "", point.clone()), &premises[0]),
        function.at("", "'", point).then(" = 0").into(),
        equation(function.derivative("", "''"), &premises[1]),
    ];
    concluded(place, &function, facts, "is convex, and least there")
}
