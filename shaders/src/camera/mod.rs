//! The orbit camera: its controls and its projection.

mod framing;

use feelwright_runtime::{CameraView, FollowCamera};
use glam::camera::rh::{proj, view};
use glam::{EulerRot, Mat4, Quat, Vec3};

/// How far an orthographic camera sees on the viewer's side of its target, in multiples of its distance. The range
/// starts well behind the eye, so that zooming in does not clip the foreground. Chosen by trial.
const ORTHOGRAPHIC_DEPTH_BEFORE_TARGET: f32 = 10.0;
/// How far an orthographic camera sees past its target, in multiples of its distance. Chosen by trial.
const ORTHOGRAPHIC_DEPTH_BEYOND_TARGET: f32 = 4.0;
/// The distance of the perspective near plane, as a share of the distance to the target. Chosen by trial.
const NEAR_PLANE_SHARE: f32 = 0.01;

/// The closest that zooming brings the eye to the target, in metres. At zero, no factor could zoom out again.
const MIN_ZOOM_DISTANCE: f32 = 0.05;
/// The furthest that zooming takes the eye from the target, in metres. It keeps the projection finite.
const MAX_ZOOM_DISTANCE: f32 = 1e5;

/// A following camera that lags by less than this many metres snaps to its goal, and so comes to rest.
const FOLLOW_SNAP_DISTANCE: f32 = 1e-3;
/// The least time constant of a following camera, in seconds. It keeps a lag of zero from dividing by zero.
const MIN_FOLLOW_LAG: f32 = 1e-6;

/// A unit line of sight with a shorter level part than this is too steep to give a yaw.
const MIN_LEVEL_SIGHT: f32 = 1e-3;

/// A camera that orbits a target point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point that the camera looks at, in world space.
    pub target: [f32; 3],
    /// The distance from the target to the eye, in metres.
    pub distance: f32,
    /// The angle about the vertical, in degrees. At 0 the camera looks along -Z.
    pub yaw: f32,
    /// The angle of the eye above the horizontal, in degrees.
    pub pitch: f32,
    /// The angle about the line of sight, in degrees. Above 0 the camera leans to its left.
    pub roll: f32,
    /// The vertical field of view, in degrees.
    pub field_of_view: f32,
    /// Whether to draw without perspective. Everything then has the size that it would have at the target.
    pub orthographic: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: [0.0, 1.0, 0.0],
            distance: 6.0,
            yaw: 24.0,
            pitch: 14.0,
            roll: 0.0,
            field_of_view: 36.0,
            orthographic: false,
        }
    }
}

impl From<CameraView> for Camera {
    /// Returns the camera that shows the game's view, with any shake.
    fn from(view: CameraView) -> Self {
        let rotation = Quat::from_array(view.rotation);
        let back = rotation * Vec3::Z;
        let level_length = back.x.hypot(back.z);
        let distance = view.distance.max(MIN_ZOOM_DISTANCE);
        let yaw = if level_length > MIN_LEVEL_SIGHT {
            back.x.atan2(back.z).to_degrees()
        } else {
            view.yaw
        };
        let mut camera = Self {
            target: (Vec3::from(view.eye) - back * distance).into(),
            distance,
            yaw,
            pitch: back.y.atan2(level_length).to_degrees(),
            field_of_view: view.field_of_view,
            ..Self::default()
        };

        // The roll is what the yaw and the pitch leave of the rotation.
        let right = camera.rotation().inverse() * (rotation * Vec3::X);
        camera.roll = right.y.atan2(right.x).to_degrees();
        camera
    }
}

impl Camera {
    /// Returns a camera at a follow camera's distance and height, aimed at a character whose feet are at a point. For all
    /// of a follow camera's settings, convert [`Frame::camera`](feelwright_runtime::Frame::camera).
    pub fn following(authored: &FollowCamera, feet: [f32; 3]) -> Self {
        let mut camera = Self {
            target: follow_goal(authored, feet).into(),
            ..Self::default()
        };

        // A side view has a narrower lens, so the camera backs off until it shows the same height at the target.
        let visible_half_height = authored.distance * camera.tan_half_height();
        if authored.side_view {
            camera.use_side_view();
        }
        camera.distance = visible_half_height / camera.tan_half_height();
        camera
    }

    /// Trails a character for some seconds, keeping the camera's own angle and distance.
    pub fn follow(&mut self, authored: &FollowCamera, feet: [f32; 3], seconds: f32) {
        // Exponential smoothing, which does not depend on the frame rate: offset' = offset · exp(-seconds / lag).
        let goal = follow_goal(authored, feet);
        let decay = (-seconds / authored.lag.max(MIN_FOLLOW_LAG)).exp();
        let offset = (Vec3::from(self.target) - goal) * decay;

        let target = if offset.length() > FOLLOW_SNAP_DISTANCE {
            goal + offset
        } else {
            goal
        };
        self.target = target.into();
    }

