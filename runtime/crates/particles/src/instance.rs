//! A playing effect: its clock, its transform, and the order in which its emitters are stepped.

use feelwright_math::{Digest, Quat, Shared, State, Vec3};

use crate::emitter_state::{EmitterState, has_more_to_emit, trigger_sub_emitters};
use crate::queries::{BoneQuery, EmptyScene, SceneQuery};
use crate::sprite::SpriteContext;
use crate::step::StepContext;
use crate::style::Style;
use crate::transform::RigidTransform;
use crate::{Effect, Emitter, EmitterStats, PoolCopies, RenderMode, Space, Sprite, SpritePose, TrailPath};

/// A budget that never runs out. It is half of the greatest value, so that deaths can add to it without overflow.
const UNLIMITED_BUDGET: i64 = i64::MAX / 2;

/// A prewarm takes at most this many steps, which bounds its cost. A longer one takes longer steps.
const MAX_PREWARM_STEPS: f32 = 240.0;

/// The stage of its life that an effect has reached.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Activity {
    /// The effect has more particles to spawn.
    Emitting,
    /// Emission is over, but particles are still alive. Their deaths can still trigger sub-emitters.
    Draining,
    /// The effect is over, and stepping it does no work.
    Dormant,
}

/// An effect's transform in the world at three successive ticks.
#[derive(Clone, Copy, Debug, Digest)]
struct Trajectory {
    /// The transform at the start of the last step.
    previous: RigidTransform,
    /// The transform at the end of the last step.
    current: RigidTransform,
    /// The transform to reach by the end of the next step.
    next: RigidTransform,
}

impl Trajectory {
    fn at_rest(transform: RigidTransform) -> Self {
        Self {
            previous: transform,
            current: transform,
            next: transform,
        }
    }

    fn advance(&mut self) {
        self.previous = self.current;
        self.current = self.next;
    }
}

/// One playing copy of an effect. A clone of an instance is a snapshot of it.
#[derive(Debug, State)]
pub struct Instance {
    effect: Shared<Effect>,
    /// Seconds since the effect started.
    time: f64,
    last_step_seconds: f32,
    trajectory: Trajectory,
    /// The variation given to the last [`Self::restart`].
    variation: u32,
    /// Multiplies the number of particles spawned.
    strength: f32,
    style: Style,
    /// Metres from the viewer, which decide the level of detail.
    viewer_distance: f32,
    /// Whether [`Self::stop`] has ended emission.
    stopped: bool,
    /// Whether there is nothing to emit and nothing alive. [`Self::update_dormancy`] keeps it up to date.
    dormant: bool,
    /// One state for each of the effect's emitters, in the same order.
    emitter_states: Vec<EmitterState>,
}

impl Instance {
    /// Creates an instance at the effect's authored position, with memory for as many particles as its caps allow.
    /// It starts playing at once, unless [`Effect::waits`] is set.
    pub fn new(effect: &Effect) -> Self {
        let mut instance = Self {
            effect: Shared::new(effect.clone()),
            time: 0.0,
            last_step_seconds: 0.0,
            trajectory: Trajectory::at_rest(authored_transform(effect)),
            variation: 0,
            strength: 1.0,
            style: Style::PLAIN,
            viewer_distance: 0.0,
            stopped: true,
            dormant: true,
            emitter_states: effect.emitters.values().map(|_| EmitterState::new()).collect(),
        };

        // Restart even an effect that waits: this reserves its pools, so that playing it later does not allocate.
        instance.restart(0, 1.0);
        if effect.waits {
            instance.stop();
        }
        instance
    }

    /// Removes the live particles and plays the effect from the start. Each `variation` gives different random numbers,
    /// unless the seed is locked. `strength` multiplies the number of particles spawned.
    pub fn restart(&mut self, variation: u32, strength: f32) {
        // The authored seed and the variation are the low and the high half of one 64-bit seed.
        let seed_variation = if self.effect.seed_locked { 0 } else { variation };
        let seed = u64::from(self.effect.seed) | (u64::from(seed_variation) << 32);
        for (state, (name, emitter)) in self.emitter_states.iter_mut().zip(self.effect.emitters.iter()) {
            state.restart(name, seed);
            state.fit_to_cap(emitter);
        }

        self.time = 0.0;
        self.variation = variation;
        self.strength = strength.max(0.0);
        self.stopped = false;
        self.update_dormancy();
    }

    /// Multiplies the sRGB colour and the opacity of every sprite.
    pub fn set_tint(&mut self, tint: [f32; 4]) {
        self.style.tint = tint;
    }

