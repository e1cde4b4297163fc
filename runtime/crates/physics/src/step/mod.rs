//! One tick: take in changes, find contacts, wake, solve, report, sleep.

mod contact_events;
mod continuous;
mod internal_edges;
mod motion_bounds;
mod narrow_phase;

pub(crate) use contact_events::Meeting;
use feelwright_math::Vec3;
pub(crate) use motion_bounds::Sweep;

use crate::body::{BodyState, Slot};
use crate::broad::{Broad, Proxy};
use crate::island::Islands;
use crate::joint::JointState;
use crate::parallel::Parallelism;
use crate::solver::{self, Workspace};
use crate::{BodyKind, Event, Pass, State, World};

/// How many bodies are blamed one by one for a solve that goes non-finite, before all that it reached are.
const MOST_SUSPECTS: usize = 4;

/// A part of a tick, in order.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Phase {
    /// Finding the bodies whose bounds overlap.
    BroadPhase,
    /// Finding their contact points.
    NarrowPhase,
    /// Solving contacts and joints, and moving the bodies.
    Solver,
    /// Continuous collision, events and sleep.
    Aftermath,
}

#[derive(Debug, Default)]
struct Filters {
    /// The pairs that a joint keeps from colliding, in order.
    jointed: Vec<[Slot; 2]>,
}

impl Filters {
    fn may_meet(&self, state: &State, pair: [Slot; 2]) -> bool {
        let [a, b] = pair.map(|slot| &state.bodies[slot.index()].blueprint.authored);
        a.mask.admits(&b.layer)
            && b.mask.admits(&a.layer)
            && self.jointed.binary_search(&pair).is_err()
            && state
                .ignored
                .binary_search(&pair.map(|slot| state.handle(slot)))
                .is_err()
    }
}

/// The broad phase's cache, and buffers that a step writes before it reads them.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    broad: Broad,
    /// By slot.
    sweeps: Vec<Sweep>,
    proxies: Vec<Option<Proxy>>,
    filters: Filters,
    pairs: Vec<[Slot; 2]>,
    sensing: Vec<[Slot; 2]>,
    narrow: narrow_phase::Narrow,
    seams: internal_edges::Seams,
    meetings: contact_events::Meetings,
    disturbed: Vec<Slot>,
    islands: Islands,
    solver: Workspace,
}

impl Scratch {
    /// For when the bodies are not those of the last tick.
    pub fn forget(&mut self) {
        self.narrow.forget();
    }
}

impl World {
    /// Advances the world by one tick. Give it the same length every time.
    pub fn step(&mut self, seconds: f32) {
        self.step_observed(seconds, &mut |_| {});
    }

    /// Steps, and calls `ended` after each phase, for a caller that times them. With nothing awake there are none.
    pub fn step_observed(&mut self, seconds: f32, ended: &mut dyn FnMut(Phase)) {
        self.step_measuring(seconds, ended, None);
    }

