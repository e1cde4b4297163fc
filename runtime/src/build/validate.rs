//! Checks on a scene as a whole: the names by which its parts refer to each other.

use std::sync::Arc;

use feelwright_math::Vec3;
use feelwright_params::{Finding, Named, ParamPath, unknown_name};
use feelwright_particles::{Effect, Emitter, Mount, RenderMode};
use feelwright_physics::{BodyKind, range_warning};

use super::bodies::{BodyAsset, listed_layers};
use super::{hit_rules, meshes, under_item};
use crate::character::{Button, ButtonMove, Character, CharacterAsset, Controller, PoseTarget, Signal, Strafe};
use crate::scene::{Rule, RuleAction, RuleTrigger, Scene};

/// Warns of each body, heap and character that starts too far from the origin to be simulated well.
pub(super) fn range_warnings(scene: &Scene) -> Vec<Finding> {
    let mut warnings = Vec::new();
    let mut check = |name: &str, path: &[&str], position: [f32; 3]| {
        if let Some(warning) = range_warning(position) {
            warnings.push(Finding::new(ParamPath::new(path), format!("`{name}` is {warning}")));
        }
    };

    for (name, body) in scene.bodies.iter() {
        check(name, &["bodies", name, "position"], body.position);
    }
    for (name, heap) in scene.heaps.iter() {
        check(name, &["heaps", name, "body", "position"], heap.body.position);
    }
    for (name, character) in scene.characters.iter() {
        check(name, &["characters", name, "position"], character.position);
    }
    warnings
}

/// Warns of each blade that names bones, in an effect that has no character to take them from.
pub(crate) fn blade_warnings(scene: &Scene) -> Vec<Finding> {
    let mut warnings = Vec::new();
    for (effect_name, effect) in scene.effects.iter() {
        for (name, emitter) in effect.emitters.iter() {
            if blade_bones(emitter).next().is_some() && !matches!(effect.mount, Mount::Bone { .. }) {
                let path = ParamPath::new(["effects", effect_name, "emitters", name, "blade"]);
                let message = format!(
                    "`{name}` names bones, but `{effect_name}` is not mounted on a character, so the blade follows the \
                     effect itself"
                );
                warnings.push(Finding::new(path, message));
            }
        }
    }
    warnings
}

/// The bones that an emitter's blade follows, if it is a blade.
fn blade_bones(emitter: &Emitter) -> impl Iterator<Item = &String> {
    let bones = [&emitter.blade.base_bone, &emitter.blade.tip_bone].into_iter();
    bones.filter(|bone| emitter.form == RenderMode::Blade && !bone.is_empty())
}

/// Checks that each name in a scene refers to something, and to the right kind of thing.
pub(super) struct ReferenceChecker<'a> {
    pub scene: &'a Scene,
    pub bodies: &'a Named<BodyAsset>,
    /// One for each of the scene's characters, with `None` for one that could not be built.
    pub characters: &'a [Option<Arc<CharacterAsset>>],
}

