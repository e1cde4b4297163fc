//! Moving, turning and scaling items in the world, and finding room for new ones.

use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::meshes::Prop;
use feelwright_runtime::particles::{Effect, Mount};
use feelwright_runtime::physics::{Body, BodyKind, Ramp, Shape, Stairs};
use feelwright_runtime::{CameraZone, Character, Heap};
use glam::{EulerRot, Quat, Vec3, Vec3Swizzles};

use super::copies::CopiedItem;
use super::naming::numbered_names;
use super::{Change, Edit, ItemKind, Project, key};
use crate::util::text::counted;

/// The spacing of the grid on which new items are put, in metres. It leaves room for a character.
const SPOT_SPACING: f32 = 1.5;

/// The columns of that grid along X, from the middle outwards.
const SPOT_COLUMNS: [f32; 9] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0];
const SPOT_ROWS: u8 = 20;

/// The gap between a copied body and its original, in metres.
const COPY_GAP: f32 = 0.1;

/// The search for room for a copy gives up after this many of its widths.
const MAX_COPY_STEPS: u8 = 100;

/// The thinnest that scaling makes a box, in metres.
const MIN_BOX_SIDE: f32 = 0.001;

/// Where an item starts in the world, or where a prop sits on its bone, as it was authored.
///
/// Bodies, effects, characters and crowds use the same keys for what they have of a position, a rotation and a size.
#[derive(Clone)]
pub struct Placement {
    /// The path of the record that has the position.
    path: ParamPath,
    value: Value,
    pub position: Vec3,
    pub rotation: Quat,
}

impl Placement {
    fn new(path: ParamPath, value: Value) -> Option<Self> {
        let position: [f32; 3] = field(&value, position_key(&path))?;

        // A character has only a facing, about the vertical.
        let facing = field(&value, key!(Character.facing)).unwrap_or(0.0);
        let degrees = field(&value, key!(Body.rotation)).unwrap_or([0.0, facing, 0.0]);
        Some(Self {
            path,
            value,
            position: position.into(),
            rotation: rotation_from_degrees(degrees),
        })
    }

    /// The placement of an item at a path, which need not be in the scene yet.
    fn of_item(item: &ParamPath, value: &Value) -> Option<Self> {
        let kind = ItemKind::at(item);
        if kind == ItemKind::Heap {
            Self::new(item.child(key!(Heap.body)), value.child(key!(Heap.body))?.clone())
        } else if matches!(
            kind,
            ItemKind::Body | ItemKind::Effect | ItemKind::Character | ItemKind::Crowd | ItemKind::CameraZone
        ) {
            Self::new(item.clone(), value.clone())
        } else {
            None
        }
    }

    /// Whether the position is measured from a body or a bone, and not from the world's origin.
    fn is_mounted(&self) -> bool {
        field(&self.value, key!(Effect.mount)).is_some_and(|mount: Mount| mount != Mount::World)
    }

    pub fn moved_to(&self, position: Vec3) -> Edit {
        Edit::set(self.path.child(position_key(&self.path)), &without_noise(position))
    }

    /// The edits that turn the item about an axis through a pivot.
    pub fn turned(&self, pivot: Vec3, axis: Vec3, degrees: f32) -> Vec<Edit> {
        let turn = Quat::from_axis_angle(axis, degrees.to_radians());
        let mut edits = Vec::from_iter(self.turned_in_place(axis, degrees));
        edits.push(self.moved_to(pivot + turn * (self.position - pivot)));
        edits
    }

    /// Whether the item is a camera zone, which always lies along the world's axes.
    fn is_camera_zone(&self) -> bool {
        ItemKind::at(&self.path) == ItemKind::CameraZone
    }

    fn turned_in_place(&self, axis: Vec3, degrees: f32) -> Option<Edit> {
        if self.is_camera_zone() {
            return None;
        }

        // A character turns only about the vertical.
        if let Some(facing) = field::<f32>(&self.value, key!(Character.facing)) {
            let [facing, ..] = without_noise(Vec3::splat(facing + degrees * axis.y));
            return Some(Edit::set(self.path.child(key!(Character.facing)), &facing));
        }

        let rotation = Quat::from_axis_angle(axis, degrees.to_radians()) * self.rotation;
        let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
        let mut angles = Vec3::new(x, y, z).map(|radians| (radians.to_degrees() * 100.0).round() / 100.0);

        // A yaw past a quarter turn would otherwise be written as two half turns and a smaller one.
        if angles.x.abs() == 180.0 && angles.z.abs() == 180.0 {
            angles = Vec3::Y * (180.0_f32.copysign(angles.y) - angles.y);
        }
        Some(Edit::set(self.path.child(key!(Body.rotation)), &without_noise(angles)))
    }

