//! The `feelwright` program: the editor and its commands.

fn main() -> std::process::ExitCode {
    feelwright::main()
}
