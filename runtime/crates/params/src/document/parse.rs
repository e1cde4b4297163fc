//! A recursive-descent parser from RON text to a syntax tree, whose errors name common slips in plain words.
//!
//! ```text
//! file  = { "#![" ... "]" } value
//! value = number | range | string | identifier | [ identifier ] "(" items ")" | "[" items "]" | "{" items "}"
//! items = [ item { "," item } [ "," ] ]
//! item  = [ ( identifier | string ) ":" ] value
//! ```
//!
//! The parser knows nothing of the schema. Whether a value suits its parameter is decided when the tree is read.

use std::collections::HashSet;
use std::sync::Arc;

use super::syntax::{Bracket, Group, Item, Key, Node, Syntax};
use crate::Position;
use crate::number_literal::comma_advice;
use crate::string_literal::literal_length;

/// The deepest nesting of brackets that is parsed. It is far beyond any real preset, and far below what would overflow
/// the stack.
const MAX_DEPTH: usize = 64;

/// The most values that a file may write, whose syntax tree takes about 1.5 GiB. The largest take has fewer.
const MAX_ITEMS: usize = 16_000_000;

/// The ways in which a quoted or a raw string can start.
const STRING_OPENINGS: [&str; 4] = ["\"", "r\"", "r#\"", "r##"];

/// The starts of the lines that version control puts around a merge conflict.
const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];

/// RON counts the left-to-right and right-to-left marks as white space, although Unicode does not.
const DIRECTION_MARKS: [char; 2] = ['\u{200e}', '\u{200f}'];

/// Unicode's full-width forms, which East Asian keyboards type, lie this far above the ASCII characters they mirror.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

pub(super) struct SyntaxError {
    /// The byte offset in the text at which the error is reported.
    pub offset: usize,
    pub message: String,
}

impl SyntaxError {
    fn new(offset: usize, message: impl Into<String>) -> Self {
        Self {
            offset,
            message: message.into(),
        }
    }
}

type ParseResult<T> = Result<T, SyntaxError>;

/// Parses a whole file, which holds exactly one value.
pub(super) fn parse(text: &str) -> ParseResult<Node> {
    let mut parser = Parser {
        text,
        offset: 0,
        item_count: 0,
        strings: HashSet::new(),
    };
    parser.skip_header()?;
    if parser.is_at_end() {
        return Err(parser.error("the file is empty; a preset starts like `Scene(version: 1)`"));
    }

    let root = parser.parse_value(0)?;

    parser.skip_trivia()?;
    if !parser.is_at_end() {
        return Err(parser.unexpected("nothing more after the last bracket"));
    }
    Ok(root)
}

struct Parser<'a> {
    text: &'a str,
    /// The byte offset of the next character to read.
    offset: usize,
    item_count: usize,
    /// Each word and string so far. It is only looked up, so its random order cannot affect a result.
    strings: HashSet<Arc<str>>,
}

