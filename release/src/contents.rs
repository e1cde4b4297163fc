//! The files of an archive, for each system.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::Result;

/// The files at the top of the workspace that go in as they are.
const TOP_FILES: [&str; 4] = ["README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE"];

/// The kinds of file in `docs` that make up the manual.
const MANUAL_EXTENSIONS: [&str; 4] = ["md", "png", "jpg", "gif"];

#[derive(Clone, Copy, Debug)]
pub enum System {
    Windows,
    MacOs,
    Linux,
}

impl System {
    pub fn of_target(target: &str) -> Result<Self> {
        let systems = [
            ("-windows-", Self::Windows),
            ("-apple-darwin", Self::MacOs),
            ("-linux-", Self::Linux),
        ];
        match systems.into_iter().find(|(part, _)| target.contains(part)) {
            Some((_, system)) => Ok(system),
            None => Err(format!("`{target}` is not a target for Windows, macOS or Linux").into()),
        }
    }
}

/// One file of an archive.
pub struct Entry {
    /// Its path inside the archive's folder, with forward slashes.
    pub path: String,
    pub bytes: Vec<u8>,
    pub is_program: bool,
}

impl Entry {
    fn file(path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            path: path.to_owned(),
            bytes: bytes.into(),
            is_program: false,
        }
    }

    fn program(path: &str, bytes: Vec<u8>) -> Self {
        Self {
            is_program: true,
            ..Self::file(path, bytes)
        }
    }
}

/// Lists all that an archive holds. `licences` is the text of those of the libraries.
pub fn list(workspace: &Path, system: System, version: &str, program: Vec<u8>, licences: String) -> Result<Vec<Entry>> {
    let icon = fs::read(workspace.join("editor/icon/feelwright.png"))?;
    let mut entries = match system {
        // The icon and the version are inside a Windows program.
        System::Windows => vec![Entry::program("feelwright.exe", program)],
        System::Linux => vec![
            Entry::program("feelwright", program),
            Entry::file("feelwright.png", icon),
        ],
        System::MacOs => {
            let properties = include_str!("Info.plist").replace("VERSION", version);
            vec![
                Entry::program("Feelwright.app/Contents/MacOS/feelwright", program),
                Entry::file("Feelwright.app/Contents/Info.plist", properties),
                Entry::file("Feelwright.app/Contents/Resources/feelwright.icns", icns(&icon)),
            ]
        }
    };

    entries.push(Entry::file("THIRD-PARTY-LICENSES.txt", licences));
    for name in TOP_FILES {
        entries.push(Entry::file(name, fs::read(workspace.join(name))?));
    }

    for found in WalkDir::new(workspace.join("docs")).sort_by_file_name() {
        let file = found?.into_path();
        let extension = file.extension().unwrap_or_default();
        if MANUAL_EXTENSIONS.iter().any(|wanted| extension == *wanted) {
            let path = file.strip_prefix(workspace)?.to_string_lossy().replace('\\', "/");
            entries.push(Entry::file(&path, fs::read(file)?));
        }
    }
    Ok(entries)
}

/// Wraps a PNG of 256 × 256 pixels as a macOS icon. The file and its one image each start with a tag and a length.
fn icns(png: &[u8]) -> Vec<u8> {
    let block = |tag: &[u8; 4], body: &[u8]| [tag, &(body.len() as u32 + 8).to_be_bytes(), body].concat();
    block(b"icns", &block(b"ic08", png))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mac_gets_a_bundle_that_names_its_program_its_icon_and_its_version() {
        let system = System::of_target("aarch64-apple-darwin").unwrap();
        let entries = list(crate::workspace(), system, "1.2.3", b"code".to_vec(), String::new()).unwrap();
        let entry = |path: &str| entries.iter().find(|entry| entry.path == path).expect(path);

        let properties = String::from_utf8_lossy(&entry("Feelwright.app/Contents/Info.plist").bytes);
        assert!(properties.contains("<string>1.2.3</string>"));
        assert!(entry("Feelwright.app/Contents/MacOS/feelwright").is_program);
        assert!(!entry("docs/tutorial.md").is_program);

        let icon = &entry("Feelwright.app/Contents/Resources/feelwright.icns").bytes;
        assert_eq!(icon[4..8], (icon.len() as u32).to_be_bytes());
        assert!(icon[16..].starts_with(b"\x89PNG"));
    }
}
