//! The static bodies that levels are built from. Each is put on the ground where nothing else stands.

use feelwright_runtime::physics::{Body, BodyKind, Ramp, Shape, Stairs};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::new_item::NewItem;
use crate::ui::PanelContext;
use crate::util::with;

/// The spacing of the places that are tried for a piece, in metres.
const SPOT_SPACING: f32 = 1.0;

/// How many of those places are tried in each direction from the origin.
const SEARCH_STEPS: i8 = 20;

/// The room that is left around a piece, in metres. A character fits through it.
const CLEARANCE: f32 = 0.75;

/// A body is in the way if any of it is between these heights, in metres. A floor is below them.
const OBSTACLE_HEIGHTS: [f32; 2] = [0.01, 3.0];

pub fn all(context: &PanelContext) -> Vec<NewItem> {
    let ground = Ground::of(context);

    let ramp = Ramp::default();
    let ramp = ground.place(vec2(ramp.length, ramp.width), Shape::Ramp(ramp));
    let stairs = Stairs::default();
    let stairs = ground.place(vec2(stairs.length, stairs.width), Shape::Stairs(stairs));

    // The default controller can jump on to the platform, and walk on to the pad and the conveyor.
    let mut platform = ground.place_box([3.0, 0.25, 2.0], 0.75);
    platform.one_way = true;
    let mut pad = ground.place_box([1.5, 0.2, 1.5], 0.0);
    pad.bounce_height = 4.0;
    let mut conveyor = ground.place_box([5.0, 0.2, 1.5], 0.0);
    conveyor.conveyor_speed = 2.0;
    let mut checkpoint = ground.place_box([1.0, 3.0, 3.0], 0.0);
    checkpoint.sensor = true;
    checkpoint.checkpoint = true;

    vec![
        item("Ramp", &ramp),
        item("Stairs", &stairs),
        item("One-way platform", &platform),
        item("Bounce pad", &pad),
        item("Conveyor", &conveyor),
        item("Checkpoint", &checkpoint),
    ]
}

fn item(label: &str, body: &Body) -> NewItem {
    NewItem::new(label, &label.to_lowercase(), body)
}

/// A rectangle on the ground, along X and Z.
struct Footprint {
    min: Vec2,
    max: Vec2,
}

/// The ground near the origin, and what stands on it.
struct Ground {
    obstacles: Vec<Footprint>,
    /// The line along X that a side view's character keeps to, as its Z.
    lane: Option<f32>,
}

impl Ground {
    fn of(context: &PanelContext) -> Self {
        let characters = || context.project.scene().characters.values();
        let mut obstacles = Vec::new();
        for character in characters() {
            let feet = Vec3::from(character.position).xz();
            obstacles.push(Footprint { min: feet, max: feet });
        }

        // The box around a mesh may hold a whole level, so it says nothing of where there is room.
        for body in context.frame().bodies().filter(|body| body.model.is_none()) {
            let [min, max] = body.blueprint.bounds(body.status.pose).map(Vec3::from);
            if max.y > OBSTACLE_HEIGHTS[0] && min.y < OBSTACLE_HEIGHTS[1] {
                obstacles.push(Footprint {
                    min: min.xz(),
                    max: max.xz(),
                });
            }
        }

        let planar_character = characters().find(|character| character.controller.planar);
        Self {
            obstacles,
            lane: planar_character.map(|character| character.position[2]),
        }
    }

    /// A static box whose underside is `clearance` metres above the ground.
    fn place_box(&self, size: [f32; 3], clearance: f32) -> Body {
        let [length, height, width] = size;
        let mut body = self.place(vec2(length, width), Shape::Box { size });
        body.position[1] = clearance + height / 2.0;
        body
    }

    /// A static body whose origin is on the ground, at the nearest place that has room for its size along X and Z.
    fn place(&self, size: Vec2, shape: Shape) -> Body {
        // No place is on the viewer's side of the origin, where it would hide a character. Of two that are equally
        // near, the one towards +X comes first.
        let offsets = || (-SEARCH_STEPS..=SEARCH_STEPS).map(|step| f32::from(step) * SPOT_SPACING);
        let rows = match self.lane {
            Some(lane) => vec![lane],
            None => offsets().filter(|z| *z <= 0.0).collect(),
        };
        let mut spots = Vec::new();
        for z in rows {
            spots.extend(offsets().rev().map(|x| vec2(x, z)));
        }
        spots.sort_by(|left, right| left.length_squared().total_cmp(&right.length_squared()));

        let reach = size / 2.0 + CLEARANCE;
        let is_free = |spot: &&Vec2| {
            let overlaps =
                |other: &Footprint| (**spot - reach).cmplt(other.max).all() && (**spot + reach).cmpgt(other.min).all();
            !self.obstacles.iter().any(overlaps)
        };
        let spot = spots.iter().find(is_free).unwrap_or(&spots[0]);

        with!(Body {
            kind: BodyKind::Static,
            shape: shape,
            position: [spot.x, 0.0, spot.y],
        })
    }
}
