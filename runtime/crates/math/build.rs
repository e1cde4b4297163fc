//! Says whether the build is optimised. One that is not gives every inlined temporary its own place on the stack, so
//! forcing the lanes' arithmetic inline there would overflow a thread's.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var_os("OPT_LEVEL").is_none_or(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
