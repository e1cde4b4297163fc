//! Where the world is seen from.

use feelwright_runtime::particles::{Effect, Instance, Mount};
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{BodyView, EffectView, FollowCamera, Frame};
use glam::camera::rh::{proj, view};
use glam::{Affine3A, EulerRot, Mat4, Quat, Vec3};

/// How far an orthographic camera sees in front of its target and behind it, in multiples of its distance.
const DEPTHS: [f32; 2] = [10.0, 4.0];

/// A camera that circles a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// What it looks at.
    pub target: [f32; 3],
    /// From the target, in metres.
    pub distance: f32,
    /// Degrees about the vertical. At 0 it looks along -Z.
    pub yaw: f32,
    /// Degrees above the horizontal.
    pub pitch: f32,
    /// From the bottom of the picture to its top, in degrees.
    pub field_of_view: f32,
    /// Without perspective. Things have the size that they would have at the target.
    pub orthographic: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: [0.0, 1.0, 0.0],
            distance: 6.0,
            yaw: 24.0,
            pitch: 14.0,
            field_of_view: 36.0,
            orthographic: false,
        }
    }
}

impl Camera {
    /// A view of all that moves in a frame, for a picture `aspect` times as wide as it is high.
    pub fn framing(frame: &Frame, aspect: f32) -> Self {
        /// A static body that is wider than this is the ground, and a body that has gone further has left the scene.
        const GROUND: f32 = 40.0;
        let around = |body: &BodyView| body.blueprint.bounds(body.status.pose).map(Vec3::from);
        let is_ground = |body: &BodyView| {
            body.blueprint.body().kind == BodyKind::Static && around(body)[0].distance(around(body)[1]) > GROUND
        };
        let has_left = |body: &BodyView| {
            Vec3::from(body.status.pose.position).distance(body.blueprint.body().position.into()) > GROUND
        };
        let mut corners = Vec::new();
        for body in frame.bodies().filter(|body| !is_ground(body) && !has_left(body)) {
            let [x, _, z] = body.status.pose.position;
            corners.extend(around(&body));
            corners.push(Vec3::new(x, 0.0, z));
        }
        for character in frame.characters() {
            let placement = Affine3A::from_cols_array_2d(&character.placement(1.0));
            let bounds = character
                .model
                .rest_bounds()
                .unwrap_or([[-0.5, 0.0, -0.5], [0.5, 1.8, 0.5]]);
            corners.extend(bounds.map(|corner| placement.transform_point3(corner.into())));
        }
        let feet = frame
            .settings()
            .crowds()
            .flat_map(|(_, it)| &it.extras)
            .map(|it| Vec3::from(it.placement[3]));
        corners.extend(feet.flat_map(|feet| [feet, feet + Vec3::Y * 1.8]));
        for (effect, authored) in frame.effects().zip(frame.settings().scene().effects.values()) {
            corners.extend(reach(authored, &effect));
        }
        if corners.is_empty() {
            corners.extend(frame.bodies().flat_map(|body| around(&body)));
        }
        corners.extend(frame.joints().iter().flat_map(|joint| joint.anchors.map(Vec3::from)));
        let (mut camera, mut moving) = (
            Self::default(),
            frame
                .bodies()
                .filter(|it| it.blueprint.body().kind == BodyKind::Dynamic)
                .peekable(),
        );
        if moving.peek().is_some() && moving.all(|body| body.blueprint.body().planar) {
            camera.turn_side_on();
        }
        let finite = || corners.iter().copied().filter(|corner| corner.is_finite());
        if let Some((low, high)) = finite().reduce(Vec3::min).zip(finite().reduce(Vec3::max)) {
            camera.fit([low.into(), high.into()], aspect);
        }
        camera
    }

    /// Moves, without turning, so that a box given by its lowest and highest corner fills the picture.
    pub fn fit(&mut self, bounds: [[f32; 3]; 2], aspect: f32) {
        let centre = (Vec3::from(bounds[0]) + Vec3::from(bounds[1])) * 0.5;
        let needed = |corner: usize| {
            let point = Vec3::from(std::array::from_fn(|axis| bounds[corner >> axis & 1][axis]));
            let seen = self.turn().inverse() * (point - centre);
            seen.z + (seen.x.abs() / aspect).max(seen.y.abs()) * 1.05 / self.tan_half_height()
        };
        self.distance = (0..8).map(needed).fold(0.1, f32::max);
        self.target = centre.into();
    }

    fn turn_side_on(&mut self) {
        (self.yaw, self.pitch, self.field_of_view) = (0.0, 3.0, 14.0);
    }

    /// The camera that a scene asks for, on a character whose feet are at a point.
    pub fn following(authored: &FollowCamera, feet: [f32; 3]) -> Self {
        let mut camera = Self {
            target: (Vec3::from(feet) + Vec3::Y * authored.height).into(),
            ..Self::default()
        };
        let seen = authored.distance * camera.tan_half_height();
        if authored.side_view {
            camera.turn_side_on();
        }
        Self {
            distance: seen / camera.tan_half_height(),
            ..camera
        }
    }