    /// The edits that scale the item along its own axes.
    pub fn scaled(&self, factors: Vec3) -> Vec<Edit> {
        let mut edits = Vec::new();
        if let Some(scale) = field(&self.value, key!(Character.scale)) {
            let scale = scale_size(scale, uniform_factor(factors));
            edits.push(Edit::set(self.path.child(key!(Character.scale)), &scale));
        }
        if let Some(mut shape) = field(&self.value, key!(Body.shape)) {
            scale_shape(&mut shape, factors);
            edits.push(Edit::set(self.path.child(key!(Body.shape)), &shape));
        }
        if let Some(size) = field::<[f32; 3]>(&self.value, key!(CameraZone.size)).filter(|_| self.is_camera_zone()) {
            let size = (Vec3::from(size) * factors).max(Vec3::splat(MIN_BOX_SIDE));
            edits.push(Edit::set(self.path.child(key!(CameraZone.size)), &without_noise(size)));
        }
        edits
    }
}

impl Project {
    /// An item's placement, if it has one that can be edited.
    pub fn placement(&self, item: &ParamPath) -> Option<Placement> {
        Placement::of_item(item, self.value(item)?).filter(|placement| self.owns(&placement.path))
    }

    /// A prop's placement in the space of its bone, if it can be edited.
    pub fn prop_placement(&self, prop: &ParamPath) -> Option<Placement> {
        Placement::new(prop.clone(), self.value(prop)?.clone()).filter(|placement| self.owns(&placement.path))
    }

    /// The edits that move copies along X, all by the same distance, until none is where another item is.
    ///
    /// Each copy comes with its path. `body_width` is how far the bodies among them reach along X together.
    pub(super) fn move_aside_edits(&self, copies: &[(&ParamPath, &CopiedItem)], body_width: f32) -> Vec<Edit> {
        let placements = copies
            .iter()
            .filter_map(|(path, item)| Placement::of_item(path, &item.value));
        let placements: Vec<_> = placements.filter(|placement| !placement.is_mounted()).collect();

        // One step is the width of all the copies. What is not a body is given the room of a character.
        let xs = || placements.iter().map(|placement| placement.position.x);
        let spread = xs().fold(f32::MIN, f32::max) - xs().fold(f32::MAX, f32::min);
        let is_body = |placement: &Placement| placement.value.child(key!(Body.shape)).is_some();
        let width = if body_width > 0.0 && placements.iter().all(is_body) {
            body_width + COPY_GAP
        } else {
            (body_width + COPY_GAP).max(spread + SPOT_SPACING)
        };
        let step = round_to_centimetres(Vec3::X * width);

        let occupied = self.item_positions();
        let clearance = width.min(SPOT_SPACING) / 2.0;
        let is_free = |offset: &Vec3| {
            let is_clear = |spot: Vec3| occupied.iter().all(|other| other.distance(spot) > clearance);
            placements
                .iter()
                .all(|placement| is_clear(placement.position + *offset))
        };
        let offset = (0..MAX_COPY_STEPS)
            .map(|steps| step * f32::from(steps))
            .find(is_free)
            .unwrap_or(step);
        placements
            .iter()
            .map(|placement| placement.moved_to(placement.position + offset))
            .collect()
    }

    /// Where each of the scene's items starts.
    fn item_positions(&self) -> Vec<Vec3> {
        let scene = self.scene();
        let mut positions: Vec<_> = scene.bodies.values().map(|body| body.position).collect();
        positions.extend(scene.heaps.values().map(|heap| heap.body.position));
        positions.extend(scene.characters.values().map(|character| character.position));
        positions.extend(scene.crowds.values().map(|crowd| crowd.position));
        positions.extend(scene.effects.values().map(|effect| effect.position));
        positions.into_iter().map(Vec3::from).collect()
    }

    /// Plans copies of some items, each a step further on and turned further about the vertical. Returns their paths too.
    pub fn plan_array(&self, items: &[ParamPath], copies: u32, step: Vec3, degrees: f32) -> (Change, Vec<ParamPath>) {
        let mut edits = Vec::new();
        let mut made = Vec::new();

        for item in items.iter().filter(|item| self.can_remove(item)) {
            let Some(placement) = self.placement(item) else {
                continue;
            };
            let Some(original) = self.copy_item(item) else { continue };

            let mut position = placement.position;
            for copy in 1..=copies {
                let path = self.next_copy_path(item, &made);
                let Some(copy_placement) = Placement::of_item(&path, &original.value) else {
                    continue;
                };

                // The step turns with the copies, which bends the row.
                position += Quat::from_rotation_y((degrees * (copy - 1) as f32).to_radians()) * step;
                let mut placing = vec![copy_placement.moved_to(position)];
                if degrees != 0.0 {
                    placing.extend(copy_placement.turned_in_place(Vec3::Y, degrees * copy as f32));
                }

                // Each edit reads the whole document again, so a copy with no links is written in one.
                if original.is_linked() {
                    edits.push(original.added_at(&path));
                    edits.extend(placing);
                } else {
                    let mut value = original.value.clone();
                    for edit in placing {
                        set_inside(&mut value, &path, edit);
                    }
                    edits.push(Edit::Set(path.clone(), value));
                }
                made.push(path);
            }
        }
        edits.extend(self.seed_edits(&made));

        let label = format!("Array of {}", counted(made.len(), "item"));
        (Change { label, edits }, made)
    }