    pub(crate) fn step_measuring(
        &mut self,
        seconds: f32,
        ended: &mut dyn FnMut(Phase),
        passes: Option<&mut Vec<Pass>>,
    ) {
        self.events.clear();
        self.state.pairs = 0;
        let (mut awake, mut asleep) = (0, 0);
        for slot in (0..self.state.bodies.len() as u32).map(Slot) {
            let body = &self.state.bodies[slot.index()];
            (awake, asleep) = (
                awake + usize::from(body.is_active()),
                asleep + usize::from(body.sleeping_with.is_some()),
            );
            if body.is_active() && !body.is_sane() {
                self.set_aside(slot);
            }
        }
        if seconds.is_nan() || seconds <= 0.0 || awake == 0 && !self.state.changed {
            for body in self.state.bodies.iter_mut() {
                (body.previous_position, body.previous_rotation, body.was_active) =
                    (body.position, body.rotation, false);
            }
            return self.scratch.forget();
        }
        if std::mem::take(&mut self.state.changed) {
            self.take_in_changes();
        }
        let parallel = Parallelism::for_load(if awake < 200 {
            0
        } else {
            awake / 4 + self.state.contacts.len() + self.state.joints.len() / 4
        });
        parallel.with_workers(|| self.find_pairs(seconds, parallel));
        ended(Phase::BroadPhase);
        let (
            Scratch {
                narrow,
                seams,
                pairs,
                sweeps,
                ..
            },
            State { contacts, bodies, .. },
        ) = (&mut self.scratch, &mut self.state);
        parallel.with_workers(|| {
            narrow.update(contacts, pairs, (bodies, sweeps), self.solver.contact_cache, parallel);
            seams.smooth(contacts, bodies, sweeps, parallel);
        });
        if asleep > 0 {
            self.wake_touched();
        }
        ended(Phase::NarrowPhase);
        parallel.with_workers(|| self.solve(seconds, parallel, passes));
        ended(Phase::Solver);
        profiling::scope!("Aftermath");
        let (scratch, state) = (&mut self.scratch, &mut self.state);
        continuous::cut_short(state, scratch.solver.paths(), &scratch.filters);
        parallel.with_workers(|| {
            scratch
                .meetings
                .report(state, &scratch.sensing, &scratch.sweeps, &mut self.events, parallel)
        });
        if self.solver.sleep.enabled {
            scratch.islands.settle(state, &self.solver.sleep, seconds);
        }
        ended(Phase::Aftermath);
    }

    fn set_aside(&mut self, slot: Slot) {
        let body = &mut self.state.bodies[slot.index()];
        [body.velocity, body.angular_velocity, body.force, body.torque] = [Vec3::ZERO; 4];
        (body.aside, self.state.changed) = (true, true);
        self.events.push(Event::SetAside(self.state.handle(slot)));
    }

    /// Drops the contacts and joints of what has gone, and wakes what leant on it or on what has been edited.
    fn take_in_changes(&mut self) {
        let (Scratch { disturbed, islands, .. }, state) = (&mut self.scratch, &mut self.state);
        disturbed.clear();
        for place in 0..state.joints.len() {
            let link = &state.joints[place];
            let orphaned = link.bodies.iter().flatten().any(|body| state.rigid(*body).is_none());
            if link.present && link.slots().any(|slot| state.bodies[slot.index()].is_changed()) {
                disturbed.extend(link.slots());
                state.vacant_joints.extend(orphaned.then_some(place as u32));
                state.joints[place].present = !orphaned;
            }
        }
        let State {
            bodies,
            contacts,
            ignored,
            ..
        } = state;
        let stale = contacts.extract_if(.., |contact| {
            contact.body_states(bodies).into_iter().any(BodyState::is_changed)
        });
        disturbed.extend(stale.flat_map(|contact| contact.bodies));
        ignored.retain(|pair| pair.iter().all(|it| bodies[it.slot.index()].is(*it)));
        islands.wake(bodies, disturbed.iter().copied());
    }

