//! A mask as a tree of bones to tick.

use eframe::egui::{Label, RichText, Ui, vec2};
use feelwright_params::Param;
use feelwright_runtime::animation::{BoneMask, Branch};

use crate::document::Edit;
use crate::panels::graph::Subject;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::with;

pub fn show(ui: &mut Ui, context: &mut PanelContext) -> Option<()> {
    let (subject, path) = (Subject::of(context)?, context.selection.primary());
    let (mask, skeleton) = (
        subject.graph.masks.get(path.name())?,
        context.project.model(subject.character)?.rig().skeleton(),
    );
    let weights = skeleton.weigh(mask);
    for joint in skeleton.joints() {
        let (name, weight) = (skeleton.name(joint), weights[joint.index()]);
        let depth = std::iter::successors(skeleton.parent(joint), |it| skeleton.parent(*it))
            .take(16)
            .count();
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL));
        let row = &mut widgets::strip(ui, rect.with_min_x(rect.left() + 10.0 * depth as f32));
        if widgets::check(row, &format!("Bone {name}"), weight > 0.0) {
            // A tick holds for all below the bone, and is only written where it differs from what is above.
            let is_below = |bone: &str| {
                std::iter::successors(skeleton.find(bone).ok(), |it| skeleton.parent(*it)).any(|it| it == joint)
            };
            let (mut new, wanted) = (mask.clone(), f32::from(weight == 0.0));
            new.branches.retain(|branch| !is_below(&branch.bone));
            let differs = skeleton.weigh(&new)[joint.index()] != wanted;
            new.branches.extend(differs.then(|| {
                with!(Branch {
                    bone: name.to_owned(),
                    weight: wanted
                })
            }));
            context.edit(format!("Bones of {}", path.name()), Edit::set(path.clone(), &new));
        }
        row.add(
            Label::new(RichText::new(name).color(if weight > 0.0 {
                theme::colors().bright
            } else {
                theme::colors().faint
            }))
            .truncate(),
        );
        if weight > 0.0 && weight < 1.0 {
            row.label(theme::faint(format!("{:.0}%", weight * 100.0)).small());
        }
    }
    Some(())
}

/// For a layer: a way to its mask's bones, which makes a mask if it has none.
pub fn offer(ui: &mut Ui, context: &mut PanelContext) -> Option<()> {
    let (subject, layer) = (Subject::of(context)?, context.selection.primary());
    let (mask, masks) = (
        &subject.graph.layers.get(layer.name())?.mask,
        subject.path.child("masks"),
    );
    ui.add_space(theme::GAP);
    if super::link(ui, egui_phosphor::regular::BONE, "Choose the bones that it moves") {
        if subject.graph.masks.get(mask).is_some() {
            context.select(masks.child(mask));
        } else {
            let (mut change, made) = context
                .project
                .plan_add(&masks, layer.name(), BoneMask::default().to_value());
            change
                .edits
                .push(Edit::set(layer.child("mask"), &made.name().to_owned()));
            context.request(Action::Create(change, made));
        }
    }
    Some(())
}
