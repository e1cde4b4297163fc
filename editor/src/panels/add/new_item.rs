//! An item that an add menu offers.

use feelwright_params::{Kind, Param, ParamPath, Value};

use crate::document::{Change, ItemKind, Project};
use crate::util::text::sentence;

pub struct NewItem {
    /// The text of its row in the menu.
    pub label: String,
    /// The name that it gets, unless the list has that name already.
    name: String,
    value: Value,
    /// Set if it goes into another list of the same owner, as a comment does when it is offered among states.
    other_list: Option<ItemKind>,
}

impl NewItem {
    pub fn new(label: &str, name: &str, value: &impl Param) -> Self {
        Self {
            label: label.to_owned(),
            name: name.to_owned(),
            value: value.to_value(),
            other_list: None,
        }
    }

    /// Sends the item to its owner's list of a kind, whichever list's menu offers it.
    pub fn in_list_of(self, kind: ItemKind) -> Self {
        Self {
            other_list: Some(kind),
            ..self
        }
    }

    /// The path within the item of a file that is still to be chosen.
    pub fn missing_file(&self) -> Option<ParamPath> {
        blank_file_in(&self.value, &ParamPath::default())
    }

    /// Plans to add the item from the menu of a list. Returns its path too.
    pub fn plan_add(&self, project: &Project, menu_list: &ParamPath) -> (Change, ParamPath) {
        let list = match self.other_list {
            Some(kind) => kind.slot_in(&menu_list.parent()),
            None => menu_list.clone(),
        };
        project.plan_add(&list, &self.name, self.value.clone())
    }
}

fn blank_file_in(value: &Value, path: &ParamPath) -> Option<ParamPath> {
    if let Value::Record(fields) | Value::Variant(_, fields) = value {
        let mut fields = fields.iter();
        return fields.find_map(|(name, inner)| blank_file_in(inner, &path.child(name)));
    }
    (*value == Kind::File.blank()).then(|| path.clone())
}

/// The label and the default value of each variant of an enum. A new variant gets into its menu through this.
pub fn variants<T: Param>() -> Vec<(String, T)> {
    let Kind::Choice(get_variants) = T::kind() else {
        return Vec::new();
    };
    get_variants()
        .iter()
        .filter_map(|variant| {
            let value = T::from_value(&variant.variant())?;
            Some((sentence(variant.name), value))
        })
        .collect()
}
