//! The handles that aim the selected body's starting velocity, or the take's throw of it, and the arc that the simulation gives it.

use eframe::egui::{Color32, Pos2, Ui};
use feelwright_runtime::physics::{Body, BodyKind};
use feelwright_runtime::{Command, Take};
use glam::Vec3;

use super::floating_row;
use super::projection::Ray;
use super::scene_painter::ScenePainter;
use crate::analysis::{ArcEnd, ThrowArc, ThrowInputs};
use crate::document::{Edit, ItemKind, key};
use crate::ui::{Action, PanelContext, Tool, theme};
use crate::util::CachedJob;
use crate::util::text::{counted, fixed};

/// The arrow is one handle length long at this speed, in metres a second. It grows as the square root of the speed,
/// so that a lob and a bullet both fit in the picture.
const UNIT_SPEED: f32 = 3.0;

/// The side of the square in which a handle can be grabbed, in points.
const GRAB_SIZE: f32 = 14.0;
/// Within this many points of the body, the aim is no throw at all.
const DEAD_ZONE: f32 = 5.0;

/// A plane is too nearly edge on to drag in if the cosine between its normal and the line of sight is below this.
const MIN_PLANE_COSINE: f32 = 0.2;

// What Snap rounds to, in metres a second and in degrees.
const SPEED_STEP: f32 = 0.5;
const ANGLE_STEP: f32 = 5.0;

const ARC_COLOR: Color32 = theme::DARK.series[4];

#[derive(Default)]
pub struct ThrowHandle {
    arc: CachedJob<ThrowInputs, ThrowArc>,
    /// The normal of the plane through the body that a handle is being dragged in.
    drag_normal: Option<Vec3>,
}

/// What the handles aim.
struct Throw {
    origin: Vec3,
    velocity: Vec3,
    /// The position among the take's commands of the one that throws the body, if one does.
    command: Option<usize>,
}

/// A velocity as a designer thinks of it. The angles are in radians.
#[derive(Clone, Copy)]
struct Aim {
    speed: f32,
    /// The angle above the horizontal.
    elevation: f32,
    /// The angle about the vertical, from +X towards +Z.
    heading: f32,
}

impl Aim {
    fn of(velocity: Vec3) -> Self {
        Self {
            speed: velocity.length(),
            elevation: velocity.y.atan2(velocity.with_y(0.0).length()),
            heading: velocity.z.atan2(velocity.x),
        }
    }

    /// Rounded to a millimetre a second, to keep files readable.
    fn velocity(self) -> Vec3 {
        let level = Vec3::new(self.heading.cos(), 0.0, self.heading.sin());
        let velocity = (level * self.elevation.cos() + Vec3::Y * self.elevation.sin()) * self.speed;
        // Adding zero turns -0 into 0.
        (velocity * 1e3).round() / 1e3 + 0.0
    }
}

impl ThrowHandle {
    pub fn show(&mut self, painter: &ScenePainter, context: &mut PanelContext) {
        let Some((name, body)) = aimed_body(context) else {
            *self = Self::default();
            return;
        };
        self.update_arc(context, name, body);
        if let Some(arc) = self.arc_of(name) {
            paint_arc(painter, arc);
        }

        let throw = self.throw_of(context, name, body);
        let Some(velocity) = self.show_handles(painter, context, body, &throw) else {
            return;
        };
        let label = format!("Aim {name}");
        match throw.command {
            _ if velocity == throw.velocity => {}
            Some(_) if !context.simulation.is_at_rate_of(context.project) => {}
            Some(index) => {
                let mut take = Take::clone(context.simulation.played_take());
                take.commands[index].command = Command::SetVelocity {
                    body: name.to_owned(),
                    velocity: velocity.into(),
                };
                context.request(Action::EditTake(label, Box::new(take)));
            }
            None => {
                let path = ItemKind::Body.path(name).child(key!(Body.velocity));
                context.edit(label, Edit::set(path, &velocity.to_array()));
            }
        }
    }

    /// The looping take's first throw of a body, from where the body is then, or else its starting velocity.
    fn throw_of(&self, context: &PanelContext, name: &str, body: &Body) -> Throw {
        let take = context.simulation.played_take();
        let by_take = context
            .simulation
            .take()
            .and_then(|_| ThrowArc::first_throw(take, name));
        let Some((index, velocity)) = by_take else {
            return Throw {
                origin: body.position.into(),
                velocity: body.velocity.into(),
                command: None,
            };
        };

        let tick = take.commands[index].tick as usize;
        let origin = self.arc_of(name).and_then(|arc| arc.points.get(tick));
        Throw {
            origin: origin.copied().unwrap_or(body.position.into()),
            velocity: velocity.into(),
            command: Some(index),
        }
    }

