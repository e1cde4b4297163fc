//! The live link to the editor.

use std::path::PathBuf;

use bevy::prelude::*;
use feelwright_runtime::Link;

use crate::simulation::{Simulation, SimulationSystems};

/// Lets the editor watch the game, change its values, and pause, step and slow it. Leave it out of a game that you ship.
///
/// The editor's pace is laid over the speed of `Time<Virtual>`, so it holds for the game's own systems too.
#[derive(Debug, Default)]
pub struct LiveLinkPlugin {
    home: Option<PathBuf>,
}

impl LiveLinkPlugin {
    /// A link to the editor that keeps its own files in a folder.
    #[doc(hidden)]
    pub fn in_home(home: PathBuf) -> Self {
        Self { home: Some(home) }
    }
}

#[derive(Resource)]
struct LiveLink {
    link: Link,
    /// While the editor sets another pace: its factor, and the speed that the game had before.
    pace: Option<(f32, f32)>,
}

impl Plugin for LiveLinkPlugin {
    fn build(&self, app: &mut App) {
        let link = self
            .home
            .clone()
            .map_or_else(Link::new, |home| Link::in_home(Some(home)));

        // A new world is seen before anything is spawned in it, so that a take of it can start from the scene itself.
        let update_link = update_link
            .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
            .after(SimulationSystems::Load)
            .before(SimulationSystems::Spawn);
        app.insert_resource(LiveLink { link, pace: None })
            .add_systems(RunFixedMainLoop, update_link);
    }
}

fn update_link(
    mut live: ResMut<LiveLink>,
    simulation: Option<ResMut<Simulation>>,
    mut virtual_time: ResMut<Time<Virtual>>,
    mut fixed_time: ResMut<Time<Fixed>>,
) {
    // Between two levels there is nothing to watch, and nothing stays paused.
    let mut speed = 1.0;
    if let Some(mut simulation) = simulation {
        let was_connected = live.link.is_connected();
        let pace = live.link.update(simulation.bypass_change_detection().quiet_world_mut());
        if was_connected || live.link.is_connected() {
            simulation.outdate_roster();
            simulation.is_held = pace.speed == 0.0;
        }
        let steps = fixed_time.timestep() * pace.steps;
        fixed_time.accumulate_overstep(steps);
        speed = pace.speed;
    }
    if let Some(notice) = live.link.take_notice() {
        info!("{notice}");
    }

    // The clock is touched only when the editor's pace changes, so the game can still set its own.
    let (known_speed, own_speed) = live.pace.unwrap_or((1.0, virtual_time.relative_speed()));
    if speed != known_speed {
        virtual_time.set_relative_speed(own_speed * speed);
        live.pace = (speed != 1.0).then_some((speed, own_speed));
    }
}
