//! What the left button does in the viewport, besides turning the camera.

use eframe::egui::{PointerButton, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::Command;
use feelwright_runtime::physics::{Body, BodyKind, Shape};
use glam::{Quat, Vec3};

use super::pick::{Picked, pick};
use crate::ui::widgets::Number;
use crate::ui::{Action, PanelContext, Tool, UiCommand, theme, widgets};
use crate::util::with;

pub struct Tools {
    /// Of a shot, in metres a second.
    speed: f32,
    /// The plane that the hand moves in while it holds something: a point of it, and its normal.
    holding: Option<[Vec3; 2]>,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            speed: 25.0,
            holding: None,
        }
    }
}

impl Tools {
    pub fn bar(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        for tool in Tool::ALL {
            if widgets::icon_toggle(ui, tool.icon(), tool.label(), context.view_state.tool == tool).clicked() {
                context.command(UiCommand::UseTool(tool));
            }
        }
        if context.view_state.tool.has_gizmo()
            && widgets::icon_toggle(ui, icons::MAGNET, &UiCommand::Snap.label(), context.preferences.snaps).clicked()
        {
            context.command(UiCommand::Snap);
        }
        if context.view_state.tool == Tool::Shoot {
            Number {
                label: "Speed of a shot",
                range: 0.1..=1000.0,
                slider: Some(1.0..=100.0),
                width: 60.0,
            }
            .real(ui, &mut self.speed);
            ui.label(theme::faint("m/s"));
        }
    }

    pub fn is_holding(&self) -> bool {
        self.holding.is_some()
    }

    /// `ray` runs from the eye through the pointer, while that is pressed on the viewport.
    pub fn apply(&mut self, context: &mut PanelContext, response: &Response, ray: Option<[Vec3; 2]>) {
        let (shown, (pressed, down)) = (
            context.simulation.shown(),
            response
                .ctx
                .input(|it| (it.pointer.primary_pressed(), it.pointer.primary_down())),
        );
        if self.holding.take_if(|_| !down).is_some() {
            return context.request(Action::WorldCommand(Command::Release));
        }
        let Some(ray @ [eye, direction]) = ray else { return };
        let command = match (context.view_state.tool, self.holding) {
            (_, Some([point, normal])) => {
                let along = (point - eye).dot(normal) / direction.dot(normal).max(0.05);
                response.dragged_by(PointerButton::Primary).then(|| Command::Drag {
                    to: (eye + direction * along).into(),
                })
            }
            (Tool::Grab, None) if pressed => self.grab(context, ray),
            (Tool::Shoot, None) if response.clicked() => Some(self.shot(context, ray)),
            (Tool::Select | Tool::Move | Tool::Rotate | Tool::Scale, None) if response.clicked() => {
                let picked = pick(&shown.frame, shown.blend, ray).map(|(_, picked)| picked);
                context.click(
                    &response.ctx,
                    picked
                        .as_ref()
                        .map(|picked| picked.path(&shown.frame))
                        .unwrap_or_default(),
                );
                if let Some(Picked::Body(body)) = picked {
                    context.request(Action::FollowBody(body.name.to_owned()));
                }
                None
            }
            _ => None,
        };
        if let Some(command) = command {
            if !context.simulation.is_playing() && !matches!(command, Command::Drag { .. }) {
                context.command(UiCommand::PlayOrPause);
            }
            context.request(Action::WorldCommand(command));
        }
    }

    fn grab(&mut self, context: &PanelContext, ray @ [eye, direction]: [Vec3; 2]) -> Option<Command> {
        let shown = context.simulation.shown();
        let (distance, Picked::Body(body)) = pick(&shown.frame, shown.blend, ray)? else {
            return None;
        };
        let (point, pose, authored) = (
            eye + direction * distance,
            body.status.pose_at(shown.blend),
            body.blueprint.body(),
        );
        let normal = if authored.planar {
            Vec3::Z * direction.z.signum()
        } else {
            direction
        };
        self.holding = Some((authored.kind == BodyKind::Dynamic).then_some([point, normal])?);
        let offset = Quat::from_array(pose.rotation).inverse() * (point - Vec3::from(pose.position));
        Some(Command::Grab {
            body: body.name.to_owned(),
            offset: offset.into(),
        })
    }

    /// Aimed high by as much as it will fall, so that it hits what was clicked.
    fn shot(&self, context: &PanelContext, ray @ [eye, direction]: [Vec3; 2]) -> Command {
        let (frame, start) = (context.frame(), eye + direction);
        let flight = pick(frame, 1.0, ray).map_or(0.0, |(distance, _)| ((distance - 1.0) / self.speed).clamp(0.0, 3.0));
        let velocity = direction * self.speed - Vec3::from(frame.settings().scene().physics.gravity) * flight / 2.0;
        let body = with!(Body {
            shape: Shape::Sphere { radius: 0.2 },
            mass: Some(100.0),
            position: start.into(),
            velocity: velocity.into(),
            ccd: true
        });
        let name = (1..)
            .map(|number| format!("shot {number}"))
            .find(|name| frame.body(name).is_none());
        Command::Spawn {
            name: name.unwrap_or_default(),
            body: Box::new(body),
        }
    }
}
