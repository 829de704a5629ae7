//! The module `pinsker._native`: the public Rust interface, as the Python package needs it.
//!
//! Text and arrays go in. Results come out as the JSON, the text and the LaTeX of the commands.

mod bounds;
mod call;
mod claims;
mod laws;
mod observations;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::bounds::{bernoulli_bounds, gaussian_bounds, problem_bounds, sgld, shift_bounds};
    #[pymodule_export]
    use crate::call::InputError;
    #[pymodule_export]
    use crate::claims::{Outcome, best, check, macros_in, prove, recheck, recheck_file, verify};
    #[pymodule_export]
    use crate::laws::{Law, evaluate, is_expression};
    #[pymodule_export]
    use crate::observations::variables_in;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and returns its exit status.
    #[pyfunction]
    fn command(py: Python, words: Vec<OsString>) -> u8 {
        py.detach(|| pinsker::cli::main(&words))
    }
}
