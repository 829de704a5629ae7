//! Each rule on claims with random coefficients. Whatever the kernel accepts, the evaluator must
//! find true on random tables, in which about a third of the masses are 0.

use pinsker_evaluate::specimens::SPECIMENS;
use pinsker_evaluate::{Evaluator, Finding, StoredWitness};
use pinsker_kernel::Proved;
use pinsker_kernel::language::Parsed;
use serde_json::{Map, Value as Json, json};

use super::super::replay;
use super::chords::{at_limits, chords};
use super::generator::young_at;
use super::{number, obtain, table, take, termwise};

const COEFFICIENTS: [&str; 5] = ["(-1)", "0", "(1/2)", "1", "2"];
const INSTANCES: usize = 40;

fn law(size: usize, random: &mut fastrand::Rng) -> Json {
    let mut weights = Vec::from_iter((0..size).map(|_| random.u32(..3)));
    weights[random.usize(..size)] += 1;
    let total: u32 = weights.iter().sum();
    weights
        .iter()
        .map(|weight| format!("{weight}/{total}"))
        .collect()
}

fn rows(count: usize, random: &mut fastrand::Rng) -> Json {
    (0..count).map(|_| law(2, random)).collect()
}

/// A learning problem, a Bayes net or a trajectory, in which each variable has two values.
fn object(name: &str, random: &mut fastrand::Rng) -> Option<Json> {
    let count = random.usize(1..=3);
    Some(match name {
        "problem" => json!({
            "n": count, "train": law(2, random), "test": law(2, random), "prior": law(2, random),
            "loss": rows(2, random), "algorithm": rows(1 << count, random),
        }),
        "net" => {
            let parents = Vec::from_iter(
                (0..count).map(|node| Vec::from_iter((0..node).filter(|_| random.bool()))),
            );
            let mut conditionals =
                || Json::from_iter(parents.iter().map(|of| rows(1 << of.len(), random)));
            json!({"sizes": vec![2; count], "parents": parents, "P": conditionals(), "Q": conditionals()})
        }
        "trajectory" => {
            let kernels =
                Json::from_iter((0..count).map(|_| json!([rows(2, random), rows(2, random)])));
            json!({"start": law(2, random), "kernels": kernels})
        }
        _ => return None,
    })
}

/// Values for an `object`, or for those of the names P, Q, K, u, a, t and n that are listed.
fn instance(names: &str, random: &mut fastrand::Rng) -> Map<String, Json> {
    if let Some(Json::Object(fields)) = object(names, random) {
        return fields;
    }
    let size = random.usize(1..=3);
    let mut fields = Map::new();
    for name in names.chars() {
        let value = match name {
            'P' | 'Q' => law(size, random),
            'K' => (0..size).map(|_| law(size, random)).collect(),
            'u' => (0..size).map(|_| random.i32(-2..=2).to_string()).collect(),
            'a' => json!(random.usize(..size)),
            't' => json!(format!("{}/2", random.u32(..=2))),
            _ => json!(random.u32(1..=3).to_string()),
        };
        fields.insert(name.into(), value);
    }
    fields
}

fn assert_holds(proved: &Proved, names: &str, random: &mut fastrand::Rng) {
    let statement = proved.statement();
    if statement.generator().is_none() {
        return assert_case_holds(statement, names, random);
    }
    for case in SPECIMENS
        .iter()
        .filter_map(|specimen| specimen.case_of(statement))
    {
        assert_case_holds(&case, names, random);
    }
}

fn assert_case_holds(statement: &Parsed, names: &str, random: &mut fastrand::Rng) {
    let evaluator = Evaluator::new(
        &statement.claim.links()[0],
        &statement.given,
        &statement.domain,
    )
    .unwrap();
    for _ in 0..INSTANCES {
        let fields = instance(names, random);
        let stored = StoredWitness::new(fields.clone(), &statement.domain);
        let finding = evaluator.find(&evaluator.read(&stored).unwrap()).unwrap();
        let is_wrong = matches!(finding, Finding::Violated { .. } | Finding::Undefined(_));
        assert!(!is_wrong, "{} at {fields:?}: {finding:?}", statement.claim);
    }
}

/// `#` and `@` take each pair of coefficients. The steps may be followed by evident signs.
#[track_caller]
fn is_sound(names: &str, statement: &str, steps: &str) {
    let mut random = fastrand::Rng::with_seed(25);
    let mut accepted = 0;
    for first in COEFFICIENTS {
        for second in COEFFICIENTS {
            let fill = |text: &str| text.replace('#', first).replace('@', second);
            let with_signs = |count| fill(steps) + &"; evident".repeat(count);
            let proved = (0..4).find_map(|count| replay(&fill(statement), &with_signs(count)).ok());
            if let Some(proved) = proved {
                accepted += 1;
                assert_holds(&proved, names, &mut random);
            }
        }
    }
    assert!(
        (1..COEFFICIENTS.len().pow(2)).contains(&accepted),
        "{accepted} of {statement}"
    );
}

#[test]
fn expand() {
    for claim in [
        "sum(x, Q(x) > 0: P(x)+#*Q(x))+sum(x, Q(x) == 0: P(x)) >= @",
        "sum(x, Q(x) > #: Q(x)*(P(x)/Q(x))) <= @",
        "exp(-KL(P,Q))*# < @",
        "min(CHI2(P,Q),#) <= @",
        "#*max(x, P(x) > Q(x): P(x)) <= @",
        "sum(x: sqrt(P(x)+#)*Q(x)) >= @",
        "KL(#*P+(1-#)*Q,Q)-@*KL(P,Q) >= -inf",
    ] {
        is_sound("PQ", &format!("{claim} | P, Q in laws(X)"), "expand");
    }
    is_sound(
        "PK",
        "sum(x, y: P(x)*K(y|x)*(#+ind(x == y))) <= @ | P in laws(X), K in channels(X,X)",
        "expand",
    );
}

