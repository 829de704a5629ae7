//! The `pinsker` command: a thin layer over the library.

// Exact arithmetic makes and drops small values all the time, which this allocator does far sooner.
// On Linux it takes the place of `malloc`, and so serves Rust, GMP and MPFR alike.
#[cfg(target_os = "linux")]
use mimalloc as _;
#[cfg(not(target_os = "linux"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    pinsker::cli::main(&Vec::from_iter(std::env::args_os())).into()
}
