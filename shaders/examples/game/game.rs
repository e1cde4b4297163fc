//! The game, apart from its window.

use std::collections::HashSet;
use std::path::PathBuf;

use feelwright_render::{Camera, View};
use feelwright_runtime::{Button, Command, Event, FixedStep, Frame, HotReload, Settings, World};
use winit::keyboard::KeyCode;

use crate::Outcome;

pub struct Game {
    pub world: World,
    pub frame: Frame,
    scene: PathBuf,
    reload: HotReload,
    clock: FixedStep,
    camera: Camera,
    /// The first character that has a controller.
    player: String,
    held: HashSet<KeyCode>,
    jumps: u32,
    knockouts: u32,
}

/// A world that records, its clock, and a camera on the player.
fn start(settings: &Settings, player: &str) -> (World, FixedStep, Camera) {
    let feet = settings
        .scene()
        .characters
        .get(player)
        .map_or([0.0; 3], |it| it.position);
    (
        World::recording(settings),
        FixedStep::new(settings),
        Camera::following(&settings.scene().camera, feet),
    )
}

impl Game {
    pub fn new(scene: PathBuf) -> Outcome<Self> {
        let (settings, reload) = HotReload::load(&scene)?;
        let player = settings.scene().characters.iter().find(|(_, it)| it.controller.enabled);
        let player = player
            .ok_or("no character in the scene has its controller enabled")?
            .0
            .to_owned();
        let (world, clock, camera) = start(&settings, &player);
        let (frame, held) = (Frame::new(&world), HashSet::new());
        Ok(Self {
            world,
            frame,
            scene,
            reload,
            clock,
            camera,
            player,
            held,
            jumps: 0,
            knockouts: 0,
        })
    }

    /// Every input becomes a command, which is what lets a take play it again.
    pub fn key(&mut self, key: KeyCode, down: bool) -> Outcome {
        _ = if down {
            self.held.insert(key)
        } else {
            self.held.remove(&key)
        };
        let character = self.player.clone();
        let command = match key {
            KeyCode::Space => Command::SetButton {
                character,
                button: Button::Jump,
                down,
            },
            KeyCode::KeyJ => Command::SetButton {
                character,
                button: Button::Attack,
                down,
            },
            KeyCode::KeyK => Command::SetButton {
                character,
                button: Button::Dodge,
                down,
            },
            KeyCode::KeyW | KeyCode::KeyA | KeyCode::KeyS | KeyCode::KeyD => Command::Move {
                character,
                stick: self.stick(),
            },
            KeyCode::KeyR if down => {
                (self.world, self.clock, self.camera) = start(self.world.settings(), &self.player);
                (self.jumps, self.knockouts) = (0, 0);
                return Ok(());
            }
            _ => return Ok(()),
        };
        Ok(self.world.command(&command)?)
    }

    /// From the camera's right and back to the world's X and Z.
    fn stick(&self) -> [f32; 2] {
        let along = |more, less| f32::from(self.held.contains(&more)) - f32::from(self.held.contains(&less));
        let (right, back) = (along(KeyCode::KeyD, KeyCode::KeyA), along(KeyCode::KeyS, KeyCode::KeyW));
        let (sine, cosine) = self.camera.yaw.to_radians().sin_cos();
        [right * cosine + back * sine, back * cosine - right * sine]
    }

    /// One frame, of any length.
    pub fn update(&mut self, seconds: f64) {
        match self.reload.update(&mut self.world) {
            Ok(true) => println!("Reloaded at tick {}", self.world.tick()),
            Ok(false) => {}
            Err(problems) => eprintln!("{problems}"),
        }
        self.clock.apply(self.world.settings());
        for _ in 0..self.clock.advance(seconds) {
            self.world.step();
            for event in self.world.events() {
                match event {
                    Event::Jump(jump) if jump.character == self.player => self.jumps += 1,
                    Event::Knocked(victim) if victim.character != self.player => self.knockouts += 1,
                    _ => {}
                }
            }
        }
        self.frame.capture(&self.world);
        if let Some(player) = self.frame.character(&self.player) {
            self.camera.follow(
                &self.world.settings().scene().camera,
                player.placement(self.blend())[3],
                seconds as f32,
            );
        }
    }

    fn blend(&self) -> f32 {
        if self.frame.is_stopped() {
            1.0
        } else {
            self.clock.blend()
        }
    }

    pub fn view(&self) -> View {
        let mut view = View::default();
        (view.camera, view.blend) = (self.camera.shaken(self.frame.shake(self.blend())), self.blend());
        view
    }

    pub fn title(&self) -> String {
        format!("Jumps: {}, knockouts: {}", self.jumps, self.knockouts)
    }

    /// All that has been played, as a file that the editor opens on this scene.
    pub fn take(&self) -> Outcome<String> {
        let mut take = self.world.take().ok_or("the world is not recording")?.clone();
        take.scene = self.scene.to_string_lossy().into_owned();
        Ok(take.text()?)
    }
}

#[cfg(test)]
mod tests {
    use feelwright_runtime::params::Disk;
    use feelwright_runtime::{Loader, Take};

    use super::*;

    fn playground() -> (tempfile::TempDir, Game) {
        let folder = tempfile::tempdir().unwrap();
        let presets = feelwright_presets::FILES
            .iter()
            .map(|(path, text)| (*path, text.as_bytes()));
        for (path, bytes) in presets.chain([("assets/mannequin.glb", feelwright_assets::MANNEQUIN)]) {
            std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
            std::fs::write(folder.path().join(path), bytes).unwrap();
        }
        let game = Game::new(folder.path().join(feelwright_presets::PLAYGROUND)).unwrap();
        (folder, game)
    }

    /// The editor recorded those hashes.
    #[test]
    fn it_reaches_the_hashes_of_the_editor_on_the_same_take() {
        let (_folder, mut game) = playground();
        let take = game.world.settings().scene().takes.get("tour").unwrap().clone();
        let mut cued = None;
        while game.world.tick() < take.end.into() {
            if cued.replace(game.world.tick()) != cued {
                take.cue(&mut game.world).unwrap();
            }
            game.update(1.0 / 144.0);
        }
        assert_eq!(Some(game.world.hash()), take.hash_at(take.end.into()));
        assert_eq!(game.world.take().unwrap().hashes, take.hashes);
        assert_eq!(game.title(), "Jumps: 2, knockouts: 1");
    }

    #[test]
    fn what_is_played_is_written_as_a_take_that_plays_the_same() {
        let (folder, mut game) = playground();
        for (key, down) in [
            (KeyCode::KeyD, true),
            (KeyCode::Space, true),
            (KeyCode::KeyW, true),
            (KeyCode::KeyD, false),
        ] {
            game.key(key, down).unwrap();
            [0.003, 0.4, 0.05, 0.07]
                .into_iter()
                .for_each(|seconds| game.update(seconds));
        }
        assert!(game.jumps == 1 && game.frame.character("mannequin").unwrap().position[0] > 0.5);
        std::fs::write(folder.path().join("take.ron"), game.take().unwrap()).unwrap();
        let take: Take = Loader::new(Disk).load(folder.path().join("take.ron")).unwrap();
        let mut again = World::new(&Settings::load(&take.scene).unwrap());
        for _ in 0..take.end {
            take.cue(&mut again).unwrap();
            again.step();
        }
        assert_eq!(again.hash(), game.world.hash());
    }
}
