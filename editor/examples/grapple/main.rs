//! A game's own editor, which has the game's grappling hook. It takes the same arguments as `feelwright`.
//!
//! `cargo run -p feelwright --example grapple -- editor/examples/grapple/scene.ron`

mod hook;

fn main() -> std::process::ExitCode {
    feelwright_runtime::register_mechanic::<hook::Grapple>();
    feelwright::main()
}
