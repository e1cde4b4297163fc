//! Carrying out a scene's rules on a tick's events.

use feelwright_math::{Quat, Vec3, acos};
use feelwright_physics::{BodyHandle, BodyKind};

use crate::camera::Shake;
use crate::effects::Spot;
use crate::{Command, Event, RuleAction, RuleTrigger, World};

/// An event, as one rule sees it.
#[derive(Default)]
struct Happening {
    point: Vec3,
    /// Away from the surface, towards the body.
    normal: Option<Vec3>,
    strength: f32,
    /// What it happened to. A character is given by its place among the scene's.
    body: Option<BodyHandle>,
    character: Option<usize>,
}

impl World {
    pub(crate) fn react(&mut self) {
        let (settings, mut next) = (self.settings().clone(), 0);
        // A deed may add an event, but knocks a character over only once.
        while next < self.events.len() {
            for rule in settings.scene().rules.values() {
                if let Some(happening) = self.happening(&rule.when, next) {
                    rule.then.iter().for_each(|deed| _ = self.carry_out(deed, &happening));
                }
            }
            next += 1;
        }
    }

    /// A body that an earlier rule has removed sets off no more.
    fn happening(&mut self, occasion: &RuleTrigger, event: usize) -> Option<Happening> {
        let fits = |wanted: &str, body: BodyHandle| wanted.is_empty() || self.body_name(body) == Some(wanted);
        let (character, bones, strength) = match (occasion, &self.events[event]) {
            (
                RuleTrigger::Contact {
                    body,
                    layer,
                    other,
                    least_impulse,
                    full_impulse,
                },
                Event::ContactBegin(touch),
            ) => {
                let [first, second] = touch.bodies.map(|it| self.physics.blueprint(it));
                let (bodies, normal) = ([first?, second?], Vec3::from(touch.normal));
                let is_in_layer = |side: usize| layer.is_empty() || *layer == bodies[side].body().layer;
                let sides = (0..2).filter(|side| {
                    fits(body, touch.bodies[*side]) && is_in_layer(*side) && fits(other, touch.bodies[1 - side])
                });
                // Where the rule fits both, it means the one that moves.
                let side = sides.max_by_key(|side| bodies[*side].body().kind == BodyKind::Dynamic)?;
                return (touch.impulse >= *least_impulse).then(|| Happening {
                    point: touch.point.into(),
                    normal: Some(if side == 0 { -normal } else { normal }),
                    strength: full_impulse.map_or(1.0, |full| (touch.impulse / full).min(1.0)),
                    body: Some(touch.bodies[side]),
                    character: None,
                });
            }
            (RuleTrigger::Sensor { sensor, body }, Event::SensorEnter(touch)) => {
                let (point, normal, [outer, inner]) = (touch.point.into(), Some(touch.normal.into()), touch.bodies);
                let is_meant = fits(sensor, outer) && fits(body, inner) && self.physics.body(inner).is_some();
                return is_meant.then_some(Happening {
                    point,
                    normal,
                    strength: 1.0,
                    body: Some(inner),
                    character: None,
                });
            }
            (
                RuleTrigger::Clip {
                    character,
                    event,
                    bones,
                },
                Event::Clip(cue),
            ) if *character == cue.character && *event == cue.name => (character, &bones[..], cue.weight),
            (RuleTrigger::Land { character, full_speed }, Event::Land(it)) if *character == it.character => {
                (character, &[][..], (it.speed / full_speed).clamp(0.0, 1.0))
            }
            (RuleTrigger::Jump { character }, Event::Jump(it)) if *character == it.character => {
                (character, &[][..], 1.0)
            }
            (RuleTrigger::Knocked { character, bones }, Event::Knocked(it)) if *character == it.character => {
                (character, &bones[..], 1.0)
            }
            _ => return None,
        };
        let points = bones
            .iter()
            .filter_map(|bone| Some(self.bone_spot(character, bone)?.position));
        let lowest = points.min_by(|one, other| one.y.total_cmp(&other.y));
        let point = lowest.or_else(|| Some(self.bone_spot(character, "")?.position))?;
        Some(Happening {
            point,
            strength,
            character: self.settings.scene().characters.position(character),
            ..Happening::default()
        })
    }

    fn carry_out(&mut self, deed: &RuleAction, happening: &Happening) -> Option<()> {
        match *deed {
            RuleAction::Play { ref effect, upright } => {
                let effects = &self.settings().scene().effects;
                let (place, own) = (
                    effects.position(effect)?,
                    Quat::from_degrees(effects.get(effect)?.rotation),
                );
                let rotation = happening
                    .normal
                    .filter(|_| !upright)
                    .map_or(own, |normal| from_up(normal) * own);
                self.play(
                    place,
                    Some(Spot {
                        position: happening.point,
                        rotation,
                    }),
                    happening.strength,
                );
            }
            RuleAction::RemoveBody => {
                let body = self.state.roster.name(happening.body?)?.to_owned();
                self.command_bodies(&Command::Remove { body }).ok()?;
            }
            RuleAction::Push { radius, speed, lift } => self.push(happening, radius, speed * happening.strength, lift),
            RuleAction::HitStop { duration } => {
                let ticks = (duration * happening.strength / self.settings.tick_seconds()).round() as u32;
                self.state.stop = self.state.stop.max(ticks);
            }
            RuleAction::Shake {
                size,
                duration,
                frequency,
            } => {
                let shake = Shake {
                    size: size * happening.strength,
                    frequency,
                    duration,
                    elapsed: 0.0,
                };
                self.state.shake = if shake.size >= self.state.shake.reach(0.0) {
                    shake
                } else {
                    self.state.shake
                };
            }
        }
        Some(())
    }

    /// A character's own blow drives things the way that it faces, and spares itself.
    fn push(&mut self, Happening { point, character, .. }: &Happening, radius: f32, speed: f32, lift: f32) {
        let ahead = character.map(|place| self.state.actors[place].stands[1].ahead());
        let share = |at: Vec3| (2.0 - 2.0 * (at - *point).length() / radius).clamp(0.0, 1.0);
        let kick = |at: Vec3| (ahead.or((at - *point).normalized()).unwrap_or(Vec3::Y) + Vec3::Y * lift) * speed;
        let roster = self.state.roster.clone();
        for member in roster
            .members()
            .values()
            .filter(|it| it.prop.blueprint.body().kind == BodyKind::Dynamic)
        {
            let Some(at) = self
                .physics
                .body(member.handle)
                .map(|it| Vec3::from(it.pose.position))
                .filter(|at| share(*at) > 0.0)
            else {
                continue;
            };
            self.physics.apply_impulse(
                member.handle,
                (kick(at) * (share(at) * member.prop.blueprint.mass())).into(),
                None,
            );
        }
        for place in (0..self.state.actors.len()).filter(|place| Some(*place) != *character) {
            let (feet, height) = (
                self.state.actors[place].stands[1].position,
                self.settings.role(place).character.controller.height,
            );
            let nearest = share(feet + Vec3::Y * (point.y - feet.y).clamp(0.0, height));
            if nearest > 0.0 {
                self.knock(place, |at| kick(at) * share(at).max(nearest * 0.4));
            }
        }
    }
}

/// The shortest turn from +Y to a unit vector.
fn from_up(direction: Vec3) -> Quat {
    Quat::from_axis_angle(
        Vec3::Y.cross(direction).normalized().unwrap_or(Vec3::X),
        acos(direction.y.clamp(-1.0, 1.0)),
    )
}
