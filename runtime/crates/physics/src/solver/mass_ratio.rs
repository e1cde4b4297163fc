//! Finds the islands in which a light body bears a far heavier one, so that they can be given shorter substeps.
//!
//! A soft constraint of angular frequency `ω` gives way by `F / (m ω²)` under a force `F`, where `m` is about the mass
//! of its lighter body. A substep caps `ω`, so at a high mass ratio a stack is crushed and a chain stretches. Shorter
//! substeps raise the cap, and pass the load through the light bodies in time.
//!
//! A ratio alone does no harm, as when a pebble lies on a crate. The light body must also be a link between two joints,
//! lie under the heavy body, or have borne a great force in the last tick.

use feelwright_math::Vec3;

use super::step_params::StepParams;
use crate::State;
use crate::body::{BodyState, Slot};
use crate::joint::JointState;
use crate::live_set::LiveSet;
use crate::slots::{UnionFind, grow};

// These were chosen by trial.
/// The fewest substeps in a second for an island with a high mass ratio. It is eight to a cycle of the default stiffness.
const FINE_SUBSTEP_RATE: f32 = 1920.0;
/// The most substeps that such an island is given, which bounds the cost of a long tick.
const MAX_FINE_SUBSTEPS: u32 = 64;
/// The highest mass ratio that ordinary substeps hold through a chain of joints.
const MAX_JOINT_RATIO: f32 = 30.0;
/// The highest that they hold through a contact, for each square of the substep rate. It is 115 at the default rate.
const CONTACT_RATIO_PER_RATE_SQUARED: f32 = 0.002;
/// Above this ratio, a contact needs the short substeps however near the ordinary ones come to them.
const MAX_CONTACT_RATIO: f32 = 300.0;
/// A contact's force is great if it is this many newtons for each kilogram of the heaviest load that its body could
/// hold. That is half of the load's weight on Earth, so a steady load does not hover at the threshold.
const GREAT_FORCE_PER_KILOGRAM: f32 = 4.9;
/// One body lies on another if the cosine between their normal and gravity is above this.
const MIN_SUPPORT_COSINE: f32 = 0.5;

/// The number of substeps for an island with a high mass ratio.
pub(super) fn fine_substeps(tick_seconds: f32) -> u32 {
    ((FINE_SUBSTEP_RATE * tick_seconds).round() as u32).min(MAX_FINE_SUBSTEPS)
}

/// Scratch memory for finding the islands. A list of numbers or flags is indexed by slot, and an island is named by its
/// lowest slot.
#[derive(Debug, Default)]
pub(super) struct HighRatioIslands {
    /// The awake dynamic bodies. The lists by slot are only written for these.
    moving: Vec<Slot>,
    /// The mass of each awake dynamic body, and zero for any other.
    masses: Vec<f32>,
    joint_counts: Vec<u32>,
    components: UnionFind,
    /// The greatest mass in each component.
    heaviest: Vec<f32>,
    /// The light bodies that are known to bear a heavy one.
    strained: Vec<Slot>,
    /// The light bodies that bore a great force. That may be the weight of many equals, which is no high ratio.
    pressed: Vec<Slot>,
    is_member: Vec<bool>,
}

impl HighRatioIslands {
    /// Returns whether each slot is in an island with a high mass ratio, or `None` if there is no such island.
    pub fn find(&mut self, state: &State, live: &LiveSet, step: &StepParams) -> Option<&[bool]> {
        // Undo what the last search wrote.
        for slot in self.moving.drain(..) {
            self.masses[slot.index()] = 0.0;
            self.is_member[slot.index()] = false;
        }
        grow(&mut self.masses, state.bodies.len());
        grow(&mut self.is_member, state.bodies.len());

        // Most scenes have no two bodies so unlike.
        let mut lightest = f32::MAX;
        let mut heaviest = 0.0_f32;
        for &slot in live.bodies() {
            let mass = moving_mass(&state.bodies[slot.index()]);
            if mass > 0.0 {
                self.moving.push(slot);
                self.masses[slot.index()] = mass;
                lightest = lightest.min(mass);
                heaviest = heaviest.max(mass);
            }
        }
        if heaviest <= MAX_JOINT_RATIO * lightest {
            return None;
        }

        // List the light bodies that may be in trouble.
        let contact_ratio = (CONTACT_RATIO_PER_RATE_SQUARED * step.substep_rate * step.substep_rate)
            .clamp(MAX_JOINT_RATIO, MAX_CONTACT_RATIO);
        self.strained.clear();
        self.pressed.clear();
        self.list_light_links(state, live);
        if heaviest > contact_ratio * lightest {
            self.list_light_supports(state, step, contact_ratio, heaviest);
        }
        if self.strained.is_empty() && self.pressed.is_empty() {
            return None;
        }

        // Mark their islands, and then every body of those. An island's lowest slot is its first.
        self.connect(live.constrained_pairs(state));
        for &slot in &self.strained {
            self.is_member[self.components.find(slot).index()] = true;
        }
        for &slot in &self.pressed {
            let island = self.components.find(slot).index();
            self.is_member[island] |= self.heaviest[island] > contact_ratio * self.masses[slot.index()];
        }
        for &slot in &self.moving {
            self.is_member[slot.index()] = self.is_member[self.components.find(slot).index()];
        }
        let has_members = self.moving.iter().any(|slot| self.is_member[slot.index()]);
        has_members.then_some(&self.is_member)
    }

