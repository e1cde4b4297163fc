//! Guides and handles for the selected character's pose modifiers.
//!
//! The pose comes from the run, and the settings from the document, which may be an edit ahead.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::physics::Pose;
use feelwright_runtime::posing::{BodyTarget, FootIk, PointTarget, PoseTarget, SpringChain, TwoBoneIk};
use feelwright_runtime::{Character, CharacterView, Limb};
use glam::{Quat, Vec3};

use super::hit_handles::{Shape, bone_matrix, show_shape};
use super::ragdoll_handles::paint_capsule;
use super::scene_painter::{ScenePainter, dragged_length};
use crate::document::{Edit, ItemKind, key};
use crate::ui::{PanelContext, theme};
use crate::util::with;

// The limits of what the handles set, in metres.
const MIN_REACH: f32 = 0.001;
const MAX_OFFSET: f32 = 100.0;
const MAX_POSITION: f32 = 1e6;

/// The radius of the ring round a planted foot, as a share of the character's height.
const PLANT_RING_SHARE: f32 = 0.08;

/// The character whose modifiers are shown.
struct Subject<'a> {
    path: ParamPath,
    settings: &'a Character,
    view: CharacterView<'a>,
    blend: f32,
}

pub fn show(world: &ScenePainter, context: &mut PanelContext) -> Option<()> {
    let selected = context.selection.primary();
    let kind = ItemKind::at(selected);
    if kind != ItemKind::Character && !kind.is_for_posing() {
        return None;
    }
    let name = context.selected(ItemKind::Character)?;
    let subject = Subject {
        path: ItemKind::Character.path(name),
        settings: context.project.scene().characters.get(name)?,
        view: context.running_character(name)?,
        blend: context.simulation.shown().blend,
    };

    if kind == ItemKind::Character {
        show_feet(world, context, &subject)
    } else if kind == ItemKind::LookAt {
        let look = subject.settings.look_at.get(selected.name())?;
        show_goal(world, context, &subject, &look.target)
    } else if kind == ItemKind::TwoBoneIk {
        let ik = subject.settings.two_bone_ik.get(selected.name())?;
        show_pole(world, context, &subject, ik);
        show_goal(world, context, &subject, &ik.target)
    } else {
        show_colliders(world, context, &subject);
        show_springs(world, context, &subject)
    }
}

/// Shows where each foot looks for the ground, with a ring round a foot that is planted, and a handle for the reach.
fn show_feet(world: &ScenePainter, context: &mut PanelContext, subject: &Subject) -> Option<()> {
    let planted = subject.view.planted_feet()?;
    let soles = subject.view.soles(subject.blend, &mut PoseScratch::default())?;
    let floor = subject.view.placement(subject.blend)[3][1];
    let reach = subject.settings.foot_ik.reach;

    for (sole, is_planted) in soles.into_iter().zip(planted) {
        let [ankle, toes] = sole.map(Vec3::from);
        let ray = [ankle.with_y(floor + reach), ankle.with_y(floor - reach)];
        world.line(ray, theme::DARK.text);
        world.line([ankle, toes], theme::DARK.bright);
        if is_planted {
            let radius = PLANT_RING_SHARE * subject.settings.controller.height;
            world.circle(ankle.midpoint(toes), Vec3::Y, radius);
        }
    }

    let top = Vec3::from(soles[0][0]).with_y(floor + reach);
    let drag = world.axis_handle("Reach of foot IK", top, Vec3::Y, theme::DARK.bright)?;
    let path = subject.path.join([key!(Character.foot_ik), key!(FootIk.reach)]);
    let reach = dragged_length(reach, drag, MIN_REACH).min(MAX_OFFSET);
    context.edit("Change the reach of foot IK", Edit::set(path, &reach));
    Some(())
}

/// Shows the bones of the selected look-at or two-bone IK, a line to what it goes for, and a handle for its target.
fn show_goal(world: &ScenePainter, context: &mut PanelContext, subject: &Subject, target: &PoseTarget) -> Option<()> {
    let item = context.selection.primary();
    let bones = subject.bones_of(item.name());
    for bone in &bones {
        world.line(*bone, theme::DARK.accent);
    }
    if let Some(([_, end], point)) = bones.last().zip(subject.view.pose_target(item.name(), subject.blend)) {
        world.line([*end, point.into()], theme::DARK.text);
    }

    // A point is dragged in the world, and an offset in the space of what it is on.
    let target_path = item.child(key!(TwoBoneIk.target));
    let label = format!("Target of the {}", ItemKind::at(item).noun());
    let (anchor, offset) = match target {
        PoseTarget::Point(point) => {
            let path = target_path.child(key!(PointTarget.position));
            return drag_point(world, context, &label, path, point.position, MAX_POSITION);
        }
        PoseTarget::Body(on) => (context.frame().body(&on.body)?.status.pose_at(subject.blend), on.offset),
        PoseTarget::Bone(on) => {
            let other = Some(&on.character).filter(|name| !name.is_empty());
            let owner = other.map_or(Some(subject.view), |name| context.frame().character(name))?;
            let bone = owner.bone(&on.bone, subject.blend, &mut PoseScratch::default())?;
            (bone, on.offset)
        }
        // The game's own target is not in the document.
        _ => return None,
    };
    let path = target_path.child(key!(BodyTarget.offset));
    drag_point(&painter_at(world, anchor), context, &label, path, offset, MAX_OFFSET)
}

