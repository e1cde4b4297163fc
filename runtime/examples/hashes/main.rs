//! Plays every sample from memory, and prints the hash that each ends with. They are the same on every platform.
//!
//! `cargo run --release -p feelwright-runtime --example hashes`
//!
//! `web.rs` does the same as a WebAssembly module.

mod samples;

fn main() -> samples::Result<()> {
    print!("{}", samples::play_all()?);
    Ok(())
}