    /// Lists the bodies with two joints or more that are joined, however indirectly, to a far heavier one.
    fn list_light_links(&mut self, state: &State, live: &LiveSet) {
        if live.joint_indices().is_empty() {
            return;
        }

        grow(&mut self.joint_counts, state.bodies.len());
        for slot in &self.moving {
            self.joint_counts[slot.index()] = 0;
        }
        for slot in live.joints(state).flat_map(JointState::slots) {
            self.joint_counts[slot.index()] += u32::from(self.masses[slot.index()] > 0.0);
        }

        self.connect(live.joints(state).filter_map(JointState::slot_pair));
        for &slot in &self.moving {
            let mass = self.masses[slot.index()];
            let is_link = self.joint_counts[slot.index()] >= 2;
            if is_link && self.heaviest[self.components.find(slot).index()] > MAX_JOINT_RATIO * mass {
                self.strained.push(slot);
            }
        }
    }

    /// Lists the bodies that lie under one over `max_ratio` times as heavy, and those that bore a great force.
    fn list_light_supports(&mut self, state: &State, step: &StepParams, max_ratio: f32, heaviest: f32) {
        let down = step.gravity.normalized().unwrap_or(Vec3::ZERO);
        for contact in &state.contacts.live {
            let [a, b] = contact.bodies;
            for (slot, other, towards_slot) in [(a, b, -contact.normal), (b, a, contact.normal)] {
                let max_load = max_ratio * self.masses[slot.index()];
                if max_load == 0.0 || max_load >= heaviest {
                    continue;
                }

                let force = contact.normal_impulses.iter().sum::<f32>() * step.substep_rate;
                if self.masses[other.index()] > max_load && towards_slot.dot(down) > MIN_SUPPORT_COSINE {
                    self.strained.push(slot);
                } else if force > GREAT_FORCE_PER_KILOGRAM * max_load {
                    self.pressed.push(slot);
                }
            }
        }
    }

    /// Groups the awake dynamic bodies by some pairs, and finds the greatest mass in each group.
    fn connect(&mut self, pairs: impl Iterator<Item = [Slot; 2]>) {
        self.components.reset_only(&self.moving);
        for pair in pairs {
            if pair.iter().all(|slot| self.masses[slot.index()] > 0.0) {
                self.components.union(pair);
            }
        }

        // A group's lowest slot comes first, so its entry is cleared before any of its masses is taken in.
        grow(&mut self.heaviest, self.masses.len());
        for &slot in &self.moving {
            self.heaviest[slot.index()] = 0.0;
            let heaviest = &mut self.heaviest[self.components.find(slot).index()];
            *heaviest = heaviest.max(self.masses[slot.index()]);
        }
    }
}

#[inline]
fn moving_mass(body: &BodyState) -> f32 {
    if body.is_dynamic() && body.is_active() {
        body.blueprint.mass
    } else {
        0.0
    }
}

/// Multiplies the cached impulses of the members' contacts and joints. An impulse is a force times a substep, and
/// between ticks it is always kept for an ordinary substep.
pub(super) fn scale_cached_impulses(state: &mut State, live: &LiveSet, is_member: &[bool], factor: f32) {
    for contact in &mut state.contacts.live {
        if contact.bodies.iter().any(|slot| is_member[slot.index()]) {
            contact.normal_impulses = contact.normal_impulses.map(|impulse| impulse * factor);
            contact.friction_impulse = contact.friction_impulse * factor;
            contact.rolling_impulse = contact.rolling_impulse * factor;
            contact.twist_impulse *= factor;
        }
    }
    for &index in live.joint_indices() {
        let joint = &mut state.joints[index as usize];
        if joint.slots().any(|slot| is_member[slot.index()]) {
            joint.impulses = joint.impulses.map(|impulse| impulse * factor);
        }
    }
}
