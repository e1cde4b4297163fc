//! Sweeping a hitbox against the scene's bodies, as a row of spheres along its axis.
//!
//! A shape cast cannot turn its shape, and a sword's tip moves much further than its hilt. Bodies are taken where they
//! are at the end of the tick.

use feelwright_math::{Vec3, lerp};
use feelwright_physics::{Body, BodyKind, Hit, Pose};

use super::{Contact, HitScratch, Sweep};
use crate::character::{HitBodies, Touch, Victim};

/// The most gaps between the spheres of one hitbox. Up to that, they are one radius apart.
const MAX_GAPS: f32 = 15.0;

impl Sweep<'_> {
    /// Adds the hitbox's first touch of each body that it can hit.
    pub(super) fn against_bodies(&self, scratch: &mut HitScratch) {
        if self.hitbox.bodies == HitBodies::Ignore {
            return;
        }
        let filter = &mut scratch.filter;
        filter.mask.clone_from(&self.hitbox.mask);
        filter.except.clear();
        filter
            .except
            .extend(self.attacker.item.state.attachments().iter().map(|held| held.body));

        let sphere = &self.attacker.item.asset.hits().hitboxes[self.index].sphere;
        let length = (Vec3::from(self.hitbox.end) - self.hitbox.start.into()).length();
        let gaps = (length / self.hitbox.radius).ceil().min(MAX_GAPS) as u8;

        for ([before, after], [from, to]) in self.pieces() {
            for sphere_index in 0..=gaps {
                let along = f32::from(sphere_index) / f32::from(gaps.max(1));
                let start = before.point_at(along);
                let travel = after.point_at(along) - start;

                // A cast finds one body, so it is made again without that one.
                let stops = |body: &Body, hit: &Hit| self.can_hit_body(body, hit);
                while let Some(hit) =
                    self.physics
                        .sweep_where(sphere, Pose::at(start.into()), travel.into(), filter, stops)
                {
                    filter.except.push(hit.body);
                    let normal = Vec3::from(hit.normal);
                    scratch.contacts.push(Contact {
                        hitbox: self.index,
                        victim: Victim::Body(hit.body),
                        hurt_shape: 0,
                        touch: Touch {
                            share: lerp(from, to, hit.distance / travel.length().max(f32::MIN_POSITIVE)),
                            point: hit.point.into(),
                            normal,
                            direction: travel.normalized().unwrap_or(-normal),
                        },
                    });
                }
            }
        }
    }

    /// Capsules and limbs are not in the registry. Their characters are hit on their hurt shapes.
    fn can_hit_body(&self, body: &Body, hit: &Hit) -> bool {
        let is_of_kind = body.kind == BodyKind::Dynamic || self.hitbox.bodies == HitBodies::All;
        is_of_kind && self.bodies.name_of(hit.body).is_some() && !self.has_struck(Victim::Body(hit.body))
    }
}
