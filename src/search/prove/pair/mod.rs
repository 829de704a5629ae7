//! Goals about the divergences of one pair of laws.

pub mod pointwise;
pub mod reduction;
pub mod relations;
pub mod tangent_points;
pub mod tangents;
