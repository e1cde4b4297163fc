//! A number in a scene that solving may change.

use std::ops::RangeInclusive;

use feelwright_params::{Declared, Field, ParamPath, Role, Value, assign};
use feelwright_runtime::Scene;
use feelwright_runtime::physics::Material;

use crate::document::key;

/// What a vector's components are called at the end of a path.
const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// The parts of a scene that have no bearing on how it runs.
const NOT_SIMULATED: [&str; 4] = [
    key!(Scene.takes),
    key!(Scene.targets),
    key!(Scene.tuning),
    key!(Scene.variants),
];

#[derive(Clone, Debug)]
pub struct TunableParam {
    /// The path of the field, without any component.
    pub path: ParamPath,
    /// Which component is meant, if the field is a vector.
    component: Option<usize>,
    field: &'static Field,
    /// The whole field's value.
    value: Value,
    /// The number as the scene has it.
    pub current: f32,
}

impl TunableParam {
    /// Reads a path to a number, or to a vector with `.x`, `.y` or `.z` after it.
    pub fn new(scene: &Value, text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("no parameter is chosen to vary".to_owned());
        }

        // Split off a component, if what comes before it is a vector.
        let mut path: ParamPath = text.parse()?;
        let mut component = None;
        if let Some(Value::Vector(_)) = scene.get(&path.parent())
            && let Some(index) = COMPONENTS.iter().position(|name| *name == path.name())
        {
            component = Some(index);
            path = path.parent();
        }

        let Some(((field, _), value)) = Scene::record().describe(scene, &path).zip(scene.get(&path)) else {
            // Assigning to the path fails with a message that suggests the name which was probably meant.
            let suggestion = assign(Scene::record(), &mut scene.clone(), &format!("{path}=0"), "".as_ref()).err();
            return Err(suggestion.unwrap_or_else(|| format!("there is nothing at `{path}`")));
        };

        let current = number_in(value, component, &path)?;
        Ok(Self {
            path,
            component,
            field,
            value: value.clone(),
            current,
        })
    }

    /// The path of every number that bears on a run.
    pub fn all(scene: &Value) -> Vec<String> {
        let mut paths = Vec::new();
        Scene::record().walk(&mut scene.clone(), &mut |path, field, _| {
            let is_color = field.name == key!(Material.color);
            if field.role == Role::Layout || is_color || NOT_SIMULATED.contains(&path[0].as_str()) {
                return;
            }

            let path = ParamPath::new(path);
            match scene.get(&path) {
                Some(Value::Vector(parts)) => {
                    paths.extend(COMPONENTS.iter().take(parts.len()).map(|name| path.child(name)))
                }
                Some(Value::Number(_) | Value::Integer(_)) => paths.push(path),
                Some(Value::Optional(Some(inner))) if matches!(**inner, Value::Number(_)) => paths.push(path),
                _ => {}
            }
        });
        paths.iter().map(ParamPath::to_string).collect()
    }

    pub fn unit(&self) -> &'static str {
        self.field.unit
    }

    /// The range to search first: the slider's, or else the legal range if that is small, or else one around the value.
    pub fn usual_range(&self) -> RangeInclusive<f32> {
        if let Some(slider) = &self.field.slider {
            return slider.clone();
        }
        let legal = &self.field.range;
        let reach = self.current.abs().max(1.0);
        if legal.end() - legal.start() <= 10.0 * reach {
            legal.clone()
        } else {
            self.current - reach..=self.current + reach
        }
    }

    /// The nearest number that the parameter can be set to, with no more figures than a designer would type.
    pub fn nearest_legal(&self, wanted: f32) -> f32 {
        let rounded = if matches!(self.value, Value::Integer(_)) {
            wanted.round()
        } else {
            format!("{wanted:.4e}").parse().unwrap_or(wanted)
        };

        // Adding zero turns -0 into 0.
        rounded.clamp(*self.field.range.start(), *self.field.range.end()) + 0.0
    }

    /// The whole field's value, with the parameter set to a number.
    pub fn with_number(&self, number: f32) -> Value {
        let mut value = self.value.clone();
        let inner = match &mut value {
            Value::Optional(Some(inner)) => inner,
            plain => plain,
        };
        match inner {
            Value::Vector(parts) => parts[self.component.unwrap_or(0)] = number,
            Value::Integer(count) => *count = number as u32,
            scalar => *scalar = Value::Number(number),
        }
        value
    }
}

/// The number in a field's value, or why it has none that can be varied.
fn number_in(value: &Value, component: Option<usize>, path: &ParamPath) -> Result<f32, String> {
    match value {
        Value::Optional(Some(inner)) => number_in(inner, component, path),
        Value::Optional(None) => Err(format!("`{path}` is switched off; give it a value to start from")),
        Value::Number(number) => Ok(*number),
        Value::Integer(count) => Ok(*count as f32),
        Value::Vector(parts) => {
            let number = component.and_then(|index| parts.get(index)).copied();
            number.ok_or_else(|| format!("`{path}` is several numbers; name one, as in {path}.x"))
        }
        _ => Err(format!("`{path}` is not a number, so it cannot be varied")),
    }
}