    /// Returns a copy that is moved by the camera shake from [`Frame::shake`](feelwright_runtime::Frame::shake).
    pub fn shaken(mut self, [right, up]: [f32; 2]) -> Self {
        self.translate_in_view_space(Vec3::new(right, up, 0.0));
        self
    }

    /// Orbits the target by two angles, in degrees.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        self.yaw = (self.yaw + yaw) % 360.0;
        self.pitch = (self.pitch + pitch).clamp(-90.0, 90.0);
    }

    /// Slides the camera to the right and up, by shares of the picture's height at the target.
    pub fn pan(&mut self, right: f32, up: f32) {
        let offset = Vec3::new(right, up, 0.0) * 2.0 * self.distance * self.tan_half_height();
        self.translate_in_view_space(offset);
    }

    /// Multiplies the distance to the target by a factor.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance * factor).clamp(MIN_ZOOM_DISTANCE, MAX_ZOOM_DISTANCE);
    }

    /// Returns the camera's position, in world space.
    pub fn eye(&self) -> [f32; 3] {
        (Vec3::from(self.target) + self.rotation() * Vec3::Z * self.distance).into()
    }

    /// Returns the origin and the unit direction of the ray through a point of the picture.
    ///
    /// The point is in normalised device coordinates, which run from -1 to 1, rightwards and up.
    pub fn ray(&self, [x, y]: [f32; 2], aspect: f32) -> [[f32; 3]; 2] {
        // The point's offset from the view axis, on a plane one metre ahead of the eye.
        let offset = self.rotation() * Vec3::new(x * aspect, y, 0.0) * self.tan_half_height();
        let forward = self.forward();

        if self.orthographic {
            // The rays are parallel, and start on the near plane.
            let from_target = (offset - forward * ORTHOGRAPHIC_DEPTH_BEFORE_TARGET) * self.distance;
            let origin = Vec3::from(self.target) + from_target;
            [origin.into(), forward.into()]
        } else {
            let direction = (forward + offset).normalize();
            [self.eye(), direction.into()]
        }
    }

    /// Returns where a point of the world shows in the picture, in normalised device coordinates, or `None` if the
    /// point is behind the camera.
    pub fn project(&self, point: [f32; 3], aspect: f32) -> Option<[f32; 2]> {
        let clip = self.clip_from_world(aspect) * Vec3::from(point).extend(1.0);
        if clip.w > 0.0 {
            Some([clip.x / clip.w, clip.y / clip.w])
        } else {
            None
        }
    }

    /// Returns the rotation from view space to world space.
    pub(crate) fn rotation(&self) -> Quat {
        Quat::from_euler(
            EulerRot::YXZ,
            self.yaw.to_radians(),
            -self.pitch.to_radians(),
            self.roll.to_radians(),
        )
    }

    /// Returns the direction that the camera looks in.
    pub(crate) fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// Returns the tangent of half the vertical field of view.
    pub(crate) fn tan_half_height(&self) -> f32 {
        (self.field_of_view.to_radians() * 0.5).tan()
    }

    /// Returns the distance of the near plane or, for an orthographic camera, minus the length of the depth range.
    /// The sign tells the shaders which projection is in use.
    pub(crate) fn near(&self) -> f32 {
        if self.orthographic {
            self.distance * -(ORTHOGRAPHIC_DEPTH_BEFORE_TARGET + ORTHOGRAPHIC_DEPTH_BEYOND_TARGET)
        } else {
            self.distance * NEAR_PLANE_SHARE
        }
    }

    /// Returns the view-projection matrix. It uses reversed Z: depth runs from 1 at the near plane to 0 at the far
    /// plane, which in perspective is at infinity.
    pub(crate) fn clip_from_world(&self, aspect: f32) -> Mat4 {
        let clip_from_view = if self.orthographic {
            let half_height = self.distance * self.tan_half_height();
            let half_width = half_height * aspect;
            let near = (1.0 - ORTHOGRAPHIC_DEPTH_BEFORE_TARGET) * self.distance;
            let far = (1.0 + ORTHOGRAPHIC_DEPTH_BEYOND_TARGET) * self.distance;
            // Swapping the two planes reverses Z.
            proj::directx::orthographic(-half_width, half_width, -half_height, half_height, far, near)
        } else {
            proj::directx::perspective_infinite_reverse(self.field_of_view.to_radians(), aspect, self.near())
        };
        let view_from_world = view::look_to_mat4(self.eye().into(), self.forward(), self.rotation() * Vec3::Y);
        clip_from_view * view_from_world
    }

    fn translate_in_view_space(&mut self, offset: Vec3) {
        self.target = (Vec3::from(self.target) + self.rotation() * offset).into();
    }

    /// Looks along -Z from just above level, through a long lens, so that a planar scene looks nearly flat.
    fn use_side_view(&mut self) {
        self.yaw = 0.0;
        self.pitch = 3.0;
        self.field_of_view = 14.0;
    }
}

/// Returns the point that a follow camera aims at.
fn follow_goal(authored: &FollowCamera, feet: [f32; 3]) -> Vec3 {
    Vec3::from(feet) + Vec3::Y * authored.height
}
