//! Checking the names by which a scene's parts refer to each other.

use feelwright_params::{Finding, Named, ParamPath, unknown_name};
use feelwright_particles::Mount;
use feelwright_physics::{BodyKind, Mask};

use crate::character::Cast;
use crate::staging::Prop;
use crate::{Character, Rule, RuleAction, RuleTrigger, Scene};

/// What there is to name.
pub(crate) struct Names<'a> {
    pub scene: &'a Scene,
    pub props: &'a Named<Prop>,
    /// In the scene's order. `None` for a character that has problems of its own.
    pub casts: &'a [Option<Cast>],
}

fn known<'a>(noun: &str, name: &str, names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let names: Vec<_> = names.collect();
    match name {
        "" => Err(format!("no {noun} is chosen; pick one")),
        _ if names.contains(&name) => Ok(()),
        _ => Err(unknown_name(noun, name, names)),
    }
}

fn optional<'a>(noun: &str, name: &str, names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    if name.is_empty() {
        Ok(())
    } else {
        known(noun, name, names)
    }
}

impl Names<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let mounts = self
            .scene
            .effects
            .iter()
            .map(|(name, it)| (["effects", name, "mount"], self.mount(&it.mount)));
        let rules = self.scene.rules.iter().flat_map(|(name, rule)| {
            [
                (["rules", name, "when"], self.occasion(&rule.when)),
                (["rules", name, "then"], self.deeds(rule)),
            ]
        });
        let lifts = self
            .scene
            .lifts
            .iter()
            .map(|(name, it)| (["lifts", name, "body"], self.lift(&it.body)));
        let characters = self.scene.characters.iter().flat_map(|(name, it)| {
            let material = optional("material", &it.ragdoll.material, self.scene.materials.names());
            [
                (["characters", name, "controller"], self.layers(it)),
                (["characters", name, "ragdoll"], material),
            ]
        });
        let targets = self.scene.targets.iter().map(|(name, it)| {
            (
                ["targets", name, "take"],
                optional("take", &it.take, self.scene.takes.names()),
            )
        });
        let all = mounts.chain(rules).chain(lifts).chain(characters).chain(targets);
        let takes = self
            .scene
            .takes
            .iter()
            .filter_map(|(name, it)| Some(it.check()?.under(&ParamPath::new(["takes", name]))));
        all.filter_map(|(path, outcome)| Some(Finding::new(ParamPath::new(path), outcome.err()?)))
            .chain(takes)
            .collect()
    }

    fn body(&self, name: &str) -> Result<(), String> {
        self.props
            .get(name)
            .map_or_else(|| known("body", name, self.scene.bodies.names()), |_| Ok(()))
    }

    fn lift(&self, body: &str) -> Result<(), String> {
        match self.props.get(body).map(|it| it.blueprint.body().kind) {
            Some(BodyKind::Kinematic) | None => self.body(body),
            Some(_) => Err(format!("a lift moves a kinematic body; make `{body}` one")),
        }
    }

    fn layers(&self, Character { controller, .. }: &Character) -> Result<(), String> {
        let masked = if let Mask::Only { layers } | Mask::Except { layers } = &controller.mask {
            &layers[..]
        } else {
            &[]
        };
        masked
            .iter()
            .chain([&controller.layer])
            .try_for_each(|layer| optional("layer", layer, self.scene.layers.names()))
    }

    fn bones<'a>(&self, character: &str, mut bones: impl Iterator<Item = &'a String>) -> Result<(), String> {
        known("character", character, self.scene.characters.names())?;
        let cast = self
            .scene
            .characters
            .position(character)
            .and_then(|place| self.casts[place].as_ref());
        cast.map_or(Ok(()), |cast| {
            bones.try_for_each(|bone| cast.model.rig().skeleton().find(bone).map(drop))
        })
    }

    fn mount(&self, mount: &Mount) -> Result<(), String> {
        match mount {
            Mount::Body { body } => self.body(body),
            Mount::Bone { character, bone } => {
                self.bones(character, Some(bone).filter(|it| !it.is_empty()).into_iter())
            }
            _ => Ok(()),
        }
    }

    fn occasion(&self, occasion: &RuleTrigger) -> Result<(), String> {
        let bodies = |names: [&String; 2]| {
            names
                .into_iter()
                .filter(|it| !it.is_empty() && self.scene.characters.get(it).is_none())
                .try_for_each(|it| self.body(it))
        };
        match occasion {
            RuleTrigger::Contact { body, layer, other, .. } => {
                bodies([body, other])?;
                optional("layer", layer, self.scene.layers.names())
            }
            RuleTrigger::Sensor { sensor, .. }
                if self.props.get(sensor).is_some_and(|it| !it.blueprint.body().sensor) =>
            {
                Err(format!(
                    "`{sensor}` is not a sensor; switch that on for it, or wait for a contact"
                ))
            }
            RuleTrigger::Sensor { sensor, body } => bodies([sensor, body]),
            RuleTrigger::Jump { character } | RuleTrigger::Land { character, .. } => self.bones(character, [].iter()),
            RuleTrigger::Knocked { character, bones } => self.bones(character, bones.iter()),
            RuleTrigger::Clip {
                character,
                event,
                bones,
            } => {
                self.bones(character, bones.iter())?;
                let clips = self
                    .scene
                    .characters
                    .get(character)
                    .into_iter()
                    .flat_map(|it| it.graph.clips.values());
                known(
                    "event",
                    event,
                    clips.flat_map(|clip| &clip.events).map(|it| it.name.as_str()),
                )
            }
        }
    }

    fn deeds(&self, rule: &Rule) -> Result<(), String> {
        rule.then.iter().try_for_each(|deed| match deed {
            RuleAction::Play { effect, .. } => known("effect", effect, self.scene.effects.names()),
            RuleAction::RemoveBody
                if !matches!(rule.when, RuleTrigger::Contact { .. } | RuleTrigger::Sensor { .. }) =>
            {
                Err("this happens to a character and to no body, so there is none to remove".to_owned())
            }
            _ => Ok(()),
        })
    }
}
