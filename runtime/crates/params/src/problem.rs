//! What is wrong with a file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::ParamPath;

/// A place in a text file. Both count from 1; columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// From the top.
    pub line: usize,
    /// From the left.
    pub column: usize,
}

impl Position {
    pub(crate) fn of(text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }
}

/// A mistake in a file. It prints as `FILE:LINE:COLUMN: message`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// The file that holds the mistake.
    pub file: PathBuf,
    /// Where in it, unless the file as a whole is at fault.
    pub position: Option<Position>,
    /// The parameter concerned, from the top of the preset that was loaded. It may be empty.
    pub path: ParamPath,
    /// What is wrong and how to mend it.
    pub message: String,
}

impl Problem {
    /// A problem with a file as a whole.
    pub fn in_file(file: &Path, message: impl Into<String>) -> Self {
        Self {
            file: file.to_owned(),
            position: None,
            path: ParamPath::default(),
            message: message.into(),
        }
    }

    pub(crate) fn at(file: &Path, text: &str, offset: usize, message: impl Into<String>) -> Self {
        Self {
            position: Some(Position::of(text, offset)),
            ..Self::in_file(file, message)
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.file.display())?;
        if let Some(Position { line, column }) = self.position {
            write!(formatter, ":{line}:{column}")?;
        }
        write!(formatter, ": {}", self.message)
    }
}

impl std::error::Error for Problem {}

/// A mistake in a set of values, before it is traced to a place in a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The parameter concerned.
    pub path: ParamPath,
    /// What is wrong and how to mend it.
    pub message: String,
}

impl Finding {
    /// A mistake at a path.
    pub fn new(path: ParamPath, message: impl Into<String>) -> Self {
        Self {
            path,
            message: message.into(),
        }
    }

    /// The same mistake, seen from further up.
    pub fn under(self, parent: &ParamPath) -> Self {
        Self {
            path: parent.join(self.path.iter()),
            message: self.message,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.path, self.message)
    }
}

impl std::error::Error for Finding {}

/// Says that there is no `noun` called `name`, and names the one that was probably meant or lists the choices.
pub fn unknown_name<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 12;
    let known: Vec<_> = known.into_iter().collect();
    let name: String = name.chars().take(80).collect();
    let likeness = |other: &str| {
        let other: String = other.chars().take(80).collect();
        strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase())
    };
    let nearest = known
        .iter()
        .map(|other| (likeness(other), other))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let advice = match nearest {
        Some((likeness, meant)) if likeness >= 0.6 => format!("; did you mean `{meant}`?"),
        Some(_) => {
            let listed: Vec<_> = known
                .iter()
                .take(MOST_LISTED)
                .map(|other| format!("`{other}`"))
                .collect();
            format!(
                "; the choices are {}{}",
                listed.join(", "),
                if known.len() > MOST_LISTED { " and more" } else { "" }
            )
        }
        None => String::new(),
    };
    format!("there is no {noun} `{name}`{advice}")
}
