//! Matching the triggers that wait for a hit, a window, a state or a footfall.

use std::slice;

use feelwright_animation::Foot;

use super::triggers::{Blow, TriggerMatch, TriggerMatcher};
use crate::scene::{Edge, FootfallTrigger, HitTrigger, StateTrigger, WindowTrigger};
use crate::world::event::Event;

impl TriggerMatcher<'_> {
    pub(super) fn match_hit(&self, trigger: &HitTrigger, event: &Event) -> Option<TriggerMatch> {
        let Event::Hit(hit) = event else { return None };
        let attacker = self.state.characters.named(&hit.character)?;
        let victim = self.state.characters.named(&hit.victim).filter(|_| hit.body.is_none());

        // An empty name matches any. A body that an earlier rule has removed matches nothing.
        let allows = |wanted: &str, actual: &str| wanted.is_empty() || wanted == actual;
        let fits = (trigger.character.is_empty() || attacker.answers_to(&trigger.character))
            && (allows(&trigger.victim, &hit.victim)
                || victim.is_some_and(|victim| victim.answers_to(&trigger.victim)))
            && allows(&trigger.hitbox, &hit.hitbox)
            && allows(&trigger.clip, &hit.clip)
            && allows(&trigger.limb, &hit.limb)
            && hit.body.is_none_or(|body| self.physics.body(body).is_some());

        fits.then(|| TriggerMatch {
            point: hit.point.into(),
            normal: Some(hit.normal.into()),
            strength: 1.0,
            body: hit.body,
            character: Some(attacker.handle),
            blow: Some(Blow {
                victim: victim.map(|victim| victim.handle),
                direction: hit.direction.into(),
            }),
        })
    }

    pub(super) fn match_window(&mut self, trigger: &WindowTrigger, event: &Event) -> Option<TriggerMatch> {
        let ((Edge::Start, Event::WindowOpened(window)) | (Edge::End, Event::WindowClosed(window))) =
            (trigger.on, event)
        else {
            return None;
        };
        if window.name != trigger.window {
            return None;
        }
        self.at_character(
            &trigger.character,
            &window.character,
            slice::from_ref(&trigger.bone),
            1.0,
        )
    }

    pub(super) fn match_state(&mut self, trigger: &StateTrigger, event: &Event) -> Option<TriggerMatch> {
        let Event::StateChanged(change) = event else {
            return None;
        };
        let (inner, outer) = match trigger.on {
            Edge::Start => (&change.to, &change.from),
            Edge::End => (&change.from, &change.to),
        };

        // A move between two states inside the watched one is no change to it. A leaf that starts again is both edges.
        let state = trigger.state.as_str();
        let is_inside = |path: &str| path == state || path.split('/').any(|name| name == state);
        let starts_again = inner == outer && (inner == state || inner.rsplit('/').next() == Some(state));
        if !starts_again && (!is_inside(inner) || is_inside(outer)) {
            return None;
        }
        self.at_character(
            &trigger.character,
            &change.character,
            slice::from_ref(&trigger.bone),
            1.0,
        )
    }

    pub(super) fn match_footfall(&mut self, trigger: &FootfallTrigger, event: &Event) -> Option<TriggerMatch> {
        let Event::Footfall(footfall) = event else { return None };
        let bone = if footfall.foot == Foot::Left {
            &trigger.left_bone
        } else {
            &trigger.right_bone
        };
        self.at_character(&trigger.character, &footfall.character, slice::from_ref(bone), 1.0)
    }
}
