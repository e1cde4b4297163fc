//! The commands that change parameters while a world runs.

use feelwright_params::Param;

/// Overrides a parameter from this tick on. A path into a character or a body that is in the world changes only that one.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Set {
    /// The parameter's path, such as characters.hero.controller.jump_height.
    pub path: String,
    /// The new value, as it would be written in a file.
    pub value: String,
}

impl Set {
    /// An override, with both parts written as for `--set`.
    pub fn new(path: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            value: value.into(),
        }
    }
}

/// Ends the overrides at a path and under it, so that the authored values apply again.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Restore {
    /// The path of a parameter, or of a whole item such as characters.hero.
    pub path: String,
}

impl Restore {
    /// The end of some overrides.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into() }
    }
}

/// Repeats a hot reload. A world that records adds this to its take by itself.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Reload {
    /// The values that the reload changed.
    pub values: Vec<ReloadedValue>,
}

/// One value that a hot reload changed. A replay changes it only if it finds the value that was there before.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ReloadedValue {
    /// The parameter's path.
    pub path: String,
    /// The value before the reload, as it would be written in a file.
    pub before: String,
    /// The value after the reload, as it would be written in a file.
    pub after: String,
}
