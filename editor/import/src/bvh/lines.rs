//! A BVH file's text, read by words and by lines.

use std::borrow::Cow;

use super::Error;

/// No more of a word than this is quoted in an error.
const MAX_QUOTED_BYTES: usize = 40;

/// Decodes UTF-8, or UTF-16 with a byte order mark. Anything else is read as Latin-1, in which every byte is a letter,
/// so names that differ in the file still differ.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let decode_utf16 = |rest: &[u8], to_unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = rest.as_chunks().0.iter().copied().map(to_unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => rest.iter().copied().map(char::from).collect(),
        },
    }
}

/// A cursor in the text, which knows its line.
pub struct Lines<'a> {
    rest: &'a str,
    /// The line that the cursor is on, counted from 1.
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        // Old tools end a file with zeros, or with the end-of-file mark of DOS.
        let rest = text.trim_end_matches(['\0', '\u{1a}']);
        Self { rest, line: 1 }
    }

    /// An error on the cursor's line.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error {
            message: message.into(),
            line: Some(self.line),
        }
    }

    /// The error for a word that is not what belongs there. An empty word is the end of the file.
    pub fn unexpected(&self, word: &str, wanted: &str) -> Error {
        if word.is_empty() {
            return self.error(format!("the file is cut short where {wanted} belongs"));
        }
        let quoted = word[..word.floor_char_boundary(MAX_QUOTED_BYTES)].escape_debug();
        self.error(format!("`{quoted}` is where {wanted} belongs"))
    }

    /// The next word, on any line. A brace or a colon is a word by itself. It is empty at the end of the file.
    pub fn word(&mut self) -> &'a str {
        self.skip_white_space();
        let is_mark = |letter: char| matches!(letter, '{' | '}' | ':');
        if self.rest.starts_with(is_mark) {
            return self.take(1);
        }
        self.take_until(|letter| letter.is_ascii_whitespace() || is_mark(letter))
    }

    /// Reads a keyword, in either case.
    pub fn expect(&mut self, keyword: &str) -> Result<(), Error> {
        let word = self.word();
        if !word.eq_ignore_ascii_case(keyword) {
            return Err(self.unexpected(word, &format!("`{keyword}`")));
        }
        Ok(())
    }

    /// What is left of the line before any opening brace. A name may have spaces in it.
    pub fn name(&mut self) -> &'a str {
        self.take_until(|letter| matches!(letter, '\n' | '\r' | '{')).trim()
    }

    /// The next line that is not blank.
    pub fn next_line(&mut self) -> Option<&'a str> {
        self.skip_white_space();
        Some(self.take_until(|letter| matches!(letter, '\n' | '\r'))).filter(|line| !line.is_empty())
    }

    pub fn count(&mut self) -> Result<usize, Error> {
        let word = self.word();
        word.parse().map_err(|_| self.unexpected(word, "a whole number"))
    }

    pub fn number(&mut self) -> Result<f32, Error> {
        let word = self.word();
        self.parse_number(word)
    }

    /// Parses a word of the cursor's line.
    pub fn parse_number(&self, word: &str) -> Result<f32, Error> {
        match word.parse::<f32>() {
            Ok(number) if number.is_finite() => Ok(number),
            Ok(_) => Err(self.unexpected(word, "a finite number")),
            Err(_) => {
                let mut error = self.unexpected(word, "a number");
                if word.replace(',', ".").parse::<f32>().is_ok() {
                    error.message += "; it has a decimal comma, and BVH needs a point";
                }
                Err(error)
            }
        }
    }

    fn skip_white_space(&mut self) {
        // A line ends with CR LF, or with either alone.
        let space = self.take_until(|letter| !letter.is_ascii_whitespace());
        self.line += space.matches(['\n', '\r']).count() - space.matches("\r\n").count();
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}
