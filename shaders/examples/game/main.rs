//! A small, whole game on winit and wgpu. It plays an exported scene, follows the editor's saves, and records a take.
//!
//! `cargo run --release -p feelwright-render --example game -- export/scene.ron`
//!
//! WASD moves, Space jumps, J attacks, K dodges and R starts again. Closing it writes `take.ron`.

mod game;
mod screen;

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use game::Game;
use screen::Screen;
use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Shell {
    game: Game,
    screen: Option<Screen>,
    last_frame: Instant,
    outcome: Outcome,
}

impl Shell {
    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Outcome {
        match event {
            WindowEvent::KeyboardInput {
                event:
                    KeyEvent {
                        physical_key: PhysicalKey::Code(key),
                        state,
                        repeat: false,
                        ..
                    },
                ..
            } => match key {
                KeyCode::Escape => events.exit(),
                key => self.game.key(key, state.is_pressed())?,
            },
            WindowEvent::RedrawRequested => {
                self.game.update(
                    std::mem::replace(&mut self.last_frame, Instant::now())
                        .elapsed()
                        .as_secs_f64(),
                );
                self.screen
                    .iter_mut()
                    .for_each(|screen| screen.draw(&self.game.frame, &self.game.view(), &self.game.title()));
            }
            WindowEvent::CloseRequested => events.exit(),
            _ => {}
        }
        Ok(())
    }

    fn stop_on(&mut self, events: &ActiveEventLoop, outcome: Outcome) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let window = events.create_window(Window::default_attributes()).map_err(Into::into);
        let outcome = window
            .and_then(|window| Screen::new(Arc::new(window)))
            .map(|screen| self.screen = Some(screen));
        self.stop_on(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(events, event);
        self.stop_on(events, outcome);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}

fn play() -> Outcome {
    let game = Game::new(
        std::env::args_os()
            .nth(1)
            .ok_or("give the path of an exported scene")?
            .into(),
    )?;
    let mut shell = Shell {
        game,
        screen: None,
        last_frame: Instant::now(),
        outcome: Ok(()),
    };
    EventLoop::new()?.run_app(&mut shell)?;
    shell.outcome?;
    std::fs::write("take.ron", shell.game.take()?)?;
    println!(
        "Wrote take.ron: {} ticks, to the hash {:016x}",
        shell.game.world.tick(),
        shell.game.world.hash()
    );
    Ok(())
}

fn main() -> std::process::ExitCode {
    u8::from(play().inspect_err(|error| eprintln!("{error}")).is_err()).into()
}