    /// Multiplies the offset, the speed and the size of each particle that is born from now on. Gravity is unchanged.
    pub fn set_scale(&mut self, scale: f32) {
        self.style.scale = scale;
    }

    /// Ends emission. The live particles carry on to the end of their lifetimes.
    pub fn stop(&mut self) {
        self.stopped = true;
        self.update_dormancy();
    }

    /// Sets where the effect will be at the end of the next step, which spreads its particles along the way there.
    /// The rotation is a quaternion: x, y, z, w.
    pub fn move_to(&mut self, position: [f32; 3], rotation: [f32; 4]) {
        self.trajectory.next = RigidTransform {
            position: position.into(),
            rotation: Quat::from(rotation).normalized(),
        };
    }

    /// Teleports the effect, so that no particles are spawned along the way.
    #[doc(alias = "teleport")]
    pub fn jump_to(&mut self, position: [f32; 3], rotation: [f32; 4]) {
        self.move_to(position, rotation);
        self.trajectory = Trajectory::at_rest(self.trajectory.next);
        for state in &mut self.emitter_states {
            state.break_arc();
        }
    }

    /// The effect's position in world space.
    pub fn position(&self) -> [f32; 3] {
        self.trajectory.current.position.into()
    }

    /// The effect's rotation in world space, as a quaternion: x, y, z, w.
    pub fn rotation(&self) -> [f32; 4] {
        self.trajectory.current.rotation.into()
    }

    /// Sets the level of detail from the viewer's present distance. With no viewer, the effect has full detail.
    pub fn set_viewer(&mut self, viewer: Option<[f32; 3]>) {
        self.viewer_distance = match viewer {
            Some(viewer) => (Vec3::from(viewer) - self.trajectory.next.position).length(),
            None => 0.0,
        };
    }

    /// Switches to edited settings. Emitters that kept their names keep their particles.
    ///
    /// An effect that does not wait starts again if it has a new seed, a new prewarm or nothing more to emit, since
    /// the edit would not show otherwise.
    pub fn apply(&mut self, effect: &Effect) {
        if *self.effect == *effect {
            return;
        }
        let mut edited = Self::new(effect);

        // Stay where the game has moved the effect, unless the edit is to its placement.
        if authored_transform(effect) == authored_transform(&self.effect) && effect.mount == self.effect.mount {
            edited.trajectory = self.trajectory;
        }

        // Carry on from the same moment if the edit will be seen that way. Otherwise the new instance starts afresh.
        let same_start = effect.seed == self.effect.seed && effect.prewarm == self.effect.prewarm;
        let edit_will_show = same_start && any_emitter_has_more(effect, self.time);
        if effect.waits == self.effect.waits && (effect.waits || edit_will_show) {
            edited.resume_from(self);
        }
        *self = edited;
    }

    /// Takes over the progress and the particles of `old`, an instance of the effect before an edit.
    fn resume_from(&mut self, old: &mut Self) {
        self.time = old.time;
        self.last_step_seconds = old.last_step_seconds;
        self.variation = old.variation;
        self.strength = old.strength;
        self.style = old.style;
        self.viewer_distance = old.viewer_distance;
        self.stopped = old.stopped;

        // Match emitters by name, since the edit may have added, removed or reordered them.
        for (state, (name, emitter)) in self.emitter_states.iter_mut().zip(self.effect.emitters.iter()) {
            if let Some(old_index) = old.effect.emitters.position(name)
                && let Some((_, old_emitter)) = old.effect.emitters.at(old_index)
            {
                std::mem::swap(state, &mut old.emitter_states[old_index]);

                // The sections of a blade's arc are not particles of any other form, nor the reverse.
                if (old_emitter.form == RenderMode::Blade) != (emitter.form == RenderMode::Blade) {
                    state.clear();
                }

                // If the simulation space has changed, convert the particles so that they stay where they are seen.
                let effect_to_world = old.trajectory.current;
                match (old_emitter.space, emitter.space) {
                    (Space::World, Space::Local) => state.transform_particles(effect_to_world.inverse()),
                    (Space::Local, Space::World) => state.transform_particles(effect_to_world),
                    (Space::World, Space::World) | (Space::Local, Space::Local) => {}
                }
                state.fit_to_cap(emitter);
            }
        }
        self.update_dormancy();
    }

    /// The settings that the instance is playing.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    /// Advances the effect by `seconds`. Only the emitters' own caps limit the number of particles. An instance that is
    /// stepped by itself has no scene to collide with, and no bones.
    pub fn step(&mut self, seconds: f32) {
        let mut budget_left = UNLIMITED_BUDGET;
        self.step_within(seconds, &mut budget_left);
    }

