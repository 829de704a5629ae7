//! What the variables for masses and sums stand for, worked out on random objects with zero masses.
//!
//! The evaluator sees an object as it is drawn. The kernel's sums are taken on the same object
//! mixed with a little of a uniform law, so these tests check the meanings and the continuity at
//! once.

use std::collections::BTreeMap;

use pinsker_evaluate::interval::{Certified, Real, to_rug};
use pinsker_evaluate::{Formula, Instance, StoredWitness};
use pinsker_kernel::exact::Rat;
use pinsker_kernel::language::{Claim, Domain, Function, Letter};
use pinsker_kernel::terms::{Atom, Term};
use pinsker_kernel::{Goal, Region, Step, apply};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

use super::read;
use crate::real::ParseTerm;

/// Laws on two values, each as the first mass in sixths.
type Rows = Vec<u8>;
type Point = BTreeMap<Letter, usize>;

fn exact(sixths: u8) -> Json {
    json!([format!("{sixths}/6"), format!("{}/6", 6 - sixths)])
}

/// A mass of the law that is mixed with a uniform one. χ² needs P to be mixed less than Q is.
fn mixed(sixths: u8, value: usize, weight: f64) -> f64 {
    let mass = f64::from([sixths, 6 - sixths][value]) / 6.0;
    (1.0 - weight) * mass + weight / 2.0
}

const FAST: f64 = 1e-80;
const SLOW: f64 = 1e-16;

struct Model<'a> {
    region: &'a Region,
    /// The value of a table, or of any other variable that is no sum.
    table: &'a dyn Fn(&str, &Point) -> f64,
}

impl Model<'_> {
    fn term(&self, term: &Term, point: &Point) -> f64 {
        let atom = |atom: &Atom| match atom {
            Atom::Var(name) => self.variable(name, point),
            Atom::Base(inner) => self.term(inner, point),
            Atom::Abs(inner) => self.term(inner, point).abs(),
            Atom::Apply(Function::Log, inner) => self.term(inner, point).ln(),
            Atom::Apply(Function::Exp, inner) => self.term(inner, point).exp(),
            Atom::Pi | Atom::Apply(..) => unreachable!("no test has {atom:?}"),
        };
        let mut sum = 0.0;
        for (monomial, coefficient) in term.summands() {
            // Tiny masses are multiplied through their logarithms, so that nothing underflows
            // early.
            let (mut sign, mut size) = (float(coefficient), 0.0);
            for (base, exponent) in monomial.factors() {
                let (base, exponent) = (atom(base), float(exponent));
                (sign, size) = (
                    sign * base.signum().powf(exponent),
                    size + exponent * base.abs().ln(),
                );
            }
            sum += sign * size.exp();
        }
        sum
    }

    fn variable(&self, name: &str, point: &Point) -> f64 {
        match self
            .region
            .indexed_as(name)
            .and_then(|variable| variable.as_sum())
        {
            Some((over, summand)) => self.sum(&Vec::from_iter(over.clone()), summand, point),
            None => (self.table)(name, point),
        }
    }

    fn sum(&self, over: &[Letter], summand: &Term, point: &Point) -> f64 {
        let Some((letter, others)) = over.split_first() else {
            return self.term(summand, point);
        };
        let at = |value| {
            point
                .clone()
                .into_iter()
                .chain([(*letter, value)])
                .collect()
        };
        (0..2)
            .map(|value| self.sum(others, summand, &at(value)))
            .sum()
    }
}

/// The goal that `unfold` leaves last for `quantity >= 0`, after `subtract`, and then after
/// `steps`.
fn goals(quantity: &str, steps: &str) -> Vec<Goal> {
    let (statement, steps) = read(
        &format!("{quantity} >= 0"),
        &format!("unfold; subtract{steps}"),
    );
    let take = |mut goals: Vec<Goal>, step: &Step| apply(&goals.pop().unwrap(), step).unwrap();
    steps.iter().fold(vec![Goal::root(&statement)], take)
}

fn in_model(goal: &Goal, table: &dyn Fn(&str, &Point) -> f64, point: &Point) -> f64 {
    let region = &goal.region;
    Model { region, table }.term(goal.as_sign().unwrap().0, point)
}

/// `None` if it is infinite.
fn evaluated(quantity: &str, witness: Json) -> Option<f64> {
    let statement = read(&format!("{quantity} >= 0"), "unfold").0;
    let (Claim::Compare(claim), Json::Object(fields)) = (&statement.claim, witness) else {
        unreachable!("the claim is a comparison, and the witness is an object")
    };
    let stored = StoredWitness::new(fields, &Domain::default());
    let formula = Formula::new(&claim.left, &[]).unwrap();
    let instance = Instance::read(&stored, &Domain::default(), &formula.layout().unwrap()).unwrap();
    let value = formula.at(&instance.map(Certified::rational));
    value.unwrap().finite().map(Certified::rough)
}

