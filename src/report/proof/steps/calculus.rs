//! The steps that differentiate a function, which gets a name.

use pinsker_kernel::Step;
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Expr, Kind, Name, Side};
use pinsker_kernel::terms::Term;

use super::writer::Writer;
use crate::report::proof::formula::negated;
use crate::report::proof::goals::{Place, Target, are_proportional};
use crate::report::proof::routine::{Reason, constants_in, reason};
use crate::report::proof::text::{Math, Phrase, say};

const LETTERS: [[&str; 2]; 5] = [
    ["φ", "phi"],
    ["ψ", "psi"],
    ["ξ", "xi"],
    ["ζ", "zeta"],
    ["ω", "omega"],
];
/// A shorter formula is repeated, and not called the difference.
const SHORT: usize = 30;

/// The function that a step differentiates: the goal's term, in one variable.
struct Function<'a> {
    /// The goal, with a single letter for the variable.
    place: Place<'a>,
    var: &'a Name,
    letter: &'static str,
    /// The function is this multiple of the goal's term.
    scale: Rat,
    /// The sentence that introduces it.
    definition: Phrase,
}

impl<'a> Function<'a> {
    fn new(outer: &Place<'a>, var: &'a Name, target: &Target) -> Function<'a> {
        let is_free =
            |names: &[&str; 2]| names.iter().all(|name| outer.region().range(name).is_err());
        let mut free = LETTERS.into_iter().filter(is_free).cycle();
        let letter = free.nth(outer.functions).map_or("Φ", |[letter, _]| letter);

        // The variable may stand for a sum or a mass, and other sums for a multiple of a quantity.
        let mut place = outer.clone();
        place.functions += 1;
        let typed = outer.speller.term(&Term::var(var));
        let mut renaming = Phrase::default();
        if !matches!(typed.kind(), Kind::Var(_)) {
            let text = outer.speller.term(&outer.term());
            let is_free = |name: &&str| !text.mentions(name) && outer.region().range(name).is_err();
            let new = ["u", "s", "t", "r", "v", "c"]
                .into_iter()
                .find(is_free)
                .unwrap_or("u_0");
            place.speller.aliases.push((var.clone(), Expr::var(new)));
            renaming = say!(", with {} for {}", Math::name(new), Math::of(&typed));
        }

        let mut function = Function {
            scale: outer.scale(),
            place,
            var,
            letter,
            definition: Phrase::default(),
        };
        let (name, term) = (
            function.at_variable(""),
            outer.term().scaled(&function.scale),
        );
        let formula = function.place.written(&term);
        function.definition = match target.difference.as_ref().filter(|_| target.is_from_kernel) {
            Some(shown) if *shown == term && formula.length() > SHORT => {
                say!(
                    "Let {} be the larger side less the smaller{}.",
                    name,
                    renaming
                )
            }
            _ => say!("Let {}{}.", name.equals(formula), renaming),
        };
        function
    }

    /// The function or a derivative at a point, such as φ''(x).
    fn at(&self, primes: &str, point: Math) -> Math {
        Math::symbols(&format!("{}{primes}", self.letter)).and(point.bracketed())
    }

    fn at_variable(&self, primes: &str) -> Math {
        self.at(primes, self.place.variable(self.var))
    }

    /// The value of the premise's term, or of its negative, and its sign if that shows.
    fn value(&self, premise: &Place, is_turned: bool) -> Phrase {
        let term = premise.term().scaled(&self.scale);
        let shown = premise.speller.showing_sign(&term);
        let form = match (shown.clone(), is_turned) {
            _ if term.vanishes() == Ok(true) => return Math::symbols("0").into(),
            (Some(form), false) => form,
            (Some(form), true) => negated(&form),
            (None, false) => premise.speller.term(&term),
            (None, true) => premise.speller.term(&-&term),
        };
        let sign = match (is_turned, premise.is_strict()) {
            (false, false) => " >= 0",
            (false, true) => " > 0",
            (true, false) => " <= 0",
            (true, true) => " < 0",
        };
        match reason(premise) {
            _ if term.as_rat().is_some() => Math::of(&form).into(),
            None => Math::of(&form).into(),
            Some(Reason::Because(why)) if shown.is_none() => {
                say!("{} ({})", Math::of(&form).then(sign), why)
            }
            Some(_) => {
                let constants = Phrase::listed(constants_in(premise, &term), "and");
                say!(
                    "{}{}",
                    Math::of(&form).then(sign),
                    constants.within(", as {}")
                )
            }
        }
    }

    fn equation(&self, name: Math, sign: &str, premise: &Place, is_turned: bool) -> Phrase {
        self.value(premise, is_turned).after(name.then(sign))
    }

    fn end(&self, side: Side) -> Math {
        let range = self.place.region().range(self.var).ok();
        match (range.and_then(|range| side.of(range)), side) {
            (Some(end), _) => Math::of(&Expr::rational(&end.value)),
            (None, Side::Lower) => Math::infinity("-"),
            (None, Side::Upper) => Math::infinity(""),
        }
    }

    /// The function's value at an end, or its limit there, which is the term of `premise`.
    fn at_end(&self, side: Side, premise: &Place) -> Phrase {
        let region = self.place.region();
        let end = region.range(self.var).ok().and_then(|range| side.of(range));
        let value = end.map(|end| [(self.var.clone(), Term::from(end.value.clone()))]);
        if value.is_some_and(|value| {
            region
                .substitute_checked(&self.place.term(), &value)
                .is_ok()
        }) {
            return self.equation(self.at("", self.end(side)), " = ", premise, false);
        }

        let approach = self
            .place
            .variable(self.var)
            .then(" → ")
            .and(self.end(side));
        // The kernel puts 1 for a limit that is infinite.
        match premise.term() == Term::one() {
            true => say!(
                "{} has a positive limit as {}",
                self.at_variable(""),
                approach
            ),
            false => say!(
                "{} as {}",
                self.equation(self.at_variable(""), " → ", premise, false),
                approach
            ),
        }
    }
}

