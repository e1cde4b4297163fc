//! The order of a tick.

use feelwright_physics as physics;

use super::World;
use super::moving_platforms::drive_moving_platforms;
use crate::scene::TickOrder;

/// A part of a tick.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Phase {
    /// The graphs, controllers and ragdolls. This phase comes up twice: before the physics and after it.
    Animation,
    /// A part of the rigid bodies' step.
    Physics(physics::Phase),
    /// The events, rules and effects, and the camera.
    Particles,
}

impl World {
    /// Simulates one tick.
    pub fn step(&mut self) {
        self.step_observed(&mut |_| {});
    }

    /// Simulates one tick, and calls `ended` after each phase, for a caller that times them.
    pub fn step_observed(&mut self, ended: &mut dyn FnMut(Phase)) {
        profiling::scope!("Feelwright tick");

        // These go on through a hit-stop, so that the camera shakes and a take stays in time.
        self.state.hit_stop.advance();
        self.camera_system().begin_tick();
        self.events.clear();

        if self.state.hit_stop.is_holding() {
            self.state.ticks.count_held_tick();
        } else {
            self.simulate(ended);
        }

        self.record_tick();
    }

    fn simulate(&mut self, phase_ended: &mut dyn FnMut(Phase)) {
        self.state.slow_time.advance();
        let seconds = self.step_seconds();
        self.removed_bodies.begin_tick();

        // A mechanic's commands come just after the game's own, and this tick reports what both have caused.
        self.step_mechanics();
        self.effect_system().follow_teleports();
        self.events.push_pending(&mut self.state.pending_events);

        // Set everything going. Platforms come before controllers, which read their velocities to ride them.
        self.character_system().begin_tick();
        let order = self.settings.scene().order;
        if order == TickOrder::AnimationFirst {
            self.character_system().animate();
        }
        drive_moving_platforms(
            self.settings.scene(),
            &self.state.bodies,
            &self.state.ticks,
            &self.state.slow_time,
            &mut self.physics,
        );
        self.character_system().before_physics();
        phase_ended(Phase::Animation);

        // Move the rigid bodies.
        self.physics
            .step_observed(seconds, &mut |phase| phase_ended(Phase::Physics(phase)));
        self.state.ticks.count_simulated_tick();

        // Bring the characters up to date with their bodies.
        if order == TickOrder::PhysicsFirst {
            self.character_system().animate();
        }
        self.character_system().after_physics();
        self.character_system().step_modifiers();
        phase_ended(Phase::Animation);

        // Report what happened, and react to it.
        self.character_system().report_events();
        self.events.push_physics_events(self.physics.events());
        self.character_system().knock_down_struck_characters();
        self.find_hits();
        self.character_system().reach_checkpoints();
        if self.character_system().respawn_fallen() {
            self.character_system().start_modifiers();
            self.state.effects.note_teleport();
            self.effect_system().follow_teleports();
        }
        self.run_rules();
        self.events.push_pending(&mut self.state.pending_events);
        self.send_events_to_mechanics();
        self.events.set_graph_events_apart();

        // Effects come last, so that one which a rule has started shows in this tick.
        self.effect_system().step();
        self.camera_system().step();
        phase_ended(Phase::Particles);
    }
}
