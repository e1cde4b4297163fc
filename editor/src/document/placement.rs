//! Moving, turning and sizing things, and putting new ones in the scene.

use std::path::Path;

use feelwright_params::{FileRef, Param, ParamPath, Problem, Value};
use feelwright_runtime::PresetKind;
use feelwright_runtime::physics::{Body, BodyKind, Shape};
use glam::{EulerRot, Quat, Vec3};

use super::{Change, Edit, ItemKind, Project};
use crate::io::paths;
use crate::util::text::counted;
use crate::util::with;

/// Something that has a place in the world, as it was authored.
#[derive(Clone)]
pub struct Placement {
    /// Of the record that has its position.
    path: ParamPath,
    value: Value,
    pub position: Vec3,
    pub rotation: Quat,
}

/// To a tenth of a millimetre, so that no float noise is saved.
fn tidy(vector: Vec3) -> [f32; 3] {
    vector
        .to_array()
        .map(|it| (f64::from(it) * 1e4).round() as f32 / 1e4 + 0.0)
}

pub fn turn_of(degrees: [f32; 3]) -> Quat {
    let [x, y, z] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, z, y, x)
}

impl Placement {
    fn field<T: Param>(&self, name: &str) -> Option<T> {
        T::from_value(self.value.child(name)?)
    }

    pub fn moved_to(&self, position: Vec3) -> Edit {
        Edit::set(self.path.child("position"), &tidy(position))
    }

    /// About a point. A character turns only about the vertical.
    pub fn turned(&self, pivot: Vec3, axis: Vec3, degrees: f32) -> Vec<Edit> {
        let turn = Quat::from_axis_angle(axis, degrees.to_radians());
        let (z, y, x) = (turn * self.rotation).to_euler(EulerRot::ZYX);
        let mut angles = Vec3::new(x, y, z).map(|it| (it.to_degrees() * 100.0).round() / 100.0);
        // A yaw past a quarter turn would otherwise be written as two half turns and a smaller one.
        if angles.x.abs() == 180.0 && angles.z.abs() == 180.0 {
            angles = Vec3::Y * (180.0_f32.copysign(angles.y) - angles.y);
        }
        let own = match self.field::<f32>("facing") {
            Some(facing) => Edit::set(
                self.path.child("facing"),
                &tidy(Vec3::splat(facing + degrees * axis.y))[0],
            ),
            None => Edit::set(self.path.child("rotation"), &tidy(angles)),
        };
        vec![own, self.moved_to(pivot + turn * (self.position - pivot))]
    }

    /// Along its own axes. What cannot be stretched takes the factor that is furthest from 1.
    pub fn scaled(&self, factors: Vec3) -> Vec<Edit> {
        let character = self
            .field::<f32>("scale")
            .map(|it| Edit::set(self.path.child("scale"), &times(it, evenly(factors))));
        let shape = self
            .field("shape")
            .map(|it| Edit::set(self.path.child("shape"), &stretched(it, factors)));
        character.into_iter().chain(shape).collect()
    }
}

fn evenly(factors: Vec3) -> f32 {
    factors
        .to_array()
        .into_iter()
        .max_by(|one, other| one.ln().abs().total_cmp(&other.ln().abs()))
        .unwrap_or(1.0)
}

/// To four figures.
fn times(value: f32, factor: f32) -> f32 {
    format!("{:.3e}", value * factor).parse().unwrap_or(value)
}

fn stretched(mut shape: Shape, factors: Vec3) -> Shape {
    let stretch = |vector: &mut [f32; 3]| *vector = tidy(Vec3::from(*vector) * factors);
    match &mut shape {
        Shape::Box { size } => *size = tidy((Vec3::from(*size) * factors).max(Vec3::splat(0.001))),
        Shape::Sphere { radius: size } | Shape::Mesh { scale: size, .. } => *size = times(*size, evenly(factors)),
        Shape::Capsule { radius, length } => {
            (*radius, *length) = (times(*radius, evenly(factors.with_y(1.0))), times(*length, factors.y))
        }
        Shape::Hull { points } => points.iter_mut().for_each(stretch),
        Shape::Compound { parts } => {
            for part in parts {
                stretch(&mut part.position);
                part.shape = stretched(
                    part.shape.clone(),
                    (turn_of(part.rotation).inverse() * factors)
                        .abs()
                        .max(Vec3::splat(factors.min_element())),
                );
            }
        }
        _ => {}
    }
    shape
}