    fn find_pairs(&mut self, seconds: f32, parallel: Parallelism) {
        profiling::scope!("Broad phase");
        let (
            Scratch {
                broad,
                sweeps,
                proxies,
                filters,
                pairs,
                sensing,
                ..
            },
            bodies,
        ) = (&mut self.scratch, &mut self.state.bodies);
        sweeps.resize(bodies.len(), Sweep::default());
        proxies.resize(bodies.len(), None);
        parallel.for_each_chunk(sweeps, 512, |first, part| {
            part.iter_mut()
                .zip(&bodies[first..])
                .for_each(|(sweep, body)| *sweep = Sweep::new(body, self.solver.gravity.into(), seconds));
        });
        parallel.for_each_chunk(proxies, 512, |first, part| {
            for (place, proxy) in (first..).zip(part) {
                let (body, sweep) = (&bodies[place], &sweeps[place]);
                *proxy = body.is_enabled().then(|| Proxy {
                    slot: Slot(place as u32),
                    bounds: sweep.bounds(body),
                    travel: sweep.travel,
                    active: sweep.active,
                });
            }
        });
        // Whether some pair whose bounds overlap may not be wanted.
        let mut is_choosy = !self.state.ignored.is_empty();
        for (body, sweep) in bodies.iter_mut().zip(&*sweeps) {
            is_choosy |= sweep.is_sensor | sweep.is_picky | (sweep.active & (sweep.kind != BodyKind::Dynamic));
            (body.previous_position, body.previous_rotation) = (body.position, body.rotation);
            (body.fresh, body.was_active) = (false, sweep.active);
        }
        broad.find_pairs(self.solver.broad_phase, proxies, pairs, parallel);
        filters.jointed.clear();
        filters.jointed.extend(
            self.state
                .joints
                .iter()
                .filter(|link| !link.settings.collide)
                .filter_map(JointState::pair),
        );
        filters.jointed.sort_unstable();
        sensing.clear();
        let mut jointed = filters.jointed.iter().peekable();
        let mut meets = |pair: [Slot; 2]| {
            let [a, b] = pair.map(|slot| &sweeps[slot.index()]);
            let wanted = match (a.is_sensor, b.is_sensor) {
                (false, false) => a.kind == BodyKind::Dynamic || b.kind == BodyKind::Dynamic,
                (true, true) => false,
                _ => a.kind != BodyKind::Static || b.kind != BodyKind::Static,
            };
            while jointed.next_if(|it| **it < pair).is_some() {}
            let is_filtered = a.is_picky || b.is_picky || !self.state.ignored.is_empty();
            let meets =
                wanted && jointed.peek() != Some(&&pair) && (!is_filtered || filters.may_meet(&self.state, pair));
            sensing.extend((meets && a.is_sensor != b.is_sensor).then_some(pair));
            meets && !a.is_sensor && !b.is_sensor
        };
        if is_choosy || !filters.jointed.is_empty() {
            pairs.retain(|pair| meets(*pair));
        }
        self.state.pairs = (pairs.len() + sensing.len()) as u32;
    }

    fn wake_touched(&mut self) {
        let (
            Scratch {
                disturbed,
                islands,
                sweeps,
                ..
            },
            state,
        ) = (&mut self.scratch, &mut self.state);
        disturbed.clear();
        for [a, b] in state.links() {
            let stirs = |(moving, other): &(Slot, Slot)| {
                sweeps[moving.index()].active && state.bodies[other.index()].sleeping_with.is_some()
            };
            disturbed.extend([(a, b), (b, a)].into_iter().filter(stirs).map(|(_, sleeper)| sleeper));
        }
        if !disturbed.is_empty() {
            islands.wake(&mut state.bodies, disturbed.iter().copied());
        }
    }

    /// One body that goes non-finite takes all that it touches with it, so the solve is made again without it.
    fn solve(&mut self, seconds: f32, parallel: Parallelism, mut passes: Option<&mut Vec<Pass>>) {
        profiling::scope!("Solver");
        for attempt in 0.. {
            passes.iter_mut().for_each(|passes| passes.clear());
            let Err(failed) =
                self.scratch
                    .solver
                    .solve(&mut self.state, &self.solver, seconds, parallel, passes.as_deref_mut())
            else {
                return;
            };
            let broken = self
                .state
                .joints
                .iter()
                .filter(|link| link.present && !solver::joint_is_finite(link, &self.state));
            let broken: Vec<_> = broken.flat_map(JointState::slots).collect();
            let violence = |slot: &Slot| {
                if broken.contains(slot) {
                    f32::MAX
                } else {
                    self.state.bodies[slot.index()].violence()
                }
            };
            let suspect = failed
                .iter()
                .max_by(|one, other| violence(one).total_cmp(&violence(other)))
                .copied();
            let blamed = failed
                .iter()
                .filter(|slot| attempt >= MOST_SUSPECTS || Some(**slot) == suspect);
            blamed.for_each(|slot| self.set_aside(*slot));
        }
    }
}