    /// Says how the body is thrown, and where that ends.
    pub fn show_readout(&self, ui: &mut Ui, context: &PanelContext) {
        let Some((name, body)) = aimed_body(context) else {
            return;
        };
        let Some(arc) = self.arc_of(name) else { return };

        floating_row(ui, |ui| {
            let aim = Aim::of(self.throw_of(context, name, body).velocity);
            let speed = fixed(aim.speed, 2);
            ui.label(theme::strong(format!(
                "{speed} m/s at {}°",
                fixed(aim.elevation.to_degrees(), 0)
            )));
            if let Some(tick) = arc.thrown_by_take_at {
                ui.label(format!("The take throws it at tick {tick}"));
            }
            ui.separator();
            ui.label(outcome(arc));
        });
    }

    /// Waits for the arc that is being measured.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.arc.settle();
    }

    /// The points of the selected body's arc, if that comes to an end.
    pub fn whole_arc(&self) -> &[Vec3] {
        let arc = self.arc.result();
        let ended = arc.filter(|arc| matches!(arc.end, ArcEnd::AtRest | ArcEnd::Removed));
        ended.map_or(&[], |arc| &arc.points)
    }

    fn arc_of(&self, name: &str) -> Option<&ThrowArc> {
        self.arc.result().filter(|arc| arc.body == name)
    }

    /// A body that nothing throws has no arc, so that selecting one costs no simulation.
    fn update_arc(&mut self, context: &PanelContext, name: &str, body: &Body) {
        let simulation = context.simulation;
        let is_thrown_by_take = simulation
            .take()
            .is_some_and(|take| ThrowArc::first_throw(take, name).is_some());
        if body.velocity == [0.0; 3] && !is_thrown_by_take {
            self.arc = CachedJob::default();
            return;
        }

        let inputs = ThrowInputs {
            settings: simulation.settings().clone(),
            run: simulation.take().map(|_| simulation.inputs()),
            body: name.to_owned(),
        };
        self.arc.get(context.waker, &inputs, ThrowArc::run);
    }

    /// Shows the arrow and its handles. Returns the velocity that a drag asks for.
    fn show_handles(
        &mut self,
        painter: &ScenePainter,
        context: &PanelContext,
        body: &Body,
        throw: &Throw,
    ) -> Option<Vec3> {
        let origin = throw.origin;
        let center = painter.screen_position(origin)?;
        let sight = painter.ray_through(center).direction;
        let velocity = throw.velocity;
        let aim = Aim::of(velocity);

        // Holding Ctrl does the opposite of the preference.
        let snaps = context.preferences.snaps != painter.ui().input(|input| input.modifiers.command);
        let round = |value: f32, step: f32| if snaps { (value / step).round() * step } else { value };
        let angle_step = ANGLE_STEP.to_radians();

        let arrow = velocity.normalize_or_zero() * (aim.speed / UNIT_SPEED).sqrt() * painter.handle_length();
        let level = arrow.with_y(0.0);
        painter.line([origin, origin + arrow], theme::DARK.accent);

        // The handle below the arrow's tip turns the throw about the vertical, where the ground can be seen.
        let mut dragged = None;
        if !body.planar && level != Vec3::ZERO && sight.y.abs() > MIN_PLANE_COSINE / 2.0 {
            painter.line([origin, origin + level, origin + arrow], theme::DARK.faint);
            if let Some(pointer) = drag_dot(painter, "Turn the throw", origin + level, theme::DARK.text)
                && let Some(offset) = offset_in_plane(painter.ray_through(pointer), origin, Vec3::Y)
            {
                let heading = round(Aim::of(offset).heading, angle_step);
                dragged = Some(Aim { heading, ..aim }.velocity());
            }
        }

        // The handle at the tip sets the speed and the elevation. Its plane is kept for the whole drag.
        if !painter.ui().input(|input| input.pointer.primary_down()) {
            self.drag_normal = None;
        }
        if let Some(pointer) = drag_dot(painter, "Aim the throw", origin + arrow, theme::DARK.accent) {
            let normal = *self.drag_normal.get_or_insert_with(|| aiming_plane(body, level, sight));
            if pointer.distance(center) < DEAD_ZONE {
                return Some(Vec3::ZERO);
            }

            let offset = offset_in_plane(painter.ray_through(pointer), origin, normal)?;
            let mut new_aim = Aim::of(offset);
            new_aim.speed = round(
                UNIT_SPEED * (offset.length() / painter.handle_length()).powi(2),
                SPEED_STEP,
            );
            new_aim.elevation = round(new_aim.elevation, angle_step);
            dragged = Some(new_aim.velocity());
        }
        dragged
    }
}

