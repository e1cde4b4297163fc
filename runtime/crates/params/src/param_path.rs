//! The dotted paths that identify parameters.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use crate::string_literal::{literal_length, quote};

/// The names that lead to a parameter, as in `materials.rubber.restitution`.
///
/// A name that holds a dot, an equals sign or a quote is written in quotes: `bodies."crate 1.5".position`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ParamPath(Vec<String>);

impl ParamPath {
    /// The path that is made of these names, outermost first.
    pub fn new<Name: AsRef<str>>(names: impl IntoIterator<Item = Name>) -> Self {
        Self(names.into_iter().map(|name| name.as_ref().to_owned()).collect())
    }

    /// This path with one more name at its end.
    pub fn child(&self, name: &str) -> Self {
        self.join([name])
    }

    /// This path with several more names at its end.
    pub fn join<Name: AsRef<str>>(&self, names: impl IntoIterator<Item = Name>) -> Self {
        let mut joined = self.clone();
        joined.0.extend(Self::new(names).0);
        joined
    }

    /// This path without its last name. The empty path is its own parent.
    pub fn parent(&self) -> Self {
        Self::new(&self.0[..self.0.len().saturating_sub(1)])
    }

    /// The last name. It is empty for the empty path, which stands for the whole file.
    pub fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    /// Parses a path up to an equals sign or the end of `text`, and returns it with the text that is left.
    pub(crate) fn parse_prefix(mut text: &str) -> Result<(Self, &str), String> {
        let mut names = Vec::new();
        loop {
            // Dots and equals signs do not end a name that is in quotes.
            let length = if text.starts_with('"') {
                literal_length(text).ok_or("a quote in the path is never closed")?
            } else {
                text.find(['.', '=']).unwrap_or(text.len())
            };
            let (name, rest) = text.split_at(length);
            names.push(parse_name(name.trim())?);

            match rest.strip_prefix('.') {
                Some(after_dot) => text = after_dot,
                None => return Ok((Self(names), rest)),
            }
        }
    }
}

/// Parses one name of a path, which may be in quotes.
fn parse_name(text: &str) -> Result<String, String> {
    if text.is_empty() {
        Err("the path has an empty name; write it like materials.rubber.restitution".to_owned())
    } else if text.starts_with('"') {
        ron::from_str(text).map_err(|error| error.code.to_string())
    } else {
        Ok(text.to_owned())
    }
}

/// Whether a name would be parsed as something else if it were written without quotes.
fn needs_quotes(name: &str) -> bool {
    name.is_empty() || name.trim() != name || name.contains(['.', '=', '"'])
}

impl Deref for ParamPath {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl FromStr for ParamPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Self::parse_prefix(text)? {
            (path, "") => Ok(path),
            (_, rest) => Err(format!("`{rest}` is not part of a path")),
        }
    }
}

impl fmt::Display for ParamPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, name) in self.0.iter().enumerate() {
            if index > 0 {
                formatter.write_str(".")?;
            }
            if needs_quotes(name) {
                formatter.write_str(&quote(name))?;
            } else {
                formatter.write_str(name)?;
            }
        }
        Ok(())
    }
}
