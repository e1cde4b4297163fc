//! Sets `cfg(optimised)`, which decides whether SIMD arithmetic is forced inline. An unoptimised build gives every
//! inlined temporary its own stack slot, so forcing it there would overflow a thread's stack.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var_os("OPT_LEVEL").is_none_or(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