impl ReferenceChecker<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let scene = self.scene;
        let mut findings = Vec::new();
        let mut report = |path: [&str; 3], check: &dyn Fn() -> Result<(), String>| {
            if findings.len() < Finding::MAX_REPORTED
                && let Err(message) = check()
            {
                findings.push(Finding::new(ParamPath::new(path), message));
            }
        };

        for (name, effect) in scene.effects.iter() {
            report(["effects", name, "mount"], &|| self.check_mount(&effect.mount));
        }
        for (name, rule) in scene.rules.iter() {
            report(["rules", name, "when"], &|| self.check_trigger(&rule.when));
            report(["rules", name, "then"], &|| self.check_actions(rule));
        }
        for (name, lift) in scene.lifts.iter() {
            report(["lifts", name, "body"], &|| self.check_platform_body(&lift.body));
        }
        for (name, character) in scene.characters.iter() {
            report(["characters", name, "controller"], &|| {
                check_controller(scene, &character.controller)
            });
            report(["characters", name, "controller"], &|| {
                self.check_strafe_target(&character.controller.strafe)
            });
            report(["characters", name, "position"], &|| {
                check_start_height(scene, name, character)
            });
            report(["characters", name, "ragdoll"], &|| check_ragdoll(scene, character));
        }
        for (name, target) in scene.targets.iter() {
            report(["targets", name, "take"], &|| {
                check_optional("take", &target.take, &scene.takes)
            });
        }

        for (name, effect) in scene.effects.iter() {
            self.check_emitters(name, effect, &mut findings);
        }

        for (name, character) in scene.characters.iter() {
            self.check_pose_targets(name, character, &mut findings);
        }

        // A take's commands may name what has since gone, so only the order of its ticks is checked.
        for (name, take) in scene.takes.iter() {
            if let Err(finding) = take.check() {
                findings.push(under_item("takes", name, finding));
            }
        }
        findings
    }

    /// Checks the bodies and the other characters that a character's look-ats and two-bone IKs name.
    fn check_pose_targets(&self, owner: &str, character: &Character, findings: &mut Vec<Finding>) {
        for (name, target) in character.pose_targets() {
            let checked = match target {
                PoseTarget::Body(on) => self.check_body(&on.body),
                PoseTarget::Bone(on) if !on.character.is_empty() => self.check_mount(&Mount::Bone {
                    character: on.character.clone(),
                    bone: on.bone.clone(),
                }),
                PoseTarget::Game | PoseTarget::Point(_) | PoseTarget::Bone(_) => Ok(()),
            };
            if let Err(message) = checked {
                let is_look = character.look_at.get(name).is_some();
                let list = if is_look { "look_at" } else { "two_bone_ik" };
                let path = ParamPath::new(["characters", owner, list, name, "target"]);
                findings.push(Finding::new(path, message));
            }
        }
    }

    /// Checks the layers and the bones that an effect's emitters name.
    fn check_emitters(&self, effect_name: &str, effect: &Effect, findings: &mut Vec<Finding>) {
        for (name, emitter) in effect.emitters.iter() {
            let mut report = |field: &str, checked: Result<(), String>| {
                if let Err(message) = checked {
                    let path = ParamPath::new(["effects", effect_name, "emitters", name, field]);
                    findings.push(Finding::new(path, message));
                }
            };

            if let Some(collision) = emitter.collision.scene() {
                let mut layers = collision.mask.listed().iter();
                report(
                    "collision",
                    layers.try_for_each(|layer| check_optional("layer", layer, &self.scene.layers)),
                );
            }

            // An unknown character is reported at the mount.
            if let Mount::Bone { character, .. } = &effect.mount
                && self.scene.characters.get(character).is_some()
            {
                for bone in blade_bones(emitter) {
                    report("blade", self.check_bones(character, std::slice::from_ref(bone)));
                }
            }
            if findings.len() >= Finding::MAX_REPORTED {
                return;
            }
        }
    }

    fn check_mount(&self, mount: &Mount) -> Result<(), String> {
        match mount {
            Mount::Body { body } => self.check_body(body),
            // With no bone, the effect is at the character's origin.
            Mount::Bone { character, bone } if bone.is_empty() => self.check_character(character),
            Mount::Bone { character, bone } => self.check_bones(character, std::slice::from_ref(bone)),
            // `Mount::World` names nothing.
            _ => Ok(()),
        }
    }

    fn check_trigger(&self, trigger: &RuleTrigger) -> Result<(), String> {
        match trigger {
            // A body's triggers may leave any name empty.
            RuleTrigger::Contact { body, layer, other, .. } => {
                self.check_watched_body(body)?;
                self.check_watched_body(other)?;
                check_optional("layer", layer, &self.scene.layers)
            }
            RuleTrigger::Sensor { sensor, body } => {
                if self
                    .bodies
                    .get(sensor)
                    .is_some_and(|asset| !asset.blueprint.body().sensor)
                {
                    return Err(format!(
                        "`{sensor}` is not a sensor; switch that on for it, or wait for a contact"
                    ));
                }
                self.check_watched_body(sensor)?;
                self.check_watched_body(body)
            }

            // A character's triggers must name their character.
            RuleTrigger::Clip {
                character,
                event,
                bones,
            } => {
                self.check_bones(character, bones)?;
                self.check_clip_event(character, event)
            }
            RuleTrigger::Jump { character }
            | RuleTrigger::Land { character, .. }
            | RuleTrigger::Crushed { character } => self.check_character(character),
            RuleTrigger::Knocked { character, bones } | RuleTrigger::Move { character, bones, .. } => {
                self.check_bones(character, bones)
            }

            // These may be anyone's.
            RuleTrigger::Window(trigger) => self.check_for_someone(&trigger.character, |character| {
                self.check_optional_bones(character, &[&trigger.bone])?;
                hit_rules::check_window(self.scene, character, &trigger.window)
            }),
            RuleTrigger::State(trigger) => self.check_for_someone(&trigger.character, |character| {
                self.check_optional_bones(character, &[&trigger.bone])?;
                hit_rules::check_state(self.scene, character, &trigger.state)
            }),
            RuleTrigger::Footfall(trigger) => self.check_for_someone(&trigger.character, |character| {
                self.check_optional_bones(character, &[&trigger.left_bone, &trigger.right_bone])
            }),
            RuleTrigger::Hit(trigger) => {
                self.check_watched_body(&trigger.victim)?;
                hit_rules::check_hit(self.scene, trigger)
            }

            // The game's events are not declared, so any name will do.
            RuleTrigger::Raised { event, .. } if event.is_empty() => {
                Err("the event has no name; type the one that the game raises".to_owned())
            }
            RuleTrigger::Raised { character, .. } => check_optional("character", character, &self.scene.characters),
        }
    }

    fn check_actions(&self, rule: &Rule) -> Result<(), String> {
        for action in &rule.then {
            match action {
                RuleAction::Play { effect, .. } => check_required("effect", effect, &self.scene.effects)?,
                RuleAction::Fire(fire) => hit_rules::check_parameter(self.scene, &fire.parameter, true)?,
                RuleAction::SetParameter(set) => hit_rules::check_parameter(self.scene, &set.parameter, false)?,
                RuleAction::KnockBack(_)
                | RuleAction::Strike(_)
                | RuleAction::Freeze(_)
                | RuleAction::SlowTime(_)
                | RuleAction::Flash(_)
                | RuleAction::Squash(_) => {}
                RuleAction::RemoveBody => check_trigger_has_body(&rule.when)?,
                RuleAction::DirectedShake(shake) => check_shake_direction(shake.direction)?,
                RuleAction::PlaySound(play) => check_required("sound", &play.sound, &self.scene.sounds)?,
                RuleAction::SetVisible(set) => meshes::check_mesh_or_prop(self.characters, &set.mesh)?,
                RuleAction::Rumble(_) => {}
                RuleAction::Push { .. } | RuleAction::HitStop { .. } | RuleAction::Shake { .. } => {}
            }
        }
        Ok(())
    }

    fn check_body(&self, name: &str) -> Result<(), String> {
        // The built bodies include those of heaps, and the scene's include those that failed to build.
        if self.bodies.get(name).is_some() {
            return Ok(());
        }
        check_required("body", name, &self.scene.bodies)
    }

    /// A trigger may name a body or a character, or leave the name empty to match any.
    fn check_watched_body(&self, name: &str) -> Result<(), String> {
        if name.is_empty() || self.scene.characters.get(name).is_some() || self.check_body(name).is_ok() {
            return Ok(());
        }
        let known = self.scene.bodies.names().chain(self.scene.characters.names());
        Err(unknown_name("body", name, known))
    }

    fn check_strafe_target(&self, strafe: &Strafe) -> Result<(), String> {
        if !strafe.enabled {
            return Ok(());
        }
        let checked = self.check_watched_body(&strafe.target);
        checked.map_err(|message| format!("for the strafe's target, {message}"))
    }

    fn check_platform_body(&self, name: &str) -> Result<(), String> {
        if self
            .bodies
            .get(name)
            .is_some_and(|asset| asset.blueprint.body().kind != BodyKind::Kinematic)
        {
            return Err(format!("a lift moves a kinematic body; make `{name}` one"));
        }
        self.check_body(name)
    }

    fn check_character(&self, name: &str) -> Result<(), String> {
        check_required("character", name, &self.scene.characters)
    }

    /// Checks a trigger for the character that it names. With no name, it must suit one of them, and its fault is the
    /// first one's.
    fn check_for_someone(&self, name: &str, check: impl Fn(&str) -> Result<(), String>) -> Result<(), String> {
        if !name.is_empty() {
            return check(name);
        }
        let everyone = self.scene.characters.names();
        if everyone.clone().any(|name| check(name).is_ok()) {
            return Ok(());
        }
        everyone.take(1).try_for_each(check)
    }

    fn check_bones(&self, character: &str, bones: &[String]) -> Result<(), String> {
        self.check_character(character)?;

        // A character that could not be built has no skeleton to check against.
        let asset = self
            .scene
            .character_index(character)
            .and_then(|index| self.characters[index.0].as_ref());
        if let Some(asset) = asset {
            for bone in bones {
                asset.skeleton().find(bone)?;
            }
        }
        Ok(())
    }

    /// The same for bones that may be left empty.
    fn check_optional_bones(&self, character: &str, bones: &[&String]) -> Result<(), String> {
        let named: Vec<String> = bones
            .iter()
            .filter(|bone| !bone.is_empty())
            .map(|&bone| bone.clone())
            .collect();
        self.check_bones(character, &named)
    }

    fn check_clip_event(&self, character: &str, event: &str) -> Result<(), String> {
        let character = self.scene.characters.get(character);
        let clips = character
            .into_iter()
            .flat_map(|character| character.graph.clips.values());
        let event_names = clips.flat_map(|clip| &clip.events).map(|event| event.name.as_str());
        if event.is_empty() {
            Err(none_chosen("event"))
        } else if event_names.clone().any(|name| name == event) {
            Ok(())
        } else {
            Err(unknown_name("event", event, event_names))
        }
    }
}