/// The dynamic body that is selected, while the Select tool is in use and no character is being played.
fn aimed_body<'a>(context: &PanelContext<'a>) -> Option<(&'a str, &'a Body)> {
    let name = context.selected(ItemKind::Body)?;
    let body = context.project.scene().bodies.get(name)?;
    let is_editable = context.project.owns(context.selection.primary()) && context.played_character.is_none();
    (is_editable && context.view_state.tool == Tool::Select && body.kind == BodyKind::Dynamic).then_some((name, body))
}

/// The normal of the upright plane that the throw is in. If that cannot be seen, it is of one that faces the camera.
fn aiming_plane(body: &Body, level: Vec3, sight: Vec3) -> Vec3 {
    if body.planar {
        return Vec3::Z;
    }
    let upright_planes = [level.cross(Vec3::Y), sight.with_y(0.0)].map(Vec3::normalize_or_zero);
    let is_seen = |normal: &Vec3| normal.dot(sight).abs() > MIN_PLANE_COSINE;
    upright_planes.into_iter().find(is_seen).unwrap_or(Vec3::Y)
}

/// From a point of a plane to where a ray meets the plane.
fn offset_in_plane(ray: Ray, point: Vec3, normal: Vec3) -> Option<Vec3> {
    Some(ray.on_plane(point, normal)? - point)
}

/// Shows a dot. In a frame in which it is dragged, returns where the pointer is.
fn drag_dot(painter: &ScenePainter, label: &str, point: Vec3, color: Color32) -> Option<Pos2> {
    let center = painter.visible_position(point)?;
    let response = painter.sense_drag(label, center, GRAB_SIZE);
    let radius = if response.hovered() { 6.0 } else { 4.5 };
    painter
        .screen_painter()
        .circle(center, radius, color, (1.0, theme::DARK.deep));

    let response = response.on_hover_text(label);
    response
        .interact_pointer_pos()
        .filter(|_| response.drag_delta().length_sq() > 0.0)
}

fn paint_arc(painter: &ScenePainter, arc: &ThrowArc) {
    // The arc is broken where it passes behind the camera. Points that would hardly move the line are left out.
    let screen = painter.screen_painter();
    let positions: Vec<_> = arc.points.iter().map(|point| painter.screen_position(*point)).collect();
    for stretch in positions.split(Option::is_none) {
        let mut stretch: Vec<_> = stretch.iter().flatten().copied().collect();
        stretch.dedup_by(|point, before| point.distance(*before) < 1.0);
        screen.line(stretch, (1.5, ARC_COLOR));
    }

    for center in arc.bounces.iter().filter_map(|point| painter.visible_position(*point)) {
        screen.circle_filled(center, 3.0, ARC_COLOR);
    }
    if let (ArcEnd::AtRest | ArcEnd::Removed, Some(Some(end))) = (arc.end, positions.last()) {
        screen.circle_stroke(*end, 6.0, (1.5, ARC_COLOR));
    }
}

/// How an arc ends, such as "At rest 6.20 m away at 2.35 s, after 3 bounces".
fn outcome(arc: &ThrowArc) -> String {
    let state = match arc.end {
        ArcEnd::AtRest => "At rest",
        ArcEnd::Removed => "Removed",
        ArcEnd::StillMoving => "Still moving",
        ArcEnd::Unfinished => return "Measuring…".to_owned(),
    };
    let ends = arc.points.first().zip(arc.points.last());
    let distance = ends.map_or(0.0, |(first, last)| (*last - *first).with_y(0.0).length());
    let bounces = counted(arc.bounces.len(), "bounce");
    format!(
        "{state} {} m away at {} s, after {bounces}",
        fixed(distance, 2),
        fixed(arc.seconds, 2)
    )
}
