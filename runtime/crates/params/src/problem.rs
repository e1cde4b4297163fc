//! Errors in files and in values, and where they are.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::ParamPath;

/// A line and a column in a text file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted from 1 in characters.
    pub column: usize,
}

impl Position {
    /// The position of a byte offset in `text`.
    pub(crate) fn at_offset(text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        }
    }
}

/// An error in a file. It prints as `FILE:LINE:COLUMN: message`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// The file that holds the error.
    pub file: PathBuf,
    /// Where the error is in the file, or `None` if the file as a whole is at fault.
    pub position: Option<Position>,
    /// The path to the parameter concerned, from the root of the file that was loaded. It may be empty.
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

    /// A problem at a byte offset in `text`, the contents of `file`.
    pub(crate) fn at_offset(file: &Path, text: &str, offset: usize, message: impl Into<String>) -> Self {
        Self {
            position: Some(Position::at_offset(text, offset)),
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

/// A validation error in a set of values. Tracing it to a position in a file makes it a [`Problem`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The path to the parameter concerned.
    pub path: ParamPath,
    /// What is wrong and how to mend it.
    pub message: String,
}

impl Finding {
    /// The most findings that are reported for one preset. More would help nobody, and each may search every name for
    /// a suggestion, so a check stops once it has this many.
    #[doc(hidden)]
    pub const MAX_REPORTED: usize = 200;

    /// An error in the parameter at `path`.
    pub fn new(path: ParamPath, message: impl Into<String>) -> Self {
        Self {
            path,
            message: message.into(),
        }
    }

    /// The same error with `parent` put before its path, for values that are nested inside others.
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
