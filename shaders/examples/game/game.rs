//! The game itself: its input, its fixed-step loop, its camera and its score. It knows nothing of the window.

use std::collections::HashSet;
use std::path::PathBuf;

use feelwright_render::{Camera, View};
use feelwright_runtime::{Button, Command, Event, FixedStep, Frame, HotReload, Settings, World};
use winit::keyboard::KeyCode;

use crate::Result;

pub struct Game {
    scene_path: PathBuf,
    hot_reload: HotReload,
    world: World,
    clock: FixedStep,
    /// Whether the editor may watch and tune the game, through the live link.
    is_linked: bool,
    /// What there is to draw, as of the last update.
    frame: Frame,
    /// The name of the first character that has a controller.
    player: String,
    held_keys: HashSet<KeyCode>,
    score: Score,
}

#[derive(Default)]
struct Score {
    jumps: u32,
    knockouts: u32,
}

impl Game {
    pub fn new(scene_path: PathBuf, is_linked: bool) -> Result<Self> {
        let (settings, hot_reload) = HotReload::load(&scene_path)?;
        let player = find_player(&settings).ok_or("no character in the scene has its controller enabled")?;

        let world = World::recording(&settings);
        Ok(Self {
            scene_path,
            hot_reload,
            clock: FixedStep::new(&settings),
            is_linked,
            frame: Frame::new(&world),
            world,
            player,
            held_keys: HashSet::new(),
            score: Score::default(),
        })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Turns a key's press or release into a command. Sending all input as commands is what lets a take replay it.
    pub fn handle_key(&mut self, key: KeyCode, down: bool) -> Result {
        if down {
            self.held_keys.insert(key);
        } else {
            self.held_keys.remove(&key);
        }

        match key {
            KeyCode::Space => self.set_button(Button::Jump, down)?,
            KeyCode::KeyJ => self.set_button(Button::Attack, down)?,
            KeyCode::KeyK => self.set_button(Button::Dodge, down)?,
            KeyCode::KeyW | KeyCode::KeyA | KeyCode::KeyS | KeyCode::KeyD => self.update_stick()?,
            KeyCode::KeyR if down => self.restart(),
            _ => {}
        }
        Ok(())
    }

    fn set_button(&mut self, button: Button, down: bool) -> Result {
        let character = self.player.clone();
        self.world.command(&Command::SetButton {
            character,
            button,
            down,
        })?;
        Ok(())
    }

    /// Sends the direction that the held keys point in.
    fn update_stick(&mut self) -> Result {
        let held = |key| f32::from(self.held_keys.contains(&key));
        let right = held(KeyCode::KeyD) - held(KeyCode::KeyA);
        let forward = held(KeyCode::KeyW) - held(KeyCode::KeyS);

        // The keys are relative to the camera, and the stick is along the world's X and Z.
        let camera = self.world.camera(1.0).ok_or("the camera has nobody to follow")?;
        let stick = camera.stick_in_world([right, forward]);

        let character = self.player.clone();
        self.world.command(&Command::Move { character, stick })?;
        Ok(())
    }

    /// Starts a new world and a new recording, with the settings as they were last reloaded.
    fn restart(&mut self) {
        let settings = self.world.settings().clone();
        self.world = World::recording(&settings);
        self.score = Score::default();
    }

    /// Advances the game by one displayed frame, of any length.
    pub fn update(&mut self, seconds: f64) {
        // Follow the editor's saves. A file with problems leaves the world as it was.
        match self.hot_reload.update(&mut self.world) {
            Ok(true) => println!("Reloaded at tick {}", self.world.tick()),
            Ok(false) => {}
            Err(problems) => eprintln!("{problems}"),
        }
        self.clock.apply(self.world.settings());

        // Run as many fixed ticks as have come due. Events last for one tick, so read them after each.
        let ticks = if self.is_linked {
            self.clock.advance_linked(&mut self.world, seconds)
        } else {
            self.clock.advance(seconds)
        };
        for _ in 0..ticks {
            self.world.step();
            for event in self.world.events() {
                match event {
                    Event::Jump(jump) if jump.character == self.player => self.score.jumps += 1,
                    Event::Knocked(victim) if victim.character != self.player => self.score.knockouts += 1,
                    _ => {}
                }
            }
        }

        self.frame.capture(&self.world);
    }

    /// Returns the interpolation factor between the last two ticks. During a hit stop the picture holds still.
    fn blend(&self) -> f32 {
        if self.frame.is_stopped() {
            1.0
        } else {
            self.clock.blend()
        }
    }

    pub fn view(&self) -> View {
        let mut view = View::default();
        view.blend = self.blend();
        view.camera = self.frame.camera(view.blend).map_or_else(Camera::default, Camera::from);
        view
    }

    pub fn title(&self) -> String {
        format!("Jumps: {}, knockouts: {}", self.score.jumps, self.score.knockouts)
    }

    /// Returns all that has been played, as the text of a take that the editor opens on this scene.
    pub fn take_text(&self) -> Result<String> {
        let mut take = self.world.take().ok_or("the world is not recording")?.clone();
        take.scene = self.scene_path.to_string_lossy().into_owned();
        Ok(take.text()?)
    }
}

/// Returns the name of the first character that has a controller.
fn find_player(settings: &Settings) -> Option<String> {
    let characters = &settings.scene().characters;
    let (name, _) = characters
        .iter()
        .find(|(_, character)| character.controller.enabled && !character.waits)?;
    Some(name.to_owned())
}

#[cfg(test)]
mod tests {
    use feelwright_runtime::params::Disk;
    use feelwright_runtime::{Loader, Take};

