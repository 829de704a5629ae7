//! The expansions against the prelude's facts, and the special cases against the general sums.

use std::cmp::Ordering;
use std::sync::Arc;

use fastrand::Rng;
use pinsker_kernel::language::{Domain, Expr, Grammar, prelude};
use pinsker_kernel::logic::Elaborator;

use super::{Program, Root, Style};
use crate::formula::Formula;
use crate::interval::{Certified, Real, Value, to_rug, with_precision};
use crate::tables::{Instance, Layout, Shape};

/// An instance in which a third of the masses are 0.
fn random_instance(layout: &Arc<Layout>, rng: &mut Rng) -> Instance<Certified> {
    let shape = Shape::draw(layout, 3, rng);
    let mut rows = Vec::new();
    for row in shape.rows() {
        let mut coordinate = || {
            if rng.usize(..3) == 0 {
                f64::NEG_INFINITY
            } else {
                2.0 * rng.f64()
            }
        };
        let coordinates = Vec::from_iter((0..row.length).map(|_| coordinate()));
        rows.push(row.kind.exact(&coordinates, 4));
    }
    Instance {
        variables: Vec::new(),
        shape,
        rows,
    }
    .map(Certified::rational)
}

#[test]
fn each_expansion_meets_the_facts_of_its_section() {
    let mut sections = Vec::from_iter(prelude::entries().map(|entry| entry.section));
    sections.dedup_by_key(|section| section.title);
    let mut rng = Rng::with_seed(34);

    let mut facts = 0;
    for section in sections {
        for fact in section.fields("fact") {
            let (context, formula) = Elaborator::fact(section, fact).unwrap();
            let place = Expr::integer(0);
            let roots = [Root::Slack(&formula, &place)];
            let (program, nodes) =
                Program::compile(&context, &roots, &place, Style::default()).unwrap();
            let layout = Arc::new(Layout::of(&context).unwrap());

            for _ in 0..40 {
                let instance = random_instance(&layout, &mut rng);
                let slack = with_precision(128, || {
                    program.run_at(&instance, |machine| machine.value(&nodes[0]))
                });
                let least = match slack.unwrap() {
                    Value::Finite(slack) => slack.float_bounds()[0],
                    infinite => f64::from(infinite.sign().unwrap() as i8),
                };
                assert!(least > -1e-25, "{fact}: {least} at {instance:?}");
            }
            facts += 1;
        }
    }
    assert!(facts >= 10, "only {facts} facts were found");
}

/// The two expressions in P and Q have the same value, on random pairs with zero masses.
fn assert_agree(special: &str, general: &str) {
    let domain = Domain::parse("P, Q in laws(X)").unwrap();
    let [special, general] = [special, general].map(|text| {
        let formula = Formula::under(&Grammar::of(&domain).expression(text).unwrap(), &domain);
        (text, formula.unwrap())
    });

    let (layout, mut rng) = (special.1.layout().unwrap(), Rng::with_seed(34));
    for _ in 0..60 {
        let instance = random_instance(&layout, &mut rng);
        let are_close = with_precision(128, || {
            match [&special, &general].map(|(_, formula)| formula.at(&instance).unwrap()) {
                [Value::Finite(first), Value::Finite(second)] => {
                    first.sub(&second).abs().float_bounds()[1] < 1e-20
                }
                [first, second] => first.compare(&second).is_some_and(|order| order.is_eq()),
            }
        });
        assert!(are_close, "{} and {} at {instance:?}", special.0, general.0);
    }
}

#[test]
fn a_sum_over_types_is_the_sum_over_words() {
    let words = |law: &str| {
        format!(
            "law(a in X, b in X, c in X, d in X, f in X: {law}(a)*{law}(b)*{law}(c)*{law}(d)*{law}(f))"
        )
    };
    for name in [
        "TV",
        "KL",
        "CHI2",
        "JS(1/3)",
        "RENYI(0)",
        "RENYI(1/2)",
        "RMAX",
        "RMIN",
        "BC",
    ] {
        assert_agree(
            &format!("{name}(P^5||Q^5)"),
            &format!("{name}({}||{})", words("P"), words("Q")),
        );
    }
}

#[test]
fn a_large_power_is_taken_out_of_its_sum() {
    assert_agree(
        "RENYI(1501)(P||Q)",
        "if(RMAX(P||Q) == inf, inf, log(sum(x in X, P(x) > 0: P(x)^1501/Q(x)^1500))/1500)",
    );
}

/// The rules rely on these fields, and the evaluator on the definitions alone.
#[test]
fn a_divergence_is_what_its_fields_say() {
    let mut checked = 0;
    for entry in prelude::built_in().filter(|entry| entry.compares_laws()) {
        let with_laws = |formula: &str| {
            let formula = Grammar::new([]).expression(formula).unwrap();
            format!("if(BC(P||Q) > 0, {}, 0)", formula.with_explicit_laws())
        };
        let mut pairs = Vec::new();
        for value in ["0", "1"] {
            let limit = entry.field(&format!("at {value}"));
            pairs.extend(limit.map(|limit| [format!("{}({value})", entry.name), limit.into()]));
        }
        if let Some(formula) = entry.field("through") {
            for order in ["(1/3)", "(5/2)"] {
                let name = entry.head.replace("(P||Q)", "");
                pairs.push([&*name, formula].map(|text| text.replace('a', order)));
            }
        }
        for [name, formula] in pairs {
            assert_agree(&with_laws(&name), &with_laws(&formula));
            checked += 1;
        }
    }
    assert!(checked >= 7, "only {checked} fields were found");
}

#[test]
fn each_name_is_in_its_range() {
    let (mut rng, mut checked) = (Rng::with_seed(34), 0);
    for entry in prelude::built_in() {
        let Some((range, may_be_infinite)) = entry.range() else {
            continue;
        };
        let mut text = entry.name.to_owned();
        if entry.groups() > usize::from(entry.compares_laws()) {
            text += "(2)";
        }
        text = match entry.field("inside") {
            Some("i") => format!("first({text})"),
            Some("t") => format!("first(updates({text}))"),
            Some(_) => format!("EP({text})"),
            None => text,
        };
        let expr = Grammar::new([]).expression(&text).unwrap();
        let formula = Formula::under(&expr, &Domain::default()).unwrap();

        let layout = formula.layout().unwrap();
        for _ in 0..40 {
            let instance = random_instance(&layout, &mut rng);
            let is_inside = match with_precision(128, || formula.at(&instance)).unwrap() {
                Value::Finite(value) => {
                    let ([lo, hi], float) = (value.float_bounds(), |end| to_rug(end).to_f64());
                    range.lower().is_none_or(|end| hi >= float(end))
                        && range.upper().is_none_or(|end| lo <= float(end))
                }
                infinite => may_be_infinite && infinite.sign() == Some(Ordering::Greater),
            };
            assert!(is_inside, "{text} at {instance:?}");
        }
        checked += 1;
    }
    assert!(checked >= 25, "only {checked} ranges were found");
}
