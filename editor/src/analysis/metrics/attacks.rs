//! Frame data: the start-up, active and recovery frames of each attack in a run, its advantage on hit, and its reach.
//!
//! An attack is a stay in a state during which a hitbox is live. Ticks in which its character is frozen do not count,
//! and a tick of slow motion counts as its share of a frame.

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::hits::StateEvent;
use feelwright_runtime::{CharacterView, Event, World};
use glam::Vec3;

use super::occurrence::{Interruption, OccurrenceLog};
use super::{Metric, MetricId, Occurrence};

/// A change of the victim's state within this many of its own ticks after a hit is its reaction to the hit.
const MAX_REACTION_TICKS: u32 = 2;

/// The variants are in the order of the table's columns.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum AttackMetric {
    Startup,
    Active,
    Recovery,
    Advantage,
    Reach,
}

impl AttackMetric {
    pub const ALL: [Self; 5] = [
        Self::Startup,
        Self::Active,
        Self::Recovery,
        Self::Advantage,
        Self::Reach,
    ];

    /// The metric's name in a path. Targets store it, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Startup => "startup",
            Self::Active => "active",
            Self::Recovery => "recovery",
            Self::Advantage => "advantage",
            Self::Reach => "reach",
        }
    }

    pub(super) fn unit(self) -> &'static str {
        if self == Self::Reach { "m" } else { "ticks" }
    }

    /// Why a run would give the metric no value, as the end of a sentence about its character.
    pub(super) fn absence(self) -> &'static str {
        if self == Self::Advantage {
            "that attack never leads to a reaction that plays to its end"
        } else {
            "it never plays that state to its end with a live hitbox"
        }
    }
}

/// One layer's stay in a state.
struct Stay {
    layer: String,
    state: String,
    start_tick: u64,
    feet: Vec3,
    /// How many frames have been played.
    frames: f32,
    /// How many frames had been played before a hitbox was first live, and when it last was.
    active: Option<[f32; 2]>,
    /// The point of a live hitbox that has got furthest ahead, and how far that is.
    furthest: (Vec3, f32),
    has_hit_character: bool,
}

/// A hit whose attacker or victim is not free yet.
struct Exchange {
    state: String,
    hit_tick: u64,
    point: Vec3,
    victim: String,
    /// The victim's ticks since the hit.
    victim_ticks: u32,
    /// The layer in which the victim has reacted, once it has.
    reaction_layer: Option<String>,
    /// When each was free, by the meter's clock.
    attacker_free_at: Option<f64>,
    victim_free_at: Option<f64>,
}

/// Measures the attacks of one character.
#[derive(Default)]
pub(super) struct AttackMeter {
    /// The frames that the world has run for.
    clock: f64,
    stays: Vec<Stay>,
    exchanges: Vec<Exchange>,
    scratch: PoseScratch,
}

impl AttackMeter {
    /// Takes in a simulated tick, at whose start the character's feet were at a place.
    pub fn observe(&mut self, world: &World, character: &CharacterView, feet: Vec3, log: &mut OccurrenceLog) {
        if character.authored.hitboxes.is_empty() {
            return;
        }

        self.clock += f64::from(world.time_scale());
        for change in state_changes(world, character.name) {
            self.end_stay(character, &change.layer, log);
            self.stays.push(Stay {
                layer: change.layer.clone(),
                state: change.to.clone(),
                start_tick: world.tick() - 1,
                feet,
                frames: 0.0,
                active: None,
                furthest: (feet, f32::MIN),
                has_hit_character: false,
            });
        }
        if !character.is_frozen() {
            self.play_frame(character, world.time_scale());
        }
        self.follow_exchanges(world, character, log);
    }

    fn play_frame(&mut self, character: &CharacterView, share: f32) {
        let (sine, cosine) = character.facing.to_radians().sin_cos();
        let ahead = Vec3::new(sine, 0.0, cosine);

        for stay in &mut self.stays {
            let before = stay.frames;
            stay.frames += share;
            if live_window_state(character).all(|state| state != stay.state) {
                continue;
            }
            stay.active = Some([stay.active.map_or(before, |[first, _]| first), stay.frames]);

            let shapes = [0.0, 1.0]
                .into_iter()
                .flat_map(|blend| character.hitboxes(blend, &mut self.scratch));
            for shape in shapes.filter(|shape| shape.is_live) {
                for end in shape.ends {
                    let point = Vec3::from(end) + ahead * shape.radius;
                    let distance = (point - stay.feet).dot(ahead);
                    if distance > stay.furthest.1 {
                        stay.furthest = (point, distance);
                    }
                }
            }
        }
    }

    /// Measures a layer's stay, if it was an attack.
    fn end_stay(&mut self, character: &CharacterView, layer: &str, log: &mut OccurrenceLog) {
        let Some(position) = self.stays.iter().position(|stay| stay.layer == layer) else {
            return;
        };
        let stay = self.stays.remove(position);
        let Some([start, end]) = stay.active.map(|ends| ends.map(f32::round)) else {
            return;
        };

        let (tip, reach) = stay.furthest;
        let id_of = |metric| id_of(metric, character.name, &stay.state);
        for (metric, value, ends) in [
            (AttackMetric::Startup, start, [tip; 2]),
            (AttackMetric::Active, (end - start).max(1.0), [tip; 2]),
            (AttackMetric::Recovery, stay.frames.round() - end, [tip; 2]),
            (AttackMetric::Reach, reach, [stay.feet.with_y(tip.y), tip]),
        ] {
            log.add(id_of(metric), Occurrence::measured(value, stay.start_tick, ends));
        }
        if !stay.has_hit_character {
            let reason = format!("its {} at tick {} hits no character", stay.state, stay.start_tick);
            log.skip(id_of(AttackMetric::Advantage), stay.start_tick, reason);
        }

        for exchange in self
            .exchanges
            .iter_mut()
            .filter(|exchange| exchange.state == stay.state)
        {
            exchange.attacker_free_at.get_or_insert(self.clock);
        }
    }