impl Project {
    pub fn placed(&self, entry: &ParamPath) -> Option<Placement> {
        let path = match ItemKind::at(entry) {
            ItemKind::Body | ItemKind::Effect | ItemKind::Character | ItemKind::Crowd => entry.clone(),
            ItemKind::Heap => entry.child("body"),
            _ => return None,
        };
        let mut placed = Placement {
            value: self.value(&path).filter(|_| self.owns(&path))?.clone(),
            path,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
        };
        placed.position = placed.field::<[f32; 3]>("position")?.into();
        placed.rotation =
            turn_of(
                placed
                    .field("rotation")
                    .unwrap_or([0.0, placed.field("facing").unwrap_or(0.0), 0.0]),
            );
        Some(placed)
    }

    /// Copies of some entries, each a step further on and turned further about the vertical.
    pub fn array(&self, entries: &[ParamPath], copies: u32, step: Vec3, degrees: f32) -> (Change, Vec<ParamPath>) {
        let (mut edits, mut made) = (Vec::new(), Vec::new());
        for (entry, own, value) in entries
            .iter()
            .filter(|it| self.can_remove(it))
            .filter_map(|it| Some((it, self.placed(it)?, self.value(it)?)))
        {
            let (stem, mut position) = (
                entry.name().trim_end_matches(|it: char| it.is_ascii_digit()).trim_end(),
                own.position,
            );
            for copy in 1..=copies {
                let names = (2..).map(|number| entry.parent().child(format!("{stem} {number}").trim_start()));
                let Some(path) = names
                    .into_iter()
                    .find(|it| self.value(it).is_none() && !made.contains(it))
                else {
                    continue;
                };
                position += Quat::from_rotation_y((degrees * (copy - 1) as f32).to_radians()) * step;
                let (mut value, moved) = (
                    value.clone(),
                    Placement {
                        position,
                        ..own.clone()
                    },
                );
                for edit in moved
                    .turned(position, Vec3::Y, degrees * copy as f32)
                    .into_iter()
                    .skip(usize::from(degrees == 0.0))
                {
                    let Edit::Set(field, new) = edit else { continue };
                    value
                        .get_mut(&field[entry.len()..])
                        .into_iter()
                        .for_each(|it| it.clone_from(&new));
                }
                edits.push(Edit::Set(path.clone(), value));
                made.push(path);
            }
        }
        (
            Change {
                label: format!("Array of {}", counted(made.len(), "item")),
                edits,
            },
            made,
        )
    }

    /// A static body of a model's triangles.
    pub fn plan_add_level(&mut self, file: &Path) -> Result<(Change, ParamPath), Problem> {
        self.loader.model(file)?;
        let body = with!(Body {
            kind: BodyKind::Static,
            shape: Shape::Mesh {
                model: FileRef(file.to_owned()),
                scale: 1.0
            }
        });
        Ok(self.plan_add(&ParamPath::new(["bodies"]), &paths::file_stem(file), body.to_value()))
    }

    /// An entry that takes a preset, at a point or on a body. One that the scene has already is used again for that.
    pub fn plan_link(
        &mut self,
        file: &Path,
        at: Option<Vec3>,
        body: Option<&str>,
    ) -> Result<(Change, ParamPath), Problem> {
        let list = match self.loader.open(file)?.kind {
            PresetKind::Material => "materials",
            PresetKind::Effect => "effects",
            PresetKind::Character => "characters",
            PresetKind::Take => "takes",
            _ => {
                return Err(Problem::in_file(
                    file,
                    "only a material, an effect, a character, a take or a model can be added to a scene; open this one instead",
                ));
            }
        };
        let (list, stem) = (ParamPath::new([list]), paths::file_stem(file));
        let names = self.value(&list).map(Value::names).unwrap_or_default();
        let known = names
            .into_iter()
            .map(|it| list.child(it))
            .find(|it| ItemKind::at(it) == ItemKind::Material && self.origin(it).as_deref() == Some(file));
        let path = known
            .clone()
            .unwrap_or_else(|| list.child(&self.free_name(&list, &stem)));
        let mut edits: Vec<_> = known
            .is_none()
            .then(|| Edit::Link(path.clone(), file.to_owned()))
            .into_iter()
            .collect();
        edits.extend(match ItemKind::at(&path) {
            ItemKind::Material => body
                .filter(|it| self.scene().bodies.get(it).is_some())
                .map(|it| Edit::set(ParamPath::new(["bodies", it, "material"]), &path.name().to_owned())),
            ItemKind::Take => None,
            _ => Some(Edit::set(
                path.child("position"),
                &tidy((at.unwrap_or(self.free_spot()) * 100.0).round() / 100.0),
            )),
        });
        Ok((
            Change {
                label: format!("Add {}", path.name()),
                edits,
            },
            path,
        ))
    }
}
