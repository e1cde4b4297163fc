//! Edits to several transitions at once: copying one's settings to others, and joining like ones.

use feelwright_params::{Param, ParamPath};
use feelwright_runtime::animation::Transition;

use super::routes::{PlacedGraph, Route, layer_around, sort_as_tried};
use crate::document::{Change, Edit, Project, key};
use crate::util::text::counted;

/// The fields that say how a transition goes, and not from where, to where or on what conditions.
const SETTING_KEYS: [&str; 6] = [
    key!(Transition.duration),
    key!(Transition.fade),
    key!(Transition.exit_time),
    key!(Transition.priority),
    key!(Transition.interruptible),
    key!(Transition.keep_phase),
];

/// How much of a transition is copied to others.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum CopiedSettings {
    WithoutConditions,
    WithConditions,
}

impl Project {
    /// Plans to give some transitions the settings of another.
    pub fn plan_copy_settings(&self, original: &ParamPath, others: &[ParamPath], copied: CopiedSettings) -> Change {
        let conditions = (copied == CopiedSettings::WithConditions).then_some(key!(Transition.conditions));
        let mut edits = Vec::new();
        for key in SETTING_KEYS.into_iter().chain(conditions) {
            if let Some(value) = self.value(&original.child(key)) {
                edits.extend(others.iter().map(|other| Edit::Set(other.child(key), value.clone())));
            }
        }

        let label = format!("Copy the settings of {}", original.name());
        Change { label, edits }
    }

    /// Plans to replace like transitions with one that leaves all their sources. Returns that one's path too.
    pub fn plan_join(&self, paths: &[ParamPath]) -> Result<(Change, ParamPath), String> {
        let too_few = "select two or more transitions of one state machine";
        let first = paths.first().ok_or(too_few)?;
        let graph = PlacedGraph::around(&self.open.scene, first).ok_or(too_few)?;
        let routes = graph.routes_around(first);
        let is_member = |route: &Route| paths.contains(&route.path) && route.path.parent() == first.parent();
        let members: Vec<_> = routes.iter().filter(|route| is_member(route)).collect();
        if members.len() < 2 {
            return Err(too_few.to_owned());
        }
        check_alike(&members)?;

        // The joined transition takes the place of one of them, which must leave each tie as it is.
        let mut loser = None;
        for kept in &members {
            let mut joined = (*kept).clone();
            for source in members.iter().flat_map(|route| &route.sources) {
                if !joined.sources.contains(source) {
                    joined.sources.push(source.clone());
                }
            }

            let mut before = routes.clone();
            for route in before.iter_mut().filter(|route| is_member(route)) {
                route.path = joined.path.clone();
            }
            let mut after: Vec<_> = routes.iter().filter(|route| !is_member(route)).cloned().collect();
            after.push(joined.clone());
            sort_as_tried(&mut after);

            match graph.first_overtaken(&layer_around(first), &before, &after) {
                Some(overtaken) => _ = loser.get_or_insert(overtaken),
                None => return Ok((join_change(&joined, &members), joined.path)),
            }
        }

        let loser = loser.unwrap_or_default();
        Err(format!(
            "`{}` would lose a tie that it wins now; raise its priority first",
            loser.name()
        ))
    }
}

impl PlacedGraph<'_> {
    /// The first transition that some leaf of a layer tries later in one order than in another.
    pub(super) fn first_overtaken(&self, layer: &ParamPath, before: &[Route], after: &[Route]) -> Option<ParamPath> {
        self.leaves_of(layer).iter().find_map(|leaf| {
            let mut tried = [Vec::new(), Vec::new()];
            for (order, routes) in tried.iter_mut().zip([before, after]) {
                for route in routes.iter().filter(|route| route.leaves(leaf)) {
                    if !order.contains(&&route.path) {
                        order.push(&route.path);
                    }
                }
            }
            let (overtaken, _) = tried[0].iter().zip(&tried[1]).find(|(old, new)| old != new)?;
            Some((*overtaken).clone())
        })
    }
}

/// Fails unless transitions differ only in their sources.
fn check_alike(routes: &[&Route]) -> Result<(), String> {
    let first = routes[0].transition.to_value();
    for route in routes {
        if route.transition.from_any {
            return Err(format!("`{}` leaves any state already", route.path.name()));
        }
        if route.target != routes[0].target {
            return Err("they enter different states".to_owned());
        }

        let value = route.transition.to_value();
        let mut keys = SETTING_KEYS.into_iter().chain([key!(Transition.conditions)]);
        if let Some(key) = keys.find(|key| value.child(key) != first.child(key)) {
            return Err(format!("they differ in {}", key.replace('_', " ")));
        }
    }
    Ok(())
}

fn join_change(joined: &Route, members: &[&Route]) -> Change {
    let fields = joined.changed_fields(&joined.transition).into_iter();
    let mut edits: Vec<_> = fields.map(|(field, value)| Edit::SetBase(field, value)).collect();
    let others = members.iter().filter(|route| route.path != joined.path);
    edits.extend(others.map(|route| Edit::Delete(route.path.clone())));

    let label = format!("Join {}", counted(members.len(), "transition"));
    Change { label, edits }
}