    /// Trails after a character for some seconds, keeping its own angle and distance.
    pub fn follow(&mut self, authored: &FollowCamera, feet: [f32; 3], seconds: f32) {
        let (wanted, left) = (
            Vec3::from(feet) + Vec3::Y * authored.height,
            (-seconds / authored.lag.max(1e-6)).exp(),
        );
        let behind = (Vec3::from(self.target) - wanted) * left;
        self.target = if behind.length() > 1e-3 {
            wanted + behind
        } else {
            wanted
        }
        .into();
    }

    /// A copy that is moved by [`Frame::shake`].
    pub fn shaken(mut self, [right, up]: [f32; 2]) -> Self {
        self.target = (Vec3::from(self.target) + self.turn() * Vec3::new(right, up, 0.0)).into();
        self
    }

    /// Swings round the target, by degrees.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        self.yaw = (self.yaw + yaw) % 360.0;
        self.pitch = (self.pitch + pitch).clamp(-90.0, 90.0);
    }

    /// Slides to the right and up, by shares of the picture's height at the target.
    pub fn pan(&mut self, right: f32, up: f32) {
        let slide = Vec3::new(right, up, 0.0) * 2.0 * self.distance * self.tan_half_height();
        self.target = (Vec3::from(self.target) + self.turn() * slide).into();
    }

    /// Multiplies the distance.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance * factor).clamp(0.05, 1e5);
    }

    /// Where it is.
    pub fn eye(&self) -> [f32; 3] {
        (Vec3::from(self.target) + self.turn() * Vec3::Z * self.distance).into()
    }

    /// The origin and the unit direction of the ray through a point of the picture, which runs from -1 to 1,
    /// rightwards and up.
    pub fn ray(&self, [x, y]: [f32; 2], aspect: f32) -> [[f32; 3]; 2] {
        let (across, ahead) = (
            self.turn() * Vec3::new(x * aspect, y, 0.0) * self.tan_half_height(),
            self.turn() * Vec3::NEG_Z,
        );
        match self.orthographic {
            true => [
                Vec3::from(self.target) + (across - ahead * DEPTHS[0]) * self.distance,
                ahead,
            ],
            false => [self.eye().into(), (ahead + across).normalize()],
        }
        .map(Into::into)
    }

    /// The point of the picture at which a point of the world shows, unless it is behind the camera.
    pub fn project(&self, point: [f32; 3], aspect: f32) -> Option<[f32; 2]> {
        let clip = self.clip_from_world(aspect) * Vec3::from(point).extend(1.0);
        (clip.w > 0.0).then(|| [clip.x / clip.w, clip.y / clip.w])
    }

    pub(crate) fn turn(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw.to_radians(), -self.pitch.to_radians(), 0.0)
    }

    pub(crate) fn tan_half_height(&self) -> f32 {
        (self.field_of_view.to_radians() * 0.5).tan()
    }

    /// In perspective, the distance of the near plane. Otherwise, minus the depth that is seen.
    pub(crate) fn near(&self) -> f32 {
        self.distance
            * if self.orthographic {
                -DEPTHS[0] - DEPTHS[1]
            } else {
                0.01
            }
    }

    /// Depth runs from 1 at the near plane to 0 at the far one, or at infinity.
    pub(crate) fn clip_from_world(&self, aspect: f32) -> Mat4 {
        let (high, [near, far]) = (
            self.distance * self.tan_half_height(),
            [1.0 - DEPTHS[0], 1.0 + DEPTHS[1]].map(|it| it * self.distance),
        );
        let lens = match self.orthographic {
            true => proj::directx::orthographic(-high * aspect, high * aspect, -high, high, far, near),
            false => proj::directx::perspective_infinite_reverse(self.field_of_view.to_radians(), aspect, self.near()),
        };
        lens * view::look_to_mat4(self.eye().into(), self.turn() * Vec3::NEG_Z, self.turn() * Vec3::Y)
    }
}

/// The box around most of where an effect's particles get to, from a rehearsal with a few of them.
fn reach(authored: &Effect, now: &EffectView) -> [Vec3; 2] {
    let mut few = authored.clone();
    few.emitters = authored
        .emitters
        .iter()
        .map(|(name, emitter)| {
            let mut emitter = emitter.clone();
            emitter.cap = emitter.cap.min(100);
            (name, emitter)
        })
        .collect();
    let (mut instance, mut points) = (Instance::new(&few), vec![Vec3::from(now.position)]);
    instance.jump_to(now.position, now.rotation);
    instance.restart(0, 1.0);
    for _ in 0..40 {
        instance.step(0.1);
        let seen = instance.sprites().filter(|it| it.color[3] > 0.1);
        points.extend(seen.flat_map(|it| [-0.3, 0.3].map(|side| Vec3::from(it.position) + it.size * side)));
    }
    // What carries it may swing it round.
    let room = if authored.mount == Mount::World {
        0.2
    } else {
        Vec3::from(authored.position).length() + 0.2
    };
    let ends = [0, 1, 2].map(|axis| {
        points.sort_by(|one, other| one[axis].total_cmp(&other[axis]));
        let strays = points.len() / 100;
        [
            points[strays][axis].min(now.position[axis] - room),
            points[points.len() - 1 - strays][axis].max(now.position[axis] + room),
        ]
    });
    let [low, high] = [0, 1].map(|end| Vec3::from(ends.map(|it| it[end])));
    // What is under the ground cannot be seen.
    [low.with_y(low.y.max(now.position[1].min(0.0))), high]
}
