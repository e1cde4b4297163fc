//! Scene queries: ray casts, shape casts and overlap tests.
//!
//! A query finds the bodies near its path in the [`index`], tests their bounding spheres, and then their shapes. It
//! sees edits and restored snapshots at once.

mod index;
mod resting;
#[cfg(test)]
mod tests;

use feelwright_math::Vec3;
use feelwright_params::{Finding, ParamPath};
use smallvec::SmallVec;

pub(crate) use self::index::{QueryIndex, SweptSphere};
use crate::aabb::Aabb;
use crate::body::{BodyState, Slot};
use crate::collide::{self, CAST_TOLERANCE, Collider, PosedCollider, Separation, TimeOfImpact};
use crate::{Blueprint, Body, BodyHandle, BodyKind, Mask, Pose, Shape, World};

/// An overlap test allocates no memory unless the bounding spheres of more bodies than this are within its reach.
const INLINE_CANDIDATES: usize = 128;

/// Chooses the bodies that a query sees. The default is all but sensors.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[doc(alias = "QueryFilter")]
pub struct Filter {
    /// The collision layers to look in.
    pub mask: Mask,
    /// Bodies to leave out, such as the one that asks.
    pub except: Vec<BodyHandle>,
    /// Whether to see sensors.
    pub sensors: bool,
    /// Where moving bodies are seen. By default they are seen where they are.
    #[doc(hidden)]
    pub lookahead: Lookahead,
}

/// Lets a query see bodies where the coming step will take them.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Lookahead {
    /// How far ahead to look. A kinematic body keeps its velocities for this long.
    pub seconds: f32,
    /// The velocity of whatever carries the one who asks. A dynamic body's path is not known before the step, so it
    /// is advanced only by the share of this velocity that it has too, as a crate on the same platform does.
    pub carrier_velocity: [f32; 3],
}

impl Lookahead {
    /// Where a body's centre of mass is seen.
    #[inline]
    fn position(&self, body: &BodyState) -> Vec3 {
        let carrier = Vec3::from(self.carrier_velocity);
        match body.kind {
            BodyKind::Kinematic if self.seconds > 0.0 => body.position + body.velocity * self.seconds,
            BodyKind::Dynamic if carrier.length_squared() > 0.0 => {
                let share = (body.velocity.dot(carrier) / carrier.length_squared()).clamp(0.0, 1.0);
                body.position + carrier * (share * self.seconds)
            }
            BodyKind::Static | BodyKind::Kinematic | BodyKind::Dynamic => body.position,
        }
    }

    /// The furthest that a dynamic body is seen from where it is.
    fn max_carry(&self) -> f32 {
        // This is 0, and not NaN, if either factor is 0.
        (Vec3::from(self.carrier_velocity).length() * self.seconds.abs()).max(0.0)
    }

    fn posed<'a>(&self, body: &'a BodyState) -> PosedCollider<'a> {
        let turn = body.angular_velocity * self.seconds;
        let rotation = if body.kind == BodyKind::Kinematic && turn != Vec3::ZERO {
            body.rotation.turned(turn)
        } else {
            body.rotation
        };
        body.blueprint.collider.with_centre_at(self.position(body), rotation)
    }
}

impl Filter {
    fn accepts(&self, handle: BodyHandle, body: &BodyState) -> bool {
        let authored = &body.blueprint.authored;
        !self.except.contains(&handle) && (self.sensors || !authored.sensor) && self.mask.includes(&authored.layer)
    }
}

/// Where a query meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was hit.
    pub body: BodyHandle,
    /// The point on the body's surface, in world space.
    pub point: [f32; 3],
    /// A unit vector out of the body's surface.
    pub normal: [f32; 3],
    /// For a ray or a sweep, the metres that it travelled, which is 0 if it starts inside. For an overlap, the
    /// penetration depth, negated.
    pub distance: f32,
}

impl Hit {
    fn new(body: BodyHandle, separation: Separation, distance: f32) -> Self {
        Self {
            body,
            point: separation.point.into(),
            normal: separation.normal.into(),
            distance,
        }
    }
}

/// A shape that is ready to be swept or tested for overlaps.
#[derive(Debug)]
pub struct QueryShape(Collider);

impl QueryShape {
    /// Builds one from any shape but a mesh.
    pub fn new(shape: &Shape) -> Result<Self, Finding> {
        let collider = Collider::new(shape).map_err(|cause| Finding::new(ParamPath::default(), cause))?;
        Ok(Self(collider))
    }
}

impl SweptSphere {
    fn around(shape: PosedCollider, displacement: Vec3) -> Self {
        Self {
            centre: shape.position,
            radius: shape.collider.bounding_radius,
            displacement,
        }
    }

