//! A world's characters, taken together.

use feelwright_animation::Input;
use feelwright_math::Vec3;
use feelwright_params::unknown_name;
use feelwright_physics::BodyHandle;
use rayon::prelude::*;

use crate::character::{Actor, Role, Stage};
use crate::{AnimationEvent, CharacterEvent, Command, Event, Settings, World};

impl World {
    /// Does something with the character at a place among the scene's.
    pub(crate) fn direct<R>(&mut self, place: usize, act: impl FnOnce(&mut Actor, Role, &mut Stage) -> R) -> R {
        let stage = &mut Stage {
            physics: &mut self.physics,
            scratch: &mut self.scratch,
            seconds: self.settings.tick_seconds(),
        };
        act(&mut self.state.actors[place], self.settings.role(place), stage)
    }

    pub(crate) fn direct_all(&mut self, act: fn(&mut Actor, Role, &mut Stage)) {
        (0..self.state.actors.len()).for_each(|place| self.direct(place, act));
    }

    /// Steps every graph. They touch nothing but their own characters, so many can share the threads.
    pub(crate) fn animate(&mut self) {
        const LEAST_SHARED: usize = 128;
        profiling::scope!("Animation");
        let (settings, actors) = (&self.settings, &mut self.state.actors);
        let animate = |(place, actor): (usize, &mut Actor)| {
            actor.animate(settings.role(place).character, settings.tick_seconds())
        };
        match actors.len() >= 2 * LEAST_SHARED && rayon::current_num_threads() > 1 {
            true => actors
                .par_iter_mut()
                .enumerate()
                .with_min_len(LEAST_SHARED)
                .for_each(animate),
            false => actors.iter_mut().enumerate().for_each(animate),
        }
    }

    /// Brings the characters in line with its settings. Those that kept their names carry on.
    pub(crate) fn recast(&mut self, old: &Settings) {
        let stage = &mut Stage {
            physics: &mut self.physics,
            scratch: &mut self.scratch,
            seconds: self.settings.tick_seconds(),
        };
        let mut actors: Vec<_> = self.state.actors.drain(..).map(Some).collect();
        for (name, role) in self.settings.roles() {
            let kept = old
                .scene()
                .characters
                .position(name)
                .and_then(|place| Some((actors.get_mut(place)?.take()?, old.role(place))));
            self.state.actors.push(match kept {
                Some((mut actor, was)) => {
                    actor.recast(was, role, stage);
                    actor
                }
                None => Actor::new(role, stage),
            });
        }
        actors.into_iter().flatten().for_each(|gone| gone.leave(stage.physics));
    }

    /// The place of the character whose capsule or limb a body is.
    pub(crate) fn owner(&self, body: BodyHandle) -> Option<usize> {
        self.state
            .actors
            .iter()
            .position(|actor| actor.bodies().any(|it| it == body))
    }

    /// Notes whose some bodies are before they may be swapped for others, so that events can still name them.
    fn remember_bodies(&mut self, place: usize) {
        let Some((name, _)) = self.settings.scene().characters.at(place) else {
            return;
        };
        self.departed.extend(
            self.state.actors[place]
                .bodies()
                .map(|body| (self.state.moved_ticks, body, name.to_owned())),
        );
    }

    pub(crate) fn command_character(&mut self, name: &str, command: &Command) -> Result<(), String> {
        let characters = &self.settings.scene().characters;
        let place = characters
            .position(name)
            .ok_or_else(|| unknown_name("character", name, characters.names()))?;
        if matches!(command, Command::SetLimp { .. }) {
            self.remember_bodies(place);
        }
        self.direct(place, |actor, role, stage| {
            match command {
                Command::SetFloat { parameter, value, .. } => actor.animator.set(parameter, Input::Float(*value))?,
                Command::SetBool { parameter, value, .. } => actor.animator.set(parameter, Input::Bool(*value))?,
                Command::Fire { parameter, .. } => actor.animator.set(parameter, Input::Trigger)?,
                Command::Move { stick: [x, z], .. } => {
                    let stick = Vec3::from([*x, 0.0, *z]);
                    let length = Some(stick.length())
                        .filter(|it| it.is_finite())
                        .ok_or_else(|| format!("{:?} is not finite", [x, z]))?;
                    actor.steer(role.character, stick * (1.0 / length.max(1.0)));
                }
                Command::SetButton { button, down, .. } => actor.pad.set(*button, *down),
                Command::SetLimp { .. } if role.cast.anatomy.bones.is_empty() => {
                    return Err(format!("`{name}` has no ragdoll"));
                }
                Command::SetLimp { limp: true, .. } => _ = actor.go_limp(role, stage),
                Command::SetLimp { .. } => actor.get_up(role, stage),
                _ => {}
            }
            Ok(())
        })
    }