// The grammar. In each method, `depth` is the number of brackets that are open.
impl Parser<'_> {
    fn parse_value(&mut self, depth: usize) -> ParseResult<Node> {
        let start = self.offset;
        let rest = self.rest();

        // The first character decides what follows.
        let syntax = match rest.chars().next() {
            Some('(') => self.parse_group(None, Bracket::Round, depth)?,
            Some('[') => self.parse_group(None, Bracket::Square, depth)?,
            Some('{') => self.parse_group(None, Bracket::Curly, depth)?,
            // A raw string starts with a letter, so strings must be tried before identifiers.
            _ if starts_with_any(rest, &STRING_OPENINGS) => self.parse_string()?,
            _ if rest.starts_with("b'") => self.parse_number(),
            Some('0'..='9' | '-' | '+' | '.') => self.parse_number(),
            Some('a'..='z' | 'A'..='Z' | '_') => self.parse_identifier_or_named_group(depth)?,
            _ => return Err(self.unexpected("a value")),
        };

        Ok(Node {
            span: start..self.offset,
            syntax,
        })
    }

    /// Takes all that could be part of a number or of a range, such as an exponent or a suffix, without checking it.
    fn parse_number(&mut self) -> Syntax {
        loop {
            let taken = self.consume_while(is_number_character);
            let is_inclusive_range = taken.ends_with("..") && self.consume('=');
            let is_byte = taken.ends_with('b') && self.consume('\'');
            if is_byte {
                // A byte is one character, which may be a quote, or an escape such as `\x41`.
                self.consume('\\');
                self.offset += self.rest().chars().next().map_or(0, char::len_utf8);
                self.consume_while(|character| character.is_ascii_hexdigit());
                self.consume('\'');
            } else if !is_inclusive_range {
                return Syntax::Number;
            }
        }
    }

    fn parse_string(&mut self) -> ParseResult<Syntax> {
        let Some(length) = literal_length(self.rest()) else {
            return Err(self.error("this text has no closing quote; the file may be cut short"));
        };
        let literal = &self.rest()[..length];

        // Most strings have no escapes, and need only lose their quotes.
        let text = if literal.starts_with('"') && !literal.contains('\\') {
            self.intern(&literal[1..length - 1])
        } else {
            // A bad escape is most likely a backslash in a Windows path.
            let unescaped: String = ron::from_str(literal).map_err(|error| {
                let cause = error.code;
                self.error(format!("{cause} in this text; in a path, use `/` between folders"))
            })?;
            self.intern(&unescaped)
        };

        self.offset += length;
        Ok(Syntax::Text(text))
    }

    fn parse_identifier_or_named_group(&mut self, depth: usize) -> ParseResult<Syntax> {
        // A raw identifier, such as `r#kind`, means the same as the plain one.
        if self.rest().starts_with("r#") {
            self.offset += "r#".len();
        }
        let word = self.consume_while(|character| character.is_alphanumeric() || character == '_');
        let word = self.intern(word);
        let word_end = self.offset;

        self.skip_trivia()?;
        if self.rest().starts_with('(') {
            return self.parse_group(Some(word), Bracket::Round, depth);
        }

        // Step back, so that the identifier's span leaves out the trivia after it.
        self.offset = word_end;
        Ok(Syntax::Identifier(word))
    }

    /// Parses from an opening bracket to its closing one.
    fn parse_group(&mut self, name: Option<Arc<str>>, bracket: Bracket, depth: usize) -> ParseResult<Syntax> {
        if depth >= MAX_DEPTH {
            return Err(self.error(format!("brackets are nested more than {MAX_DEPTH} deep")));
        }
        let opening = bracket.opening();
        let closing = bracket.closing();
        self.consume(opening);
        let interior_start = self.offset;

        let mut items: Vec<Item> = Vec::new();
        loop {
            self.skip_trivia()?;
            if self.rest().starts_with(closing) {
                break;
            }

            // The group is not closed, so another item must follow, and after a comma.
            if self.is_at_end() || self.rest().starts_with([')', ']', '}']) {
                let line = Position::at_offset(self.text, interior_start).line;
                return Err(self.unexpected(&format!("`{closing}` to close the `{opening}` on line {line}")));
            }
            if items.last().is_some_and(|item| item.comma.is_none()) {
                return Err(self.unexpected(&format!("a comma or `{closing}`")));
            }

            let item = self.parse_item(depth + 1)?;
            if let Some(previous) = items.last() {
                self.reject_decimal_comma(previous, &item)?;
            }
            items.push(item);
        }

        let interior = interior_start..self.offset;
        self.consume(closing);
        Ok(Syntax::Group(Box::new(Group {
            name,
            bracket,
            interior,
            items: items.into(),
        })))
    }

    fn parse_item(&mut self, depth: usize) -> ParseResult<Item> {
        self.item_count += 1;
        if self.item_count > MAX_ITEMS {
            return Err(self.error(format!("a preset can hold at most {MAX_ITEMS} values")));
        }

        let mut key = None;
        let mut value = self.parse_value(depth)?;
        self.skip_trivia()?;

        // A colon shows that what was parsed is the key, and that the value is still to come.
        if let Syntax::Identifier(name) | Syntax::Text(name) = &value.syntax
            && self.consume(':')
        {
            key = Some(Key {
                name: Arc::clone(name),
                span: value.span,
            });
            self.skip_trivia()?;
            value = self.parse_value(depth)?;
            self.skip_trivia()?;
        }

        let comma_offset = self.offset;
        let comma = if self.consume(',') { Some(comma_offset) } else { None };
        Ok(Item { key, value, comma })
    }

    /// The one shared copy of a word or a string.
    fn intern(&mut self, text: &str) -> Arc<str> {
        if let Some(known) = self.strings.get(text) {
            return Arc::clone(known);
        }
        let new: Arc<str> = text.into();
        self.strings.insert(Arc::clone(&new));
        new
    }
}

// Moving through the text.
impl<'a> Parser<'a> {
    /// The text that is still to be read.
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    /// Steps over the next character if it is `expected`, and returns whether it was.
    fn consume(&mut self, expected: char) -> bool {
        let found = self.rest().starts_with(expected);
        if found {
            self.offset += expected.len_utf8();
        }
        found
    }

    /// Steps over the characters that `accepts`, and returns them.
    fn consume_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|character| !accepts(character)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    /// Skips what comes before a file's value: trivia, and RON attributes such as `#![enable(implicit_some)]`.
    fn skip_header(&mut self) -> ParseResult<()> {
        self.skip_trivia()?;
        while self.consume_attribute_opening()? {
            self.skip_attribute_contents()?;
            self.skip_trivia()?;
        }
        Ok(())
    }

