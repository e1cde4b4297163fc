//! The tree of a RON file. Every part knows its bytes, so that an edit can change those and no others.

use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Range<usize>,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// Its digits are read once its kind is known.
    Number,
    Text(String),
    /// `true`, `None`, a variant without fields.
    Word(String),
    Group(Group),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Round,
    Square,
    Curly,
}

impl Bracket {
    pub fn pair(self) -> (char, char) {
        match self {
            Self::Round => ('(', ')'),
            Self::Square => ('[', ']'),
            Self::Curly => ('{', '}'),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub name: Option<String>,
    pub bracket: Bracket,
    /// From after the opening bracket to before the closing one.
    pub inside: Range<usize>,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub key: Option<Key>,
    pub value: Node,
    pub comma: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub name: String,
    pub span: Range<usize>,
}

impl Item {
    pub fn start(&self) -> usize {
        self.key.as_ref().map_or(self.value.span.start, |key| key.span.start)
    }

    /// After its comma, if it has one.
    pub fn end(&self) -> usize {
        self.comma.map_or(self.value.span.end, |comma| comma + 1)
    }

    pub fn name(&self) -> Option<&str> {
        self.key.as_ref().map(|key| key.name.as_str())
    }
}

impl Node {
    pub fn group(&self) -> Option<&Group> {
        if let Form::Group(group) = &self.form {
            Some(group)
        } else {
            None
        }
    }

    pub fn items(&self) -> &[Item] {
        self.group().map_or(&[], |group| &group.items)
    }

    pub fn item(&self, name: &str) -> Option<&Item> {
        self.items().iter().find(|item| item.name() == Some(name))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.item(name).map(|item| &item.value)
    }

    /// The deepest node on a path, and how many of its names lead there.
    pub fn descend(&self, path: &[String]) -> (&Self, usize) {
        let mut node = self;
        for (depth, step) in path.iter().enumerate() {
            match node.child(step) {
                Some(child) => node = child,
                None => return (node, depth),
            }
        }
        (node, path.len())
    }

    pub fn get(&self, path: &[String]) -> Option<&Self> {
        path.iter().try_fold(self, |node, step| node.child(step))
    }

    /// The type's or the variant's name.
    pub fn name(&self) -> Option<&str> {
        match &self.form {
            Form::Word(word) => Some(word),
            Form::Group(group) => group.name.as_deref(),
            Form::Number | Form::Text(_) => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Form::Text(text) = &self.form {
            Some(text)
        } else {
            None
        }
    }

    /// What is inside `Some(...)`, or the node itself: RON may leave `Some` out.
    pub fn inside_some(&self) -> &Self {
        match (self.name(), self.items()) {
            (Some("Some"), [Item { key: None, value, .. }]) => value,
            _ => self,
        }
    }
}
