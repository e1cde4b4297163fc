//! Filling in the renderer's `View` from the selection and from what the other panels ask for.

use std::collections::BTreeMap;

use feelwright_params::{Param, ParamPath};
use feelwright_render::{Backdrop, Highlight, Line, Overlay, PosePreview, View};
use feelwright_runtime::animation::{Layer, Node, NodeKind};
use glam::Vec3;

use super::trails;
use crate::document::{ItemKind, key};
use crate::ui::{PanelContext, Preview};
use crate::util::with;

/// The length of each arm of the cross that marks the selected effect, in metres.
const CROSS_ARM: f32 = 0.15;

/// Sets what a view shows in this frame, and asks the simulation to measure what the view's overlays need.
pub fn update(view: &mut View, context: &mut PanelContext, preview: Option<&Preview>) {
    let shows_paths = view.overlays.contains(&Overlay::Paths);
    let instrumentation = &mut context.requests.instrumentation;
    instrumentation.physics_debug = view.overlays.iter().any(|overlay| overlay.needs_workings());
    instrumentation.history |= shows_paths;

    // Mark the selection, and where it has been.
    let selected = context.selection.all();
    view.highlights = selected.filter_map(|item| highlight(context, item)).collect();
    view.lines = selected_effect_cross(context, view.highlight_color);
    view.lines.extend(trails::dots(context));

    // A clip's preview takes the place of a mask's tint, and of the paths from the run.
    if let Some(preview) = preview {
        view.study = Some(preview.pose.clone());
        view.paths = vec![preview.root_path.clone()];
    } else {
        view.study = mask_tint(context);
        view.paths = if shows_paths { root_paths(context) } else { Vec::new() };
    }

    let backdrop = context.view_state.backdrop;
    view.backdrop = backdrop.unwrap_or(Backdrop::Scenery);
    view.grid = backdrop.is_none();
    view.muted = muted_emitters(context);
}

/// What the renderer is to mark for a selected item, if it marks anything.
fn highlight(context: &PanelContext, item: &ParamPath) -> Option<Highlight> {
    let kind = ItemKind::at(item);
    if kind == ItemKind::Body {
        Some(Highlight::Body(item.name().to_owned()))
    } else if kind == ItemKind::Joint {
        Some(Highlight::Joint(item.name().to_owned()))
    } else if kind == ItemKind::Character {
        Some(Highlight::Character(item.name().to_owned()))
    } else if matches!(kind, ItemKind::Heap | ItemKind::Scene) {
        // A heap's body or a spawned body is not an item. Clicking one selects the heap or the scene, and follows it.
        let body = context.selection.followed_body()?;
        Some(Highlight::Body(body.to_owned()))
    } else {
        None
    }
}

/// An effect has no surface to highlight, so the selected one gets a cross at its origin.
fn selected_effect_cross(context: &PanelContext, color: [u8; 3]) -> Vec<Line> {
    let selected = context.selected(ItemKind::Effect);
    let Some(effect) = context.frame().effects().find(|effect| Some(effect.name) == selected) else {
        return Vec::new();
    };

    let center = Vec3::from(effect.position);
    let arms = Vec3::AXES.map(|axis| axis * CROSS_ARM);
    arms.map(|arm| Line::new((center - arm).into(), (center + arm).into(), color))
        .into()
}

/// A tint of the bones of the mask that is selected, or that the selected layer or node uses.
fn mask_tint(context: &PanelContext) -> Option<PosePreview> {
    let character = context.selected(ItemKind::Character)?;
    let graph = &context.project.scene().characters.get(character)?.graph;

    let item = context.selection.primary();
    let layer_field = item.child(key!(Layer.mask));
    let node_field = item.join([key!(Node.kind), key!(NodeKind::Mask.mask)]);
    let text_at = |field: &ParamPath| String::from_value(context.project.value(field)?);
    let used_mask = text_at(&layer_field).or_else(|| text_at(&node_field));

    let mask_name = context.selected(ItemKind::Mask).or(used_mask.as_deref())?;
    let mask = graph.masks.get(mask_name)?;
    let bone_weights = context.project.model(character)?.rig().skeleton().weigh(mask);
    Some(with!(PosePreview {
        character: character.to_owned(),
        tint: Some(bone_weights)
    }))
}

/// For each character, where its root has been in the recorded ticks up to the cursor.
fn root_paths(context: &PanelContext) -> Vec<Vec<[f32; 3]>> {
    let frame = context.frame();
    let records = &context.simulation.shown().records;

    let mut paths = BTreeMap::<_, Vec<_>>::new();
    for record in records.iter().filter(|record| record.tick <= frame.tick()) {
        for (character, position) in &record.roots {
            paths.entry(character).or_default().push(*position);
        }
    }
    paths.into_values().collect()
}

/// The effect's name and the emitter's name, for each emitter that is not to be drawn.
fn muted_emitters(context: &PanelContext) -> Vec<[String; 2]> {
    // A soloed emitter mutes all the others, unless it has been deleted.
    let solo = context.view_state.solo.as_ref();
    let solo = solo.filter(|emitter| context.project.value(emitter).is_some());

    let mut muted = Vec::new();
    for (effect_name, effect) in context.project.scene().effects.iter() {
        let effect_path = ItemKind::Effect.path(effect_name);
        for emitter_name in effect.emitters.names() {
            let path = ItemKind::Emitter.path_in(&effect_path, emitter_name);
            let is_muted = match solo {
                Some(solo) => *solo != path,
                None => context.view_state.muted.contains(&path),
            };
            if is_muted {
                muted.push([effect_name.to_owned(), emitter_name.to_owned()]);
            }
        }
    }
    muted
}
