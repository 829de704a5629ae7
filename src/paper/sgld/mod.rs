//! The paper's bounds for stochastic gradient Langevin dynamics, for a loss in [0, 1].
//!
//! With x_t = η_t²L²/σ_t², each is the mean, over the paths and the samples, of a concave
//! increasing function of a sum over the steps that use one sample.

mod constant;
mod curves;
mod run;
mod schedule;
mod simulate;
mod table;
mod varying;

pub(crate) use curves::Curve;
pub use run::{Sampling, Sgld};
pub use schedule::Schedule;
pub use simulate::{ClippedLinear, Simulation, Task};
