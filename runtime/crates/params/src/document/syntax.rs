//! The syntax tree of a RON file.
//!
//! Each part has its span, a range of byte offsets into the text, so that an edit can change those bytes and no others.
//! Comments and white space are not in the tree: they stay in the text, between the spans.
//!
//! A long take has millions of nodes, so they are kept small, and all uses of one word or string share it.

use std::ops::Range;
use std::sync::Arc;

use crate::{Kind, Record};

/// One value as it is written.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Range<usize>,
    pub syntax: Syntax,
}

#[derive(Clone, Debug)]
pub(crate) enum Syntax {
    /// Something that starts like a number, which includes a range. Its digits are parsed later, once its kind is known.
    Number,
    /// A string literal, with its escapes resolved.
    Text(Arc<str>),
    /// A bare word, such as `true`, `None` or a variant without fields.
    Identifier(Arc<str>),
    Group(Box<Group>),
}

/// Items between brackets: a record, a variant, a vector, a list or a map.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// The identifier before the opening bracket, as in `Scene(...)` or `Some(...)`.
    pub name: Option<Arc<str>>,
    pub bracket: Bracket,
    /// The span from just after the opening bracket to just before the closing one.
    pub interior: Range<usize>,
    pub items: Box<[Item]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Round,
    Square,
    Curly,
}

/// One `value` or `key: value` in a group.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub key: Option<Key>,
    pub value: Node,
    /// The offset of the comma after the item. Only a group's last item can lack one.
    pub comma: Option<usize>,
}

/// The name of a field or of a map entry.
#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub name: Arc<str>,
    /// The span of the name, with its quotes if it has them.
    pub span: Range<usize>,
}

/// The deepest node that is written along a path.
pub(crate) struct Deepest<'a> {
    pub node: &'a Node,
    /// How many of the path's names lead to the node.
    pub depth: usize,
}

impl Node {
    pub fn group(&self) -> Option<&Group> {
        match &self.syntax {
            Syntax::Group(group) => Some(group),
            Syntax::Number | Syntax::Text(_) | Syntax::Identifier(_) => None,
        }
    }

    /// The contents of a string literal.
    pub fn text(&self) -> Option<&str> {
        match &self.syntax {
            Syntax::Text(text) => Some(text),
            Syntax::Number | Syntax::Identifier(_) | Syntax::Group(_) => None,
        }
    }

    /// A bare word, with no brackets after it.
    pub fn identifier(&self) -> Option<&str> {
        match &self.syntax {
            Syntax::Identifier(word) => Some(word),
            Syntax::Number | Syntax::Text(_) | Syntax::Group(_) => None,
        }
    }

    /// The name of the record or the variant, whether or not brackets follow it.
    pub fn name(&self) -> Option<&str> {
        match &self.syntax {
            Syntax::Identifier(word) => Some(word),
            Syntax::Group(group) => group.name.as_deref(),
            Syntax::Number | Syntax::Text(_) => None,
        }
    }

    /// The items of a group. Any other node has none.
    pub fn items(&self) -> &[Item] {
        self.group().map_or(&[], |group| &group.items)
    }

    /// The value of the first item that has this key.
    pub fn child(&self, name: &str) -> Option<&Self> {
        let group = self.group()?;
        let index = group.index_of(name)?;
        Some(&group.items[index].value)
    }

    /// The node at a path below this one, if all of the path is written.
    pub fn get(&self, path: &[String]) -> Option<&Self> {
        path.iter().try_fold(self, |node, name| node.child(name))
    }

    /// Follows a path for as far as it is written.
    pub fn deepest(&self, path: &[String]) -> Deepest<'_> {
        let mut deepest = Deepest { node: self, depth: 0 };
        for name in path {
            let Some(child) = deepest.node.child(name) else {
                break;
            };
            deepest.node = child;
            deepest.depth += 1;
        }
        deepest
    }

    /// The node inside `Some(...)`, or this node itself, since a file may leave `Some` out.
    pub fn without_some(&self) -> &Self {
        match self.items() {
            [Item { key: None, value, .. }] if self.name() == Some("Some") => value,
            _ => self,
        }
    }

    /// The node inside a newtype's brackets, as in `Color((1, 1, 1, 1))` or `("a.png")`, or else this node itself.
    pub fn without_newtype(&self, type_name: &str) -> &Self {
        let is_round = self.group().is_some_and(|group| group.bracket == Bracket::Round);
        match self.items() {
            [Item { key: None, value, .. }] if is_round && self.name().is_none_or(|name| name == type_name) => value,
            _ => self,
        }
    }

    /// The record that declares this node's fields, if the node is written where a `kind` belongs.
    pub fn record(&self, kind: &Kind) -> Option<&'static Record> {
        kind.record_for_variant(self.name())
    }
}

impl Group {
    /// The index of the first item that has this key.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.items.iter().position(|item| item.name() == Some(name))
    }

    pub fn has_keys(&self) -> bool {
        self.items.iter().any(|item| item.key.is_some())
    }
}

impl Bracket {
    pub fn opening(self) -> char {
        match self {
            Self::Round => '(',
            Self::Square => '[',
            Self::Curly => '{',
        }
    }

    pub fn closing(self) -> char {
        match self {
            Self::Round => ')',
            Self::Square => ']',
            Self::Curly => '}',
        }
    }
}

impl Item {
    /// The name in the item's key, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.key.as_ref().map(|key| &*key.name)
    }

    /// The offset of the item's key, or of its value if it has no key.
    pub fn start(&self) -> usize {
        self.key.as_ref().map_or(self.value.span.start, |key| key.span.start)
    }

    /// The offset just after the item's comma, or after its value if it has no comma.
    pub fn end(&self) -> usize {
        self.comma.map_or(self.value.span.end, |comma| comma + 1)
    }

    /// Whether `next` follows this item's comma without a space, as the digits after a decimal comma do.
    pub fn touches(&self, next: &Self) -> bool {
        self.end() == next.start()
    }
}