    /// Steps over `#![`, which may have trivia inside it, and returns whether it was there.
    fn consume_attribute_opening(&mut self) -> ParseResult<bool> {
        let start = self.offset;
        for expected in ['#', '!', '['] {
            if !self.consume(expected) {
                self.offset = start;
                return Ok(false);
            }
            self.skip_trivia()?;
        }
        Ok(true)
    }

    /// Skips to the end of an attribute. A bracket in a string or in a comment does not end it.
    fn skip_attribute_contents(&mut self) -> ParseResult<()> {
        while !self.consume(']') {
            match self.rest().chars().next() {
                None => return Err(self.unexpected("`]` to close the attribute")),
                Some(_) if starts_with_any(self.rest(), &STRING_OPENINGS) => _ = self.parse_string()?,
                Some(character) => self.offset += character.len_utf8(),
            }
            self.skip_trivia()?;
        }
        Ok(())
    }

    /// Skips trivia: white space and comments.
    fn skip_trivia(&mut self) -> ParseResult<()> {
        loop {
            self.consume_while(|character| character.is_whitespace() || DIRECTION_MARKS.contains(&character));
            if self.rest().starts_with("//") {
                self.consume_while(|character| character != '\n' && character != '\r');
            } else if self.rest().starts_with("/*") {
                self.skip_block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    /// Skips the block comment that starts here. Block comments nest, as they do in Rust.
    fn skip_block_comment(&mut self) -> ParseResult<()> {
        let mut open_comments = 0;
        let mut rest = self.rest().as_bytes();
        loop {
            match rest {
                [b'/', b'*', after @ ..] => {
                    open_comments += 1;
                    rest = after;
                }
                [b'*', b'/', after @ ..] => {
                    open_comments -= 1;
                    rest = after;
                }
                [_, after @ ..] => rest = after,
                [] => return Err(self.error("this comment is never closed; end it with `*/`")),
            }

            if open_comments == 0 {
                self.offset = self.text.len() - rest.len();
                return Ok(());
            }
        }
    }
}

// Errors.
impl Parser<'_> {
    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.offset, message)
    }

    /// The error for finding something other than `expected` here. If it is a known slip, the message says which.
    fn unexpected(&self, expected: &str) -> SyntaxError {
        let rest = self.rest();
        let Some(found) = rest.chars().next() else {
            return self.error(format!("the file is cut short: expected {expected}"));
        };
        if starts_with_any(rest, &CONFLICT_MARKERS) {
            return self.error("this is a merge conflict; keep one side and delete the marker lines");
        }

        let message = match found {
            // These come from input methods and word processors.
            '\u{ff01}'..='\u{ff5e}' => {
                let ascii = char::from_u32(found as u32 - FULL_WIDTH_OFFSET).unwrap_or(found);
                let noun = if ascii == ',' { "comma" } else { "character" };
                format!("`{found}` is a full-width {noun}; type a plain `{ascii}`")
            }
            '“' | '”' | '„' | '‘' | '’' | '\'' => format!("text takes plain double quotes, not {found}"),
            '−' | '–' | '—' => format!("`{found}` is a typographic dash; type a plain `-`"),
            // These are habits from other file formats.
            '#' => "a comment starts with `//`, not `#`".to_owned(),
            '=' => "a field takes its value after `:`, not `=`".to_owned(),
            _ => format!("expected {expected}, but found `{}`", found.escape_debug()),
        };
        self.error(message)
    }

    /// Catches `gloss: 0,8` and `mass: 1,100.0`, which would otherwise parse as a field followed by a stray number.
    fn reject_decimal_comma(&self, previous: &Item, item: &Item) -> ParseResult<()> {
        let is_number = |item: &Item| matches!(item.value.syntax, Syntax::Number);
        let is_numeric_field = previous.key.is_some() && is_number(previous);
        let is_stray_number = item.key.is_none() && is_number(item);
        if !(is_numeric_field && is_stray_number && previous.touches(item)) {
            return Ok(());
        }

        let start = previous.value.span.start;

        // More commas and digits may follow, up to a key that is written without a space before it.
        let rest = &self.text[start..];
        let length = rest.find(|character| !is_number_character(character) && character != ',');
        let parts = rest[..length.unwrap_or(rest.len())].split(',');
        let numbers: Vec<&str> = parts.take_while(|part| part.starts_with(is_number_start)).collect();
        Err(SyntaxError::new(start, comma_advice(&numbers.join(","))))
    }
}

fn is_number_start(character: char) -> bool {
    character.is_ascii_digit() || "+-.".contains(character)
}

fn is_number_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "+-._".contains(character)
}

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}
