//! Editing a bone mask as a skeleton with a check box on each bone.

use eframe::egui::{Label, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::Param;
use feelwright_runtime::animation::{BoneMask, Branch, JointId, Layer, Skeleton};

use super::wide_button;
use crate::document::{Edit, ItemKind, key};
use crate::panels::graph::Subject;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::with;

/// How far a bone is indented for each of its ancestors, in points.
const BONE_INDENT: f32 = 10.0;

/// Deeper bones are indented no further, so that their names stay inside the panel.
const MAX_INDENT_LEVELS: usize = 16;

/// Shows the skeleton of the selected mask's character.
pub fn show_skeleton(ui: &mut Ui, context: &mut PanelContext) {
    let path = context.selection.primary();
    let Some(subject) = Subject::of(context) else {
        return;
    };
    let Some(mask) = subject.graph.masks.get(path.name()) else {
        return;
    };
    let Some(model) = context.project.model(subject.character) else {
        return;
    };

    let skeleton = model.rig().skeleton();
    let weights = skeleton.weigh(mask);
    for joint in skeleton.joints() {
        let weight = weights[joint.index()];
        if show_bone(ui, skeleton, joint, weight) {
            let new_weight = if weight == 0.0 { 1.0 } else { 0.0 };
            let new_mask = with_subtree_weight(mask, skeleton, joint, new_weight);
            context.edit(format!("Bones of {}", path.name()), Edit::set(path.clone(), &new_mask));
        }
    }
}

/// Shows the row of one bone. Returns whether its check box was toggled.
fn show_bone(ui: &mut Ui, skeleton: &Skeleton, joint: JointId, weight: f32) -> bool {
    let depth = joint_and_ancestors(skeleton, joint)
        .skip(1)
        .take(MAX_INDENT_LEVELS)
        .count();
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL));
    let mut row = widgets::strip(ui, rect.with_min_x(rect.left() + BONE_INDENT * depth as f32));

    let name = skeleton.name(joint);
    let is_included = weight > 0.0;
    let toggled = widgets::check(&mut row, &format!("Bone {name}"), is_included);

    let color = if is_included {
        theme::colors().bright
    } else {
        theme::colors().faint
    };
    row.add(Label::new(RichText::new(name).color(color)).truncate());

    // A check box cannot show a partial weight.
    if is_included && weight < 1.0 {
        row.label(theme::faint(format!("{:.0}%", weight * 100.0)).small());
    }
    toggled
}

/// A copy of a mask in which a joint and all of its descendants have one weight.
fn with_subtree_weight(mask: &BoneMask, skeleton: &Skeleton, root: JointId, weight: f32) -> BoneMask {
    let is_in_subtree = |bone: &str| {
        skeleton
            .find(bone)
            .is_ok_and(|joint| joint_and_ancestors(skeleton, joint).any(|ancestor| ancestor == root))
    };
    let mut new_mask = mask.clone();
    new_mask.branches.retain(|branch| !is_in_subtree(&branch.bone));

    // The subtree needs a branch of its own only if it would inherit another weight.
    let inherited_weight = skeleton.weigh(&new_mask)[root.index()];
    if inherited_weight != weight {
        new_mask.branches.push(with!(Branch {
            bone: skeleton.name(root).to_owned(),
            weight: weight,
        }));
    }
    new_mask
}

fn joint_and_ancestors(skeleton: &Skeleton, joint: JointId) -> impl Iterator<Item = JointId> {
    std::iter::successors(Some(joint), |child| skeleton.parent(*child))
}

/// Shows a button that selects the mask of the selected layer. A layer that has no mask is given a new one.
pub fn show_layer_button(ui: &mut Ui, context: &mut PanelContext) {
    let layer_path = context.selection.primary();
    let Some(subject) = Subject::of(context) else {
        return;
    };
    let Some(layer) = subject.graph.layers.get(layer_path.name()) else {
        return;
    };

    ui.add_space(theme::GAP);
    if !wide_button(ui, icons::BONE, "Choose the bones that it moves") {
        return;
    }

    let masks = ItemKind::Mask.slot_in(&subject.path);
    if subject.graph.masks.get(&layer.mask).is_some() {
        context.select(masks.child(&layer.mask));
    } else {
        // Add a mask that is named after the layer, and point the layer at it, in one undo step.
        let empty_mask = BoneMask::default().to_value();
        let (mut change, mask_path) = context.project.plan_add(&masks, layer_path.name(), empty_mask);
        let use_mask = Edit::set(layer_path.child(key!(Layer.mask)), &mask_path.name().to_owned());
        change.edits.push(use_mask);
        context.request(Action::Create(change, mask_path));
    }
}
