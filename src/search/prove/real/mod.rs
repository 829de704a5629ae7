//! Goals about real variables.

pub mod algebraic;
pub mod binary_kl;
pub mod boxes;
pub mod hypotheses;
pub mod lambert;
pub mod least_point;
pub mod line;
pub mod logarithms;
pub mod power_mean;
pub mod ratios;
pub mod slopes;
pub mod space;
pub mod three_masses;
pub mod whole_box;
