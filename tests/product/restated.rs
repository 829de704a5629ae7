//! A proof is not lost when its claim is written in another way. The claims are drawn from those that
//! have a stored certificate, and that the search proves with no lemma on offer.

use std::path::Path;

use pinsker::{Error, Options, Statement, Verdict, prove};
use pinsker_kernel::language::{Claim, Parsed, Relation};

use crate::common::{all, options};

const CLAIMS: usize = 40;
/// The work within which a claim counts as one that the search proves by itself.
const QUICK: u64 = 1_500_000;

/// The stored weak inequalities, in a seeded order.
fn stored() -> Vec<Parsed> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("proofs/certificates");
    let mut paths = Vec::from_iter(
        folder
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    );
    paths.sort();

    // Each file has a place of its own in the order, so a new one moves no other.
    paths.sort_by_cached_key(|path| {
        let name = path.file_name().unwrap().as_encoded_bytes();
        let seed = name
            .iter()
            .fold(34u64, |seed, byte| seed.wrapping_mul(31) ^ u64::from(*byte));
        fastrand::Rng::with_seed(seed).u64(..)
    });

    let mut found = Vec::new();
    for path in paths {
        let file: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        let plain = &file["plain"];
        let mut statement = Statement::new(text(&plain["claim"])).domain(text(&plain["for"]));
        statement
            .given
            .extend(plain["given"].as_array().into_iter().flatten().map(text));

        if let Ok(parsed) = statement.parse_plain()
            && let Claim::Compare(claim) = &parsed.claim
            && matches!(claim.relation, Relation::AtMost | Relation::AtLeast)
        {
            found.push(parsed);
        }
    }
    found
}

/// Runs `check` on each of the first claims that are quickly proved, with its smaller and larger sides.
fn for_each_claim(check: impl Fn(&Parsed, String, String)) {
    let is_quick = |parsed: &Parsed| {
        let outcome = prove(parsed.text(), &Options::default().steps(QUICK).cases(0));
        outcome.is_ok_and(|outcome| outcome.verdict() == Verdict::Proved)
    };
    let claims = Vec::from_iter(stored().into_iter().filter(is_quick).take(CLAIMS));
    assert_eq!(claims.len(), CLAIMS);

    for parsed in &claims {
        let (smaller, larger) = parsed.claim.links()[0].ordered();
        check(parsed, smaller.to_string(), larger.to_string());
    }
}

#[track_caller]
fn assert_proved(statement: Statement) {
    let outcome = prove(statement, &options()).unwrap();
    assert_eq!(outcome.verdict(), Verdict::Proved, "{outcome}");
}

#[test]
fn with_a_true_hypothesis_more() {
    for_each_claim(|parsed, smaller, larger| {
        let mut statement = parsed.text();
        statement
            .given
            .insert(0, format!("{smaller} <= ({larger})+1"));
        assert_proved(statement);
    });
}

#[test]
fn with_a_term_moved() {
    for_each_claim(|parsed, smaller, larger| {
        assert_proved(
            parsed
                .text()
                .with_claim(format!("({smaller})-({larger}) <= 0")),
        );
    });
}

#[test]
fn with_an_increasing_function_on_both_sides() {
    for_each_claim(|parsed, smaller, larger| {
        assert_proved(
            parsed
                .text()
                .with_claim(format!("exp({smaller}) <= exp({larger})")),
        );
    });
}

/// The text with a new name for each of the `old` ones. The new names are in the reverse order.
fn renamed(text: &str, old: &[String]) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut result = String::new();
    for piece in text.split_inclusive(|letter| !is_in_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_in_word(letter));
        match old.iter().position(|name| name == word) {
            Some(place) => result += &format!("w{}", 99 - place),
            None => result += word,
        }
        result += &piece[word.len()..];
    }
    result
}

#[test]
fn with_other_names() {
    for_each_claim(|parsed, _, _| {
        let reals = parsed.domain.ranges.iter().map(|(name, _)| name);
        let tables = parsed.domain.declared.iter().map(|(name, _)| name);
        let mut names = Vec::from_iter(reals.chain(tables).map(ToString::to_string));
        names.retain(|name| {
            parsed
                .generator()
                .is_none_or(|generator| **generator != **name)
        });
        names.sort();

        let mut statement = parsed.text();
        for text in statement
            .given
            .iter_mut()
            .chain([&mut statement.claim, &mut statement.domain])
        {
            *text = renamed(text, &names);
        }
        assert_proved(statement);
    });
}

/// At an end, a claim may be false or undefined. Otherwise it is proved.
#[test]
fn with_closed_ends() {
    for_each_claim(|parsed, _, _| {
        let mut closed = parsed.clone();
        for (_, range) in &mut closed.domain.ranges {
            for end in range.lo.iter_mut().chain(&mut range.hi) {
                end.closed = true;
            }
        }

        let outcome: Result<_, Error> = prove(closed.text(), &options());
        if let Ok(outcome) = outcome {
            assert!(
                [Verdict::Proved, Verdict::Refuted].contains(&outcome.verdict()),
                "{outcome}"
            );
        }
    });
}

#[test]
fn each_kind_of_restatement_on_a_claim_that_needs_it() {
    all(
        Verdict::Proved,
        &[
            "(H2(P||R))^3 <= (2*H2(P||Q)+2*H2(Q||R))^3",
            "I(X;Y)^3 <= H(X)^3",
            "exp(cosh(x)) <= exp(exp(x^2/2)) | x in R",
            "gap-shift(TV) <= mean(sqrt(info(KL)/2))",
            "gap-mean(sqrt(joint(KL)/2)) <= 0",
            "2*EGAMMA(b) <= a-b | a, b in [1,inf) | b <= a | RMAX <= a | RMIN >= 1/a",
        ],
    );
    all(
        Verdict::Refuted,
        &[
            "gap-shift(TV) <= mean(sqrt(info(KL)/3))",
            "(x-1)^2 <= (2*x)^2 | x in [0,1]",
        ],
    );
}
