//! A number in a scene that solving may change.

use std::ops::RangeInclusive;

use feelwright_params::{Declared, Field, ParamPath, Role, Value, assign};
use feelwright_runtime::Scene;

const PARTS: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Clone, Debug)]
pub struct TunableParam {
    pub path: ParamPath,
    /// Of a vector.
    part: Option<usize>,
    field: &'static Field,
    value: Value,
    pub now: f32,
}

impl TunableParam {
    /// A path to a number, or to a vector with `.x`, `.y` or `.z` after it.
    pub fn new(scene: &Value, text: &str) -> Result<Self, String> {
        let whole: ParamPath = text.parse().map_err(|cause| {
            if text.is_empty() {
                "no parameter is chosen to vary".to_owned()
            } else {
                cause
            }
        })?;
        let part = PARTS
            .iter()
            .position(|it| *it == whole.name())
            .filter(|_| matches!(scene.get(&whole.parent()), Some(Value::Vector(_))));
        let path = if part.is_some() { whole.parent() } else { whole };
        let Some(((field, _), value)) = Scene::record().describe(scene, &path).zip(scene.get(&path)) else {
            let suggestion = assign(Scene::record(), &mut scene.clone(), &format!("{path}=0"), "".as_ref()).err();
            return Err(suggestion.unwrap_or_else(|| format!("there is nothing at `{path}`")));
        };
        let now = match (
            if let Value::Optional(Some(inner)) = value {
                &**inner
            } else {
                value
            },
            part,
        ) {
            (Value::Number(number), _) => *number,
            (Value::Integer(count), _) => *count as f32,
            (Value::Vector(parts), Some(part)) if part < parts.len() => parts[part],
            (Value::Vector(_), _) => return Err(format!("`{path}` is several numbers; name one, as in {path}.x")),
            (Value::Optional(None), _) => {
                return Err(format!("`{path}` is switched off; give it a value to start from"));
            }
            _ => return Err(format!("`{path}` is not a number, so it cannot be varied")),
        };
        Ok(Self {
            path,
            part,
            field,
            value: value.clone(),
            now,
        })
    }

    /// The paths of all that bear on a run.
    pub fn all(scene: &Value) -> Vec<String> {
        let mut paths = Vec::new();
        Scene::record().walk(&mut scene.clone(), &mut |path, field, _| {
            if field.role != Role::Layout
                && !["takes", "targets", "camera"].contains(&path[0].as_str())
                && field.name != "color"
            {
                match scene.get(path) {
                    Some(Value::Vector(parts)) => {
                        paths.extend(PARTS.iter().take(parts.len()).map(|it| ParamPath::new(path).child(it)))
                    }
                    Some(Value::Number(_) | Value::Integer(_)) => paths.push(ParamPath::new(path)),
                    Some(Value::Optional(Some(inner))) if matches!(**inner, Value::Number(_)) => {
                        paths.push(ParamPath::new(path))
                    }
                    _ => {}
                }
            }
        });
        paths.iter().map(ParamPath::to_string).collect()
    }

    pub fn unit(&self) -> &'static str {
        self.field.unit
    }

    /// Where to look first.
    pub fn usual(&self) -> RangeInclusive<f32> {
        let (legal, reach) = (&self.field.range, self.now.abs().max(1.0));
        let around = || {
            if legal.end() - legal.start() <= 10.0 * reach {
                legal.clone()
            } else {
                self.now - reach..=self.now + reach
            }
        };
        self.field.slider.clone().unwrap_or_else(around)
    }

    /// The nearest that it can be set to, with no more figures than a designer would type.
    pub fn nearest(&self, wanted: f32) -> f32 {
        let rounded = if matches!(self.value, Value::Integer(_)) {
            wanted.round()
        } else {
            format!("{wanted:.4e}").parse().unwrap_or(wanted)
        };
        rounded.clamp(*self.field.range.start(), *self.field.range.end()) + 0.0
    }

    /// The value at its path, with it set to a number.
    pub fn set_to(&self, number: f32) -> Value {
        let mut value = self.value.clone();
        match if let Value::Optional(Some(inner)) = &mut value {
            &mut **inner
        } else {
            &mut value
        } {
            Value::Vector(parts) => parts[self.part.unwrap_or(0)] = number,
            Value::Integer(count) => *count = number as u32,
            other => *other = Value::Number(number),
        }
        value
    }
}