    /// The advantage is the ticks from when the attacker leaves its attack until the victim leaves its reaction.
    fn follow_exchanges(&mut self, world: &World, character: &CharacterView, log: &mut OccurrenceLog) {
        // A victim that is hit again was never free, so the earlier hit has no advantage to measure.
        for event in world.events() {
            let Event::Hit(hit) = event else { continue };
            let is_cut = |exchange: &mut Exchange| exchange.victim == hit.victim && exchange.victim_free_at.is_none();
            for exchange in self.exchanges.extract_if(.., is_cut) {
                let interruption = Interruption::By("another hit", world.tick());
                exchange.skip(character.name, interruption.reason("hit", exchange.hit_tick), log);
            }

            if hit.character == character.name
                && hit.body.is_none()
                && let Some(state) = live_window_state(character).next()
            {
                for stay in self.stays.iter_mut().filter(|stay| stay.state == state) {
                    stay.has_hit_character = true;
                }
                self.exchanges.push(Exchange {
                    state: state.to_owned(),
                    hit_tick: world.tick(),
                    point: hit.point.into(),
                    victim: hit.victim.clone(),
                    victim_ticks: 0,
                    reaction_layer: None,
                    attacker_free_at: None,
                    victim_free_at: None,
                });
            }
        }

        for mut exchange in std::mem::take(&mut self.exchanges) {
            let Some(victim) = world.character(&exchange.victim) else {
                let interruption = Interruption::By("the victim's removal", world.tick());
                exchange.skip(character.name, interruption.reason("hit", exchange.hit_tick), log);
                continue;
            };
            exchange.follow_victim(world, &victim, self.clock);

            if let Some((attacker, victim)) = exchange.attacker_free_at.zip(exchange.victim_free_at) {
                let advantage = (victim - attacker).round() as f32;
                log.add(
                    id_of(AttackMetric::Advantage, character.name, &exchange.state),
                    Occurrence::measured(advantage, exchange.hit_tick, [exchange.point; 2]),
                );
            } else if exchange.reaction_layer.is_some() || exchange.victim_ticks <= MAX_REACTION_TICKS {
                self.exchanges.push(exchange);
            } else {
                let reason = format!(
                    "{} does not react to its hit at tick {}",
                    exchange.victim, exchange.hit_tick
                );
                exchange.skip(character.name, reason, log);
            }
        }
    }

    /// Gives up on the attacks and the reactions that are under way.
    pub fn interrupt(&mut self, name: &str, interruption: Interruption, log: &mut OccurrenceLog) {
        for exchange in self.exchanges.drain(..) {
            exchange.skip(name, interruption.reason("exchange of blows", exchange.hit_tick), log);
        }
        for stay in self.stays.drain(..).filter(|stay| stay.active.is_some()) {
            let is_logged = |metric: &AttackMetric| *metric == AttackMetric::Advantage && stay.has_hit_character;
            for metric in AttackMetric::ALL.into_iter().filter(|metric| !is_logged(metric)) {
                let reason = interruption.reason(&stay.state, stay.start_tick);
                log.skip(id_of(metric, name, &stay.state), stay.start_tick, reason);
            }
        }
    }
}

fn id_of(metric: AttackMetric, character: &str, state: &str) -> MetricId {
    MetricId::in_state(Metric::Attack(metric), character, state)
}

impl Exchange {
    fn skip(&self, attacker: &str, reason: String, log: &mut OccurrenceLog) {
        log.skip(
            id_of(AttackMetric::Advantage, attacker, &self.state),
            self.hit_tick,
            reason,
        );
    }

    fn follow_victim(&mut self, world: &World, victim: &CharacterView, clock: f64) {
        self.victim_ticks += u32::from(!victim.is_frozen() && world.tick() > self.hit_tick);
        let mut changes = state_changes(world, victim.name);
        match &self.reaction_layer {
            // A rule's transition comes after any that the graph took by itself in that tick.
            None => self.reaction_layer = changes.last().map(|change| change.layer.clone()),
            Some(layer) if changes.any(|change| change.layer == *layer) => _ = self.victim_free_at.get_or_insert(clock),
            Some(_) => {}
        }
    }
}

fn state_changes<'a>(world: &'a World, character: &'a str) -> impl Iterator<Item = &'a StateEvent> {
    world.graph_events().iter().filter_map(move |event| match event {
        Event::StateChanged(change) if change.character == character => Some(change),
        _ => None,
    })
}

/// The state of each window in which one of a character's hitboxes was live in the last tick.
fn live_window_state<'a>(character: &CharacterView<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let hitboxes = &character.authored.hitboxes;
    let has_hitbox = move |name: &str| hitboxes.values().any(|hitbox| hitbox.window == name);
    let windows = character.animator.windows();
    windows
        .filter(move |window| window.span.is_some() && has_hitbox(window.name))
        .map(|window| window.state)
}
