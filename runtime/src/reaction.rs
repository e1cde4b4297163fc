//! Carrying out a scene's rules on a tick's events.

use feelwright_math::{Quat, Vec3, acos};
use feelwright_physics::BodyHandle;

use crate::effects::Spot;
use crate::{Command, Deed, Event, Occasion, World};

/// An event, as one rule sees it.
struct Happening {
    point: Vec3,
    /// Away from the surface, towards the body.
    normal: Option<Vec3>,
    strength: f32,
    body: Option<BodyHandle>,
}

impl World {
    pub(crate) fn react(&mut self) {
        let (settings, events) = (self.settings().clone(), std::mem::take(&mut self.events));
        for event in &events {
            for rule in settings.scene().rules.values() {
                if let Some(happening) = self.happening(&rule.when, event) {
                    rule.then.iter().for_each(|deed| _ = self.carry_out(deed, &happening));
                }
            }
        }
        self.events = events;
    }

    /// A body that an earlier rule has removed sets off no more.
    fn happening(&mut self, occasion: &Occasion, event: &Event) -> Option<Happening> {
        let fits = |wanted: &str, name: &str| wanted.is_empty() || wanted == name;
        match (occasion, event) {
            (Occasion::Contact { body, layer, other, least_impulse, full_impulse }, Event::ContactBegin(touch)) => {
                let [first, second] = touch.bodies.map(|it| self.body(self.state.roster.name(it)?));
                let (bodies, normal) = ([first?, second?], Vec3::from(touch.normal));
                let sides = (0..2).filter(|side| {
                    let (own, theirs) = (&bodies[*side], &bodies[1 - side]);
                    fits(body, own.name) && fits(layer, &own.blueprint.body().layer) && fits(other, theirs.name)
                });
                // Where the rule fits both, it means the one that moves.
                let side = sides
                    .max_by_key(|side| bodies[*side].blueprint.body().kind == feelwright_physics::BodyKind::Dynamic)?;
                (touch.impulse >= *least_impulse).then(|| Happening {
                    point: touch.point.into(),
                    normal: Some(if side == 0 { -normal } else { normal }),
                    strength: full_impulse.map_or(1.0, |full| (touch.impulse / full).min(1.0)),
                    body: Some(touch.bodies[side]),
                })
            }
            (Occasion::Sensor { sensor, body }, Event::SensorEnter(touch)) => {
                let [first, second] = touch.bodies.map(|it| self.state.roster.name(it));
                (fits(sensor, first?) && fits(body, second?)).then(|| Happening {
                    point: touch.point.into(),
                    normal: Some(touch.normal.into()),
                    strength: 1.0,
                    body: Some(touch.bodies[1]),
                })
            }
            (Occasion::Clip { character, event, bones }, Event::Clip(cue))
                if *character == cue.character && *event == cue.name =>
            {
                let points = bones.iter().filter_map(|bone| Some(self.bone_spot(character, bone)?.position));
                let lowest = points.min_by(|one, other| one.y.total_cmp(&other.y));
                let point = lowest.or_else(|| Some(self.bone_spot(character, "")?.position))?;
                Some(Happening { point, normal: None, strength: cue.weight, body: None })
            }
            _ => None,
        }
    }

    fn carry_out(&mut self, deed: &Deed, happening: &Happening) -> Option<()> {
        match deed {
            Deed::Play { effect, upright } => {
                let effects = &self.settings().scene().effects;
                let (place, own) = (effects.position(effect)?, Quat::from_degrees(effects.get(effect)?.rotation));
                let rotation = happening.normal.filter(|_| !upright).map_or(own, |normal| from_up(normal) * own);
                self.play(place, Some(Spot { position: happening.point, rotation }), happening.strength);
                Some(())
            }
            Deed::RemoveBody => {
                let body = self.state.roster.name(happening.body?)?.to_owned();
                self.command_bodies(&Command::Remove { body }).ok()
            }
        }
    }
}

/// The shortest turn from +Y to a unit vector.
fn from_up(direction: Vec3) -> Quat {
    Quat::from_axis_angle(Vec3::Y.cross(direction).normalized().unwrap_or(Vec3::X), acos(direction.y.clamp(-1.0, 1.0)))
}
