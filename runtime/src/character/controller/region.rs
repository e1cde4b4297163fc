//! The region of the world that a controller's tick has looked at.
//!
//! Characters move one after another, and each sees where the earlier ones will be. But a tick that has looked only at
//! static bodies comes out the same whenever it is worked out, so it can be worked out early, on another thread.

use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyHandle, BodyKind, Filter};

use super::carry::Substepping;

/// A region is grown by this many metres, which is well over the tolerance of a query.
const MARGIN: f32 = 0.02;

/// A box that grows to hold each query.
#[derive(Clone, Copy, Debug)]
pub(in crate::character) struct QueriedRegion {
    corners: [Vec3; 2],
    /// Whether the tick has read how a body moves that is not static, wherever that is.
    has_read_movable_body: bool,
    /// How many substeps the tick took. A fast body raises that from further away than a query reaches.
    substeps: Option<(Substepping, u8)>,
}

impl QueriedRegion {
    pub fn at(point: Vec3) -> Self {
        Self {
            corners: [point; 2],
            has_read_movable_body: false,
            substeps: None,
        }
    }

    /// Takes in a query whose shape fits in a box of some half extents, which goes from `centre` by `travel`.
    pub(super) fn with_query(mut self, centre: Vec3, half_extents: Vec3, travel: Vec3, filter: &Filter) -> Self {
        // A query may see a dynamic body ahead of where it is, by as much as the character is carried.
        let carry = Vec3::from(filter.lookahead.carrier_velocity).abs() * filter.lookahead.seconds;
        let reach = half_extents + carry + Vec3::splat(MARGIN);
        let end = centre + travel;
        let [min, max] = self.corners;
        self.corners = [min.min(centre.min(end) - reach), max.max(centre.max(end) + reach)];
        self
    }

    /// Takes in that a body's motion has been read.
    pub(super) fn with_body(mut self, physics: &physics::World, body: BodyHandle) -> Self {
        let authored = physics.authored(body);
        self.has_read_movable_body |= authored.is_some_and(|(body, _)| body.kind != BodyKind::Static);
        self
    }

    pub(super) fn with_substeps(mut self, substepping: Substepping, count: u8) -> Self {
        self.substeps = Some((substepping, count));
        self
    }

    /// Whether the tick has read only static bodies, and the region holds no others now or for some seconds to come.
    pub fn is_static(&self, physics: &physics::World, filter: &Filter, seconds: f32) -> bool {
        let corners = self.corners.map(Into::into);
        !self.has_read_movable_body && !physics.has_movable_body_in(corners, seconds, filter)
    }

    /// Whether the tick would take as many substeps now.
    pub fn has_same_substeps(&self, physics: &physics::World, filter: &Filter) -> bool {
        self.substeps
            .is_none_or(|(substepping, count)| substepping.count(physics, filter) == count)
    }
}
