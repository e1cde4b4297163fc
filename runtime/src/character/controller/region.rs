//! The region of the world that a controller's tick has looked at.
//!
//! Characters move one after another, and each sees where the earlier ones will be. But a tick that has looked only at
//! static bodies comes out the same whenever it is worked out, so it can be worked out early, on another thread.

use std::cell::Cell;

use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyHandle, BodyKind, Filter};

use super::carry::Substepping;

/// A region is grown by this many metres, which is well over the tolerance of a query.
const MARGIN: f32 = 0.02;

/// A box that grows to hold each query.
#[derive(Clone, Debug)]
pub(in crate::character) struct QueriedRegion {
    corners: Cell<[Vec3; 2]>,
    /// Whether the tick has read how a body moves that is not static, wherever that is.
    has_read_movable_body: Cell<bool>,
    /// How many substeps the tick took. A fast body raises that from further away than a query reaches.
    substeps: Cell<Option<(Substepping, u8)>>,
}

impl QueriedRegion {
    pub fn at(point: Vec3) -> Self {
        Self {
            corners: Cell::new([point; 2]),
            has_read_movable_body: Cell::new(false),
            substeps: Cell::new(None),
        }
    }

    /// Takes in a query whose shape fits in a box of some half extents, which goes from `centre` by `travel`.
    pub(super) fn add_query(&self, centre: Vec3, half_extents: Vec3, travel: Vec3, filter: &Filter) {
        // A query may see a dynamic body ahead of where it is, by as much as the character is carried.
        let carry = Vec3::from(filter.lookahead.carrier_velocity).abs() * filter.lookahead.seconds;
        let reach = half_extents + carry + Vec3::splat(MARGIN);
        let end = centre + travel;
        let [min, max] = self.corners.get();
        self.corners
            .set([min.min(centre.min(end) - reach), max.max(centre.max(end) + reach)]);
    }

    /// Takes in that a body's motion has been read.
    pub(super) fn add_body(&self, physics: &physics::World, body: BodyHandle) {
        let is_movable = physics
            .authored(body)
            .is_some_and(|(body, _)| body.kind != BodyKind::Static);
        self.has_read_movable_body.update(|has_read| has_read || is_movable);
    }

    pub(super) fn set_substeps(&self, substepping: Substepping, count: u8) {
        self.substeps.set(Some((substepping, count)));
    }

    /// Whether the tick has read only static bodies, and the region holds no others now or for some seconds to come.
    pub fn is_static(&self, physics: &physics::World, filter: &Filter, seconds: f32) -> bool {
        let corners = self.corners.get().map(Into::into);
        !self.has_read_movable_body.get() && !physics.has_movable_body_in(corners, seconds, filter)
    }

    /// Whether the tick would take as many substeps now.
    pub fn has_same_substeps(&self, physics: &physics::World, filter: &Filter) -> bool {
        let substeps = self.substeps.get();
        substeps.is_none_or(|(substepping, count)| substepping.count(physics, filter) == count)
    }
}