/// Shows a handle for the pole of the selected two-bone IK, if it has one, with a line from the elbow or the knee.
fn show_pole(world: &ScenePainter, context: &mut PanelContext, subject: &Subject, ik: &TwoBoneIk) -> Option<()> {
    let pole = ik.pole?;
    let item = context.selection.primary();
    let origin = Vec3::from(subject.view.placement(subject.blend)[3]);
    let facing = Quat::from_rotation_y(subject.view.facing.to_radians());

    let [_, middle] = *subject.bones_of(item.name()).first()?;
    world.line([middle, origin + facing * Vec3::from(pole)], theme::DARK.series[2]);

    let painter = world.transformed(facing, origin);
    let drag = painter.free_handle("Pole of the two-bone IK", pole.into(), theme::DARK.series[2])?;
    let edit = Edit::set(item.child(key!(TwoBoneIk.pole)), &Some(dragged(pole, drag, MAX_OFFSET)));
    context.edit(format!("Move the pole of {}", item.name()), edit);
    Some(())
}

fn show_colliders(world: &ScenePainter, context: &mut PanelContext, subject: &Subject) {
    let mut scratch = PoseScratch::default();
    let joints = subject.view.joints(subject.blend, &mut scratch);

    for (name, collider) in subject.settings.spring_colliders.iter() {
        let shape = Shape {
            path: ItemKind::SpringCollider.path_in(&subject.path, name),
            bone: &collider.bone,
            capsule: with!(Limb {
                start: collider.start,
                end: collider.end,
                radius: collider.radius
            }),
            color: theme::DARK.series[2],
        };
        if let Some(bone) = bone_matrix(&subject.view, joints, shape.bone, subject.blend) {
            show_shape(world, context, &shape, bone);
        }
    }
}

/// Shows every chain's bones, with the sphere that collides at the end of each, and a handle for the selected one's tip.
fn show_springs(world: &ScenePainter, context: &mut PanelContext, subject: &Subject) -> Option<()> {
    let item = context.selection.primary();
    for (name, chain) in subject.settings.spring_bones.iter() {
        let is_selected = *item == ItemKind::SpringChain.path_in(&subject.path, name);
        let color = if is_selected {
            theme::DARK.accent
        } else {
            theme::DARK.text
        };
        for [head, tail] in subject.bones_of(name) {
            world.line([head, tail], color);
            let sphere = with!(Limb {
                start: tail.into(),
                end: tail.into(),
                radius: chain.radius
            });
            paint_capsule(world, &sphere, color);
        }
    }

    // The tip is along the last bone's own axes. A chain without one starts from where that bone now ends.
    let name = ItemKind::SpringChain.name_in(item)?;
    let chain = subject.settings.spring_bones.get(name)?;
    let [head, tail] = *subject.bones_of(name).last()?;
    let rotation = subject.last_bone_rotation(chain)?;
    let tip = chain.tip.unwrap_or((rotation.inverse() * (tail - head)).into());

    let painter = world.transformed(rotation, head);
    let drag = painter.free_handle("Tip of the spring chain", tip.into(), theme::DARK.accent)?;
    let edit = Edit::set(item.child(key!(SpringChain.tip)), &Some(dragged(tip, drag, MAX_OFFSET)));
    context.edit(format!("Move the tip of {name}"), edit);
    Some(())
}

impl Subject<'_> {
    /// The bones of a modifier, each as a line in the world.
    fn bones_of(&self, modifier: &str) -> Vec<[Vec3; 2]> {
        let bones = self
            .view
            .modifier_bones(modifier, self.blend, &mut PoseScratch::default());
        bones.into_iter().map(|ends| ends.map(Vec3::from)).collect()
    }

    /// The rotation in the world of the last bone that is below a chain's first.
    fn last_bone_rotation(&self, chain: &SpringChain) -> Option<Quat> {
        let skeleton = self.view.model.rig().skeleton();
        let first = skeleton.find(&chain.bone).ok()?;
        let is_in_chain =
            |joint: &_| std::iter::successors(Some(*joint), |joint| skeleton.parent(*joint)).any(|up| up == first);
        let last = skeleton.joints().rfind(is_in_chain)?;
        let pose = self
            .view
            .bone(skeleton.name(last), self.blend, &mut PoseScratch::default())?;
        Some(Quat::from_array(pose.rotation))
    }
}

fn painter_at<'a>(world: &ScenePainter<'a>, pose: Pose) -> ScenePainter<'a> {
    world.transformed(Quat::from_array(pose.rotation), pose.position.into())
}

/// Shows a handle that edits the point at a path.
fn drag_point(
    painter: &ScenePainter,
    context: &mut PanelContext,
    label: &str,
    path: ParamPath,
    point: [f32; 3],
    limit: f32,
) -> Option<()> {
    let drag = painter.free_handle(label, point.into(), theme::DARK.accent)?;
    let label = format!("Move the target of {}", context.selection.primary().name());
    context.edit(label, Edit::set(path, &dragged(point, drag, limit)));
    Some(())
}

/// A point after a drag, rounded to the millimetre, with each coordinate kept within a limit.
fn dragged(point: [f32; 3], drag: Vec3, limit: f32) -> [f32; 3] {
    std::array::from_fn(|axis| dragged_length(point[axis], drag[axis], -limit).min(limit))
}
