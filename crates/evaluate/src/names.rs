//! The names of the prelude that code outside the kernel treats in a way of their own.

use pinsker_kernel::language::{Divergence, OfPair, Quantity};

pub const TV: Divergence = Divergence::new("TV");
pub const RKL: Divergence = Divergence::new("RKL");
pub const CHI2: Divergence = Divergence::new("CHI2");
pub const H2: Divergence = Divergence::new("H2");
pub const LC: Divergence = Divergence::new("LC");
pub const JS: Divergence = Divergence::new("JS");
pub const ALPHA: Divergence = Divergence::new("ALPHA");
pub const EGAMMA: Divergence = Divergence::new("EGAMMA");

pub const RENYI: OfPair = OfPair::new("RENYI");
pub const BC: OfPair = OfPair::new("BC");
pub const RMAX: OfPair = OfPair::new("RMAX");
pub const RMIN: OfPair = OfPair::new("RMIN");

pub const FAMILIES: Quantity = Quantity::new("families");
pub const NODES: Quantity = Quantity::new("nodes");
pub const GIVEN_PARENTS: Quantity = Quantity::new("given_parents");
pub const MEAN_UNDER_P: Quantity = Quantity::new("EP");
pub const MEAN_UNDER_Q: Quantity = Quantity::new("EQ");
pub const SUPREMUM: Quantity = Quantity::new("sup");
pub const FUNCTION_VALUE: Quantity = Quantity::new("g");
pub const SUM: Quantity = Quantity::new("sum");
pub const MASS_UNDER_P: Quantity = Quantity::new("p");
pub const MASS_UNDER_Q: Quantity = Quantity::new("q");
pub const LEAST_MASS: Quantity = Quantity::new("QMIN");
pub const GAP: Quantity = Quantity::new("gap");
pub const PP_GAP: Quantity = Quantity::new("pp_gap");
pub const TRAIN_LOSS: Quantity = Quantity::new("train_loss");
pub const TEST_LOSS: Quantity = Quantity::new("test_loss");
pub const SAMPLE_LOSS: Quantity = Quantity::new("sample_loss");
pub const LOSS_VARIANCE: Quantity = Quantity::new("loss_var");
pub const LOSS_DROP: Quantity = Quantity::new("loss_drop");
pub const LOSS_SPREAD: Quantity = Quantity::new("loss_spread");
pub const LOSS_CUMULANT: Quantity = Quantity::new("loss_cgf");
pub const LIPSCHITZ_IN_DATA: Quantity = Quantity::new("lip_z");
pub const LIPSCHITZ_IN_HYPOTHESIS: Quantity = Quantity::new("lip_w");
pub const MEAN: Quantity = Quantity::new("mean");
pub const PATH_MEAN: Quantity = Quantity::new("path_mean");
pub const FIRST: Quantity = Quantity::new("first");
pub const JOINT: Quantity = Quantity::new("joint");
pub const PRIOR: Quantity = Quantity::new("prior");
pub const INFO: Quantity = Quantity::new("info");
pub const SHIFT: Quantity = Quantity::new("shift");
pub const MARGINAL: Quantity = Quantity::new("marginal");
pub const POSTERIOR: Quantity = Quantity::new("posterior");
pub const UPDATES: Quantity = Quantity::new("updates");
pub const SIGNAL_TO_NOISE: Quantity = Quantity::new("snr");
pub const CONDITIONAL_INFO: Quantity = Quantity::new("cond_info");
pub const CONDITIONAL_INFO_GIVEN_ALL: Quantity = Quantity::new("cond_info_all");
pub const LOSS_INFO: Quantity = Quantity::new("loss_info");
pub const SAMPLE_INFO: Quantity = Quantity::new("sample_info");
pub const SUPER_INFO: Quantity = Quantity::new("super_info");
pub const SAMPLE_SIZE: Quantity = Quantity::new("n");

#[cfg(test)]
mod tests {
    use pinsker_kernel::language::Builtin;

    #[test]
    fn each_is_a_name_of_its_kind() {
        let lines = include_str!("names.rs").lines();
        for line in lines.filter(|line| line.starts_with("pub const")) {
            let name = line.split('"').nth(1).unwrap();
            let kind = match Builtin::named(name) {
                Some(Builtin::Divergence(_)) => "Divergence::new",
                Some(Builtin::OfPair(_)) => "OfPair::new",
                Some(Builtin::Quantity(_)) => "Quantity::new",
                other => panic!("{name} is {other:?}"),
            };
            assert!(line.contains(kind), "{line}");
        }
    }
}
