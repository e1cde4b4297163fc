//! Ray casts, shape sweeps and overlaps.

use feelwright_math::{Quat, Vec3};
use feelwright_params::{Finding, ParamPath};

use crate::body::{BodyState, Slot};
use crate::collide::{self, Collider, Convex, Gap, Placed};
use crate::{Blueprint, BodyHandle, Mask, Pose, Shape, World};

/// A sweep stops this near, in metres, and works the rest out.
const NEAR: f32 = 1e-3;

/// Which bodies a query sees. The default is all but sensors.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// The layers to look in.
    pub mask: Mask,
    /// Bodies to leave out, such as the one that asks.
    pub except: Vec<BodyHandle>,
    /// Whether to see sensors.
    pub sensors: bool,
}

/// Where a query meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body.
    pub body: BodyHandle,
    /// On its surface.
    pub point: [f32; 3],
    /// A unit vector out of it.
    pub normal: [f32; 3],
    /// In metres along a ray or a sweep, and 0 for one that starts inside. For an overlap, the depth, negated.
    pub distance: f32,
}

/// A shape that is ready to be swept or tested for overlaps.
#[derive(Debug)]
pub struct QueryShape(Collider);

impl QueryShape {
    /// Any shape but a mesh.
    pub fn new(shape: &Shape) -> Result<Self, Finding> {
        Collider::new(shape)
            .map(Self)
            .map_err(|cause| Finding::new(ParamPath::default(), cause))
    }
}

/// A collider with its centre of mass at a position.
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub collider: &'a Collider,
    pub position: Vec3,
    pub rotation: Quat,
}

impl<'a> Posed<'a> {
    fn new(collider: &'a Collider, pose: Pose) -> Self {
        let (position, rotation) = collider.centred(pose);
        Self {
            collider,
            position,
            rotation,
        }
    }

    fn parts(self) -> impl Iterator<Item = Placed<'a>> {
        self.collider
            .ids()
            .map(move |id| self.collider.part(id, self.position, self.rotation))
    }

    /// Where a moving solid first touches it: the share of the travel, and the gap from this to the solid.
    fn first_touch(self, moving: &Placed, travel: Vec3) -> Option<(f32, Gap)> {
        let mut first = None;
        self.collider.parts_near(
            self.position,
            self.rotation,
            moving.bounds().grown(NEAR),
            travel,
            |id| {
                let part = self.collider.part(id, self.position, self.rotation);
                let touch = collide::advance(&part, moving, collide::gap(&part, moving), travel, NEAR).and_then(
                    |(share, gap)| {
                        let closing = -travel.dot(gap.normal);
                        let share = if gap.distance > 0.0 {
                            share + gap.distance / closing.max(0.0)
                        } else {
                            share
                        };
                        (share <= 1.0).then_some((share, gap))
                    },
                );
                first = earliest(first.into_iter().chain(touch));
            },
        );
        first
    }
}

fn earliest<T>(touches: impl Iterator<Item = (f32, T)>) -> Option<(f32, T)> {
    touches.min_by(|one, other| one.0.total_cmp(&other.0))
}

pub(crate) fn sweep(still: Posed, moving: Posed, travel: Vec3) -> Option<(f32, Gap)> {
    earliest(moving.parts().filter_map(|part| still.first_touch(&part, travel)))
}

/// The deepest overlap between their parts, from the first to the second.
pub(crate) fn nearest_overlap(a: Posed, b: Posed) -> Option<Gap> {
    let mut deepest = None;
    for other in b.parts() {
        a.collider
            .parts_near(a.position, a.rotation, other.bounds(), Vec3::ZERO, |id| {
                let gap = collide::gap(&a.collider.part(id, a.position, a.rotation), &other);
                deepest = earliest(
                    deepest
                        .into_iter()
                        .chain((gap.distance <= 0.0).then_some((gap.distance, gap))),
                );
            });
    }
    deepest.map(|(_, gap)| gap)
}

fn ray(target: Posed, origin: Vec3, travel: Vec3) -> Option<(f32, Gap)> {
    let point = Placed {
        convex: &Convex::Sphere { radius: 0.0 },
        position: origin,
        axes: Quat::IDENTITY.into(),
    };
    target.first_touch(&point, travel).map(|(share, gap)| {
        (
            share,
            Gap {
                point: origin + travel * share,
                ..gap
            },
        )
    })
}

impl Blueprint {
    /// How far along its travel a ray meets the body, in metres, if the body is at that pose.
    pub fn ray_distance(&self, pose: Pose, origin: [f32; 3], travel: [f32; 3]) -> Option<f32> {
        ray(Posed::new(&self.0.collider, pose), origin.into(), travel.into())
            .map(|(share, _)| share * Vec3::from(travel).length())
    }
}

impl World {
    /// The first body on the way from `origin` to `origin + travel`.
    pub fn cast_ray(&self, origin: [f32; 3], travel: [f32; 3], filter: &Filter) -> Option<Hit> {
        self.first_hit(origin.into(), 0.0, travel.into(), filter, |body| {
            ray(body, origin.into(), travel.into())
        })
    }

    /// The first body that a shape would touch if it moved by `travel` without turning.
    pub fn sweep(&self, probe: &QueryShape, pose: Pose, travel: [f32; 3], filter: &Filter) -> Option<Hit> {
        let moving = Posed::new(&probe.0, pose);
        self.first_hit(
            moving.position,
            probe.0.bounding_radius,
            travel.into(),
            filter,
            |body| sweep(body, moving, travel.into()),
        )
    }

    /// Every body that a shape overlaps, once each.
    pub fn overlaps(&self, probe: &QueryShape, pose: Pose, filter: &Filter) -> impl Iterator<Item = Hit> {
        let probe = Posed::new(&probe.0, pose);
        self.near(probe.position, probe.collider.bounding_radius, Vec3::ZERO, filter)
            .filter_map(move |(body, rigid)| {
                let Gap {
                    normal,
                    distance,
                    point,
                } = nearest_overlap(rigid.posed(), probe)?;
                Some(Hit {
                    body,
                    point: point.into(),
                    normal: normal.into(),
                    distance,
                })
            })
    }

    fn first_hit(
        &self,
        from: Vec3,
        reach: f32,
        travel: Vec3,
        filter: &Filter,
        touch: impl Fn(Posed) -> Option<(f32, Gap)>,
    ) -> Option<Hit> {
        let touches = self
            .near(from, reach, travel, filter)
            .filter_map(|(body, rigid)| touch(rigid.posed()).map(|(share, gap)| (share, (body, gap))));
        let (share, (body, gap)) = earliest(touches)?;
        Some(Hit {
            body,
            point: gap.point.into(),
            normal: gap.normal.into(),
            distance: share * travel.length(),
        })
    }

    /// The bodies that a filter lets through and that a moving ball may touch.
    fn near(
        &self,
        from: Vec3,
        reach: f32,
        travel: Vec3,
        filter: &Filter,
    ) -> impl Iterator<Item = (BodyHandle, &BodyState)> {
        let bodies = (0..)
            .map(Slot)
            .zip(&self.state.bodies)
            .map(|(slot, body)| (self.state.handle(slot), body));
        bodies.filter(move |(handle, body)| {
            let (offset, authored) = (body.position - from, &body.blueprint.authored);
            let share = (offset.dot(travel) / travel.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            (offset - travel * share).length() <= reach + body.blueprint.collider.bounding_radius + NEAR
                && body.is_enabled()
                && !filter.except.contains(handle)
                && (filter.sensors || !authored.sensor)
                && filter.mask.admits(&authored.layer)
        })
    }
}
