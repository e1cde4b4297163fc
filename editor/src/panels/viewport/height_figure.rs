//! A person of a known height, drawn beside the selected character to judge its scale by.

use eframe::egui::{Shape, Stroke};
use glam::{Vec2, Vec3, vec2};

use super::figures::FigurePainter;
use super::scene_painter::ScenePainter;
use crate::document::{ItemKind, Project};
use crate::ui::{PanelContext, theme};
use crate::util::text::fixed;

/// The height of the figure, in metres.
pub const PERSON_HEIGHT: f32 = 1.8;

// The figure is flat. Its points are in metres to the side of its middle, and above its feet.
const HEAD_RADIUS: f32 = 0.12;
const HEAD_CORNERS: u8 = 24;
const TORSO: [Vec2; 4] = [vec2(-0.2, 1.52), vec2(0.2, 1.52), vec2(0.17, 0.92), vec2(-0.17, 0.92)];
const ARM: [Vec2; 4] = [vec2(0.21, 1.52), vec2(0.29, 1.47), vec2(0.33, 0.82), vec2(0.26, 0.82)];
const LEG: [Vec2; 4] = [vec2(0.01, 0.91), vec2(0.17, 0.91), vec2(0.15, 0.0), vec2(0.05, 0.0)];
/// The distance from the figure's middle to its dimension line.
const HALF_WIDTH: f32 = 0.45;
const OPACITY: f32 = 0.55;

/// The character's dimension line stands this share of its height to its side, which clears most bodies.
const CLEARANCE_SHARE: f32 = 0.45;

/// The lowest and the highest point of the meshes that a character starts with, in metres above its origin.
pub fn drawn_height_range(project: &Project, name: &str) -> Option<[f32; 2]> {
    let character = project.scene().characters.get(name)?;
    let model = project.model(name)?;
    let range = model.rest_height_range(|mesh| !character.hidden_meshes.contains(&mesh.name))?;
    Some(range.map(|height| height * character.scale))
}

pub fn show(scene: &ScenePainter, context: &PanelContext) -> Option<()> {
    let name = context.selected(ItemKind::Character);
    let name = name.filter(|_| context.view_state.shows_height_figure)?;
    let [lowest, highest] = drawn_height_range(context.project, name)?;
    let placement = context
        .running_character(name)?
        .placement(context.simulation.shown().blend);

    // Everything lies in the upright plane through the character that faces the camera, so both are equally far away.
    let origin = Vec3::from(placement[3]);
    let right = Vec3::Y.cross(scene.eye() - origin).normalize_or(Vec3::X);
    let on_screen = |point: Vec2| scene.screen_position(origin + right * point.x + Vec3::Y * point.y);
    let clearance = (highest - lowest) * CLEARANCE_SHARE;
    let figure_x = clearance + 2.0 * HALF_WIDTH;

    let color = theme::DARK.bright;
    for part in figure_parts() {
        let corners = part.iter().map(|corner| on_screen(*corner + Vec2::X * figure_x));
        let corners = corners.collect::<Option<Vec<_>>>()?;
        let outline = Stroke::new(1.0, theme::DARK.deep.gamma_multiply(OPACITY));
        let shape = Shape::convex_polygon(corners, color.gamma_multiply(OPACITY), outline);
        scene.screen_painter().add(shape);
    }

    let mut figures = FigurePainter::new(scene);
    let model_ends = [
        on_screen(vec2(clearance, lowest))?,
        on_screen(vec2(clearance, highest))?,
    ];
    figures.paint_height(
        model_ends,
        format!("{} m", fixed(highest - lowest, 2)),
        theme::DARK.accent,
    );

    let line_x = figure_x + HALF_WIDTH;
    let person_ends = [on_screen(vec2(line_x, 0.0))?, on_screen(vec2(line_x, PERSON_HEIGHT))?];
    figures.paint_height(person_ends, format!("{PERSON_HEIGHT} m"), color);
    Some(())
}

/// The figure as convex polygons, each wound clockwise.
fn figure_parts() -> [Vec<Vec2>; 6] {
    let centre = vec2(0.0, PERSON_HEIGHT - HEAD_RADIUS);
    let angles = (0..HEAD_CORNERS).map(|corner| -f32::from(corner) / f32::from(HEAD_CORNERS) * std::f32::consts::TAU);
    let head = angles.map(|angle| centre + Vec2::from_angle(angle) * HEAD_RADIUS);

    let mirrored = |part: [Vec2; 4]| part.iter().rev().map(|corner| vec2(-corner.x, corner.y)).collect();
    [
        head.collect(),
        TORSO.into(),
        ARM.into(),
        mirrored(ARM),
        LEG.into(),
        mirrored(LEG),
    ]
}
