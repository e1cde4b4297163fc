//! The reach overlay: the path of each move from where a character stands, along its facing, with how far it goes.

use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, vec2};
use feelwright_runtime::CharacterView;
use glam::{Vec2, Vec3};

use super::scene_painter::ScenePainter;
use crate::analysis::ReachPath;
use crate::ui::{PanelContext, theme};
use crate::util::text::fixed;

const MARK_RADIUS: f32 = 3.5;
const LABEL_MARGIN: eframe::egui::Vec2 = vec2(4.0, 1.0);

/// Draws the reach, if it is switched on: the ghost's paths where they differ, and then this run's with their labels.
pub fn show(scene: &ScenePainter, context: &mut PanelContext) {
    if !context.view_state.shows_reach {
        return;
    }
    let Some(reach) = context.request_reach() else { return };
    let Some(character) = context.running_character(&reach.character) else {
        return;
    };
    let plane = Plane::of(&character);

    let ghost_paths = context
        .analyses
        .ghost_reach()
        .into_iter()
        .flat_map(|ghost| &ghost.paths);
    for path in ghost_paths.filter(|ghost| reach.paths.iter().all(|path| path.points != ghost.points)) {
        plane.paint_path(scene, path, theme::DARK.ghost);
    }

    let colored_paths = reach.paths.iter().zip(theme::DARK.series.iter().cycle());
    for (path, &color) in colored_paths.clone() {
        plane.paint_path(scene, path, color);
    }

    // The labels go over every path, and keep clear of the toolbar.
    let screen = scene.screen_painter();
    let mut labels = super::plates(scene.ui());
    for (path, &color) in colored_paths {
        if let Some(mark) = scene.screen_position(plane.point(path.mark)) {
            screen.circle_filled(mark, MARK_RADIUS, color);
            let text = format!("{} {} m", path.label, fixed(path.mark.max_element(), 2));
            paint_label(&screen, &mut labels, mark, text, color);
        }
    }
}

/// The upright plane through a character's feet, along its facing.
struct Plane {
    feet: Vec3,
    ahead: Vec3,
}

impl Plane {
    fn of(character: &CharacterView) -> Self {
        let (sine, cosine) = character.facing.to_radians().sin_cos();
        let ahead = if character.authored.controller.planar {
            Vec3::X * sine.signum()
        } else {
            Vec3::new(sine, 0.0, cosine)
        };
        Self {
            feet: character.position.into(),
            ahead,
        }
    }

    fn point(&self, point: Vec2) -> Vec3 {
        self.feet + self.ahead * point.x + Vec3::Y * point.y
    }

    /// Paints a path piece by piece, since a part of it may be behind the camera.
    fn paint_path(&self, scene: &ScenePainter, path: &ReachPath, color: Color32) {
        for ends in path.points.array_windows::<2>() {
            scene.line(ends.map(|end| self.point(end)), color);
        }
    }
}

/// Paints a label under a mark, or further down if an earlier label is there, with a line up to the mark.
fn paint_label(screen: &Painter, earlier: &mut Vec<Rect>, mark: Pos2, text: String, color: Color32) {
    let galley = screen.layout_no_wrap(text, theme::small_font(), color);
    let top = mark + vec2(0.0, 2.0 * MARK_RADIUS);
    let mut rect = Align2::CENTER_TOP.anchor_size(top, galley.size() + 2.0 * LABEL_MARGIN);
    while let Some(obstacle) = earlier.iter().find(|label| label.intersects(rect)) {
        rect = rect.translate(vec2(0.0, obstacle.bottom() + 1.0 - rect.top()));
    }
    earlier.push(rect);

    screen.line_segment([mark, rect.center_top()], (1.0, color.gamma_multiply(0.5)));
    screen.rect_filled(rect, theme::RADIUS, theme::DARK.glass);
    screen.galley(rect.min + LABEL_MARGIN, galley, color);
}
