//! What happened in a run, tick by tick.

use std::sync::Arc;

use feelwright_runtime::animation::Reason;
use feelwright_runtime::{Event, World};

/// Cloning is cheap. Each list is in order.
#[derive(Clone, Default)]
pub struct EventLog {
    pub entries: Arc<Vec<Entry>>,
    /// The hardest of those that began in each tick.
    pub contacts: Arc<Vec<Note>>,
    pub events: Arc<Vec<Note>>,
    /// How many ticks from 0 it covers.
    noted: u64,
}

/// A layer's entry into a state.
#[derive(Clone, Debug)]
pub struct Entry {
    pub tick: u64,
    pub character: String,
    /// `None` for the base layer.
    pub layer: Option<String>,
    pub state: String,
    /// The transition; `None` at the start, and after an edit.
    pub by: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Note {
    pub tick: u64,
    pub text: Arc<str>,
}

impl EventLog {
    /// Adds the step that led to a world's tick, if that is the next.
    pub fn note(&mut self, world: &World) {
        let tick = world.tick();
        if self.noted != tick {
            return;
        }
        self.noted += 1;
        if !world.is_stopped() {
            self.note_entries(world);
        }
        let name = |body| world.body_name(body).unwrap_or("something");
        let began = world.events().iter().filter_map(|it| {
            if let Event::ContactBegin(touch) = it {
                Some(touch)
            } else {
                None
            }
        });
        if let Some(touch) = began.max_by(|one, other| one.impulse.total_cmp(&other.impulse)) {
            let text = format!(
                "{} meets {}, {:.1} N·s",
                name(touch.bodies[1]),
                name(touch.bodies[0]),
                touch.impulse
            )
            .into();
            Arc::make_mut(&mut self.contacts).push(Note { tick, text });
        }
        for event in world.events() {
            let text = match event {
                Event::Clip(cue) => format!("{}: {}", cue.character, cue.name),
                Event::Jump(it) => format!("{} jumps", it.character),
                Event::Land(it) => format!("{} lands at {:.1} m/s", it.character, it.speed),
                Event::Knocked(it) => format!("{} is knocked over", it.character),
                Event::SensorEnter(touch) => format!("{} enters {}", name(touch.bodies[1]), name(touch.bodies[0])),
                Event::SetAside(body) => format!("{} is set aside", name(*body)),
                _ => continue,
            };
            Arc::make_mut(&mut self.events).push(Note {
                tick,
                text: text.into(),
            });
        }
    }

    /// An edit can change a state too.
    fn note_entries(&mut self, world: &World) {
        for character in world.characters() {
            let verdicts = character.animator.verdicts();
            for playing in character.animator.playing() {
                let fired = verdicts
                    .iter()
                    .find(|it| it.layer == playing.layer && it.reason == Reason::Fired);
                let last = self
                    .entries
                    .iter()
                    .rfind(|it| it.character == character.name && it.layer.as_deref() == playing.layer);
                if fired.is_some() || last.is_none_or(|last| last.state != playing.state) {
                    Arc::make_mut(&mut self.entries).push(Entry {
                        tick: world.tick(),
                        character: character.name.to_owned(),
                        layer: playing.layer.map(str::to_owned),
                        state: playing.state.to_owned(),
                        by: fired.map(|it| it.transition.name().to_owned()),
                    });
                }
            }
        }
    }

    pub fn forget_from(&mut self, tick: u64) {
        if self.noted > tick {
            self.noted = tick;
            Arc::make_mut(&mut self.entries).retain(|it| it.tick < tick);
            [&mut self.contacts, &mut self.events]
                .into_iter()
                .for_each(|notes| Arc::make_mut(notes).retain(|it| it.tick < tick));
        }
    }
}
