//! The `diorama` program.

fn main() -> std::process::ExitCode {
    diorama_cli::main()
}
