//! The `pinsker` command: a thin layer over the library.

/// Exact arithmetic makes and drops small values all the time, which this does far sooner.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    pinsker::cli::main(&Vec::from_iter(std::env::args_os())).into()
}
