//! The tables of a learning problem, as the symbols of a goal.

use pinsker_evaluate::names;
use pinsker_kernel::Zeros;
use pinsker_kernel::language::{Expr, Function, Name, Quantity, Range};
use pinsker_kernel::terms::Term;
use pinsker_kernel::{
    Goal, Instantiation, Invocation, NamedLetter, Region, Step, SymbolRole, variable_name,
};

use crate::search::prove::attempt::apply;
use crate::search::prove::citations::prove_lemma;
use crate::search::prove::search::{Search, Then};
use crate::search::prove::stuck::{Found, Stuck};
use crate::search::prove::tables::shapes::{
    bound_alphabets, letterings, names_of, one_sum, term_at,
};

/// The hypothesis, its sample, and a second value of a sample.
pub const W: &str = "w";
pub const Z: &str = "z";
pub const Y: &str = "y";
/// The first sample, which the goal is about.
pub const SAMPLE: &str = "i";

pub fn letters(names: &[&str]) -> Vec<NamedLetter> {
    let letter = |name: &&str| NamedLetter {
        name: (*name).into(),
        alphabet: if *name == Y { Z } else { name }.to_uppercase().into(),
    };
    names.iter().map(letter).collect()
}

pub fn product(factors: &[&Term]) -> Result<Term, Stuck> {
    let mut product = Term::one();
    for factor in factors {
        product = product.times(factor)?;
    }
    Ok(product)
}

/// Two laws that a name compares. Their masses are `weight` times `p` and `q`, at the `letters`.
pub struct Compared {
    pub letters: Vec<NamedLetter>,
    pub weight: Term,
    pub p: Term,
    pub q: Term,
}

pub struct Problem<'a>(pub &'a Region);

impl Problem<'_> {
    /// An entry of a table. Its name has a number if the user has a variable of that name.
    fn entry(&self, table: &str, at: &[&str]) -> Result<Term, Stuck> {
        let is_it = |name: &&Name| name.trim_end_matches(char::is_numeric) == table;
        let name = self.0.symbols().iter().map(|(name, _)| name).find(is_it);
        let at = Vec::from_iter(at.iter().map(|letter| Name::from(*letter)));
        Ok(Term::var(&variable_name(
            name.ok_or_else(Stuck::default)?,
            &at,
        )))
    }

    pub fn loss(&self, z: &str) -> Result<Term, Stuck> {
        self.entry("loss", &[W, z])
    }

    pub fn train(&self, z: &str) -> Result<Term, Stuck> {
        self.entry("nu", &[z])
    }

    pub fn test(&self, z: &str) -> Result<Term, Stuck> {
        self.entry("mu", &[z])
    }

    pub fn prior(&self) -> Result<Term, Stuck> {
        self.entry("QW", &[W])
    }

    pub fn posterior(&self, z: &str) -> Result<Term, Stuck> {
        self.entry("A", &[SAMPLE, z, W])
    }

    pub fn joint(&self, z: &str) -> Result<Term, Stuck> {
        product(&[&self.train(z)?, &self.posterior(z)?])
    }

    /// The goal's variable for the sum of a term over z.
    pub fn summed(&self, term: &Term) -> Result<Term, Stuck> {
        let known = letters(&[SAMPLE, W]);
        for (name, symbol) in self.0.symbols().iter() {
            if !matches!(&symbol.role, SymbolRole::Moment { over, .. } if over.len() == 1) {
                continue;
            }
            for arguments in letterings(&known, &symbol.alphabets) {
                let sum = variable_name(name, &arguments);
                if term_at(self.0, &sum, &[Z.into()]) == *term {
                    return Ok(Term::var(&sum));
                }
            }
        }
        Err(Stuck::default())
    }

    pub fn marginal(&self) -> Result<Term, Stuck> {
        self.summed(&self.joint(Z)?)
    }

    /// The mean loss of the hypothesis under the test law.
    pub fn risk(&self) -> Result<Term, Stuck> {
        self.summed(&product(&[&self.test(Z)?, &self.loss(Z)?])?)
    }

    /// The laws of (W,Z) whose means of the loss are the two risks that a name tells apart.
    pub fn compared(&self, name: Quantity) -> Result<Compared, Stuck> {
        let (at, weight, p, q) = match name {
            names::SHIFT => (
                &[W, Y, Z][..],
                self.joint(Y)?,
                self.train(Z)?,
                self.test(Z)?,
            ),
            names::INFO | names::POSTERIOR => (
                &[W, Z][..],
                self.train(Z)?,
                self.posterior(Z)?,
                self.marginal()?,
            ),
            _ => {
                let reference = product(&[&self.reference(name)?, &self.test(Z)?])?;
                (&[W, Z][..], Term::one(), self.joint(Z)?, reference)
            }
        };
        Ok(Compared {
            letters: letters(at),
            weight,
            p,
            q,
        })
    }

    /// The law of the hypothesis under the second of those laws. For `shift`, it is summed over y.
    pub fn reference(&self, name: Quantity) -> Result<Term, Stuck> {
        match name {
            names::JOINT => self.marginal(),
            names::PRIOR => self.prior(),
            names::SHIFT => self.joint(Y),
            _ => Err(Stuck::default()),
        }
    }

    /// The variable for one of the statement's quantities.
    pub fn variable_for(&self, name: Quantity) -> Result<Name, Stuck> {
        let mut quantities = self.0.symbols().quantities.iter();
        let found = quantities.find_map(|(quantity, value)| {
            let variable = value
                .as_variable()
                .filter(|_| quantity.as_quantity() == Some(name))?;
            self.0.range(variable).is_ok().then_some(variable)
        });
        found.cloned().ok_or_else(Stuck::default)
    }

    /// What the one divergence in a term adds at w and z, with its weight.
    pub fn divergence_in(&self, term: &Term) -> Result<(Term, Term), Stuck> {
        let symbols = self.0.symbols();
        let is_divergence = |name: &Name| {
            let used = symbols.used_by(&[&Term::var(name)]);
            matches!(symbols.role(name), Some(SymbolRole::Sum { .. }))
                && used
                    .iter()
                    .all(|(_, symbol)| symbol.role != SymbolRole::Function)
        };
        let sum = term
            .variables()
            .into_iter()
            .find(is_divergence)
            .ok_or_else(Stuck::default)?;
        let (weight, _) = term.linear_in(&sum).ok_or_else(Stuck::default)?;
        let at = letterings(&letters(&[W, Z]), &bound_alphabets(self.0, &sum));
        Ok((
            weight,
            term_at(self.0, &sum, at.first().ok_or_else(Stuck::default)?),
        ))
    }
}