/// For `monotone`, `concave` and `convex`.
pub fn differentiate(writer: Writer, place: &Place, mut target: Target) -> Phrase {
    let (Step::Monotone { var, .. } | Step::Concave { var } | Step::Convex { var, .. }) =
        place.step()
    else {
        unreachable!("the step moves along a variable")
    };
    let function = Function::new(place, var, &target);
    let premises = function.place.premises();
    let name = Math::symbols(function.letter);
    let derivative = |primes: &str, is_turned: bool| {
        function.equation(
            function.at_variable(primes),
            " = ",
            &premises[premises.len() - 1],
            is_turned,
        )
    };

    let (facts, shape) = match place.step() {
        Step::Monotone { from, .. } => (
            vec![
                function.at_end(*from, &premises[0]),
                derivative("'", *from == Side::Upper),
            ],
            say!(
                if *from == Side::Lower {
                    "{} increases"
                } else {
                    "{} decreases"
                },
                name
            ),
        ),
        Step::Convex { at, .. } => {
            let point = function.place.tidy(at);
            let slope = function.at("'", point.clone()).then(" = 0");
            let value =
                function.equation(function.at("", point.clone()), " = ", &premises[0], false);
            let is_zero = premises[0].term().is_empty();
            let mut facts = match is_zero && point.length() > 4 {
                true => vec![say!(
                    "{} and {} vanish at {}",
                    name.clone(),
                    name.clone().then("'"),
                    function.place.variable(var).equals(point)
                )],
                false => vec![value, slope.into()],
            };
            facts.push(derivative("''", false));
            (facts, say!("{} is convex, and least at that point", name))
        }
        _ => (
            vec![
                function.at_end(Side::Lower, &premises[0]),
                function.at_end(Side::Upper, &premises[1]),
                derivative("''", true),
            ],
            say!("{} is concave, and least at an end", name),
        ),
    };

    let mut said = say!(
        "{}{} Then {}",
        target.announce(),
        function.definition.clone(),
        Phrase::listed(facts, "and")
    );
    let open = Vec::from_iter(premises.iter().filter(|premise| reason(premise).is_none()));
    match &open[..] {
        [] => said.push(say!(". So {}, which gives {}.", shape, target.name())),
        [only] => {
            let lead = say!("{}. So it is enough to show that", said);
            said = writer.reduce(lead, only, Target::of(only));
        }
        _ => {
            said.push(say!(".¶"));
            for premise in open {
                said.push(writer.establish(premise, place));
            }
            said.push(say!("So {}, which gives {}.", shape, target.name()));
        }
    }
    said
}

/// For a range that is divided at a point, down to which the function falls and from which it
/// rises.
pub fn valley(writer: Writer, place: &Place, target: &Target) -> Option<Phrase> {
    let (Step::Split { var, .. }, [left, right]) = (place.step(), &place.premises()[..]) else {
        return None;
    };
    let moves = |part: &Place, side: Side| {
        matches!(part.step(), Step::Monotone { var: along, from, .. } if along == var && *from == side)
            && are_proportional(&part.term(), &place.term())
            && part
                .premises()
                .last()
                .is_some_and(|slope| reason(slope).is_some())
    };
    if !moves(left, Side::Upper) || !moves(right, Side::Lower) {
        return None;
    }

    let mut target = target.clone();
    let mut function = Function::new(right, var, &target);
    function.scale = right.scale();
    let [value, slope] = &function.place.premises()[..] else {
        return None;
    };
    let slope = slope
        .speller
        .showing_sign(&slope.term().scaled(&function.scale))?;
    let point = function.end(Side::Lower);
    let said = say!(
        "{}{} Then {} and {}, which is at most 0 up to {} and at least 0 from there on. So {} is least there",
        target.announce(),
        function.definition.clone(),
        function.at_end(Side::Lower, value),
        function.at_variable("'").equals(Math::of(&slope)),
        function.place.variable(var).equals(point),
        Math::symbols(function.letter)
    );
    Some(match reason(value) {
        Some(_) => say!("{}, which gives {}.", said, target.name()),
        None => writer.reduce(
            say!("{}, and it is enough to show that", said),
            value,
            Target::of(value),
        ),
    })
}
