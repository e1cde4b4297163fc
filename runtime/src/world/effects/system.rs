//! Playing and stepping a world's effects.

use std::sync::Arc;

use feelwright_particles::{Activity, Effect, Instance, Mount, RenderMode};
use rayon::prelude::*;

use super::Effects;
use super::collision::ParticleScene;
use super::instances::EffectInstances;
use super::mounts::{MountResolver, MountedBones};
use super::playing::{Anchor, Playing, PlayingSlot};
use crate::build::Settings;
use crate::character::{CharacterHandle, RigidTransform};
use crate::scene::EffectIndex;
use crate::world::characters::Characters;

/// With fewer particles than this, waking a thread costs more than it saves. Chosen by trial.
const MIN_PARTICLES_FOR_THREADS: u64 = 20_000;

/// A world's effects, with the other parts of the world that they read.
pub(in crate::world) struct EffectSystem<'a> {
    pub effects: &'a mut Effects,
    pub settings: &'a Settings,
    pub viewer: Option<[f32; 3]>,
    /// The time that a tick simulates.
    pub seconds: f32,
    pub mounts: MountResolver<'a>,
}

impl EffectSystem<'_> {
    /// Brings the effects in line with the settings. Those that kept their names carry on.
    pub fn apply_settings(&mut self, old: Option<&Settings>) {
        let mut old_states: Vec<_> = self.effects.by_effect.drain(..).map(Some).collect();

        for (name, effect) in self.settings.scene().effects.iter() {
            // An effect stays wherever it was last played, unless the edit placed it anew.
            let mut needs_placing = true;
            let mut instances = if let Some(old) = old
                && let Some(old_index) = old.scene().effect_index(name)
                && let Some(mut instances) = old_states[old_index.0].take()
            {
                needs_placing = !has_same_placement(old.scene().effect(old_index), effect);
                instances.apply_settings(effect);
                instances
            } else {
                EffectInstances::new(effect)
            };

            if needs_placing && let Some(transform) = self.mounts.effect_transform(effect) {
                instances.teleport(transform);
            }
            self.effects.by_effect.push(instances);
        }
        self.find_named_playings();
    }

    /// Notes where the named playings are after an edit, which may have reordered or dropped their instances.
    fn find_named_playings(&mut self) {
        let old_slots = std::mem::take(&mut self.effects.named.slots);
        let slots = Arc::make_mut(&mut self.effects.named.slots);

        for (effect, instances) in self.effects.by_effect.iter_mut().enumerate() {
            for (instance, (_, playing)) in instances.with_playings().enumerate() {
                if let Some(entry) = playing.handle.and_then(|handle| old_slots.get(handle)) {
                    let effect = EffectIndex(effect);
                    slots.push(Arc::clone(&entry.name), entry.handle, PlayingSlot { effect, instance });
                }
            }
        }
    }

    /// Starts an effect at a transform, or where its own settings put it. An effect that has a mount stays on that,
    /// and does not play if its mount has gone. One that is mounted on a template plays on `source`, if that is a copy
    /// of the template.
    pub fn play(
        &mut self,
        index: EffectIndex,
        requested: Option<RigidTransform>,
        source: Option<CharacterHandle>,
        strength: f32,
    ) {
        let effect = self.settings.scene().effect(index);
        let on_copy = source.and_then(|source| self.mounts.anchor_on_copy(effect, source));
        let transform = if let Some(anchor) = &on_copy {
            self.mounts.anchor_transform(anchor)
        } else if requested.is_some() && effect.mount == Mount::World {
            requested
        } else {
            self.mounts.effect_transform(effect)
        };

        if let Some(transform) = transform {
            self.restart_oldest(index, transform, on_copy.unwrap_or_default(), strength);
        }
    }

    /// Gives an effect's oldest instance to a new playing. The playing that had it loses its name.
    pub(super) fn restart_oldest(
        &mut self,
        effect: EffectIndex,
        transform: RigidTransform,
        anchor: Anchor,
        strength: f32,
    ) -> PlayingSlot {
        let instances = self.effects.get_mut(effect);
        let instance = instances.oldest_index();
        instances.play(transform, strength);

        let (_, playing) = instances.get_mut(instance);
        let ended = std::mem::replace(
            playing,
            Playing {
                anchor,
                ..Playing::default()
            },
        );
        if let Some(handle) = ended.handle {
            Arc::make_mut(&mut self.effects.named.slots).remove(handle);
        }
        PlayingSlot { effect, instance }
    }

    /// Catches up with mounts that commands have teleported or spawned, before the tick moves them on. No particles are
    /// spread along the way, and an effect that stopped for want of its character starts again.
    pub fn follow_teleports(&mut self) {
        if !std::mem::take(&mut self.effects.teleports.0) {
            return;
        }

        for (effect, instances) in self.settings.scene().effects.values().zip(&mut self.effects.by_effect) {
            for (instance, playing) in instances.with_playings() {
                let is_needed = playing.awaits_character || instance.activity() != Activity::Dormant;
                let transform = match &playing.anchor {
                    _ if !is_needed => None,
                    Anchor::Authored if effect.mount != Mount::World => self.mounts.effect_transform(effect),
                    anchor => self.mounts.anchor_transform(anchor),
                };
                let Some(transform) = transform else { continue };

                let position = transform.position.into();
                if instance.position() != position {
                    instance.jump_to(position, transform.rotation.into());
                }
                if std::mem::take(&mut playing.awaits_character) {
                    instance.restart(0, 1.0);
                }
            }
        }
    }

    /// Simulates every effect for one tick.
    pub fn step(&mut self) {
        profiling::scope!("Particles");
        let seconds = self.seconds;
        self.follow_mounts_and_viewer();
        let scene = ParticleScene {
            physics: self.mounts.physics,
            bodies: self.mounts.bodies,
            tick_seconds: seconds,
        };

        // Move the particles that there are. This needs no budget, so it can be shared between threads.
        let alive: u64 = self
            .effects
            .active_instances()
            .map(|instance| instance.tally().alive)
            .sum();
        let died = self.age_particles(alive, seconds, &scene);

        // Emit in the scene's order, so that it is always the same effects that find the budget spent.
        let mut budget_left = i64::from(self.settings.scene().particle_budget) - alive as i64 + died;
        for (effect, instances) in self.settings.scene().effects.values().zip(&mut self.effects.by_effect) {
            for (instance, playing) in instances.with_playings() {
                if instance.activity() == Activity::Dormant || is_held(effect, playing, self.mounts.characters) {
                    continue;
                }
                let mut bones = MountedBones {
                    effect,
                    anchor: &playing.anchor,
                    characters: self.mounts.characters,
                    pose_scratch: self.mounts.pose_scratch,
                };
                instance.emit_in(seconds, &mut budget_left, &scene, &mut bones);
            }
        }
    }

    fn follow_mounts_and_viewer(&mut self) {
        for (effect, instances) in self.settings.scene().effects.values().zip(&mut self.effects.by_effect) {
            // Finding a bone means posing its character, so a dormant effect is skipped.
            if instances.active().next().is_none() {
                continue;
            }
            let is_mounted = effect.mount != Mount::World;
            let mounted_transform = if is_mounted {
                self.mounts.effect_transform(effect)
            } else {
                None
            };

            for (instance, playing) in instances.with_playings() {
                if instance.activity() == Activity::Dormant {
                    continue;
                }

                // A playing whose mount has gone stops emitting where it is.
                let (transform, needs_one) = match &playing.anchor {
                    Anchor::Authored => (mounted_transform, is_mounted),
                    Anchor::Free => (None, false),
                    anchor @ (Anchor::Body { .. } | Anchor::Bone { .. }) => {
                        (self.mounts.anchor_transform(anchor), true)
                    }
                };
                if let Some(transform) = transform {
                    instance.move_to(transform.position.into(), transform.rotation.into());
                } else if needs_one {
                    let is_on_character =
                        matches!((&playing.anchor, &effect.mount), (Anchor::Authored, Mount::Bone { .. }));
                    playing.awaits_character |=
                        is_on_character && !effect.waits && instance.activity() == Activity::Emitting;
                    instance.stop();
                }
                instance.set_viewer(self.viewer);
            }
        }
    }

    /// Ages and moves every particle, and returns how many died.
    fn age_particles(&mut self, alive: u64, seconds: f32, scene: &ParticleScene) -> i64 {
        let effects = &self.settings.scene().effects;
        let characters = self.mounts.characters;
        let age = |effect: usize, instance: &mut Instance, playing: &Playing| {
            let is_held = || {
                effects
                    .at(effect)
                    .is_some_and(|(_, effect)| is_held(effect, playing, characters))
            };
            if instance.activity() == Activity::Dormant || is_held() {
                return 0;
            }
            instance.age_in(seconds, scene)
        };

        if alive >= MIN_PARTICLES_FOR_THREADS && rayon::current_num_threads() > 1 {
            let by_effect = self.effects.by_effect.par_iter_mut().enumerate();
            let deaths = by_effect.flat_map(|(effect, instances)| {
                let playings = instances.par_with_playings();
                playings.map(move |(instance, playing)| age(effect, instance, playing))
            });
            return deaths.sum();
        }

        let mut died = 0;
        for (effect, instances) in self.effects.by_effect.iter_mut().enumerate() {
            for (instance, playing) in instances.with_playings() {
                died += age(effect, instance, playing);
            }
        }
        died
    }
}

/// Whether a playing waits with its frozen character. One that has a blade does, so that its arc lasts the whole swing.
fn is_held(effect: &Effect, playing: &Playing, characters: &Characters) -> bool {
    let carrier = match (&playing.anchor, &effect.mount) {
        (Anchor::Bone { character, .. }, _) => characters.get(*character),
        (Anchor::Authored, Mount::Bone { character, .. }) => characters.named(character),
        (Anchor::Authored | Anchor::Free | Anchor::Body { .. }, _) => None,
    };
    carrier.is_some_and(|carrier| carrier.item.state.is_frozen())
        && effect
            .emitters
            .values()
            .any(|emitter| emitter.form == RenderMode::Blade)
}

fn has_same_placement(one: &Effect, other: &Effect) -> bool {
    one.mount == other.mount && one.position == other.position && one.rotation == other.rotation
}
