//! Playing, stopping and stepping a world's effects.

use feelwright_math::{Quat, Vec3};
use feelwright_particles::{Effect, Mount};
use rayon::prelude::*;

use super::Effects;
use super::instances::EffectInstances;
use super::mounts::MountResolver;
use crate::build::Settings;
use crate::character::RigidTransform;
use crate::scene::EffectIndex;
use crate::world::command_error::CommandError;

/// With fewer particles than this, waking a thread costs more than it saves. Chosen by trial.
const MIN_PARTICLES_FOR_THREADS: u64 = 20_000;

/// The top of the declared range of a command's strength.
const MAX_STRENGTH: f32 = 1000.0;

/// A world's effects, with the other parts of the world that they read.
pub(in crate::world) struct EffectSystem<'a> {
    pub effects: &'a mut Effects,
    pub settings: &'a Settings,
    pub viewer: Option<[f32; 3]>,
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
    }

    /// Starts an effect at a transform, or where its own settings put it. An effect that has a mount stays on that,
    /// and does not play if its mount has gone.
    pub fn play(&mut self, index: EffectIndex, requested: Option<RigidTransform>, strength: f32) {
        let effect = self.settings.scene().effect(index);
        let transform = if requested.is_some() && effect.mount == Mount::World {
            requested
        } else {
            self.mounts.effect_transform(effect)
        };

        if let Some(transform) = transform {
            self.effects.get_mut(index).play(transform, strength);
        }
    }

    /// Starts the effect that a command names, with its own rotation.
    pub fn play_by_name(&mut self, name: &str, position: Option<[f32; 3]>, strength: f32) -> Result<(), CommandError> {
        let index = self.find(name)?;
        let position = position.map(Vec3::from);
        if !(0.0..=MAX_STRENGTH).contains(&strength) || position.is_some_and(|position| !position.is_finite()) {
            let message = format!("`{name}` needs a finite position, and a strength from 0 to {MAX_STRENGTH}");
            return Err(CommandError::new(message));
        }

        let rotation = Quat::from_degrees(self.effects.get_mut(index).latest().effect().rotation);
        self.play(
            index,
            position.map(|position| RigidTransform { position, rotation }),
            strength,
        );
        Ok(())
    }

    /// Ends the emission of the effect that a command names.
    pub fn stop_by_name(&mut self, name: &str) -> Result<(), CommandError> {
        let index = self.find(name)?;
        self.effects.get_mut(index).stop();
        Ok(())
    }

    /// Simulates every effect for one tick.
    pub fn step(&mut self) {
        profiling::scope!("Particles");
        let seconds = self.settings.tick_seconds();
        self.follow_mounts_and_viewer();

        // Move the particles that there are. This needs no budget, so it can be shared between threads.
        let alive: u64 = self
            .effects
            .active_instances()
            .map(|instance| instance.tally().alive)
            .sum();
        let died = self.age_particles(alive, seconds);

        // Emit in the scene's order, so that it is always the same effects that find the budget spent.
        let mut budget_left = i64::from(self.settings.scene().particle_budget) - alive as i64 + died;
        for instance in self.effects.active_instances() {
            instance.emit(seconds, &mut budget_left);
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

            for instance in instances.active() {
                // An effect whose mount has gone stops emitting where it is.
                if let Some(transform) = mounted_transform {
                    instance.move_to(transform.position.into(), transform.rotation.into());
                } else if is_mounted {
                    instance.stop();
                }
                instance.set_viewer(self.viewer);
            }
        }
    }

    /// Ages and moves every particle, and returns how many died.
    fn age_particles(&mut self, alive: u64, seconds: f32) -> i64 {
        if alive >= MIN_PARTICLES_FOR_THREADS && rayon::current_num_threads() > 1 {
            let instances = self.effects.by_effect.par_iter_mut().flat_map(EffectInstances::all_mut);
            return instances.map(|instance| instance.age(seconds)).sum();
        }

        let mut died = 0;
        for instance in self.effects.active_instances() {
            died += instance.age(seconds);
        }
        died
    }

    fn find(&self, name: &str) -> Result<EffectIndex, CommandError> {
        let scene = self.settings.scene();
        scene
            .effect_index(name)
            .ok_or_else(|| CommandError::unknown_name("effect", name, &scene.effects))
    }
}

fn has_same_placement(one: &Effect, other: &Effect) -> bool {
    one.mount == other.mount && one.position == other.position && one.rotation == other.rotation
}
