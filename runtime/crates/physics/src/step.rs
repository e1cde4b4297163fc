//! One tick: find contacts, wake, solve, report, sleep.

use feelwright_math::Vec3;
use rayon::prelude::*;

use crate::body::{Rigid, Slot};
use crate::broad::{self, Proxy};
use crate::contact::{Contact, MARGIN, SLOP};
use crate::island::Islands;
use crate::solver::Workspace;
use crate::{Event, Pass, Touch, World};

/// Below this many contacts, handing them to other threads costs more than it saves.
const WORTH_THREADS: usize = 512;

/// Buffers that a step writes before it reads them.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// By slot: how far each body may move and turn its surface in this tick.
    sweeps: Vec<(Vec3, f32)>,
    proxies: Vec<Proxy>,
    pairs: Vec<[Slot; 2]>,
    contacts: Vec<Contact>,
    disturbed: Vec<Slot>,
    pub islands: Islands,
    solver: Workspace,
}

impl World {
    /// Advances the world by one tick. Give it the same length every time.
    pub fn step(&mut self, seconds: f32) {
        self.step_measuring(seconds, None);
    }

    pub(crate) fn step_measuring(&mut self, seconds: f32, passes: Option<&mut Vec<Pass>>) {
        self.events.clear();
        for body in &mut self.state.bodies {
            (body.previous_position, body.previous_rotation) = (body.position, body.rotation);
        }
        if seconds.is_nan() || seconds <= 0.0 || !self.state.bodies.iter().any(Rigid::is_active) {
            return;
        }
        self.find_pairs(seconds);
        self.update_contacts();
        self.wake_touched();
        self.scratch.solver.solve(&mut self.state, &self.solver, seconds, passes);
        self.report_contacts();
        if self.solver.sleep.enabled {
            let links = self.state.contacts.iter().map(|contact| contact.bodies);
            self.scratch.islands.settle(&mut self.state.bodies, links, &self.solver.sleep, seconds);
        }
    }

    fn find_pairs(&mut self, seconds: f32) {
        let Scratch { sweeps, proxies, pairs, .. } = &mut self.scratch;
        let fall = Vec3::from(self.solver.gravity) * (0.5 * seconds);
        sweeps.clear();
        proxies.clear();
        for (slot, body) in (0..).map(Slot).zip(&self.state.bodies) {
            let active = body.is_active();
            let travel = (body.velocity + if active && body.falling { fall } else { Vec3::ZERO }) * seconds;
            let swing = (body.spin.length() * seconds).min(1.0) * body.built.convex.swing();
            sweeps.push((travel, swing));
            if body.present {
                proxies.push(Proxy {
                    slot,
                    bounds: body.placed().bounds().swept(travel).grown(MARGIN + swing),
                    active,
                });
            }
        }
        broad::find_pairs(proxies, pairs);
        pairs.retain(|pair| pair.iter().any(|slot| self.state.bodies[slot.index()].is_dynamic()));
    }

    /// Merges the new pairs with the cached contacts, both in order, and finds their points.
    fn update_contacts(&mut self) {
        let Scratch { sweeps, pairs, contacts, .. } = &mut self.scratch;
        let bodies = &self.state.bodies;
        let frozen = |contact: &Contact| !contact.of(bodies).into_iter().any(Rigid::is_active);
        // One that the broad phase no longer sees is kept to be found empty, and so reported.
        let kept = |contact: &&Contact| contact.touching || frozen(contact);
        let mut old = self.state.contacts.iter().peekable();
        contacts.clear();
        for &pair in &*pairs {
            contacts.extend(std::iter::from_fn(|| old.next_if(|contact| contact.bodies < pair)).filter(kept));
            let cached = old.next_if(|contact| contact.bodies == pair).copied();
            contacts.push(cached.unwrap_or(Contact { bodies: pair, ..Contact::default() }));
        }
        contacts.extend(old.filter(kept));
        let update = |contact: &mut Contact| {
            if !frozen(contact) {
                let [a, b] = contact.bodies.map(|slot| sweeps[slot.index()]);
                contact.update(contact.of(bodies), [a.0, b.0], a.1 + b.1);
                contact.impulse = 0.0;
            }
        };
        if contacts.len() < WORTH_THREADS {
            contacts.iter_mut().for_each(update);
        } else {
            contacts.par_iter_mut().with_min_len(WORTH_THREADS / 4).for_each(update);
        }
        contacts.retain(|contact| contact.count > 0 || contact.touching);
        std::mem::swap(contacts, &mut self.state.contacts);
    }

    fn wake_touched(&mut self) {
        let Scratch { disturbed, islands, .. } = &mut self.scratch;
        disturbed.clear();
        for contact in &self.state.contacts {
            let [a, b] = contact.of(&self.state.bodies);
            if a.is_active() && b.sleeping_with.is_some() {
                disturbed.push(contact.bodies[1]);
            } else if b.is_active() && a.sleeping_with.is_some() {
                disturbed.push(contact.bodies[0]);
            }
        }
        if !disturbed.is_empty() {
            islands.wake(&mut self.state.bodies, disturbed.iter().copied());
        }
    }

    fn report_contacts(&mut self) {
        for place in 0..self.state.contacts.len() {
            let contact = self.state.contacts[place];
            // It takes more to part than to meet, so that a resting contact does not chatter.
            let within = if contact.touching { 2.0 * SLOP } else { 0.0 };
            let touching = contact.impulse > 0.0 || contact.points().iter().any(|point| point.distance <= within);
            if touching != contact.touching {
                let body = &self.state.bodies[contact.bodies[0].index()];
                let arm = if contact.count > 0 { contact.centre()[0] } else { contact.points[0].arms[0] };
                let touch = Touch {
                    bodies: contact.bodies.map(|slot| self.state.handle(slot)),
                    point: (body.position + arm).into(),
                    normal: contact.normal.into(),
                    impulse: contact.impulse,
                };
                self.events.push(if touching { Event::ContactBegin(touch) } else { Event::ContactEnd(touch) });
                self.state.contacts[place].touching = touching;
            }
        }
        self.state.contacts.retain(|contact| contact.count > 0);
    }
}
