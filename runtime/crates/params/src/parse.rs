//! RON text to a syntax tree, with mistakes named in plain words.

use crate::Position;
use crate::syntax::{Bracket, Form, Group, Item, Key, Node};

/// Far beyond any real preset, and far below what the stack holds.
const MOST_NESTING: usize = 64;

pub(crate) struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

type Parsed<T> = Result<T, SyntaxError>;

fn fail<T>(offset: usize, message: impl Into<String>) -> Parsed<T> {
    Err(SyntaxError {
        offset,
        message: message.into(),
    })
}

pub(crate) fn parse(text: &str) -> Parsed<Node> {
    let mut parser = Parser { text, at: 0 };
    parser.skip_blank()?;
    while parser.rest().starts_with("#![") {
        parser.at += parser.rest().find(']').map_or(parser.rest().len(), |close| close + 1);
        parser.skip_blank()?;
    }
    if parser.rest().is_empty() {
        return fail(parser.at, "the file is empty; a preset starts like `Scene(version: 1)`");
    }
    let root = parser.value(0)?;
    parser.skip_blank()?;
    if parser.rest().is_empty() {
        Ok(root)
    } else {
        parser.unexpected("nothing more after the last bracket")
    }
}

/// The length of the quoted or raw string that `text` starts with, or `None` if it never ends.
pub(crate) fn string_length(text: &str) -> Option<usize> {
    if let Some(raw) = text.strip_prefix('r') {
        let hashes = raw.len() - raw.trim_start_matches('#').len();
        let end = format!("\"{}", &raw[..hashes]);
        return raw
            .get(hashes + 1..)?
            .find(&end)
            .map(|inside| 2 + hashes + inside + end.len());
    }
    let mut escaped = false;
    let close = text.bytes().enumerate().skip(1).find(|&(_, byte)| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    close.map(|(offset, _)| offset + 1)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, wanted: char) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += if found { wanted.len_utf8() } else { 0 };
        found
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|letter| !keep(letter)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn skip_blank(&mut self) -> Parsed<()> {
        loop {
            self.take_while(char::is_whitespace);
            if self.rest().starts_with("//") {
                self.take_while(|letter| letter != '\n' && letter != '\r');
            } else if self.rest().starts_with("/*") {
                self.skip_block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    fn skip_block_comment(&mut self) -> Parsed<()> {
        let (mut depth, mut rest) = (0, self.rest().as_bytes());
        loop {
            (depth, rest) = match rest {
                [b'/', b'*', after @ ..] => (depth + 1, after),
                [b'*', b'/', after @ ..] => (depth - 1, after),
                [_, after @ ..] => (depth, after),
                [] => return fail(self.at, "this comment is never closed; end it with `*/`"),
            };
            if depth == 0 {
                self.at = self.text.len() - rest.len();
                return Ok(());
            }
        }
    }

    fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        let rest = self.rest();
        let message = match rest.chars().next() {
            None => format!("the file is cut short: expected {wanted}"),
            _ if ["<<<<<<<", "=======", ">>>>>>>"]
                .iter()
                .any(|marker| rest.starts_with(marker)) =>
            {
                "this is a merge conflict; keep one side and delete the marker lines".to_owned()
            }
            Some(wide @ '\u{ff01}'..='\u{ff5e}') => {
                let plain = char::from_u32(wide as u32 - 0xfee0).unwrap_or(wide);
                let noun = if plain == ',' { "comma" } else { "character" };
                format!("`{wide}` is a full-width {noun}; type a plain `{plain}`")
            }
            Some(quote @ ('“' | '”' | '„' | '‘' | '’' | '\'')) => {
                format!("text takes plain double quotes, not {quote}")
            }
            Some(dash @ ('−' | '–' | '—')) => format!("`{dash}` is a typographic dash; type a plain `-`"),
            Some('#') => "a comment starts with `//`, not `#`".to_owned(),
            Some('=') => "a field takes its value after `:`, not `=`".to_owned(),
            Some(found) => format!("expected {wanted}, but found `{}`", found.escape_debug()),
        };
        fail(self.at, message)
    }

    fn value(&mut self, depth: usize) -> Parsed<Node> {
        let (start, rest) = (self.at, self.rest());
        let form = match rest.chars().next() {
            Some('(') => self.group(None, Bracket::Round, depth)?,
            Some('[') => self.group(None, Bracket::Square, depth)?,
            Some('{') => self.group(None, Bracket::Curly, depth)?,
            _ if ["\"", "r\"", "r#\"", "r##"]
                .iter()
                .any(|opening| rest.starts_with(opening)) =>
            {
                self.string()?
            }
            Some('0'..='9' | '-' | '+' | '.') => {
                self.take_while(|letter| letter.is_ascii_alphanumeric() || "+-._".contains(letter));
                Form::Number
            }
            Some('a'..='z' | 'A'..='Z' | '_') => self.word(depth)?,
            _ => return self.unexpected("a value"),
        };
        Ok(Node {
            span: start..self.at,
            form,
        })
    }

    fn string(&mut self) -> Parsed<Form> {
        let Some(length) = string_length(self.rest()) else {
            return fail(self.at, "this text has no closing quote; the file may be cut short");
        };
        let literal = &self.rest()[..length];
        let text = match literal.starts_with('"') && !literal.contains('\\') {
            true => literal[1..length - 1].to_owned(),
            false => ron::from_str(literal).or_else(|error| {
                fail(
                    self.at,
                    format!("{} in this text; in a path, use `/` between folders", error.code),
                )
            })?,
        };
        self.at += length;
        Ok(Form::Text(text))
    }

    fn word(&mut self, depth: usize) -> Parsed<Form> {
        let word = self
            .take_while(|letter| letter.is_alphanumeric() || letter == '_')
            .to_owned();
        let end = self.at;
        self.skip_blank()?;
        if self.rest().starts_with('(') {
            return self.group(Some(word), Bracket::Round, depth);
        }
        self.at = end;
        Ok(Form::Word(word))
    }

    fn group(&mut self, name: Option<String>, bracket: Bracket, depth: usize) -> Parsed<Form> {
        if depth >= MOST_NESTING {
            return fail(self.at, format!("brackets are nested more than {MOST_NESTING} deep"));
        }
        let (open, close) = bracket.pair();
        self.take(open);
        let (start, mut items) = (self.at, Vec::<Item>::new());
        loop {
            self.skip_blank()?;
            if self.take(close) {
                return Ok(Form::Group(Group {
                    name,
                    bracket,
                    inside: start..self.at - 1,
                    items,
                }));
            }
            if self.rest().is_empty() || self.rest().starts_with([')', ']', '}']) {
                let line = Position::of(self.text, start).line;
                return self.unexpected(&format!("`{close}` to close the `{open}` on line {line}"));
            }
            if items.last().is_some_and(|item| item.comma.is_none()) {
                return self.unexpected(&format!("a comma or `{close}`"));
            }
            let item = self.item(depth)?;
            if let Some(previous) = items.last() {
                self.refuse_decimal_comma(previous, &item)?;
            }
            items.push(item);
        }
    }

    fn item(&mut self, depth: usize) -> Parsed<Item> {
        let (mut key, mut value) = (None, self.value(depth + 1)?);
        self.skip_blank()?;
        if let Form::Word(name) | Form::Text(name) = &value.form
            && self.take(':')
        {
            key = Some(Key {
                name: name.clone(),
                span: value.span,
            });
            self.skip_blank()?;
            value = self.value(depth + 1)?;
            self.skip_blank()?;
        }
        Ok(Item {
            key,
            value,
            comma: self.take(',').then(|| self.at - 1),
        })
    }

    fn refuse_decimal_comma(&self, previous: &Item, item: &Item) -> Parsed<()> {
        let numbers = matches!((&previous.value.form, &item.value.form), (Form::Number, Form::Number));
        if !(numbers && previous.key.is_some() && item.key.is_none() && previous.end() == item.start()) {
            return Ok(());
        }
        let written = &self.text[previous.value.span.start..item.value.span.end];
        let message = format!("`{written}` has a decimal comma; write `{}`", written.replace(',', "."));
        fail(previous.value.span.start, message)
    }
}
