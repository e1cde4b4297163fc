//! What lasted for a while in a run: movement modes, coyote time, clip windows, freezes, effects and hit-stops.

use std::collections::BTreeMap;
use std::sync::Arc;

use feelwright_runtime::particles::Activity;
use feelwright_runtime::{CharacterView, World};

use crate::util::moves::mode_name;

/// Of a crowd of copies, only the first so many are logged.
const MAX_CHARACTERS: usize = 64;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum SpanKind {
    Mode,
    Coyote,
    Window,
    /// A freeze of one character.
    Freeze,
    Effect,
    /// A hit-stop or slow motion of the whole scene.
    HitStop,
}

/// Something that held on arriving at each tick from `start` up to `end`, and not at `end`.
#[derive(Clone, Debug)]
pub struct Span {
    pub kind: SpanKind,
    pub text: Arc<str>,
    pub start: u64,
    /// `None` while it lasts.
    pub end: Option<u64>,
}

/// The spans of one character, or of the scene. Cloning them is cheap, since those that have ended are shared.
#[derive(Clone, Default)]
pub struct Spans {
    /// The name of the scene's character that the character is a copy of.
    pub(super) template: Arc<str>,
    ended: Arc<Vec<Span>>,
    open: Vec<Span>,
}

#[derive(Clone, Default)]
pub struct SpanLog {
    pub scene: Spans,
    pub characters: BTreeMap<Arc<str>, Spans>,
}

const HIT_STOP: &str = "hit-stop";

impl Spans {
    /// The spans of a kind, in the order in which they end.
    pub fn of(&self, kind: SpanKind) -> impl Iterator<Item = &Span> {
        self.ended
            .iter()
            .chain(&self.open)
            .filter(move |span| span.kind == kind)
    }

    /// Ends the spans that no longer hold at a tick, and begins those that are new.
    fn update(&mut self, tick: u64, holding: &[(SpanKind, &str)]) {
        for mut span in self
            .open
            .extract_if(.., |span| !holding.contains(&(span.kind, &*span.text)))
        {
            span.end = Some(tick);
            Arc::make_mut(&mut self.ended).push(span);
        }
        for &(kind, text) in holding {
            if self.open.iter().all(|span| span.kind != kind || *span.text != *text) {
                self.open.push(Span {
                    kind,
                    text: text.into(),
                    start: tick,
                    end: None,
                });
            }
        }
    }

    fn forget_from(&mut self, tick: u64) {
        let kept = self.ended.partition_point(|span| span.end < Some(tick));
        if kept < self.ended.len() {
            let reopened = Arc::make_mut(&mut self.ended).drain(kept..);
            self.open.extend(reopened.map(|span| Span { end: None, ..span }));
        }
        self.open.retain(|span| span.start < tick);
    }
}

impl SpanLog {
    pub(super) fn record(&mut self, world: &World) {
        let tick = world.tick();
        let playing = world.effects().filter(|effect| effect.activity != Activity::Dormant);
        let mut holding: Vec<_> = playing.map(|effect| (SpanKind::Effect, effect.name)).collect();
        if world.is_stopped() {
            holding.push((SpanKind::HitStop, HIT_STOP));
        } else if world.time_scale() != 1.0 {
            holding.push((SpanKind::HitStop, "slow_motion"));
        }
        self.scene.update(tick, &holding);

        for character in world.characters() {
            if self.characters.len() < MAX_CHARACTERS && !self.characters.contains_key(character.name) {
                let spans = Spans {
                    template: character.like.into(),
                    ..Spans::default()
                };
                self.characters.insert(character.name.into(), spans);
            }
        }
        for (name, spans) in &mut self.characters {
            let holding = world.character(name).map(|character| holding_of(&character));
            spans.update(tick, &holding.unwrap_or_default());
        }
    }

    pub(super) fn forget_from(&mut self, tick: u64) {
        self.scene.forget_from(tick);
        for spans in self.characters.values_mut() {
            spans.forget_from(tick);
        }
    }

    /// Whether a character has been held still in every logged step after a tick, by hit-stops or freezes.
    pub(super) fn is_held_since(&self, character: &str, tick: u64) -> bool {
        let own = self.characters.get(character).into_iter();
        let freezes = own.flat_map(|spans| spans.of(SpanKind::Freeze));
        let hit_stops = self.scene.of(SpanKind::HitStop).filter(|span| *span.text == *HIT_STOP);
        freezes
            .chain(hit_stops)
            .any(|span| span.end.is_none() && span.start <= tick + 1)
    }
}

fn holding_of<'a>(character: &CharacterView<'a>) -> Vec<(SpanKind, &'a str)> {
    let mode = if character.limp {
        "limp"
    } else {
        mode_name(character.mode())
    };
    let mut holding = vec![(SpanKind::Mode, mode)];
    if character.is_in_coyote_time() {
        holding.push((SpanKind::Coyote, "coyote_time"));
    }
    if character.is_frozen() {
        holding.push((SpanKind::Freeze, "frozen"));
    }
    let open_windows = character.animator.windows().filter(|window| window.span.is_some());
    holding.extend(open_windows.map(|window| (SpanKind::Window, window.name)));
    holding
}
