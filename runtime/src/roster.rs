//! The names of a world's bodies.

use std::collections::HashMap;
use std::sync::Arc;

use feelwright_math::{Digest, Hasher};
use feelwright_params::Named;
use feelwright_physics::BodyHandle;

use crate::staging::Prop;

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub handle: BodyHandle,
    pub prop: Prop,
}

/// It changes far less often than the world steps, so snapshots and frames share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roster(Arc<Lists>);

#[derive(Clone, Debug, Default)]
struct Lists {
    members: Named<Member>,
    /// Only looked up, never iterated.
    places: HashMap<BodyHandle, usize>,
}

impl Roster {
    pub fn members(&self) -> &Named<Member> {
        &self.0.members
    }

    pub fn push(&mut self, name: &str, member: Member) {
        let lists = Arc::make_mut(&mut self.0);
        lists.places.insert(member.handle, lists.members.len());
        lists.members.insert(name, member);
    }

    pub fn remove(&mut self, name: &str) {
        let old = std::mem::take(self);
        old.members()
            .iter()
            .filter(|(it, _)| *it != name)
            .for_each(|(name, member)| self.push(name, member.clone()));
    }

    pub fn name(&self, handle: BodyHandle) -> Option<&str> {
        Some(self.0.members.at(*self.0.places.get(&handle)?)?.0)
    }
}

impl Digest for Roster {
    fn digest(&self, hasher: &mut Hasher) {
        self.members().values().for_each(|member| member.handle.digest(hasher));
    }
}
