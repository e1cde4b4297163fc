//! `feelwright run --record`: writes a run as a take.

use std::path::Path;

use feelwright_params::{Disk, Document, relative};
use feelwright_runtime::{Loader, PresetKind, Take};

use super::{Failure, messages};
use crate::io::{paths, save};

/// A slip of the keys must not put a take in place of a preset.
pub fn check_destination(file: &Path) -> Result<(), Failure> {
    let holds_take = || {
        Loader::new(Disk)
            .open(file)
            .is_ok_and(|preset| preset.kind == PresetKind::Take)
    };
    if file.exists() && !holds_take() {
        return Err(Failure::Input(format!(
            "{}: already exists, and is not a take",
            file.display()
        )));
    }
    Ok(())
}

/// Writes a take of a scene. The file's old take is set aside if it has a command or a comment that this one lacks.
pub fn write(mut take: Take, file: &Path, scene: &Path) -> Result<(), Failure> {
    take.scene = relative(&paths::absolute(file)?, &paths::absolute(scene)?);
    let text = take.text()?;

    let is_expendable = |old: &[u8]| {
        Document::parse(file, old).is_ok_and(|old| keeps_comments(&text, old.text()) && keeps_commands(&take, old))
    };
    if let Some(set_aside) = save::write(file, text.as_bytes(), is_expendable)? {
        messages::warn(format_args!(
            "{set_aside}, since this run lacks some of its commands or comments. `--take` plays a take"
        ));
    }
    Ok(())
}

/// Whether each line of the old text that may hold a comment is in the new text too.
fn keeps_comments(new_text: &str, old_text: &str) -> bool {
    let mut commented_lines = old_text
        .lines()
        .filter(|line| line.contains("//") || line.contains("/*"));
    commented_lines.all(|line| new_text.contains(line))
}

/// Whether a take has each command of an old one, in order and at the same time.
fn keeps_commands(take: &Take, old: Document) -> bool {
    let file = old.path().to_owned();
    let mut loader = Loader::new(Disk);
    loader.library_mut().insert(old);
    let Ok(old_take) = loader.load::<Take>(file) else {
        return false;
    };

    let has_same_rate = old_take.tick_rate == take.tick_rate;
    let mut remaining = take.commands.iter();
    old_take
        .commands
        .iter()
        .all(|old| has_same_rate && remaining.any(|new| new == old))
}