    /// Whether a body's bounding sphere is within reach at the closest point of the path.
    #[inline]
    fn may_touch(&self, body: &BodyState, lookahead: &Lookahead) -> bool {
        // Project the body's centre on the path. A path with no length gives the fraction 0.
        let offset = lookahead.position(body) - self.centre;
        let length_squared = self.displacement.length_squared().max(f32::MIN_POSITIVE);
        let fraction = (offset.dot(self.displacement) / length_squared).clamp(0.0, 1.0);
        let distance = (offset - self.displacement * fraction).length();
        distance <= self.radius + body.blueprint.collider.bounding_radius + CAST_TOLERANCE
    }
}

/// An upper bound on the speed of the part of a body's surface that can come within `radius` of a point in some
/// seconds. It is 0 if no part can.
fn surface_speed_near(body: &BodyState, point: Vec3, radius: f32, seconds: f32) -> f32 {
    let speed = body.velocity.length();
    let reach = radius + speed * seconds;
    let distance = (body.position - point).length();
    let bounding_radius = body.blueprint.collider.bounding_radius;

    // A point at a distance r from the centre moves at no more than |v| + |ω|·r.
    if distance <= reach + bounding_radius {
        let arm = bounding_radius.min(distance + reach);
        speed + body.angular_velocity.length() * arm
    } else {
        0.0
    }
}

/// The box around a body, and around all that a kinematic one passes through in some seconds.
fn bounds_ahead(body: &BodyState, seconds: f32) -> Aabb {
    if body.kind != BodyKind::Kinematic {
        return body.posed().bounds();
    }
    let bounds = if body.angular_velocity == Vec3::ZERO {
        body.posed().bounds()
    } else {
        Aabb::around(body.position, Vec3::splat(body.blueprint.collider.bounding_radius))
    };
    bounds.swept(body.velocity * seconds)
}

impl Blueprint {
    /// How many metres a ray travels before it hits the body, if the body is at that pose. The ray runs from `origin`
    /// to `origin + travel`.
    pub fn ray_distance(&self, pose: Pose, origin: [f32; 3], travel: [f32; 3]) -> Option<f32> {
        let travel = Vec3::from(travel);
        let impact = collide::cast_ray(self.0.collider.with_origin_at(pose), origin.into(), travel)?;
        Some(impact.fraction * travel.length())
    }
}

