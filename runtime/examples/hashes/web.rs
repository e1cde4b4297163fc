//! Plays every sample in WebAssembly, with no threads and no file system. The module imports nothing.
//!
//! ```sh
//! cargo build --release -p feelwright-runtime --no-default-features --example web --target wasm32-unknown-unknown
//! node runtime/examples/hashes/web.mjs target/wasm32-unknown-unknown/release/examples/web.wasm
//! ```

#![allow(unsafe_code, reason = "a function can only be exported by name with `no_mangle`")]

mod samples;

use std::sync::LazyLock;

static REPORT: LazyLock<String> = LazyLock::new(|| samples::play_all().unwrap_or_else(|error| format!("{error}\n")));

/// Where the report's text starts in the module's memory. The first call plays the samples.
#[unsafe(no_mangle)]
pub extern "C" fn report_start() -> *const u8 {
    REPORT.as_ptr()
}

/// The length of the report, in bytes of UTF-8.
#[unsafe(no_mangle)]
pub extern "C" fn report_length() -> usize {
    REPORT.len()
}
