//! The declaration of a struct, or of one variant of an enum.

use crate::{Field, Kind, Value};

/// The declarations of a struct, or of one variant of an enum.
#[derive(Debug)]
#[non_exhaustive]
pub struct Record {
    /// The name that files are written with.
    pub name: &'static str,
    /// The doc comment of the struct or the variant.
    pub doc: &'static str,
    /// Whether the record can live in a file of its own, from which a slot inherits with `from`.
    pub preset: bool,
    /// The parameters, in the order in which they are shown.
    pub fields: Vec<Field>,
    /// The name of the Rust struct or variant, which files may use in place of `name`.
    rust_name: &'static str,
    is_catch_all: bool,
}

impl Record {
    /// A record that is stored under its Rust name. The derive calls this.
    #[doc(hidden)]
    pub fn new(name: &'static str, doc: &'static str, preset: bool, fields: Vec<Field>) -> Self {
        Self {
            name,
            doc,
            preset,
            fields,
            rust_name: name,
            is_catch_all: false,
        }
    }

    /// The variant that stands for any variant which an enum does not have. Its one field holds the text that was
    /// read, and that text is what is written.
    #[doc(hidden)]
    pub fn catch_all(name: &'static str, doc: &'static str) -> Self {
        let mut text = Field::new("text", String::new());
        text.doc = "The text that the file has for it.";
        Self {
            is_catch_all: true,
            ..Self::new(name, doc, false, vec![text])
        }
    }

    /// Whether this record was made by [`Self::catch_all`].
    #[doc(hidden)]
    pub fn is_catch_all(&self) -> bool {
        self.is_catch_all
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

    /// For the record of an enum's variant, that variant with every field at its default.
    pub fn variant(&self) -> Value {
        Value::Variant(self.name, self.defaults())
    }

    /// The name and the default value of each field.
    pub(crate) fn defaults(&self) -> Vec<(&'static str, Value)> {
        let fields = self.fields.iter();
        fields.map(|field| (field.name, field.default.clone())).collect()
    }

    /// The declaration and the kind of the parameter at `path` in `value`, which is a value of this record.
    ///
    /// For an entry of a map, the field is the map's and the kind is the entry's. The entry need not exist yet.
    pub fn describe(&'static self, value: &Value, path: &[String]) -> Option<(&'static Field, &'static Kind)> {
        let (first, rest) = path.split_first()?;
        let mut field = self.field(first)?;
        let mut kind = &field.kind;

        // The value is followed too, since an enum's fields depend on which variant it holds.
        let mut current = value.child(first);
        for name in rest {
            let parent = current?;
            if let Kind::Named(entry_kind) = kind {
                kind = entry_kind;
            } else {
                field = kind.record_of(parent)?.field(name)?;
                kind = &field.kind;
            }
            current = parent.child(name);
        }
        Some((field, kind))
    }
}
