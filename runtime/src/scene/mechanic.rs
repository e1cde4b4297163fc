//! The settings of a game's own mechanics, whose types are only known to the game's program.
//!
//! To presets, a mechanic is a variant of an enum that has one variant for each registered type. So everything that
//! works on parameters works on a mechanic's too. A catch-all variant keeps the text of any other type.

use std::sync::{LazyLock, PoisonError, RwLock};

use feelwright_params::{Declared, Kind, Param, Record, Value};

/// The name of the catch-all variant.
const UNKNOWN: &str = "Unknown";

/// The types that this program has registered. A schema is reached through plain functions, so this is global.
static TYPES: LazyLock<RwLock<RegisteredTypes>> = LazyLock::new(|| RwLock::new(RegisteredTypes::new(Vec::new())));

/// Something that a mechanic measures, which targets can name as `mechanics.NAME.METRIC`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MechanicMetric {
    /// The metric's name in paths, such as `swing_speed`.
    pub name: &'static str,
    /// The metric's unit. It is empty if there is none.
    pub unit: &'static str,
    /// What is measured, as a sentence for the designer.
    pub doc: &'static str,
}

impl MechanicMetric {
    /// A metric's declaration.
    pub const fn new(name: &'static str, unit: &'static str, doc: &'static str) -> Self {
        Self { name, unit, doc }
    }
}

/// What a scene needs to know of a type of mechanic.
#[derive(Clone, Copy)]
pub(crate) struct MechanicType {
    pub record: &'static Record,
    pub metrics: &'static [MechanicMetric],
}

struct RegisteredTypes {
    types: Vec<MechanicType>,
    /// A variant for each type, and then the catch-all.
    variants: &'static [Record],
}

impl RegisteredTypes {
    fn new(types: Vec<MechanicType>) -> Self {
        let as_variant = |record: &Record| Record::new(record.name, record.doc, false, record.fields.clone());
        let mut variants: Vec<Record> = types.iter().map(|each| as_variant(each.record)).collect();
        variants.push(Record::catch_all(
            UNKNOWN,
            "A mechanic whose type this program does not have. It is kept as it is written, and does not run.",
        ));

        // Schemas last as long as the program, which registers a few types once.
        Self {
            types,
            variants: variants.leak(),
        }
    }
}

impl MechanicType {
    /// Lets presets hold this type from now on.
    pub fn register(self) {
        let mut registered = TYPES.write().unwrap_or_else(PoisonError::into_inner);
        let mut types = std::mem::take(&mut registered.types);
        types.push(self);
        *registered = RegisteredTypes::new(types);
    }

    pub fn all() -> Vec<Self> {
        TYPES.read().unwrap_or_else(PoisonError::into_inner).types.clone()
    }

    fn named(name: &str) -> Option<Self> {
        Self::all().into_iter().find(|each| each.record.name == name)
    }
}

/// The settings of one of a game's own [`Mechanic`](crate::Mechanic)s, of any type.
#[derive(Clone, Debug, PartialEq)]
pub struct MechanicSettings(Value);

impl MechanicSettings {
    /// The settings of a registered type, for a scene that is put together in code.
    pub fn new<T: Declared>(settings: &T) -> Self {
        Self(Value::Variant(T::record().name, settings.to_value().into_fields()))
    }

    /// The settings as their own type, or `None` if they are of another.
    pub fn get<T: Declared>(&self) -> Option<T> {
        T::from_value(&self.0).filter(|_| self.type_name() == T::record().name)
    }

    /// The name of the mechanic's type, as its file has it.
    pub fn type_name(&self) -> &str {
        if let Some(text) = self.unknown_text() {
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .next()
                .unwrap_or_default()
        } else if let Value::Variant(name, _) = &self.0 {
            name
        } else {
            ""
        }
    }

    /// Whether this program had registered the mechanic's type when it read the scene. If not, the mechanic does not
    /// run.
    pub fn is_known(&self) -> bool {
        self.mechanic_type().is_some()
    }

    /// What the mechanic measures.
    pub fn metrics(&self) -> &'static [MechanicMetric] {
        self.mechanic_type().map_or(&[], |known| known.metrics)
    }

    pub(crate) fn mechanic_type(&self) -> Option<MechanicType> {
        MechanicType::named(self.type_name()).filter(|_| self.unknown_text().is_none())
    }

    fn unknown_text(&self) -> Option<&str> {
        if let Value::Variant(UNKNOWN, fields) = &self.0
            && let [(_, Value::Text(text))] = fields.as_slice()
        {
            Some(text)
        } else {
            None
        }
    }
}

impl Param for MechanicSettings {
    fn kind() -> Kind {
        Kind::Choice(|| TYPES.read().unwrap_or_else(PoisonError::into_inner).variants)
    }

    fn to_value(&self) -> Value {
        self.0.clone()
    }

    fn from_value(value: &Value) -> Option<Self> {
        matches!(value, Value::Variant(..)).then(|| Self(value.clone()))
    }
}