/// Takes a sum from the goal. `at_letters` shows that no term is negative, and `rest` goes on.
pub fn take_sum(
    search: &Search,
    goal: &Goal,
    (letters, over, summand): (&[NamedLetter], &[NamedLetter], &Term),
    at_letters: Then,
    rest: Then,
) -> Found {
    let zeros = if over.is_empty() {
        Zeros::Divided
    } else {
        Zeros::Undivided
    };
    let step = one_sum(letters, over, summand, zeros);
    search.by_all(
        goal,
        step,
        &|case| match case.region.letter(&names_of(letters)[0]) {
            Some(_) => at_letters(case),
            None => rest(case),
        },
    )
}

/// Takes a multiple of a lemma about real numbers from the goal. `rest` goes on.
pub fn by_instance(
    search: &Search,
    goal: &Goal,
    values: &[(Range, &Term)],
    lemma: &dyn Fn(&[Expr]) -> Expr,
    (weight, rest): (&Term, Then),
) -> Found {
    let mut bindings = Vec::new();
    for ((range, value), stem) in values.iter().zip(["u", "v", "d"]) {
        let (var, range, value) = (goal.region.fresh(stem), range.clone(), value.written());
        bindings.push(Instantiation { var, range, value });
    }
    let variables = Vec::from_iter(bindings.iter().map(|binding| Expr::var(&binding.var)));
    let step = Step::Instance {
        lemma: lemma(&variables),
        bindings,
        weight: weight.written(),
    };
    search.by_all(goal, step, &|subgoal| match subgoal.region.has_symbols() {
        true => rest(subgoal),
        false => search.prove(subgoal),
    })
}

/// The lemma is proved last, and so only if it has helped.
pub fn by_invoking(search: &Search, goal: &Goal, invocation: Invocation, then: Then) -> Found {
    let lemma = invocation.lemma.clone();
    let (step, mut steps) = (Step::Invoke(invocation), Vec::new());
    for case in &apply(goal, &step)?[1..] {
        steps.extend(then(case)?);
    }
    Ok([vec![step], prove_lemma(search, &lemma)?, steps].concat())
}

/// For what should have been evident.
pub fn nothing_more(goal: &Goal) -> Found {
    Err(Stuck::at(goal))
}

/// Takes a multiple of y - 1 - log y from the goal, which must be all of it.
pub fn by_tangent_of_log(search: &Search, goal: &Goal, ratio: &Term, weight: &Term) -> Found {
    let lemma =
        |y: &[Expr]| y[0].clone() - Expr::integer(1) - Expr::call(Function::Log, [y[0].clone()]);
    by_instance(
        search,
        goal,
        &[(Range::positive(), ratio)],
        &lemma,
        (weight, &nothing_more),
    )
}