/// The last goal of `unfold` is the quantity, less its value before the last node or step.
fn agrees(quantity: &str, after: Json, before: Option<Json>, table: &dyn Fn(&str, &Point) -> f64) {
    let earlier = before.map_or(Some(0.0), |before| evaluated(quantity, before));
    let found = in_model(&goals(quantity, "")[0], table, &Point::new());
    match (evaluated(quantity, after), earlier) {
        (Some(after), Some(before)) => {
            assert!(
                (found - (after - before)).abs() < 1e-6,
                "{quantity}: {found}, {after}, {before}"
            )
        }
        // A logarithm of the mixing weight is on its way to infinity.
        (None, Some(_)) => assert!(found > 0.02, "{quantity}: {found}"),
        (_, None) => {}
    }
}

fn function_table(rows: &Rows) -> impl Fn(&str, &Point) -> f64 {
    move |name, point| match name {
        "p" => mixed(rows[0], point[&'x'], FAST),
        "q" => mixed(rows[1], point[&'x'], SLOW),
        "g" => f64::from(rows[2 + point[&'x']]) / 6.0,
        _ => unreachable!("`{name}` is no table"),
    }
}

/// The nodes are y, x and z, with five rows for each law.
fn net_table(rows: &Rows) -> impl Fn(&str, &Point) -> f64 {
    move |name, point| {
        let (rows, weight) = if name.starts_with('p') {
            (&rows[..5], FAST)
        } else {
            (&rows[5..], SLOW)
        };
        match &name[1..] {
            "_y" => mixed(rows[0], point[&'y'], weight),
            "_x" => mixed(rows[1 + point[&'y']], point[&'x'], weight),
            "_z" => mixed(rows[3 + point[&'y']], point[&'z'], weight),
            _ => unreachable!("`{name}` is no table"),
        }
    }
}

fn rows(count: usize) -> impl Strategy<Value = Rows> {
    prop::collection::vec(prop_oneof![Just(0), Just(6), 1..6u8, 1..6u8], count)
}

