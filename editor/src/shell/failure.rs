//! Something that the designer asked for and that could not be done.

use std::fmt::Display;

/// What went wrong, for a dialog.
pub struct Failure {
    pub title: &'static str,
    pub cause: String,
}

impl Failure {
    pub fn new(title: &'static str, cause: impl Display) -> Self {
        Self {
            title,
            cause: cause.to_string(),
        }
    }
}

/// Gives an error the title of its dialog.
pub trait OrFail<T> {
    fn or_fail(self, title: &'static str) -> Result<T, Failure>;
}

impl<T, Cause: Display> OrFail<T> for Result<T, Cause> {
    fn or_fail(self, title: &'static str) -> Result<T, Failure> {
        self.map_err(|cause| Failure::new(title, cause))
    }
}
