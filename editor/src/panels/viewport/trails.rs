//! Trails: a dot where a character, a body or the camera is at each tick of the take, in this run and its ghosts'.

use feelwright_params::ParamPath;
use feelwright_render::Line;

use super::rgb;
use crate::analysis::TakeAnalysis;
use crate::document::ItemKind;
use crate::ui::{PanelContext, theme};

/// A long trail is drawn for only this many ticks on either side of the cursor.
const TICKS_AROUND_CURSOR: usize = 1000;

/// The most trails that are added only because they differ from the ghost's.
const MAX_DIFFERING_TRAILS: usize = 4;

const DOT_SIZE: f32 = 3.5;

/// The dots for the renderer to draw. There are none in a live run.
pub fn dots(context: &PanelContext) -> Vec<Line> {
    let is_take = context.simulation.marks().is_some();
    let mut dots = Vec::new();

    if is_take && let Some(latest) = context.analyses.latest() {
        let items = items_to_trail(context, latest);
        let shows_camera = context.selected(ItemKind::Camera).is_some() && !context.view_state.is_game_view;
        let mut add_trails = |analysis: &TakeAnalysis, color: [u8; 3]| {
            // A trail's first point is at the take's in mark.
            let cursor = context.frame().tick() as usize;
            let first_index = cursor.saturating_sub(analysis.inputs.take().start as usize + TICKS_AROUND_CURSOR);
            let camera_trail = shows_camera.then_some(&analysis.camera_trail[..]);
            for trail in items.iter().filter_map(|item| analysis.trail(item)).chain(camera_trail) {
                let near_cursor = trail.iter().skip(first_index).take(2 * TICKS_AROUND_CURSOR);
                dots.extend(near_cursor.map(|point| Line::dot(*point, color, DOT_SIZE)));
            }
        };

        if let Some(ghost) = context.analyses.ghost() {
            add_trails(ghost, rgb(theme::DARK.ghost));
        }
        for (color, ghost) in context.analyses.variant_ghosts() {
            add_trails(ghost, rgb(theme::DARK.variant_ghost(color)));
        }
        add_trails(latest, rgb(theme::DARK.series[0]));
    }
    dots
}

/// The followed character and body. If the ghosts move those the same way, some items that they do not are added.
fn items_to_trail(context: &PanelContext, latest: &TakeAnalysis) -> Vec<ParamPath> {
    let mut items = Vec::new();
    let followed_character = context.view_state.followed_character.as_deref();
    if let Some(character) = followed_character.or(context.selection.character()) {
        items.push(ItemKind::Character.path(character));
    }
    if let Some(body) = context.selection.followed_body() {
        items.push(ItemKind::Body.path(body));
    }

    let variant_ghosts = context.analyses.variant_ghosts().map(|(_, ghost)| ghost);
    let ghosts: Vec<_> = variant_ghosts.chain(context.analyses.ghost()).collect();
    if !ghosts.is_empty() {
        let differs = |item: &ParamPath| ghosts.iter().any(|ghost| ghost.trail(item) != latest.trail(item));
        if !items.iter().any(differs) {
            let all_items = latest.trails.iter().map(|trail| &trail.item);
            let differing = all_items.filter(|item| differs(item));
            items.extend(differing.take(MAX_DIFFERING_TRAILS).cloned());
        }
    }
    items
}
