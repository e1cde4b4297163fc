//! The state that only some emitters keep for each particle, beside their pools.

use feelwright_math::{Digest, Hasher, Persist, Quat, State, Vec3};

use crate::motion::Motion;
use crate::pool::{Particle, Pool};
use crate::queries::SurfaceId;
use crate::scene_collision::Impact;
use crate::transform::RigidTransform;
use crate::{Emitter, RenderMode, TrailPath};

/// What a particle has beyond the values in its pool.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct Extra {
    /// The emitter's rotation at the particle's birth, in simulation space. An attached particle turns with its body.
    pub orientation: Quat,
    pub attachment: Option<Attachment>,
    /// The hit that it had in this step. There is none between steps.
    pub impact: Option<Impact>,
    /// For a section of a blade's arc, the vector from the tip to the base.
    pub tip_to_base: Vec3,
    /// For a section of a blade's arc, whether it is not joined to the section before it.
    pub starts_arc: bool,
}

/// Where a particle has stuck or come to rest, in the space of the body that it is on.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Attachment {
    pub surface: SurfaceId,
    pub position: Vec3,
    pub normal: Vec3,
    pub orientation: Quat,
}

/// The extras of one emitter's particles, in the order of its pool.
#[derive(Debug, Default, State)]
pub(crate) struct Extras {
    particles: Vec<Extra>,
    /// One for each particle, or none at all if the emitter has no trails.
    trails: Vec<TrailPath>,
    /// The hits of this step that have yet to trigger sub-emitters. It is empty between steps.
    pub impacts: Vec<Impact>,
    /// Whether the next section of a blade's arc is joined to the last.
    pub continues_arc: bool,
}

impl Extras {
    pub fn particles(&self) -> &[Extra] {
        &self.particles
    }

    pub fn trails(&self) -> &[TrailPath] {
        &self.trails
    }

    pub fn clear(&mut self) {
        self.particles.clear();
        self.trails.clear();
        self.continues_arc = false;
    }

    /// Adds the extras of a new particle, which was launched from `origin`.
    pub fn push(&mut self, emitter: &Emitter, origin: Vec3, particle: &Particle, extra: Extra) {
        self.particles.push(extra);
        if emitter.has_trails() {
            let mut trail = TrailPath::new(origin, 0.0, emitter.trail.duration);
            trail.extend_to(particle.position, particle.age);
            self.trails.push(trail);
        }
    }

    /// Advances a pool by one step and removes the particles that expire, appending them to `dead` if it is given.
    pub fn advance(
        &mut self,
        emitter: &Emitter,
        pool: &mut Pool,
        motion: &Motion,
        mut dead: Option<&mut Vec<Particle>>,
    ) {
        pool.advance_with_extras(motion, &mut self.particles);

        // Go from the highest index down, so that the last particle, which fills each gap, has been seen already.
        let keeps_impacts = !emitter.on_hit().is_empty();
        for index in (0..pool.len()).rev() {
            let particle = pool.get(index);
            if let Some(impact) = self.particles[index].impact.take()
                && keeps_impacts
            {
                self.impacts.push(impact);
            }

            if particle.has_expired() {
                if let Some(dead) = &mut dead {
                    dead.push(particle);
                }
                pool.swap_remove(index);
                self.particles.swap_remove(index);
                if !self.trails.is_empty() {
                    self.trails.swap_remove(index);
                }
            } else if let Some(trail) = self.trails.get_mut(index) {
                trail.extend_to(particle.position, particle.age);
            }
        }
    }

    /// Maps the extras into another simulation space.
    pub fn transform(&mut self, transform: RigidTransform) {
        for extra in &mut self.particles {
            extra.orientation = transform.rotation * extra.orientation;
        }
        for trail in &mut self.trails {
            *trail = trail.transformed(transform);
        }
    }

    /// Reserves memory up to the emitter's cap, and matches the lists to the pool, which an edit may have changed.
    fn fit(&mut self, emitter: &Emitter, pool: &Pool) {
        let cap = emitter.cap as usize;
        self.particles.resize(pool.len(), Extra::default());
        self.particles.reserve_exact(cap - pool.len());
        if !emitter.on_hit().is_empty() {
            self.impacts.reserve_exact(cap);
        }

        // A trail's samples are spaced by its duration, so under a new duration it starts again.
        let duration = emitter.trail.duration;
        if !emitter.has_trails() || self.trails.first().is_some_and(|trail| trail.duration() != duration) {
            self.trails.clear();
        }
        if emitter.has_trails() {
            self.trails.truncate(pool.len());
            self.trails.reserve_exact(cap - self.trails.len());
            for index in self.trails.len()..pool.len() {
                let particle = pool.get(index);
                self.trails
                    .push(TrailPath::new(particle.position, particle.age, duration));
            }
        }
    }
}

/// The extras of an emitter that needs them. Any other emitter has none, and they add nothing to its hash.
#[derive(Debug, Default, Persist)]
pub(crate) struct OptionalExtras(pub Option<Extras>);

impl OptionalExtras {
    /// Adds, resizes or drops the extras to suit an emitter's settings. The pool is within the emitter's cap.
    #[inline]
    pub fn fit(&mut self, emitter: &Emitter, pool: &Pool) {
        if emitter.needs_extras() {
            self.0.get_or_insert_default().fit(emitter, pool);
        } else {
            self.0 = None;
        }
    }
}

impl Digest for OptionalExtras {
    fn digest(&self, hasher: &mut Hasher) {
        if let Some(extras) = &self.0 {
            extras.digest(hasher);
        }
    }
}

impl Clone for OptionalExtras {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl Emitter {
    /// The bytes that the emitter keeps for each particle beyond those of its pool.
    #[doc(hidden)]
    pub fn extra_bytes(&self) -> usize {
        let bytes_if = |is_kept: bool, bytes: usize| if is_kept { bytes } else { 0 };
        bytes_if(self.needs_extras(), size_of::<Extra>())
            + bytes_if(self.has_trails(), size_of::<TrailPath>())
            + bytes_if(!self.on_hit().is_empty(), size_of::<Impact>())
    }

    /// Whether the emitter's particles have a [`SpritePose`](crate::SpritePose).
    pub(crate) fn has_poses(&self) -> bool {
        match self.form {
            RenderMode::Flat(_) | RenderMode::Mesh | RenderMode::Blade => true,
            RenderMode::Billboard | RenderMode::Stretched { .. } | RenderMode::Ribbon => false,
        }
    }

    fn has_trails(&self) -> bool {
        self.trail.duration > 0.0 && self.form != RenderMode::Blade
    }

    fn needs_extras(&self) -> bool {
        let is_steered = !(self.attractors.is_empty() && self.vortices.is_empty() && self.speed_over_life.is_empty());
        is_steered || self.collision.scene().is_some() || self.has_poses() || self.has_trails()
    }
}