    /// Advances the effect by `seconds`, under a particle budget that several effects share. `room` is that budget
    /// less all their live particles. The step raises it for each death and lowers it for each birth.
    pub fn step_within(&mut self, seconds: f32, room: &mut i64) {
        *room += self.age(seconds);
        self.emit(seconds, room);
    }

    /// [`Self::age_in`], with no scene.
    #[doc(hidden)]
    pub fn age(&mut self, seconds: f32) -> i64 {
        self.age_in(seconds, &EmptyScene)
    }

    /// [`Self::emit_in`], with no scene and no bones.
    #[doc(hidden)]
    pub fn emit(&mut self, seconds: f32, room: &mut i64) {
        self.emit_in(seconds, room, &EmptyScene, &mut EmptyScene);
    }

    /// The first half of a step: advances the live particles, and returns how many died. It needs no budget, so
    /// instances can run it in parallel.
    #[doc(hidden)]
    pub fn age_in(&mut self, seconds: f32, scene: &dyn SceneQuery) -> i64 {
        let Some(step) = self.step_context(seconds, scene) else {
            return 0;
        };

        let mut deaths = 0;
        for (state, emitter) in self.emitter_states.iter_mut().zip(self.effect.emitters.values()) {
            deaths += state.advance(emitter, &step) as i64;
        }
        deaths
    }

    /// The second half of a step: spawns particles within the budget, and advances the clock. It must follow
    /// [`Self::age_in`], with the same `seconds`.
    #[doc(hidden)]
    pub fn emit_in(&mut self, seconds: f32, room: &mut i64, scene: &dyn SceneQuery, bones: &mut dyn BoneQuery) {
        // A prewarm waits for the first step, by when the effect has been placed, scaled and given a budget.
        if self.time == 0.0 && self.effect.prewarm > 0.0 && seconds > 0.0 && !self.dormant {
            self.prewarm(seconds, room, scene);
            *room += self.age_in(seconds, scene);
        }
        self.spawn_and_advance(seconds, room, scene, Some(bones));
    }

    /// Plays the effect where it stands for its prewarm, in steps that are about `tick_seconds` long if it can.
    fn prewarm(&mut self, tick_seconds: f32, room: &mut i64, scene: &dyn SceneQuery) {
        let step_count = (self.effect.prewarm / tick_seconds)
            .round()
            .clamp(1.0, MAX_PREWARM_STEPS);
        let seconds = self.effect.prewarm / step_count;

        let trajectory = self.trajectory;
        self.trajectory = Trajectory::at_rest(trajectory.current);
        for _ in 0..step_count as u32 {
            *room += self.age_in(seconds, scene);
            self.spawn_and_advance(seconds, room, scene, None);
        }
        self.trajectory = trajectory;
    }

    /// Spawns a step's particles, and advances the clock. With no `bones`, blades leave nothing.
    fn spawn_and_advance(
        &mut self,
        seconds: f32,
        room: &mut i64,
        scene: &dyn SceneQuery,
        mut bones: Option<&mut dyn BoneQuery>,
    ) {
        let Some(step) = self.step_context(seconds, scene) else {
            return;
        };

        // Sub-emitters are triggered even after a stop, so that a rocket already in flight still bursts.
        let emitters = &self.effect.emitters;
        for (index, emitter) in emitters.values().enumerate() {
            trigger_sub_emitters(&mut self.emitter_states, emitters, index, &step, room);
            if self.stopped {
                continue;
            }
            let state = &mut self.emitter_states[index];
            if emitter.form != RenderMode::Blade {
                state.emit(emitter, &step, room);
            } else if let Some(bones) = &mut bones {
                state.emit_blade(emitter, &step, &mut **bones, room);
            }
        }

        self.time += f64::from(seconds);
        self.last_step_seconds = seconds;
        self.trajectory.advance();
        self.update_dormancy();
    }

