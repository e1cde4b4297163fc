//! What the left button does to the scene, under each tool: it selects an item, grabs a body, or shoots a ball.

use eframe::egui::{PointerButton, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::physics::{Body, BodyKind, Shape};
use feelwright_runtime::{Command, Frame};
use glam::{Quat, Vec3};

use super::picking::{Picked, pick};
use super::projection::Ray;
use crate::ui::widgets::Number;
use crate::ui::{Action, PanelContext, Tool, UiCommand, theme, widgets};
use crate::util::with;

// The ball that is shot, in metres, kilograms and seconds. These were chosen by trial.
const DEFAULT_SHOT_SPEED: f32 = 25.0;
const SHOT_RADIUS: f32 = 0.2;
const SHOT_MASS: f32 = 100.0;
/// The ball starts this far in front of the camera.
const MUZZLE_DISTANCE: f32 = 1.0;
/// The aim allows for no more than this much falling, so that a shot at something far off does not go skywards.
const MAX_FLIGHT_TIME: f32 = 3.0;

/// The least cosine between a ray and the drag plane's normal. It keeps a grazing ray from flinging the held body away.
const MIN_DRAG_COSINE: f32 = 0.05;

pub struct Tools {
    /// The speed of a shot, in metres a second.
    shot_speed: f32,
    /// The plane that the held body is dragged in, while one is held.
    drag_plane: Option<Plane>,
}

#[derive(Clone, Copy)]
struct Plane {
    point: Vec3,
    /// A unit vector that points away from the camera.
    normal: Vec3,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            shot_speed: DEFAULT_SHOT_SPEED,
            drag_plane: None,
        }
    }
}

impl Tools {
    /// Shows a button for each tool, and then the current tool's options.
    pub fn show_buttons(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let current = context.view_state.tool;
        for tool in Tool::ALL {
            if widgets::icon_toggle(ui, tool.icon(), tool.label(), tool == current).clicked() {
                context.command(UiCommand::UseTool(tool));
            }
        }

        if current.has_gizmo() || current == Tool::Ruler {
            let snap = widgets::icon_toggle(ui, icons::MAGNET, &UiCommand::Snap.label(), context.preferences.snaps);
            if snap.clicked() {
                context.command(UiCommand::Snap);
            }
        }

        if current == Tool::Shoot {
            let field = Number {
                label: "Speed of a shot",
                range: 0.1..=1000.0,
                slider: Some(1.0..=100.0),
                width: 60.0,
            };
            field.in_unit("m/s").real(ui, &mut self.shot_speed);
            ui.label(theme::faint("m/s"));
        }
    }

    /// Whether the Grab tool has hold of a body.
    pub fn is_holding(&self) -> bool {
        self.drag_plane.is_some()
    }

    /// Acts on the pointer. `ray` is the ray through it, while a button is pressed on the viewport.
    pub fn update(&mut self, context: &mut PanelContext, response: &Response, ray: Option<Ray>) {
        if let Some(plane) = self.drag_plane {
            self.drag_or_release(context, response, ray, plane);
            return;
        }
        let Some(ray) = ray else {
            return;
        };

        match context.view_state.tool {
            Tool::Select | Tool::Move | Tool::Rotate | Tool::Scale => {
                if response.clicked() {
                    select(context, response, ray);
                }
            }
            // The ruler needs the camera as well, and takes the pointer for itself.
            Tool::Ruler => {}
            Tool::Grab => {
                if response.ctx.input(|input| input.pointer.primary_pressed()) {
                    self.grab(context, ray);
                }
            }
            Tool::Shoot => {
                if response.clicked() {
                    let shot = shoot(context.frame(), ray, self.shot_speed);
                    send_and_play(context, shot);
                }
            }
        }
    }

    /// Takes hold of what a ray hits, if that is a dynamic body.
    fn grab(&mut self, context: &mut PanelContext, ray: Ray) {
        let shown = context.simulation.shown();
        let Some(hit) = pick(&shown.frame, shown.blend, ray) else {
            return;
        };
        let Picked::Body(body) = hit.picked else {
            return;
        };
        let authored = body.blueprint.body();
        if authored.kind != BodyKind::Dynamic {
            return;
        }

        // A planar body is dragged in its own plane, and any other in the plane that faces the pointer's ray.
        let point = ray.point_at(hit.distance);
        let normal = if authored.planar {
            Vec3::Z * ray.direction.z.signum()
        } else {
            ray.direction
        };
        self.drag_plane = Some(Plane { point, normal });

        // The command gives the point in the body's own space.
        let pose = body.status.pose_at(shown.blend);
        let offset = Quat::from_array(pose.rotation).inverse() * (point - Vec3::from(pose.position));
        let command = Command::Grab {
            body: body.name.to_owned(),
            offset: offset.into(),
        };
        send_and_play(context, command);
    }

    /// Pulls the held body to where the pointer is on its plane, until the button is let go.
    fn drag_or_release(&mut self, context: &mut PanelContext, response: &Response, ray: Option<Ray>, plane: Plane) {
        if !response.ctx.input(|input| input.pointer.primary_down()) {
            self.drag_plane = None;
            context.request(Action::WorldCommand(Command::Release));
        } else if let Some(ray) = ray
            && response.dragged_by(PointerButton::Primary)
        {
            let cosine = ray.direction.dot(plane.normal).max(MIN_DRAG_COSINE);
            let distance = (plane.point - ray.origin).dot(plane.normal) / cosine;
            let to = ray.point_at(distance).into();
            context.request(Action::WorldCommand(Command::Drag { to }));
        }
    }
}

/// Selects what a ray hits, or the scene if it hits nothing. The plots follow a body that is hit.
fn select(context: &mut PanelContext, response: &Response, ray: Ray) {
    let shown = context.simulation.shown();
    let picked = pick(&shown.frame, shown.blend, ray).map(|hit| hit.picked);

    let path = picked.as_ref().map(|picked| picked.path(&shown.frame));
    context.click(&response.ctx, path.unwrap_or_default());
    if let Some(Picked::Body(body)) = picked {
        context.request(Action::FollowBody(body.name.to_owned()));
    }
}

/// The command that spawns a ball, aimed to hit what a ray hits.
fn shoot(frame: &Frame, ray: Ray, speed: f32) -> Command {
    // In a flight of t seconds the ball falls g t² / 2. Starting it with an extra -g t / 2 cancels that.
    let flight_time = match pick(frame, 1.0, ray) {
        Some(hit) => ((hit.distance - MUZZLE_DISTANCE) / speed).clamp(0.0, MAX_FLIGHT_TIME),
        None => 0.0,
    };
    let gravity = Vec3::from(frame.settings().scene().physics.gravity);
    let velocity = ray.direction * speed - gravity * flight_time / 2.0;

    let ball = with!(Body {
        shape: Shape::Sphere { radius: SHOT_RADIUS },
        mass: Some(SHOT_MASS),
        position: ray.point_at(MUZZLE_DISTANCE).into(),
        velocity: velocity.into(),
        ccd: true
    });
    let mut names = (1..).map(|number| format!("shot {number}"));
    let free_name = names.find(|name| frame.body(name).is_none());
    Command::Spawn {
        name: free_name.unwrap_or_default(),
        body: Box::new(ball),
    }
}

/// Sends a command to the world, and starts a paused run so that the command has an effect to see.
fn send_and_play(context: &mut PanelContext, command: Command) {
    if !context.simulation.is_playing() {
        context.command(UiCommand::PlayOrPause);
    }
    context.request(Action::WorldCommand(command));
}
