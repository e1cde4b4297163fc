//! Collects the licences of every crate that the editor links.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use cargo_metadata::{Metadata, Package};
use walkdir::WalkDir;

use crate::{PROGRAM, Result, cargo, output_of};

const PREFACE: &str = "\
Feelwright links the Rust standard library (MIT OR Apache-2.0), and the libraries that are listed here. After the list
come the licence texts that those libraries carry, with those of the fonts that they embed. A library that carries
none is used under the Apache licence if it offers that, whose text is in LICENSE-APACHE. Otherwise it is used under
the licence that it names. The terms of the MIT licence are in LICENSE-MIT, and the copyright is its authors'.
";

/// A crate that carries no text must offer one of these. The first two are in the archive, and the rest ask for no
/// notice with a program.
const LICENCES_THAT_NEED_NO_TEXT: [&str; 5] = ["Apache-2.0", "MIT", "BSL-1.0", "Unlicense", "Zlib"];

/// How deep in a crate's folder its licences are looked for. Those of bundled code and fonts are in their own folders.
const MAX_DEPTH: usize = 3;

/// Returns the text of the archive's file of licences.
pub fn collect(metadata: &Metadata, target: &str) -> Result<String> {
    let mut report = format!("{PREFACE}\n");
    let mut users_of_texts = BTreeMap::<String, BTreeSet<&str>>::new();

    for package in linked_packages(metadata, target)? {
        let name = package.name.as_str();
        let licence = package.license.as_deref().unwrap_or("see its text");
        let authors = package.authors.join(", ");
        let source = package.repository.as_deref().unwrap_or_default();
        let facts = [licence, &authors, source].into_iter().filter(|fact| !fact.is_empty());
        writeln!(
            report,
            "{name} {}: {}",
            package.version,
            facts.collect::<Vec<_>>().join("; ")
        )?;

        let texts = licence_texts(package)?;
        if texts.is_empty() && !LICENCES_THAT_NEED_NO_TEXT.iter().any(|known| licence.contains(known)) {
            return Err(format!("the crate `{name}` carries no text of its licence, {licence}").into());
        }
        for text in texts {
            users_of_texts.entry(text).or_default().insert(name);
        }
    }

    // Many crates carry the same text, which is given once.
    for (text, users) in users_of_texts {
        let users = users.into_iter().collect::<Vec<_>>().join(", ");
        write!(report, "\n{}\nCarried by {users}:\n\n{text}\n", "=".repeat(100))?;
    }
    Ok(report)
}

/// The packages from outside the workspace whose code is in the editor, in the order of their names.
fn linked_packages<'a>(metadata: &'a Metadata, target: &str) -> Result<Vec<&'a Package>> {
    // The metadata also has what only tests and macros use, which `cargo tree` can leave out.
    let mut tree = cargo();
    tree.args(["tree", "--locked", "--package", PROGRAM, "--target", target]);
    tree.args(["--edges", "normal,no-proc-macro", "--prefix", "none"]);
    let tree = output_of(&mut tree)?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();

    let is_linked = |package: &&Package| linked.contains(format!("{} v{}", package.name, package.version).as_str());
    let mut packages: Vec<_> = metadata.packages.iter().filter(is_linked).collect();
    packages.sort_by_key(|package| (&package.name, &package.version));
    Ok(packages)
}

fn licence_texts(package: &Package) -> Result<Vec<String>> {
    let folder = package.manifest_path.parent().ok_or("a manifest has no folder")?;
    let mut texts = Vec::new();
    for found in WalkDir::new(folder).max_depth(MAX_DEPTH) {
        let file = found?.into_path();
        if file.is_file() && is_licence(file.strip_prefix(folder)?) {
            let text = String::from_utf8_lossy(&fs::read(file)?).replace("\r\n", "\n");
            texts.push(text.trim().to_owned());
        }
    }
    Ok(texts)
}

/// Judges a file by its path in its crate.
fn is_licence(path: &Path) -> bool {
    let path = path.to_string_lossy().to_lowercase();
    let is_named_so = ["licen", "copying", "copyright", "notice"]
        .iter()
        .any(|word| path.contains(word));
    let is_beside_a_font = path.starts_with("fonts") && path.ends_with(".txt");
    (is_named_so && !path.ends_with(".rs")) || is_beside_a_font
}

#[cfg(test)]
mod tests {
    use cargo_metadata::MetadataCommand;

    use super::*;

    #[test]
    fn the_licences_are_those_of_what_is_linked_with_its_fonts() {
        let metadata = MetadataCommand::new().current_dir(crate::workspace()).exec().unwrap();

        for target in [
            "x86_64-pc-windows-msvc",
            "aarch64-apple-darwin",
            "x86_64-unknown-linux-gnu",
        ] {
            let report = collect(&metadata, target).unwrap();

            assert!(report.contains("\nwgpu "));
            assert!(report.contains("SIL OPEN FONT LICENSE"));
            assert_eq!(report.contains("\nalsa "), target.contains("linux"));
            assert!(!report.contains("\negui_kittest "), "only tests use it");
        }
    }
}
