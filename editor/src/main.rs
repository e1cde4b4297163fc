//! The Feelwright editor and its commands.

mod app;
mod cli;
mod files;
mod measure;
mod panels;
mod project;
mod sim;
mod snippet;
mod starter;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;

fn main() -> std::process::ExitCode {
    #[cfg(feature = "tracy")]
    let _tracy = profiling::tracy_client::Client::start();
    cli::main()
}