    /// A free path for a copy of an item. The copies of "step 1" are "step 2" and so on.
    fn next_copy_path(&self, item: &ParamPath, taken: &[ParamPath]) -> ParamPath {
        let stem = item
            .name()
            .trim_end_matches(|letter: char| letter.is_ascii_digit())
            .trim_end();
        let mut paths = numbered_names(stem).map(|name| item.parent().child(name.trim_start()));
        paths
            .find(|path| self.value(path).is_none() && !taken.contains(path))
            .unwrap_or_default()
    }

    /// The nearest place on the ground, in front of the origin, with nothing standing on it.
    pub fn free_spot(&self) -> Vec3 {
        let scene = self.scene();
        let bodies = scene.bodies.values().filter(|body| body.kind != BodyKind::Static);
        let mut occupied: Vec<_> = bodies.map(|body| body.position).collect();
        occupied.extend(scene.characters.values().map(|character| character.position));
        occupied.extend(scene.effects.values().map(|effect| effect.position));

        // A little over one spacing, so that the neighbours of an occupied spot are passed over too.
        let clearance = SPOT_SPACING * 1.05;
        let is_free = |spot: &Vec3| {
            occupied
                .iter()
                .all(|other| Vec3::from(*other).xz().distance(spot.xz()) > clearance)
        };
        let spots_in_row = |row: u8| SPOT_COLUMNS.map(|column| Vec3::new(column, 0.0, row.into()) * SPOT_SPACING);
        (0..SPOT_ROWS).flat_map(spots_in_row).find(is_free).unwrap_or_default()
    }
}

/// The field that has the position of the record at a path.
fn position_key(record: &ParamPath) -> &'static str {
    if ItemKind::at(record) == ItemKind::Prop {
        key!(Prop.offset)
    } else {
        key!(Body.position)
    }
}

fn field<T: Param>(record: &Value, key: &str) -> Option<T> {
    T::from_value(record.child(key)?)
}

/// Makes an edit that sets one of an item's fields in a detached copy of the item's value.
fn set_inside(copy: &mut Value, item: &ParamPath, edit: Edit) {
    if let Edit::Set(path, value) = edit
        && let Some(field) = copy.get_mut(&path[item.len()..])
    {
        *field = value;
    }
}

/// Rounds to four decimals, a tenth of a millimetre, so that no float noise is saved. Adding zero turns -0 into 0.
pub(super) fn without_noise(vector: Vec3) -> [f32; 3] {
    vector
        .to_array()
        .map(|part| (f64::from(part) * 1e4).round() as f32 / 1e4 + 0.0)
}

pub(super) fn round_to_centimetres(position: Vec3) -> Vec3 {
    (position * 100.0).round() / 100.0
}

/// A rotation as files give it: degrees about the world's X, then Y, then Z.
fn rotation_from_degrees(degrees: [f32; 3]) -> Quat {
    let [x, y, z] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, z, y, x)
}

/// The factor for what cannot be stretched along one axis: of the three, the furthest from 1.
fn uniform_factor(factors: Vec3) -> f32 {
    let by_distance_from_one = |a: &f32, b: &f32| a.ln().abs().total_cmp(&b.ln().abs());
    factors
        .to_array()
        .into_iter()
        .max_by(by_distance_from_one)
        .unwrap_or(1.0)
}

/// A product, rounded to four significant figures.
fn scale_size(size: f32, factor: f32) -> f32 {
    format!("{:.3e}", size * factor).parse().unwrap_or(size)
}

fn scale_shape(shape: &mut Shape, factors: Vec3) {
    let scale_point = |point: [f32; 3]| without_noise(Vec3::from(point) * factors);

    match shape {
        Shape::Box { size } => *size = without_noise((Vec3::from(*size) * factors).max(Vec3::splat(MIN_BOX_SIDE))),
        Shape::Sphere { radius: size } | Shape::Mesh { scale: size, .. } => {
            *size = scale_size(*size, uniform_factor(factors));
        }
        Shape::Capsule { radius, length } => {
            *radius = scale_size(*radius, uniform_factor(factors.with_y(1.0)));
            *length = scale_size(*length, factors.y);
        }
        Shape::Hull { points } => {
            for point in points {
                *point = scale_point(*point);
            }
        }
        Shape::Ramp(Ramp {
            length, height, width, ..
        })
        | Shape::Stairs(Stairs {
            length, height, width, ..
        }) => {
            let size = Vec3::new(*length, *height, *width) * factors;
            [*length, *height, *width] = without_noise(size.max(Vec3::splat(MIN_BOX_SIDE)));
        }
        Shape::Compound { parts } => {
            for part in parts {
                // A part cannot be sheared, so the factors are only turned into its axes. That is exact at right angles.
                let own_factors = (rotation_from_degrees(part.rotation).inverse() * factors).abs();
                part.position = scale_point(part.position);
                scale_shape(&mut part.shape, own_factors.max(Vec3::splat(factors.min_element())));
            }
        }
        // The enum may grow. A shape that is not known here keeps its size.
        _ => {}
    }
}