    /// Describes the next step, or returns `None` if it has no work to do.
    fn step_context<'a>(&self, seconds: f32, scene: &'a dyn SceneQuery) -> Option<StepContext<'a>> {
        let has_work = !self.dormant && seconds > 0.0;
        if !has_work {
            return None;
        }

        // The level of detail has one threshold, beyond which emission is scaled down.
        let detail = &self.effect.detail;
        let is_far = self.viewer_distance > detail.thin_beyond;
        let detail_scale = if is_far { detail.thin_to } else { 1.0 };
        Some(StepContext {
            start_time: self.time,
            seconds,
            start_transform: self.trajectory.current,
            end_transform: self.trajectory.next,
            emission_scale: self.strength * detail_scale,
            size_scale: self.style.scale,
            scene,
        })
    }

    fn is_emitting(&self) -> bool {
        !self.stopped && any_emitter_has_more(&self.effect, self.time)
    }

    fn update_dormancy(&mut self) {
        self.dormant = !self.is_emitting() && !self.emitter_states.iter().any(EmitterState::has_particles);
    }

    /// The stage of its life that the effect has reached.
    pub fn activity(&self) -> Activity {
        if self.dormant {
            Activity::Dormant
        } else if self.is_emitting() {
            Activity::Emitting
        } else {
            Activity::Draining
        }
    }

    /// The particle counts, summed over all emitters. A restart does not reset the spawned and dropped counts.
    #[doc(alias = "stats")]
    pub fn tally(&self) -> EmitterStats {
        let emitters = self.emitter_states.iter().zip(self.effect.emitters.values());
        emitters.map(|(state, emitter)| state.stats(emitter)).sum()
    }

    /// Each emitter in order, with the sprites to draw for it. There are no sprites while the effect is culled by its
    /// distance from the viewer.
    #[doc(alias = "emitters")]
    pub fn streams(&self) -> impl Iterator<Item = (&Emitter, impl ExactSizeIterator<Item = Sprite>)> {
        let sprite_limit = self.sprite_limit();
        let context = self.sprite_context();

        let emitters = self.effect.emitters.values().zip(&self.emitter_states);
        emitters.map(move |(emitter, state)| {
            let particles = state.particles().take(sprite_limit);
            let sprites = particles.map(move |particle| context.sprite(emitter, particle));
            (emitter, sprites)
        })
    }

    /// Appends the pool of the emitter at some index to some copies, and returns its index among them.
    #[doc(hidden)]
    pub fn copy_pool(&self, emitter_index: usize, copies: &mut PoolCopies) -> usize {
        let pool = self.emitter_states[emitter_index].pool();
        copies.push(pool, self.effect.clone(), emitter_index, self.sprite_context())
    }

    /// The sprites of all emitters, in one sequence.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.streams().flat_map(|(_, sprites)| sprites)
    }

    /// The pose of each sprite of the emitter at some index, in the order of [`Self::streams`]. Only flat sprites,
    /// meshes and blades have poses.
    pub fn poses(&self, emitter_index: usize) -> impl Iterator<Item = SpritePose> {
        let emitter = self.effect.emitters.at(emitter_index).map(|(_, emitter)| emitter);
        let posed = emitter.filter(|emitter| emitter.has_poses());
        posed.into_iter().flat_map(move |emitter| {
            let state = &self.emitter_states[emitter_index];
            let rotation = self.simulation_to_world(emitter).rotation;
            let particles = state.particles().zip(state.extras()).take(self.sprite_limit());
            particles.map(move |(particle, extra)| SpritePose::new(emitter, &particle, extra, rotation))
        })
    }

    /// The path of each sprite of the emitter at some index, in the order of [`Self::streams`]. Only an emitter with
    /// a trail has paths.
    pub fn trails(&self, emitter_index: usize) -> impl Iterator<Item = TrailPath> {
        let emitter = self.effect.emitters.at(emitter_index);
        emitter.into_iter().flat_map(move |(_, emitter)| {
            let paths = self.emitter_states[emitter_index].trails().iter();
            paths.take(self.sprite_limit()).map(move |path| match emitter.space {
                Space::World => *path,
                Space::Local => path.transformed(self.trajectory.current),
            })
        })
    }

    /// What the sRGB colour and the opacity of every sprite have been multiplied by.
    pub fn tint(&self) -> [f32; 4] {
        self.style.tint
    }

    /// The most sprites to draw for an emitter. Culling affects only what is drawn: the particles are still simulated.
    fn sprite_limit(&self) -> usize {
        let is_culled = self.viewer_distance > self.effect.detail.hide_beyond;
        if is_culled { 0 } else { usize::MAX }
    }

    fn simulation_to_world(&self, emitter: &Emitter) -> RigidTransform {
        match emitter.space {
            Space::World => RigidTransform::default(),
            Space::Local => self.trajectory.current,
        }
    }

    fn sprite_context(&self) -> SpriteContext {
        SpriteContext {
            previous_transform: self.trajectory.previous,
            transform: self.trajectory.current,
            step_seconds: self.last_step_seconds,
            style: self.style,
        }
    }
}

fn authored_transform(effect: &Effect) -> RigidTransform {
    RigidTransform::from_degrees(effect.position, effect.rotation)
}

fn any_emitter_has_more(effect: &Effect, time: f64) -> bool {
    effect.emitters.values().any(|emitter| has_more_to_emit(emitter, time))
}