/// Checks the layers and the buttons that a controller names.
pub(super) fn check_controller(scene: &Scene, controller: &Controller) -> Result<(), String> {
    for binding in &controller.bindings {
        if binding.signal == Signal::Button {
            check_button(scene, &binding.button)?;
        }
    }
    for each in ButtonMove::ALL {
        if let Some(button) = each.button(controller) {
            check_button(scene, button).map_err(|message| format!("for the {}, {message}", each.name()))?;
        }
    }
    for layer in listed_layers(&controller.mask) {
        check_optional("layer", layer, &scene.layers)?;
    }
    check_optional("layer", &controller.layer, &scene.layers)
}

/// A character that starts below the kill height would have nowhere to respawn.
fn check_start_height(scene: &Scene, name: &str, character: &Character) -> Result<(), String> {
    let can_fall = character.controller.enabled && !character.waits;
    match scene.kill_height {
        Some(height) if can_fall && character.position[1] < height => Err(format!(
            "`{name}` starts below the kill height of {height} m; raise the character, or lower the scene's `kill_height`"
        )),
        Some(_) | None => Ok(()),
    }
}

pub(super) fn check_ragdoll(scene: &Scene, character: &Character) -> Result<(), String> {
    check_optional("material", &character.ragdoll.material, &scene.materials)
}

