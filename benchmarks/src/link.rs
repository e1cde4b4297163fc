//! Times what the live link adds to a game's tick: with no editor, with one, and when that sends an edit.

use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};

use feelwright_runtime::link_protocol::{Address, Connection, ToEditor, ToGame, ValueChange, greet_game};
use feelwright_runtime::{Link, Settings, World};

use crate::Result;
use crate::game::arena;
use crate::samples::load_sample;
use crate::timing::elapsed_seconds;

/// A run is two minutes long. In the first, the link fills its history with new memory, and after that reuses it.
const MINUTE_TICKS: usize = 60 * 60;
const TICKS: usize = 2 * MINUTE_TICKS;
/// A linked game hashes every tick, which is slow enough to show in a shorter run.
const WATCHED_TICKS: usize = 10 * 60;
const TURN_TICKS: usize = 30;
const REPEATS: usize = 7;
const EDITS: usize = 5;

/// What a game does before each tick.
type Play = fn(&mut World);

pub fn run() -> Result {
    let playground = load_sample(feelwright_presets::PLAYGROUND)?;
    let workloads: [(&str, Settings, Play); 3] = [
        ("the playground, steered in every tick", playground, steer_all),
        ("50 characters, each steered in every tick", arena(10, 50)?, steer_all),
        ("the same among 10,000 static boxes", arena(10_000, 50)?, steer_all),
    ];

    for (name, settings, play) in workloads {
        let [alone, unwatched, watched] = shortest_ticks(&settings, play)?;
        let percent_in = |ticks: Range<usize>| (mean(&unwatched[ticks.clone()]) / mean(&alone[ticks]) - 1.0) * 100.0;
        println!(
            "  {name}: a tick takes {:.1} µs; {:+.2}% with no editor ({:+.2}% in the second minute, of {:.1} µs), and {:.0} µs with one; an edit takes {:.1} ms",
            mean(&alone) * 1e6,
            percent_in(0..TICKS),
            percent_in(MINUTE_TICKS..TICKS),
            mean(&alone[MINUTE_TICKS..]) * 1e6,
            mean(&watched) * 1e6,
            edit_seconds(&settings)? * 1e3
        );
    }
    Ok(())
}

/// Runs every character in a circle, with a new stick in each tick.
fn steer_all(world: &mut World) {
    let (sine, cosine) = (world.tick() as f32 * 0.1).sin_cos();
    let handles: Vec<_> = world.characters().map(|character| character.handle).collect();
    for handle in handles {
        world.steer(handle, [cosine, sine]).expect("the character is there");
    }
}

fn mean(seconds: &[f64]) -> f64 {
    seconds.iter().sum::<f64>() / seconds.len() as f64
}

/// Each frame's shortest time: with no link, with no editor, and with one.
fn shortest_ticks(settings: &Settings, play: Play) -> Result<[Vec<f64>; 3]> {
    let [mut alone, mut unwatched, mut watched] = [TICKS, TICKS, WATCHED_TICKS].map(|ticks| vec![f64::MAX; ticks]);
    let time_frame = |shortest: &mut f64, world: &mut World, mut link: Option<&mut Link>| {
        let seconds = elapsed_seconds(|| {
            if let Some(link) = &mut link {
                link.update(world);
            }
            play(world);
            world.step();
        });
        *shortest = shortest.min(seconds);
    };

    for _ in 0..REPEATS {
        // The difference is far smaller than the machine's drift, so the two worlds take turns.
        let home = tempfile::tempdir()?;
        let mut link = Link::in_home(Some(home.path().to_owned()));
        let [mut plain, mut linked] = [World::new(settings), World::new(settings)];
        for (alone, unwatched) in alone.chunks_mut(TURN_TICKS).zip(unwatched.chunks_mut(TURN_TICKS)) {
            for shortest in alone {
                time_frame(shortest, &mut plain, None);
            }
            for shortest in unwatched {
                time_frame(shortest, &mut linked, Some(&mut link));
            }
        }

        let mut world = World::new(settings);
        let editor = StandIn::connect(home.path(), &mut link, &mut world)?;
        for shortest in &mut watched {
            time_frame(shortest, &mut world, Some(&mut link));

            // A game leaves the link's thread time between its frames, and so does this.
            editor.wait_for_tick(world.tick() - 1)?;
        }
    }
    Ok([alone, unwatched, watched])
}

/// The mean time of the update that applies one edited number.
fn edit_seconds(settings: &Settings) -> Result<f64> {
    let home = tempfile::tempdir()?;
    let mut world = World::new(settings);
    let mut link = Link::in_home(Some(home.path().to_owned()));
    let editor = StandIn::connect(home.path(), &mut link, &mut world)?;

    let mut total = 0.0;
    for count in 1..=EDITS {
        let speed = count as f32 / 8.0;
        let changes = vec![ValueChange {
            path: vec!["physics".to_owned(), "push_speed".to_owned()],
            text: format!("{speed:?}"),
        }];
        let edition = editor.edition;
        editor.to_game.send(ToGame::Edit { edition, changes })?;

        let mut seconds = 0.0;
        while world.settings().scene().physics.push_speed != speed {
            seconds = elapsed_seconds(|| _ = link.update(&mut world));
        }
        total += seconds;
    }
    Ok(total / EDITS as f64)
}

/// An editor that only listens.
struct StandIn {
    to_game: Sender<ToGame>,
    from_game: Receiver<ToEditor>,
    edition: u32,
}

impl StandIn {
    fn connect(home: &Path, link: &mut Link, world: &mut World) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = Address::new(listener.local_addr()?.port(), "a".into(), "b".into());
        std::fs::write(Address::file(home), serde_json::to_vec(&address)?)?;
        let (mut stream, _) = listener.accept()?;
        greet_game(&mut stream, &address, false)?;

        let (to_game, outbox) = channel();
        let (sender, from_game) = channel();
        std::thread::spawn(move || {
            Connection::TO_GAME.run(&stream, outbox, |message| message, |heard| _ = sender.send(heard))
        });
        while !link.is_connected() {
            link.update(world);
        }

        loop {
            if let ToEditor::Keyframe(keyframe) = from_game.recv()?
                && let Some(edition) = keyframe.edition
            {
                return Ok(Self {
                    to_game,
                    from_game,
                    edition: edition.number,
                });
            }
        }
    }

    /// Waits until the game has told of a tick. Nothing is told of tick 0.
    fn wait_for_tick(&self, tick: u64) -> Result {
        while tick > 0 && !matches!(self.from_game.recv()?, ToEditor::Ticks(ticks) if ticks.end >= tick) {}
        Ok(())
    }
}
