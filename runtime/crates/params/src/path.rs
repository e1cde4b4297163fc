//! Paths to parameters.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

/// The names that lead to a parameter, as in `materials.rubber.restitution`.
///
/// A name that holds a dot, an equals sign or a quote is written in quotes: `bodies."crate 1.5".position`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ParamPath(Vec<String>);

impl ParamPath {
    /// The path of these names.
    pub fn new<Name: AsRef<str>>(names: impl IntoIterator<Item = Name>) -> Self {
        Self(names.into_iter().map(|name| name.as_ref().to_owned()).collect())
    }

    /// The path one name further down.
    pub fn child(&self, name: &str) -> Self {
        self.join([name])
    }

    /// The path several names further down.
    pub fn join<Name: AsRef<str>>(&self, names: impl IntoIterator<Item = Name>) -> Self {
        let mut joined = self.clone();
        joined.0.extend(Self::new(names).0);
        joined
    }

    /// The path without its last name.
    pub fn parent(&self) -> Self {
        Self::new(&self.0[..self.0.len().saturating_sub(1)])
    }

    /// The last name, or nothing for the whole file.
    pub fn name(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    /// Reads a path up to the end of `text` or to an equals sign, and returns what is left.
    pub(crate) fn parse_prefix(mut text: &str) -> Result<(Self, &str), String> {
        let mut names = Vec::new();
        loop {
            let length = match text.starts_with('"') {
                true => crate::parse::string_length(text).ok_or("a quote in the path is never closed")?,
                false => text.find(['.', '=']).unwrap_or(text.len()),
            };
            let (name, rest) = text.split_at(length);
            names.push(match name.trim() {
                "" => return Err("the path has an empty name; write it like materials.rubber.restitution".into()),
                name if name.starts_with('"') => ron::from_str(name).map_err(|error| error.code.to_string())?,
                name => name.to_owned(),
            });
            match rest.strip_prefix('.') {
                Some(rest) => text = rest,
                None => return Ok((Self(names), rest)),
            }
        }
    }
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
        for (place, name) in self.0.iter().enumerate() {
            let dot = if place == 0 { "" } else { "." };
            if name.is_empty() || name.trim() != name || name.contains(['.', '=', '"']) {
                write!(formatter, "{dot}{}", crate::write::quoted(name))?;
            } else {
                write!(formatter, "{dot}{name}")?;
            }
        }
        Ok(())
    }
}