    use super::*;

    /// Writes the samples to a temporary folder, and starts a game on the playground there.
    fn playground() -> (tempfile::TempDir, Game) {
        let folder = tempfile::tempdir().unwrap();
        let presets = feelwright_presets::FILES
            .iter()
            .map(|(path, text)| (*path, text.as_bytes()));
        for (path, bytes) in presets.chain([("assets/mannequin.glb", feelwright_assets::MANNEQUIN)]) {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }

        let game = Game::new(folder.path().join(feelwright_presets::PLAYGROUND), false).unwrap();
        (folder, game)
    }

    /// The editor recorded the hashes in the playground's take.
    #[test]
    fn it_reaches_the_hashes_of_the_editor_on_the_same_take() {
        let (_folder, mut game) = playground();
        let take = game.world.settings().scene().takes.get("tour").unwrap().clone();

        // At this frame rate most updates run no tick, and a tick's commands must be sent only once.
        let mut last_cued_tick = None;
        while game.world.tick() < take.end.into() {
            let tick = game.world.tick();
            if last_cued_tick != Some(tick) {
                take.cue(&mut game.world).unwrap();
                last_cued_tick = Some(tick);
            }
            game.update(1.0 / 144.0);
        }

        assert_eq!(Some(game.world.hash()), take.hash_at(take.end.into()));
        assert_eq!(game.world.take().unwrap().hashes, take.hashes);
        assert_eq!(game.title(), "Jumps: 2, knockouts: 1");
    }

    #[test]
    fn what_is_played_is_written_as_a_take_that_plays_the_same() {
        // Run and jump, through frames of very uneven lengths.
        let (folder, mut game) = playground();
        let keys = [
            (KeyCode::KeyD, true),
            (KeyCode::Space, true),
            (KeyCode::KeyW, true),
            (KeyCode::KeyD, false),
        ];
        for (key, down) in keys {
            game.handle_key(key, down).unwrap();
            for seconds in [0.003, 0.4, 0.05, 0.07] {
                game.update(seconds);
            }
        }
        let [x, _, _] = game.frame.character("mannequin").unwrap().position;
        assert_eq!(game.score.jumps, 1);
        assert!(x > 0.5, "the player only reached x = {x}");

        // Write the take, and replay it in a fresh world.
        let take_path = folder.path().join("take.ron");
        std::fs::write(&take_path, game.take_text().unwrap()).unwrap();
        let take: Take = Loader::new(Disk).load(take_path).unwrap();
        let mut replayed = World::new(&Settings::load(&take.scene).unwrap());
        for _ in 0..take.end {
            take.cue(&mut replayed).unwrap();
            replayed.step();
        }

        assert_eq!(replayed.hash(), game.world.hash());
    }
}