#[test]
fn induct() {
    is_sound(
        "Pn",
        "H(P^n)+# <= n*H(P)+@*n | n in [1,inf) | floor(n) == n",
        "induct 'var':'n','using':{}",
    );
}

#[test]
fn termwise_at_one_letter() {
    let steps = |summand: &str| format!("expand; {}", termwise(summand));
    is_sound(
        "PQ",
        "sum(x: P(x)^2+#*P(x)*Q(x)) <= @ | P, Q in laws(X)",
        &steps("@*P_x-P_x^2-#*P_x*Q_x"),
    );
    is_sound(
        "PQ",
        "sum(x, Q(x) > 0: #*P(x)^2/Q(x)+Q(x)) >= @ | P, Q in laws(X)",
        &steps("#*P_x^2/Q_x"),
    );
    is_sound(
        "ua",
        "#*u(a)^2 <= @*sum(x: u(x)^2) | u in functions(X), a in X",
        &format!("{},'at':['a']", steps("@*u_x^2")),
    );
}

#[test]
fn member() {
    let steps = "expand; member 'of':'M1','at':['a']";
    is_sound(
        "ua",
        "#*u(a) <= @*max(x: u(x)) | u in functions(X), a in X",
        steps,
    );
    is_sound(
        "Pua",
        "u(a) >= @*min(x, P(x) >= #: u(x)) | P in laws(X), u in functions(X), a in X",
        steps,
    );
}

#[test]
fn obtain_where_attained() {
    is_sound(
        "u",
        "#*max(x: u(x)^2) <= @*sum(x: u(x)^2) | u in functions(X)",
        &format!(
            "expand; {}; solve 'var':'M1','value':'u_x^2','new':null; member 'of':'S1','at':['x']",
            obtain("M1", "x")
        ),
    );
}

#[test]
fn take_a_value() {
    is_sound(
        "t",
        "inf(s in [0,1]: s) <= @*t | t in [0,1]",
        &format!("expand; {}", take(&number("#*t"))),
    );
    is_sound(
        "P",
        "sup(A in events(X): #*P(A)) >= @ | P in laws(X)",
        &format!("expand; {}", take(&table("#"))),
    );
}

#[test]
fn invoke_at_a_mixture() {
    let lemma = "'lemma':{'claim':'sum(x: R(x)^2) <= 1','for':'R in laws(X)'},'alphabets':[['X']]";
    is_sound(
        "PQ",
        "sum(x: (#*P(x)+@*Q(x))^2) <= 1 | P, Q in laws(X)",
        &format!(
            "expand; invoke {lemma},'values':[{}]; expand",
            table("#*P_y+@*Q_y")
        ),
    );
}

#[test]
fn two_letters() {
    for claim in ["#*TV^2 <= @", "#*TV <= @*TV^2+1/2"] {
        let statement = format!("{claim} | P, Q in laws(X)");
        is_sound("PQ", &statement, "expand; two-letters 'laws':['P','Q']");
    }
}

#[test]
fn a_generator_variable() {
    for claim in [
        "#*DF(f) <= @*DF(f)",
        "sum(x, Q(x) > #: Q(x)*f(P(x)/Q(x)))+sum(x, Q(x) == 0, P(x) > 0: P(x)*recession(f)) == DF(f)+@",
        "E(x ~ P: conjugate(f)(#*Q(x))) <= E(x ~ P: conjugate(f)(@*Q(x)))",
    ] {
        is_sound(
            "PQ",
            &format!("{claim} | f in generators, P, Q in laws(X)"),
            "expand",
        );
    }
    is_sound(
        "t",
        "f(t+1)+conjugate(f)(#) >= @*(t+1) | f in generators, t in [0,1]",
        &format!("expand; {}", young_at("t+1", "#")),
    );
}

#[test]
fn chords_and_limits() {
    is_sound(
        "PQ",
        "#*sum(x, P(x)+Q(x) > 0: P(x)*Q(x)/(P(x)+Q(x))) <= @ | P, Q in laws(X)",
        &chords("@*(P_x+Q_x)/2-#*P_x*Q_x/(P_x+Q_x)"),
    );
    is_sound(
        "PQ",
        "sum(x, Q(x) > 0: #*P(x)^2/Q(x)+Q(x)) >= @ | P, Q in laws(X)",
        &at_limits("#*P_x^2/Q_x"),
    );
}

#[test]
fn rewrite_and_pointwise() {
    is_sound(
        "problem",
        "#*train_loss <= @*mean(sample_loss^2)+1/2",
        "rewrite; pointwise 'of':'mean'; combine 'terms':[['a','sample_loss']]; subtract",
    );
    for (object, of) in [
        ("net", "families"),
        ("trajectory", "kernels"),
        ("problem", "super_info"),
    ] {
        is_sound(
            object,
            &format!("#*{of}(BC) <= {of}(@*BC^2+1/2)"),
            &format!("pointwise 'of':'{of}'; combine 'terms':[['a','BC']]; subtract"),
        );
    }
}

#[test]
fn induct_on_nodes_and_steps() {
    for (object, claim) in [
        ("net", "#*families(TV)+TV >= @"),
        ("net", "#*nodes(given_parents(TV)) <= @*families(TV)"),
        ("trajectory", "#*steps(TV)+path(TV) >= @*starts(TV)"),
    ] {
        is_sound(object, claim, "induct 'using':{}");
    }
}
