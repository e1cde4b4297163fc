//! The values in which two scenes differ.

use feelwright_params::{Declared, Kind, Param, ParamPath, Value};
use feelwright_runtime::Scene;

use super::Edit;

/// `None` is for an entry that one of them lacks.
pub struct Difference {
    pub path: ParamPath,
    pub was: Option<Value>,
    pub is: Option<Value>,
    kind: Option<&'static Kind>,
}

impl Difference {
    pub fn reversal(&self) -> Edit {
        self.was.clone().map_or_else(
            || Edit::Remove(self.path.clone()),
            |was| Edit::Set(self.path.clone(), was),
        )
    }

    /// As the file has them, where that is short.
    pub fn summary(&self) -> String {
        let written = |value: &Value| match value {
            Value::Number(number) => Some(number.to_string()),
            Value::Variant(name, _) => Some((*name).to_owned()),
            Value::File(file) => Some(crate::io::paths::file_name(file)),
            Value::List(_) => None,
            _ => Some(self.kind?.written(value)),
        };
        match (&self.was, &self.is) {
            (None, _) => "Added".to_owned(),
            (_, None) => "Removed".to_owned(),
            (Some(was), Some(is)) => written(was)
                .zip(written(is))
                .map_or("Changed".to_owned(), |(was, is)| format!("{was} → {is}")),
        }
    }
}

/// Only those that bear on a run.
pub fn differences(old: &Scene, new: &Scene) -> Vec<Difference> {
    let mut paths = Vec::new();
    compare(
        Some(&old.simulated_values()),
        Some(&new.simulated_values()),
        &ParamPath::default(),
        &mut paths,
    );
    let [old, new] = [old, new].map(Scene::to_value);
    let difference = |path: ParamPath| Difference {
        kind: Scene::record().describe(&new, &path).map(|(_, kind)| kind),
        was: old.get(&path).cloned(),
        is: new.get(&path).cloned(),
        path,
    };
    paths.into_iter().map(difference).collect()
}

fn compare(old: Option<&Value>, new: Option<&Value>, path: &ParamPath, found: &mut Vec<ParamPath>) {
    let (old, new) = match (old, new) {
        _ if old == new => return,
        // Saving a sample moves its files.
        (Some(Value::File(old)), Some(Value::File(new))) if old.is_relative() && new.ends_with(old) => return,
        (Some(Value::Variant(was, _)), Some(Value::Variant(is, _))) if was != is => return found.push(path.clone()),
        (Some(old @ (Value::Record(_) | Value::Named(_) | Value::Variant(..))), Some(new)) => (old, new),
        _ => return found.push(path.clone()),
    };
    for name in new
        .names()
        .into_iter()
        .chain(old.names().into_iter().filter(|name| new.child(name).is_none()))
    {
        compare(old.child(name), new.child(name), &path.child(name), found);
    }
}
