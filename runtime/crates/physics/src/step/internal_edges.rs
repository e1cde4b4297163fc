//! Internal edge removal between separate shapes, which keeps a sliding body from snagging where two of them abut.
//!
//! Call the moving body the rider, and what it touches the ground. A rider that is held above the plane of one ground
//! face cannot, in this tick, hit the side or the edge of other ground that lies wholly behind that plane. A contact
//! with such ground is a ghost collision, and is made again along the plane's normal.
//!
//! The edges within one triangle mesh are known in advance, and `contact::speculative` sees to those.
//!
//! The thresholds in this file were chosen by trial.

use feelwright_math::Vec3;

use super::{MotionBounds, align_to_runs};
use crate::array_vec::ArrayVec;
use crate::body::Slot;
use crate::collide::{Manifold, PosedConvex};
use crate::contact::{Contact, LINEAR_SLOP, SpeculativeManifold};
use crate::parallel::Parallelism;
use crate::{BodyKind, State};

/// A contact is on a face if the cosine between their normals is above this, which is within about 2.5°.
const FACE_COSINE: f32 = 0.999;
/// Two faces are parallel if the cosine between their normals is above this, which is 1 but for rounding.
const PARALLEL_COSINE: f32 = 0.999_999;
/// Cosines that differ by less than this are equal but for rounding.
const COSINE_EPSILON: f32 = 1e-6;
/// Ground whose normal has at least this cosine with a plane's, which is within about 45°, is a gentle ramp.
const RAMP_COSINE: f32 = 0.7;

/// A dynamic body can be ground only while it is slower than this, in metres a second.
const MAX_GROUND_SPEED: f32 = 0.3;
/// It must also have under half of its rider's speed, so that no contact has two riders.
const MAX_SPEED_RATIO_SQUARED: f32 = 0.25;
/// This is taken off the squared speed that is allowed, so that no body rides on another in a pile at rest.
const SPEED_SQUARED_MARGIN: f32 = 1e-4;

/// The most planes that are kept for one rider. Six would box it in.
const MAX_PLANES: usize = 6;

// The least work that is worth handing to another thread.
const MIN_CONTACTS_PER_TASK: usize = 1024;
const MIN_RIDER_CONTACTS_PER_TASK: usize = 128;

/// The buffers of internal edge removal.
#[derive(Debug, Default)]
pub(super) struct InternalEdges {
    /// Sorted, so that each rider's contacts are together.
    rider_contacts: Vec<RiderContact>,
    task_rider_contacts: Vec<Vec<RiderContact>>,
    task_replacements: Vec<Vec<Replacement>>,
}

/// A contact in which one body is a rider.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
struct RiderContact {
    rider: Slot,
    /// The index of the contact in the state.
    index: u32,
    /// Which of the contact's two bodies the rider is.
    side: usize,
}

/// A contact that has been made again, and the index of the one that it replaces.
#[derive(Debug)]
struct Replacement {
    index: u32,
    contact: Contact,
}

impl InternalEdges {
    /// Replaces or removes the contacts that are ghost collisions.
    pub fn smooth(&mut self, state: &mut State, motions: &[MotionBounds], parallel: Parallelism) {
        self.find_rider_contacts(&state.contacts.live, motions, parallel);

        // Every rider is judged by the contacts as they stand, so the replacements are collected first.
        let all = &self.rider_contacts;
        let find_replacements = |range, replacements: &mut Vec<Replacement>| {
            let range = align_to_runs(all, range, |entry| entry.rider);
            replacements.clear();
            for of_one_rider in all[range].chunk_by(|a, b| a.rider == b.rider) {
                if of_one_rider.len() > 1 {
                    replace_ghost_contacts(of_one_rider, state, motions, replacements);
                }
            }
        };
        let buffers = &mut self.task_replacements;
        let replacements = parallel.for_each_range(all.len(), MIN_RIDER_CONTACTS_PER_TASK, buffers, find_replacements);

        // A replacement has no points if the rider is not over that ground at all.
        let mut has_empty_contacts = false;
        for replacement in replacements.iter().flatten() {
            state.contacts.live[replacement.index as usize] = replacement.contact;
            has_empty_contacts |= replacement.contact.point_count == 0;
        }
        if has_empty_contacts {
            state.contacts.live.retain(|contact| contact.point_count > 0);
        }
    }

    fn find_rider_contacts(&mut self, contacts: &[Contact], motions: &[MotionBounds], parallel: Parallelism) {
        let buffers = &mut self.task_rider_contacts;
        let found = parallel.for_each_range(contacts.len(), MIN_CONTACTS_PER_TASK, buffers, |range, found| {
            found.clear();
            for (index, contact) in (range.start as u32..).zip(&contacts[range]) {
                let pair = contact.bodies.map(|slot| &motions[slot.index()]);
                for side in 0..2 {
                    if rides_on(pair[side], pair[1 - side]) {
                        let rider = contact.bodies[side];
                        found.push(RiderContact { rider, index, side });
                    }
                }
            }
        });

        parallel.concatenate(&mut self.rider_contacts, found, |found| found);
        self.rider_contacts.sort_unstable();
    }
}

/// Whether one body moves over another that can be taken to stand still.
#[inline]
fn rides_on(rider: &MotionBounds, ground: &MotionBounds) -> bool {
    let relative_limit = MAX_SPEED_RATIO_SQUARED * rider.speed_squared - SPEED_SQUARED_MARGIN;
    let is_slow_enough = ground.speed_squared < (MAX_GROUND_SPEED * MAX_GROUND_SPEED).min(relative_limit);
    rider.kind == BodyKind::Dynamic && rider.is_active && (ground.kind != BodyKind::Dynamic || is_slow_enough)
}

