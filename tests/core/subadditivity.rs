//! Sub-additivity on Bayes nets, the paper's Lemma 4: the H² between two joint laws is at most the
//! sum over the nodes of the H² between the laws of a node and its parents.

use num_rational::BigRational;
use proptest::prelude::*;

use crate::common::{Pair, assert_snapshot, law, list, seeded};
use crate::helpers::{assert_refuted, explained, is_negative};

/// A Bayes net of binary nodes: for each node its parents as a bit mask, and the rows of P and of
/// Q.
type Net = Vec<(usize, Vec<[Vec<BigRational>; 2]>)>;

fn net() -> impl Strategy<Value = Net> {
    let node = |index: usize| {
        (
            0..1usize << index,
            prop::collection::vec([law(2), law(2)], 1 << index),
        )
    };
    (2..=5usize).prop_flat_map(move |nodes| (0..nodes).map(node).collect::<Vec<_>>())
}

/// The laws of the nodes in `mask`. This shares no code with the library's nets.
fn marginal(net: &Net, mask: usize) -> Pair {
    let [p, q] = [0, 1].map(|side| {
        let mut masses = vec![BigRational::default(); 1 << net.len()];
        for state in 0..masses.len() {
            let factors = net
                .iter()
                .enumerate()
                .map(|(node, (parents, rows))| &rows[state & parents][side][state >> node & 1]);
            masses[state & mask] += factors.product::<BigRational>();
        }
        list(&masses)
    });
    Pair { p, q }
}

fn breaks_subadditivity(net: &Net, divergence: &str) -> bool {
    let family = |(node, (parents, _)): (usize, &(usize, _))| {
        marginal(net, parents | 1 << node).value(divergence).hi()
    };
    let (whole, parts): (_, Vec<String>) = (
        marginal(net, usize::MAX).value(divergence).lo(),
        net.iter().enumerate().map(family).collect(),
    );
    !parts.contains(&"inf".into())
        && (whole == "inf" || is_negative(&format!("{}-{whole}", parts.join("+"))))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn of_hellinger_and_kl(net in net()) {
        prop_assert!(!breaks_subadditivity(&net, "H2") && !breaks_subadditivity(&net, "KL"));
    }
}

#[test]
fn it_fails_for_chi2() {
    assert_refuted(net(), |net| breaks_subadditivity(&net, "CHI2"));
}

#[test]
fn snapshot() {
    let results = ["H2 <= families(H2)", "CHI2 <= families(CHI2)"].map(explained);
    assert_snapshot("subadditivity", &results.join("\n\n"));
}
