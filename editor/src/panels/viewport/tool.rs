//! What the left button does in the viewport, besides turning the camera.

use eframe::egui::{PointerButton, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::Command;
use feelwright_runtime::physics::{Body, BodyKind, Shape};
use glam::{Quat, Vec3};

use super::pick::{Picked, pick};
use crate::app::{Action, Order};
use crate::panels::Desk;
use crate::starter::with;
use crate::theme;
use crate::widgets::{self, Number};

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Move,
    Rotate,
    Scale,
    Grab,
    Shoot,
}

impl Tool {
    pub const ALL: [Self; 6] = [
        Self::Select,
        Self::Move,
        Self::Rotate,
        Self::Scale,
        Self::Grab,
        Self::Shoot,
    ];
    const GLYPHS: [&str; 6] = [
        icons::CURSOR,
        icons::ARROWS_OUT_CARDINAL,
        icons::ARROW_CLOCKWISE,
        icons::RESIZE,
        icons::HAND_GRABBING,
        icons::CROSSHAIR,
    ];

    pub fn label(self) -> &'static str {
        [
            "Select",
            "Move things",
            "Rotate things",
            "Scale things",
            "Grab and throw a body",
            "Shoot a ball",
        ][self as usize]
    }

    /// Whether it edits where things start.
    pub fn places(self) -> bool {
        matches!(self, Self::Move | Self::Rotate | Self::Scale)
    }
}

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
    pub fn bar(&mut self, ui: &mut Ui, desk: &mut Desk) {
        for (tool, glyph) in Tool::ALL.into_iter().zip(Tool::GLYPHS) {
            if widgets::icon_toggle(ui, glyph, tool.label(), desk.viewing.tool == tool).clicked() {
                desk.order(Order::Use(tool));
            }
        }
        if desk.viewing.tool.places()
            && widgets::icon_toggle(ui, icons::MAGNET, &Order::Snap.label(), desk.preferences.snaps).clicked()
        {
            desk.order(Order::Snap);
        }
        if desk.viewing.tool == Tool::Shoot {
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
    pub fn apply(&mut self, desk: &mut Desk, response: &Response, ray: Option<[Vec3; 2]>) {
        let (shown, (pressed, down)) = (
            desk.simulation.shown(),
            response
                .ctx
                .input(|it| (it.pointer.primary_pressed(), it.pointer.primary_down())),
        );
        if self.holding.take_if(|_| !down).is_some() {
            return desk.actions.push(Action::Live(Command::Release));
        }
        let Some(ray @ [eye, direction]) = ray else { return };
        let command = match (desk.viewing.tool, self.holding) {
            (_, Some([point, normal])) => {
                let along = (point - eye).dot(normal) / direction.dot(normal).max(0.05);
                response.dragged_by(PointerButton::Primary).then(|| Command::Drag {
                    to: (eye + direction * along).into(),
                })
            }
            (Tool::Grab, None) if pressed => self.grab(desk, ray),
            (Tool::Shoot, None) if response.clicked() => Some(self.shot(desk, ray)),
            (Tool::Select | Tool::Move | Tool::Rotate | Tool::Scale, None) if response.clicked() => {
                let picked = pick(&shown.frame, shown.blend, ray).map(|(_, picked)| picked);
                desk.click(
                    &response.ctx,
                    picked
                        .as_ref()
                        .map(|picked| picked.path(&shown.frame))
                        .unwrap_or_default(),
                );
                if let Some(Picked::Body(body)) = picked {
                    desk.actions.push(Action::Follow(body.name.to_owned()));
                }
                None
            }
            _ => None,
        };
        if let Some(command) = command {
            if !desk.simulation.is_playing() && !matches!(command, Command::Drag { .. }) {
                desk.order(Order::PlayOrPause);
            }
            desk.actions.push(Action::Live(command));
        }
    }

    fn grab(&mut self, desk: &Desk, ray @ [eye, direction]: [Vec3; 2]) -> Option<Command> {
        let shown = desk.simulation.shown();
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
    fn shot(&self, desk: &Desk, ray @ [eye, direction]: [Vec3; 2]) -> Command {
        let (frame, start) = (desk.frame(), eye + direction);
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
