//! The editor's overlays, as gizmos.

use bevy::prelude::*;
use feelwright_render::engines::emit_lines;
use feelwright_render::{Overlay, View};

use crate::frame::FrameCache;
use crate::simulation::Simulation;

/// How far a dot's cross reaches for each point of its width, in metres.
const DOT_SIZE: f32 = 0.005;

/// Draws the [`Overlays`] as gizmos.
#[derive(Debug, Default)]
pub struct OverlayPlugin;

/// The overlays to draw, in the editor's colours. With any of them, sensors, ropes and a mechanic's lines show too.
#[derive(Clone, Debug, Default, Deref, DerefMut, Resource)]
pub struct Overlays(pub Vec<Overlay>);

impl Overlays {
    /// Switches an overlay on or off.
    pub fn toggle(&mut self, overlay: Overlay) {
        if self.contains(&overlay) {
            self.retain(|shown| *shown != overlay);
        } else {
            self.push(overlay);
        }
    }
}

/// The group of gizmos that overlays are in, for setting their width and depth in the `GizmoConfigStore`.
#[derive(Debug, Default, GizmoConfigGroup, Reflect)]
pub struct OverlayGizmos;

impl Plugin for OverlayPlugin {
    fn build(&self, app: &mut App) {
        // A skeleton is inside its mesh, so overlays are drawn over everything.
        let config = GizmoConfig {
            depth_bias: -1.0,
            ..default()
        };
        app.init_resource::<Overlays>()
            .insert_gizmo_config(OverlayGizmos, config)
            .add_systems(PostUpdate, draw_overlays.run_if(resource_exists::<Simulation>));
    }
}

fn draw_overlays(
    mut gizmos: Gizmos<OverlayGizmos>,
    mut frames: Local<FrameCache>,
    overlays: Res<Overlays>,
    simulation: Res<Simulation>,
) {
    if overlays.is_empty() {
        return frames.forget();
    }

    let mut view = View::default();
    view.blend = simulation.blend();
    view.overlays.clone_from(&overlays);
    if let Some(camera) = simulation.camera(view.blend) {
        view.camera.distance = camera.distance;
    }

    emit_lines(frames.get(&simulation, &view), &view, &mut |line| {
        let [start, end] = line.ends.map(Vec3::from);
        let [red, green, blue] = line.color;
        let color = Color::srgb_u8(red, green, blue);
        if start == end {
            gizmos.cross(start, line.width * DOT_SIZE, color);
        } else {
            gizmos.line(start, end, color);
        }
    });
}