/// Checks that a name is that of a built-in button or of one of the scene's own.
pub(super) fn check_button(scene: &Scene, name: &str) -> Result<(), String> {
    if Button::named(name).is_some() {
        return Ok(());
    }
    check_required("button", name, &scene.buttons)
}

fn check_shake_direction(direction: Option<[f32; 3]>) -> Result<(), String> {
    if direction.is_some_and(|direction| Vec3::from(direction).normalized().is_none()) {
        return Err("the shake's `direction` has no length; give it one, or none to follow the event".to_owned());
    }
    Ok(())
}

fn check_trigger_has_body(trigger: &RuleTrigger) -> Result<(), String> {
    match trigger {
        RuleTrigger::Contact { .. } | RuleTrigger::Sensor { .. } | RuleTrigger::Hit(_) => Ok(()),
        RuleTrigger::Clip { .. }
        | RuleTrigger::Jump { .. }
        | RuleTrigger::Land { .. }
        | RuleTrigger::Knocked { .. }
        | RuleTrigger::Move { .. }
        | RuleTrigger::Window(_)
        | RuleTrigger::State(_)
        | RuleTrigger::Footfall(_)
        | RuleTrigger::Crushed { .. } => {
            Err("this happens to a character and to no body, so there is none to remove".to_owned())
        }
        RuleTrigger::Raised { .. } => Err("a raised event has no body, so there is none to remove".to_owned()),
    }
}

/// Checks that a name is one of the known ones. `noun` says in the message what kind of thing it should name.
fn check_required<T>(noun: &str, name: &str, known: &Named<T>) -> Result<(), String> {
    if name.is_empty() {
        return Err(none_chosen(noun));
    }
    check_optional(noun, name, known)
}

/// Checks that a name is empty or one of the known ones.
pub(super) fn check_optional<T>(noun: &str, name: &str, known: &Named<T>) -> Result<(), String> {
    if name.is_empty() || known.get(name).is_some() {
        Ok(())
    } else {
        Err(unknown_name(noun, name, known.names()))
    }
}

fn none_chosen(noun: &str) -> String {
    format!("no {noun} is chosen; pick one")
}
