//! A small, whole game on winit and wgpu. It plays an exported scene, follows the editor's edits, and records a take.
//!
//! `cargo run --release -p feelwright-render --example game -- export/scene.ron`
//!
//! WASD moves, Space jumps, J attacks, K dodges and R starts again. Closing it writes `take.ron`.

mod game;
mod screen;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use game::Game;
use screen::Screen;
use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Lets the editor watch and tune the game. Switch it off in a game that you ship.
const IS_LINKED: bool = true;

fn main() -> ExitCode {
    match play() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Plays until the window is closed, and then writes the take.
fn play() -> Result {
    let scene_path = std::env::args_os().nth(1).ok_or("give the path of an exported scene")?;
    let mut app = App {
        game: Game::new(scene_path.into(), IS_LINKED)?,
        screen: None,
        last_frame: Instant::now(),
        error: None,
    };

    EventLoop::new()?.run_app(&mut app)?;
    if let Some(error) = app.error {
        return Err(error);
    }

    keep_earlier_take()?;
    std::fs::write("take.ron", app.game.take_text()?)?;
    let world = app.game.world();
    println!(
        "Wrote take.ron: {} ticks, to the hash {:016x}",
        world.tick(),
        world.hash()
    );
    Ok(())
}

/// Moves the take of an earlier game to the first free name among `take.1.ron`, `take.2.ron` and so on.
fn keep_earlier_take() -> Result {
    if Path::new("take.ron").exists() {
        let mut names = (1..u32::MAX).map(|number| format!("take.{number}.ron"));
        let free_name = names.find(|name| !Path::new(name).exists()).ok_or("no name is free")?;
        std::fs::rename("take.ron", &free_name)?;
        println!("Kept the earlier take as {free_name}");
    }
    Ok(())
}

/// Passes winit's events to the game, and the game's frames to the screen.
struct App {
    game: Game,
    /// `None` until winit allows a window to be made.
    screen: Option<Screen>,
    last_frame: Instant,
    /// The error that ended the event loop. winit's callbacks cannot return one.
    error: Option<Box<dyn Error>>,
}

impl App {
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result {
        let window = event_loop.create_window(Window::default_attributes())?;
        self.screen = Some(Screen::new(Arc::new(window))?);
        Ok(())
    }

    fn handle_key(&mut self, event_loop: &ActiveEventLoop, event: &KeyEvent) -> Result {
        // A held key repeats, but the game wants only its press and its release.
        if event.repeat {
            return Ok(());
        }
        match event.physical_key {
            PhysicalKey::Code(KeyCode::Escape) => event_loop.exit(),
            PhysicalKey::Code(key) => self.game.handle_key(key, event.state.is_pressed())?,
            PhysicalKey::Unidentified(_) => {}
        }
        Ok(())
    }

    fn redraw(&mut self) {
        let now = Instant::now();
        let frame_seconds = (now - self.last_frame).as_secs_f64();
        self.last_frame = now;

        self.game.update(frame_seconds);
        if let Some(screen) = &mut self.screen {
            screen.set_title(&self.game.title());
            screen.draw(self.game.frame(), &self.game.view());
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Box<dyn Error>) {
        self.error = Some(error);
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Err(error) = self.open_window(event_loop) {
            self.fail(event_loop, error);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::KeyboardInput { event, .. } => {
                if let Err(error) = self.handle_key(event_loop, &event) {
                    self.fail(event_loop, error);
                }
            }
            WindowEvent::RedrawRequested => self.redraw(),
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Drop the surface while the event loop that it belongs to is still there.
        self.screen = None;
    }
}
