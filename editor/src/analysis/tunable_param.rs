//! A number in a scene that solving may change.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use feelwright_params::{Declared, Field, ParamPath, Role, Value, assign};
use feelwright_runtime::Scene;
use feelwright_runtime::physics::Material;
use feelwright_runtime::tuning::Bounds;

use crate::document::wording::{SEPARATOR, field_words, item_words};
use crate::document::{ItemKind, key};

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
    /// The path as it was given, with any component.
    pub text: String,
    /// What the inspector calls it, after its owner: "hero › Controller › Top speed".
    pub words: String,
    /// The path of the field, without any component.
    pub path: ParamPath,
    /// Which component is meant, if the field is a vector.
    component: Option<usize>,
    field: &'static Field,
    /// The whole field's value.
    value: Value,
    /// The number as the scene has it.
    pub current: f32,
    /// The values that it may be given.
    pub bounds: RangeInclusive<f32>,
}

impl TunableParam {
    /// Reads a path to a number, or to a vector with `.x`, `.y` or `.z` after it.
    pub fn new(scene: &Value, text: &str) -> Result<Self, String> {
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
        let mut words = vec![item_words(&ItemKind::around(&path)), field_words(scene, &path)];
        words.extend(component.map(|index| COMPONENTS[index].to_uppercase()));
        Ok(Self {
            words: words.join(SEPARATOR),
            text: text.to_owned(),
            bounds: field.range.clone(),
            path,
            component,
            field,
            value: value.clone(),
            current,
        })
    }

    /// The same parameter, kept within some bounds as well as its legal range.
    pub fn within(mut self, bounds: Option<&Bounds>) -> Result<Self, String> {
        let Some(bounds) = bounds else { return Ok(self) };
        let legal = &self.field.range;
        let least = bounds.least.map_or(*legal.start(), |least| least.max(*legal.start()));
        let most = bounds.most.map_or(*legal.end(), |most| most.min(*legal.end()));
        if least > most {
            return Err(format!(
                "`{}` has no value that is at least {least} and at most {most}",
                self.text
            ));
        }
        self.bounds = least..=most;
        Ok(self)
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

    /// Whether the number only says where something is.
    pub fn is_placement(&self) -> bool {
        self.field.role == Role::Placement
    }

    /// A value with the parameter's unit.
    pub fn written(&self, value: f32) -> String {
        format!("{value} {}", self.unit()).trim_end().to_owned()
    }

    /// The value that a search starts from: the present one, or the nearest bound.
    pub fn start(&self) -> f32 {
        self.current.clamp(*self.bounds.start(), *self.bounds.end())
    }

    /// The range to search first: the slider's, or else the legal range if that is small, or else one around the value.
    /// A bound that has been set takes the place of that end.
    pub fn usual_range(&self) -> RangeInclusive<f32> {
        let legal = &self.field.range;
        let reach = self.current.abs().max(1.0);
        let usual = match &self.field.slider {
            Some(slider) => slider.clone(),
            None if legal.end() - legal.start() <= 10.0 * reach => legal.clone(),
            None => self.current - reach..=self.current + reach,
        };

        // With only one bound set, the range keeps its width if that bound would leave nothing of it.
        let width = usual.end() - usual.start();
        let least = Some(*self.bounds.start()).filter(|least| least != legal.start());
        let most = Some(*self.bounds.end()).filter(|most| most != legal.end());
        match (least, most) {
            (Some(least), Some(most)) => least..=most,
            (Some(least), None) if least >= *usual.end() => least..=least + width,
            (None, Some(most)) if most <= *usual.start() => most - width..=most,
            (least, most) => least.unwrap_or(*usual.start())..=most.unwrap_or(*usual.end()),
        }
    }

    pub fn usual_width(&self) -> f32 {
        let usual = self.usual_range();
        usual.end() - usual.start()
    }

    /// A value, moved by a share of the usual range as far as the bounds allow. A whole number moves by at least 1.
    pub fn nudged(&self, value: f32, share: f32) -> f32 {
        let least_distance = if matches!(self.value, Value::Integer(_)) {
            1.0
        } else {
            0.0
        };
        let distance = (share.abs() * self.usual_width()).max(least_distance);
        self.nearest_legal(value + distance.copysign(share))
    }

    /// The nearest number that the parameter can be set to, with no more figures than a designer would type.
    pub fn nearest_legal(&self, wanted: f32) -> f32 {
        let rounded = if matches!(self.value, Value::Integer(_)) {
            wanted.round()
        } else {
            format!("{wanted:.4e}").parse().unwrap_or(wanted)
        };

        // Adding zero turns -0 into 0.
        rounded.clamp(*self.bounds.start(), *self.bounds.end()) + 0.0
    }

    /// The whole value of each field, with some parameters set to numbers. Two may be components of one field.
    pub fn fields_with<'a>(numbers: impl Iterator<Item = (&'a Self, f32)>) -> Vec<(ParamPath, Value)> {
        let mut fields = BTreeMap::new();
        for (param, number) in numbers {
            param.set_in(
                fields.entry(param.path.clone()).or_insert_with(|| param.value.clone()),
                number,
            );
        }
        fields.into_iter().collect()
    }

    fn set_in(&self, field: &mut Value, number: f32) {
        let inner = match field {
            Value::Optional(Some(inner)) => inner,
            plain => plain,
        };
        match inner {
            Value::Vector(parts) => parts[self.component.unwrap_or(0)] = number,
            Value::Integer(count) => *count = number as u32,
            scalar => *scalar = Value::Number(number),
        }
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