impl World {
    /// Finds the first body on the way from `origin` to `origin + travel`.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, origin: [f32; 3], travel: [f32; 3], filter: &Filter) -> Option<Hit> {
        self.cast_ray_where(origin, travel, filter, |_, _| true)
    }

    /// Casts a ray that goes through each body whose hit `stops` turns down.
    #[doc(hidden)]
    pub fn cast_ray_where(
        &self,
        origin: [f32; 3],
        travel: [f32; 3],
        filter: &Filter,
        stops: impl Fn(&Body, &Hit) -> bool,
    ) -> Option<Hit> {
        let ray = SweptSphere {
            centre: origin.into(),
            radius: 0.0,
            displacement: travel.into(),
        };
        self.first_hit(ray, filter, stops, |body| {
            collide::cast_ray(body, ray.centre, ray.displacement)
        })
    }

    /// Casts a shape: finds the first body that it would touch if it moved by `travel` without rotating.
    #[doc(alias = "cast_shape", alias = "shape_cast")]
    pub fn sweep(&self, probe: &QueryShape, pose: Pose, travel: [f32; 3], filter: &Filter) -> Option<Hit> {
        self.sweep_where(probe, pose, travel, filter, |_, _| true)
    }

    /// Casts a shape that goes through each body whose hit `stops` turns down.
    #[doc(hidden)]
    pub fn sweep_where(
        &self,
        probe: &QueryShape,
        pose: Pose,
        travel: [f32; 3],
        filter: &Filter,
        stops: impl Fn(&Body, &Hit) -> bool,
    ) -> Option<Hit> {
        let shape = probe.0.with_origin_at(pose);
        let bounds = SweptSphere::around(shape, travel.into());
        self.first_hit(bounds, filter, stops, |body| {
            collide::cast_collider(body, shape, travel.into())
        })
    }

    /// Casts a sphere as [`Self::sweep_where`] does, with no [`QueryShape`] to build for each radius.
    #[doc(hidden)]
    pub fn cast_sphere_where(
        &self,
        centre: [f32; 3],
        radius: f32,
        travel: [f32; 3],
        filter: &Filter,
        stops: impl Fn(&Body, &Hit) -> bool,
    ) -> Option<Hit> {
        let sphere = SweptSphere {
            centre: centre.into(),
            radius,
            displacement: travel.into(),
        };
        self.first_hit(sphere, filter, stops, |body| {
            collide::cast_sphere(body, sphere.centre, radius, sphere.displacement)
        })
    }

    /// Finds every body that a shape overlaps, once each, at its deepest point, in the order of their handles.
    pub fn overlaps(&self, probe: &QueryShape, pose: Pose, filter: &Filter) -> impl Iterator<Item = Hit> {
        let shape = probe.0.with_origin_at(pose);
        let mut candidates = SmallVec::<[Slot; INLINE_CANDIDATES]>::new();
        self.visit_candidates(SweptSphere::around(shape, Vec3::ZERO), filter, |handle, _| {
            candidates.push(handle.slot);
            1.0
        });
        candidates.sort_unstable();

        let state = self.state();
        candidates.into_iter().filter_map(move |slot| {
            let body = &state.bodies[slot.index()];
            let deepest = collide::deepest_penetration(filter.lookahead.posed(body), shape)?;
            Some(Hit::new(state.handle(slot), deepest, deepest.distance))
        })
    }

    /// The point about which a body turns, or `None` if it has been removed.
    #[doc(hidden)]
    pub fn centre_of_mass(&self, body: BodyHandle) -> Option<[f32; 3]> {
        self.state().body(body).map(|body| body.position.into())
    }

    /// An upper bound on the speed of any kinematic surface that can come within `radius` of a point in some seconds.
    #[doc(hidden)]
    pub fn kinematic_speed_near(&self, point: [f32; 3], radius: f32, seconds: f32, filter: &Filter) -> f32 {
        let state = self.state();
        let mut fastest = 0.0_f32;
        let within_reach = SweptSphere {
            centre: point.into(),
            radius,
            displacement: Vec3::ZERO,
        };
        self.query_index()
            .search(&state.bodies, within_reach, seconds, |slot, body| {
                if body.kind == BodyKind::Kinematic && filter.accepts(state.handle(slot), body) {
                    fastest = fastest.max(surface_speed_near(body, point.into(), radius, seconds));
                }
            });
        fastest
    }

    /// Whether a body that is not static may be in a box. A kinematic one counts all the way to where a query that
    /// looks some seconds ahead would see it.
    #[doc(hidden)]
    pub fn has_movable_body_in(&self, [min, max]: [[f32; 3]; 2], seconds: f32, filter: &Filter) -> bool {
        let state = self.state();
        let region = Aabb {
            min: min.into(),
            max: max.into(),
        };
        let around_region = SweptSphere {
            centre: region.centre(),
            radius: region.half_extents().length(),
            displacement: Vec3::ZERO,
        };

        let mut is_found = false;
        self.query_index()
            .search(&state.bodies, around_region, seconds, |slot, body| {
                is_found |= body.kind != BodyKind::Static
                    && filter.accepts(state.handle(slot), body)
                    && bounds_ahead(body, seconds).overlaps(&region);
            });
        is_found
    }

    /// Runs a cast against each candidate, and keeps the earliest impact that `stops` it. The lower slot wins a tie.
    fn first_hit(
        &self,
        bounds: SweptSphere,
        filter: &Filter,
        stops: impl Fn(&Body, &Hit) -> bool,
        cast: impl Fn(PosedCollider) -> Option<TimeOfImpact>,
    ) -> Option<Hit> {
        let length = bounds.displacement.length();
        let hit_of = |body, impact: TimeOfImpact| Hit::new(body, impact.separation, impact.fraction * length);

        let mut first: Option<(BodyHandle, TimeOfImpact)> = None;
        self.visit_candidates(bounds, filter, |handle, body| {
            if let Some(impact) = cast(filter.lookahead.posed(body)) {
                let is_first = first.is_none_or(|(kept_handle, kept)| {
                    let order = impact.fraction.total_cmp(&kept.fraction);
                    order.then(handle.cmp(&kept_handle)).is_lt()
                });
                if is_first && stops(&body.blueprint.authored, &hit_of(handle, impact)) {
                    first = Some((handle, impact));
                }
            }
            first.map_or(1.0, |(_, impact)| impact.fraction)
        });

        first.map(|(body, impact)| hit_of(body, impact))
    }

    /// Calls `visit` with each body that a query may touch and that its filter accepts, in no order. `visit`
    /// returns the fraction of the path beyond which no more bodies are wanted.
    fn visit_candidates(
        &self,
        bounds: SweptSphere,
        filter: &Filter,
        mut visit: impl FnMut(BodyHandle, &BodyState) -> f32,
    ) {
        let state = self.state();
        let lookahead = &filter.lookahead;
        let within_reach = SweptSphere {
            radius: bounds.radius + CAST_TOLERANCE + lookahead.max_carry(),
            ..bounds
        };
        let mut max_fraction = 1.0;
        self.query_index()
            .cast(&state.bodies, within_reach, lookahead.seconds, &mut |slot, body| {
                let handle = state.handle(slot);
                if bounds.may_touch(body, lookahead) && filter.accepts(handle, body) {
                    max_fraction = visit(handle, body);
                }
                max_fraction
            });
    }
}