/// Appends a replacement for each of one rider's contacts that a support plane hides.
fn replace_ghost_contacts(
    rider_contacts: &[RiderContact],
    state: &State,
    motions: &[MotionBounds],
    replacements: &mut Vec<Replacement>,
) {
    // If no contact has new points, an earlier tick has already seen to them all.
    let contact_of = |entry: &RiderContact| &state.contacts.live[entry.index as usize];
    if rider_contacts.iter().all(|entry| contact_of(entry).has_reused_points()) {
        return;
    }

    // Smooth triangles of one mesh have no seams between them.
    let smooth_mesh_of = |entry: &RiderContact| {
        let contact = contact_of(entry);
        let ground = contact.bodies[1 - entry.side];
        let topology = state.bodies[ground.index()].blueprint.collider.topology.as_ref()?;
        (topology.bend_sine(contact.parts[1 - entry.side]) < 1.0).then_some(ground)
    };
    if let Some(mesh) = smooth_mesh_of(&rider_contacts[0])
        && rider_contacts.iter().all(|entry| smooth_mesh_of(entry) == Some(mesh))
    {
        return;
    }

    let planes = support_planes(rider_contacts, state);
    for entry in rider_contacts {
        let ground_contact = GroundContact::new(entry, state);
        let Some(plane) = planes.iter().find(|plane| ground_contact.is_hidden_by(plane)) else {
            continue;
        };

        // Find the points along the plane's normal, where the bodies are now, with room for this tick's approach.
        let contact = ground_contact.contact;
        let bodies = contact.body_states(&state.bodies);
        let [part_a, part_b] = contact.posed_parts(bodies);
        let [a, b] = contact.bodies.map(|slot| &motions[slot.index()]);
        let normal = plane.normal * ground_contact.sign;
        let margin = a.contact_margin(b) + (a.displacement - b.displacement).dot(normal).max(0.0);
        let found = Manifold::along_normal(normal, &part_a, &part_b, margin).map(|manifold| SpeculativeManifold {
            manifold,
            advance: Vec3::ZERO,
        });

        let replacement = replacements.push_mut(Replacement {
            index: entry.index,
            contact: *contact,
        });
        replacement.contact.set_manifold(bodies, found);
    }
}

/// Finds the different planes that a rider is held above, each from the contact that is best aligned with it.
fn support_planes(rider_contacts: &[RiderContact], state: &State) -> ArrayVec<SupportPlane, MAX_PLANES> {
    let mut planes = ArrayVec::<SupportPlane, MAX_PLANES>::new();
    for entry in rider_contacts {
        let plane = GroundContact::new(entry, state).support_plane();
        let duplicate = planes.iter().position(|other| other.coincides_with(&plane));
        let alignment_to_beat = duplicate.map_or(FACE_COSINE, |index| planes[index].alignment);
        if plane.alignment > alignment_to_beat {
            if let Some(index) = duplicate {
                planes.swap_remove(index);
            }
            // A plane that does not fit only goes without smoothing: its own contact still holds the rider up.
            _ = planes.try_push(plane);
        }
    }
    planes
}

/// The plane `normal · x = offset` of a ground face that a rider is held above.
#[derive(Clone, Copy, Default)]
struct SupportPlane {
    /// A unit vector towards the rider.
    normal: Vec3,
    offset: f32,
    /// The cosine between this normal and that of the contact.
    alignment: f32,
    /// How far the rider penetrates the face.
    depth: f32,
}

impl SupportPlane {
    fn coincides_with(&self, other: &Self) -> bool {
        self.normal.dot(other.normal) > PARALLEL_COSINE && (self.offset - other.offset).abs() < LINEAR_SLOP
    }
}

/// A contact, seen from its rider.
struct GroundContact<'a> {
    contact: &'a Contact,
    rider: PosedConvex<'a>,
    ground: PosedConvex<'a>,
    /// This is 1 if the contact's normal points towards the rider, and otherwise -1.
    sign: f32,
    /// The contact's normal, pointing towards the rider.
    up: Vec3,
}

impl<'a> GroundContact<'a> {
    fn new(entry: &RiderContact, state: &'a State) -> Self {
        let contact = &state.contacts.live[entry.index as usize];
        let bodies = contact.body_states(&state.bodies);
        let parts = contact.posed_parts(bodies);
        let sign = if entry.side == 1 { 1.0 } else { -1.0 };
        Self {
            contact,
            rider: parts[entry.side],
            ground: parts[1 - entry.side],
            sign,
            up: contact.normal * sign,
        }
    }

    /// The plane of the ground's face that looks most nearly along the contact's normal.
    fn support_plane(&self) -> SupportPlane {
        let normal = self.ground.face_normal(self.up);
        SupportPlane {
            normal,
            offset: self.ground.support_distance(normal),
            alignment: normal.dot(self.up),
            depth: -self.contact.least_distance().min(0.0),
        }
    }

    /// Whether a plane lies between the rider and this contact's ground, which makes the contact a ghost collision.
    fn is_hidden_by(&self, plane: &SupportPlane) -> bool {
        // A contact that is as well aligned with the plane as the plane's own has nothing to gain.
        let alignment = self.up.dot(plane.normal);
        alignment < plane.alignment - COSINE_EPSILON
            // All of the ground is behind the plane.
            && self.ground.support_distance(plane.normal) <= plane.offset + LINEAR_SLOP
            // All of the rider is in front of it, but for what has sunk in.
            && -self.rider.support_distance(-plane.normal) >= plane.offset - plane.depth - LINEAR_SLOP
            // The face of a gentle ramp that leads down from the plane is ground in its own right.
            && (alignment < RAMP_COSINE || self.support_plane().alignment < plane.alignment)
    }
}
