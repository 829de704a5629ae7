//! The `pinsker` command: a thin layer over the library.

mod cli;
mod printable;

fn main() -> std::process::ExitCode {
    cli::main()
}
