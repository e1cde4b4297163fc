//! Particle counts, for plots and budgets.

/// The particle counts of an emitter, or their sum over several emitters.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct EmitterStats {
    /// The number of particles that are alive.
    pub alive: u64,
    /// The number of particles spawned so far.
    pub spawned: u64,
    /// The number of particles that could not spawn, because their emitter was at its cap or the world at its budget.
    pub dropped: u64,
    /// The number of particles that the pools can hold.
    pub capacity: u64,
}

impl std::iter::Sum for EmitterStats {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |total, part| Self {
            alive: total.alive + part.alive,
            spawned: total.spawned + part.spawned,
            // No pool limits this count, so an extreme rate can overflow it.
            dropped: total.dropped.saturating_add(part.dropped),
            capacity: total.capacity + part.capacity,
        })
    }
}
