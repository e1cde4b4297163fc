//! What a declaration says about a parameter.

use std::ops::RangeInclusive;

use crate::Value;

/// A type that presets can hold.
pub trait Param: Sized {
    /// The form that its values take.
    fn kind() -> Kind;
    /// Its value, with every field present.
    fn to_value(&self) -> Value;
    /// `None` when the value is of another kind.
    fn from_value(value: &Value) -> Option<Self>;
}

/// A struct of parameters.
pub trait Declared: Param {
    /// Its declarations.
    fn record() -> &'static Record;
}

/// The form of a value. Records are named by functions so that a type can contain itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// `true` or `false`.
    Bool,
    /// A whole number, zero or more.
    Integer,
    /// A finite number.
    Number,
    /// So many numbers: `(x, y, z)`.
    Vector(usize),
    /// `(low, high)`.
    Span,
    /// `(red, green, blue, alpha)`, in sRGB.
    Color,
    /// Quoted text.
    Text,
    /// A path, relative to the file that holds it.
    File,
    /// `None` or `Some(value)`.
    Optional(Box<Kind>),
    /// `[value, ...]`.
    List(Box<Kind>),
    /// `{"name": value, ...}`, in the order written.
    Named(Box<Kind>),
    /// `(field: value, ...)`.
    Record(fn() -> &'static Record),
    /// One of several variants: `Name` or `Name(field: value, ...)`.
    Choice(fn() -> &'static [Record]),
}

impl Kind {
    /// What a value of this kind is when nothing is said about it.
    pub fn blank(&self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Integer => Value::Integer(0),
            Self::Number => Value::Number(0.0),
            Self::Vector(count) => Value::Vector(vec![0.0; *count]),
            Self::Span => Value::Vector(vec![0.0; 2]),
            Self::Color => Value::Vector(vec![1.0; 4]),
            Self::Text => Value::Text(String::new()),
            Self::File => Value::File(Default::default()),
            Self::Optional(_) => Value::Optional(None),
            Self::List(_) => Value::List(Vec::new()),
            Self::Named(_) => Value::Named(Vec::new()),
            Self::Record(record) => Value::Record(record().defaults()),
            Self::Choice(variants) => variants()[0].variant(),
        }
    }

    /// A value of this kind as a preset holds it.
    pub fn written(&self, value: &Value) -> String {
        crate::write::value("".as_ref(), self, value, "")
    }

    /// The fields that `value`, which is of this kind, has.
    pub fn record_of(&self, value: &Value) -> Option<&'static Record> {
        match (self, value) {
            (Self::Record(record), _) => Some(record()),
            (Self::Choice(variants), Value::Variant(name, _)) => variants().iter().find(|each| each.name == *name),
            _ => None,
        }
    }
}

/// The named things that a text parameter can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Collection {
    /// The scene's materials.
    Materials,
    /// The scene's bodies.
    Bodies,
    /// The scene's collision layers.
    Layers,
    /// The clips of the character's model.
    Clips,
    /// The graph's parameters.
    Parameters,
    /// The graph's states.
    States,
    /// The states inside a transition's source.
    InnerStates,
    /// The graph's bone masks.
    Masks,
    /// The bones of the character's model.
    Bones,
    /// The nodes of the state's blend tree.
    Nodes,
    /// The scene's effects.
    Effects,
    /// The effect's emitters.
    Emitters,
    /// The scene's characters.
    Characters,
    /// The events of the character's clips.
    Events,
    /// The scene's takes.
    Takes,
}

/// What a parameter is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It changes how something behaves.
    Behaviour,
    /// It places one instance, and stays in the scene when the rest becomes a preset.
    Placement,
    /// It only arranges the editor.
    Layout,
}

/// The declaration of one parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name in files and paths.
    pub name: &'static str,
    /// The tooltip.
    pub doc: &'static str,
    /// The form of its values.
    pub kind: Kind,
    /// Its value when a file leaves it out.
    pub default: Value,
    /// The unit of its numbers, or nothing.
    pub unit: &'static str,
    /// What each of its numbers may be.
    pub range: RangeInclusive<f32>,
    /// The usual values, which a slider covers.
    pub slider: Option<RangeInclusive<f32>>,
    /// What its text refers to.
    pub names: Option<Collection>,
    /// What it is for.
    pub role: Role,
}

impl Field {
    #[doc(hidden)]
    pub fn new<T: Param>(name: &'static str, default: T) -> Self {
        Self {
            name,
            doc: "",
            kind: T::kind(),
            default: default.to_value(),
            unit: "",
            range: -1e9..=1e9,
            slider: None,
            names: None,
            role: Role::Behaviour,
        }
    }
}

/// The declarations of a struct, or of one variant of a choice.
#[derive(Debug)]
#[non_exhaustive]
pub struct Record {
    /// Its name in files.
    pub name: &'static str,
    /// What it is.
    pub doc: &'static str,
    /// Whether it can live in a file of its own, which a slot takes with `from`.
    pub preset: bool,
    /// Its parameters, in the order shown.
    pub fields: Vec<Field>,
    /// The name of the Rust struct or variant, which files may use in place of `name`.
    rust_name: &'static str,
}

impl Record {
    #[doc(hidden)]
    pub fn new(name: &'static str, doc: &'static str, preset: bool, fields: Vec<Field>) -> Self {
        Self {
            name,
            doc,
            preset,
            fields,
            rust_name: name,
        }
    }

    /// Sets the name that files are written with. The derive calls this for `#[param(stored_as = "...")]`.
    #[doc(hidden)]
    pub fn stored_as(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Whether a file may call this record `name`: its stored name and its Rust name both load.
    #[doc(hidden)]
    pub fn accepts_name(&self, name: &str) -> bool {
        name == self.name || name == self.rust_name
    }

    /// The field of that name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// This variant with every field at its default.
    pub fn variant(&self) -> Value {
        Value::Variant(self.name, self.defaults())
    }

    pub(crate) fn defaults(&self) -> Vec<(&'static str, Value)> {
        self.fields
            .iter()
            .map(|field| (field.name, field.default.clone()))
            .collect()
    }

    /// The declaration behind a path into `value`, which is one of these records. For an entry of a named
    /// collection, the field is the collection's and the kind is the entry's.
    pub fn describe(&'static self, value: &Value, path: &[String]) -> Option<(&'static Field, &'static Kind)> {
        let (first, rest) = path.split_first()?;
        let mut field = self.field(first)?;
        let (mut kind, mut value) = (&field.kind, value.child(first));
        for step in rest {
            if let Kind::Named(entry) = kind {
                kind = entry;
            } else {
                field = kind.record_of(value?)?.field(step)?;
                kind = &field.kind;
            }
            value = value?.child(step);
        }
        Some((field, kind))
    }
}