proptest! {
    #![proptest_config(Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(34),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_function_unfolds_to_its_value(rows in rows(4)) {
        let values = [2, 3].map(|row| format!("{}/6", rows[row]));
        for quantity in ["EP((g-EQ(g))^2)", "EQ(exp(g))-EP(g)", "CHI2+EP(g)", "rev(KL)+EP(g)"] {
            let witness = json!({ "P": exact(rows[0]), "Q": exact(rows[1]), "g": values });
            agrees(quantity, witness, None, &function_table(&rows));
        }
    }

    #[test]
    fn a_net_unfolds_to_the_effect_of_its_last_node(rows in rows(10)) {
        let net = |nodes: usize| {
            let tables = |rows: &[u8]| {
                let table = |rows: &[u8]| rows.iter().map(|row| exact(*row)).collect::<Json>();
                Json::from(&[&rows[..1], &rows[1..3], &rows[3..5]].map(table)[..nodes])
            };
            let parents = [vec![], vec![0], vec![0]];
            json!({
                "sizes": vec![2; nodes], "parents": parents[..nodes],
                "P": tables(&rows[..5]), "Q": tables(&rows[5..]),
            })
        };
        for quantity in [
            "TV+families(H2)",
            "KL+families(KL)",
            "CHI2+families(CHI2)",
            "nodes(given_parents(KL+TV))",
            "nodes(given_parents(rev(JS(1/3)))^2)",
        ] {
            agrees(quantity, net(3), Some(net(2)), &net_table(&rows));
        }
    }

    #[test]
    fn a_trajectory_unfolds_to_the_effect_of_its_last_step(rows in rows(9)) {
        let trajectory = |steps: usize| {
            let kernel = |rows: &[u8]| rows.iter().map(|row| exact(*row)).collect::<Json>();
            let step = |rows: &[u8]| rows.chunks(2).map(kernel).collect::<Json>();
            let kernels: Json = rows[1..].chunks(4).take(steps).map(step).collect();
            json!({ "start": exact(rows[0]), "kernels": kernels })
        };
        // The states are x, y and z. Bayes's rule gives the law of x given y.
        let joint = |bit: usize, x, y| mixed(rows[0], x, SLOW) * mixed(rows[1 + 2 * bit + x], y, SLOW);
        let marginal = |bit, y| joint(bit, 0, y) + joint(bit, 1, y);
        let table = |name: &str, point: &Point| {
            let (bit, y) = (usize::from(name.starts_with('q')), point[&'y']);
            match name {
                "p_y" | "q_y" => marginal(bit, y),
                "p_x" | "q_x" => joint(bit, point[&'x'], y) / marginal(bit, y),
                "p_z" | "q_z" => mixed(rows[5 + 2 * bit + y], point[&'z'], SLOW),
                _ => (joint(0, point[&'x'], y) + joint(1, point[&'x'], y)) / (marginal(0, y) + marginal(1, y)),
            }
        };
        for quantity in ["path(KL)", "steps(H2)", "starts(TV)", "kernels(JS(1/3))", "markov(H2)"] {
            agrees(quantity, trajectory(2), Some(trajectory(1)), &table);
        }
    }

    #[test]
    fn a_problem_unfolds_to_its_value_at_a_sample(rows in rows(9)) {
        let loss = |w: usize| [0, 1].map(|z| format!("{}/6", rows[5 + 2 * w + z]));
        let problem = json!({
            "n": 1, "train": exact(rows[0]), "test": exact(rows[1]), "prior": exact(rows[2]),
            "algorithm": [exact(rows[3]), exact(rows[4])], "loss": [loss(0), loss(1)],
        });
        let joint = |w, z: usize| mixed(rows[0], z, FAST) * mixed(rows[3 + z], w, FAST);
        let output = |w| joint(w, 0) + joint(w, 1);
        let table = |name: &str, point: &Point| match name {
            "nu" => mixed(rows[0], point[&'z'], FAST),
            "mu" => mixed(rows[1], point[&'z'], SLOW),
            "q_w" => mixed(rows[2], point[&'w'], SLOW),
            "p_w" => output(point[&'w']),
            "p_z" => joint(point[&'w'], point[&'z']) / output(point[&'w']),
            _ => f64::from(rows[5 + 2 * point[&'w'] + point[&'z']]) / 6.0,
        };
        for quantity in [
            "gap-2*pp_gap",
            "mean(joint(H2)+2*info(KL))",
            "mean(prior(CHI2))",
            "shift(JS(1/3))+2*marginal(JS(1/4))",
        ] {
            agrees(quantity, problem.clone(), None, &table);
        }
    }

    /// What the step leaves of the goal, and its summand over the letter, add up to the goal.
    #[test]
    fn letterwise_and_abbreviate_lose_nothing(rows in rows(10), weights in [-3..4, -3..4, -3..4]) {
        let ([a, b, c], quantity, table) = (weights, "families(H2)-H2", net_table(&rows));
        let whole = in_model(&goals(quantity, "")[0], &table, &Point::new());
        let steps = format!(
            "; abbreviate 'name':'S','over':['x','y'],'summand':'q_x*sqrt(p_y)'\
             ; letterwise 'letter':'y','weights':[['H2_xyz','{a}*S'],['S','{b}'],['q_y','{c}*H2_yz']]"
        );
        let [summand, rest] = &goals(quantity, &steps)[..] else { unreachable!("it leaves two") };
        let at = |y| in_model(summand, &table, &Point::from([('y', y)]));
        prop_assert!((at(0) + at(1) + in_model(rest, &table, &Point::new()) - whole).abs() < 1e-9);
    }

    /// On two letters, the chord between their ratios is the sum itself.
    #[test]
    fn a_chord_is_the_sum_on_two_letters(rows in rows(4), weight in -3..4) {
        let masses = function_table(&rows);
        let ratios = [0, 1].map(|x| masses("p", &[('x', x)].into()) / masses("q", &[('x', x)].into()));
        let (low, high) = (ratios[0].min(ratios[1]), ratios[0].max(ratios[1]));
        prop_assume!(high - low > 1e-3);
        let table = |name: &str, point: &Point| match name {
            "a" => low,
            "b" => high,
            _ => masses(name, point),
        };
        let step = format!(
            "; chords 'weights':[['H2_x','1'],['LC_x','{weight}'],['p','2']],'laws':['p','q'],'ends':['a','b']"
        );
        let value = |goal| in_model(goal, &table, &Point::new());
        let (whole, left) = (goals("H2-LC", ""), goals("H2-LC", &step));
        prop_assert!((value(&left[0]) / (high - low) + value(&left[1]) - value(&whole[0])).abs() < 1e-6);
    }

    #[test]
    fn a_cited_lemma_is_about_the_conditional_laws(rows in rows(10), y in 0..2usize) {
        let lemma = "rev(JS(1/3))-TV^2+BC";
        let cited = goals("families(H2)", &format!("; cite 'lemma':'{lemma}','laws':['p_z','q_z']"));
        let region = &cited.last().unwrap().region;
        let fact = &region.facts()[0];
        let size = Model { region, table: &net_table(&rows) }.term(&fact.term, &Point::from([('y', y)]));
        let scale = float(&region.parse("JS_z-TV_z^2+1-H2_z/2").unwrap().primitive().0);
        let value = evaluated(lemma, json!({ "P": exact(rows[3 + y]), "Q": exact(rows[8 + y]) }));
        prop_assert!((scale * size - value.unwrap()).abs() < 1e-6);
    }
}

fn float(value: &Rat) -> f64 {
    to_rug(value).to_f64()
}