    /// Ends every character's tick. One that has been limp for long enough gets up.
    pub(crate) fn settle_characters(&mut self) {
        for place in 0..self.state.actors.len() {
            if self.direct(place, Actor::settle) {
                self.remember_bodies(place);
                self.direct(place, Actor::get_up);
            }
        }
    }

    pub(crate) fn gather_character_events(&mut self) {
        let (events, spare) = (&mut self.events, &mut self.spare_names);
        for (name, actor) in self.settings.scene().characters.names().zip(&self.state.actors) {
            for it in actor.animator.events() {
                let [name, character, clip] = [it.name, name, it.clip].map(|text| spare.copy(text));
                events.push(Event::Clip(AnimationEvent {
                    name,
                    character,
                    clip,
                    weight: it.weight,
                }));
            }
            let mut moment = |speed: f32| CharacterEvent {
                character: spare.copy(name),
                speed,
            };
            events.extend(
                actor
                    .mover
                    .filter(|it| it.has_jumped)
                    .map(|it| Event::Jump(moment(it.achieved.y))),
            );
            events.extend(actor.mover.and_then(|it| it.landed_at).map(moment).map(Event::Land));
        }
    }

    /// Makes a character limp, and changes each limb's velocity by what `kick` says for its centre.
    pub(crate) fn knock(&mut self, place: usize, kick: impl Fn(Vec3) -> Vec3) {
        self.remember_bodies(place);
        let (has_fallen, speed) = self.direct(place, |actor, role, stage| {
            let (has_fallen, mut most) = (actor.go_limp(role, stage), 0.0_f32);
            for (bone, limb) in role.cast.anatomy.bones.iter().zip(actor.doll.limbs.iter().flatten()) {
                let change = kick(limb.sockets[1].point(bone.centre()));
                stage
                    .physics
                    .apply_impulse(limb.body, (change * bone.limb.mass).into(), None);
                most = most.max(change.length());
            }
            (has_fallen, most)
        });
        let name = self.settings.scene().characters.at(place).filter(|_| has_fallen);
        self.events.extend(name.map(|(name, _)| {
            Event::Knocked(CharacterEvent {
                character: self.spare_names.copy(name),
                speed,
            })
        }));
    }

    /// Knocks over the characters whose capsules have been struck hard enough.
    pub(crate) fn take_blows(&mut self) {
        for event in 0..self.events.len() {
            let Event::ContactBegin(touch) = self.events[event] else {
                continue;
            };
            for (body, sign) in touch.bodies.into_iter().zip([-1.0, 1.0]) {
                let Some(place) = self
                    .state
                    .actors
                    .iter()
                    .position(|it| it.mover.is_some_and(|it| it.body == body))
                else {
                    continue;
                };
                let character = self.settings.role(place).character;
                if character.ragdoll.knocked_by.is_some_and(|least| touch.impulse >= least) {
                    let (mass, height) = (
                        character.ragdoll.limbs.values().map(|it| it.mass).sum::<f32>(),
                        character.controller.height,
                    );
                    // The capsule gave nothing, so the impulse is more than a figure of its weight would have taken.
                    let change = Vec3::from(touch.normal) * (sign * (touch.impulse / mass).min(10.0));
                    self.knock(place, |at| {
                        change * (1.25 - (at - touch.point.into()).length() / height).max(0.0)
                    });
                }
            }
        }
    }
}
