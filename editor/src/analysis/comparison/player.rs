//! Stepping a comparison's runs to a moment, and drawing them there.

use std::collections::BTreeMap;

use feelwright_render::Camera;
use feelwright_render::wgpu_30::{Ghost, Picture, Renderer};
use feelwright_runtime::{CharacterHandle, Frame, World};
use glam::Vec3;

use super::legend::Legend;
use super::{Comparison, Monitor, Viewpoint};
use crate::playback::RunInputs;

/// A moment within this share of a tick after a tick counts as that tick, which allows for rounding.
const TICK_TOLERANCE: f64 = 1e-4;

pub struct Player<'a> {
    comparison: &'a Comparison,
    legend: Option<&'a Legend>,
    solid: SteppedRun<'a>,
    ghosts: Vec<SteppedRun<'a>>,
    /// The camera that took in the whole scene in the first picture.
    whole_scene: Option<Camera>,
}

struct SteppedRun<'a> {
    inputs: &'a RunInputs,
    world: World,
    /// Where each character has been.
    paths: BTreeMap<CharacterHandle, Vec<[f32; 3]>>,
    /// Each cause for which a command was refused, with the first tick at which it was.
    refusals: BTreeMap<String, u64>,
}

impl<'a> Player<'a> {
    pub fn new(comparison: &'a Comparison, legend: Option<&'a Legend>) -> Self {
        Self {
            comparison,
            legend,
            solid: SteppedRun::new(&comparison.solid.inputs),
            ghosts: comparison
                .ghosts
                .iter()
                .map(|run| SteppedRun::new(&run.inputs))
                .collect(),
            whole_scene: None,
        }
    }

    /// Draws the runs at a time in seconds. An earlier time than the last is simulated again from tick 0.
    pub fn picture_at(&mut self, seconds: f64, renderer: &mut Renderer, monitor: Monitor) -> Result<Picture, String> {
        let run_count = 1.0 + self.ghosts.len() as f32;
        let blend = self.solid.go_to(seconds, &|share| monitor(share / run_count))?;
        let mut frame = Frame::new(&self.solid.world);
        frame.capture_workings(&self.solid.world);

        let mut ghost_frames = Vec::new();
        for (index, run) in self.ghosts.iter_mut().enumerate() {
            let blend = run.go_to(seconds, &|share| monitor((1.0 + index as f32 + share) / run_count))?;
            ghost_frames.push((Frame::new(&run.world), blend));
        }
        let mut ghosts = Vec::new();
        for ((frame, blend), run) in ghost_frames.iter().zip(&self.comparison.ghosts) {
            let mut ghost = Ghost::new(frame, *blend);
            if run.is_tinted {
                ghost.color = run.color;
            }
            ghosts.push(ghost);
        }

        let mut view = self.comparison.view.clone();
        view.blend = blend;
        view.camera = self.camera(&frame, blend)?;
        view.paths = self.solid.paths.values().cloned().collect();

        let picture = renderer.picture_among(&frame, &ghosts, &view, self.comparison.size);
        let mut picture = picture.map_err(|error| error.to_string())?;
        if let Some(legend) = self.legend {
            legend.paint(&mut picture);
        }
        Ok(picture)
    }

    fn camera(&mut self, frame: &Frame, blend: f32) -> Result<Camera, String> {
        let [width, height] = self.comparison.size;
        let aspect = width as f32 / height as f32;
        let mut whole_scene = || *self.whole_scene.get_or_insert_with(|| Camera::framing(frame, aspect));

        let mut camera = self.comparison.view.camera;
        match &self.comparison.viewpoint {
            Viewpoint::Game => {
                let cause = "has no game view, since its camera has no character to follow";
                return frame.camera(blend).map(Camera::from).ok_or_else(|| cause.to_owned());
            }
            Viewpoint::GameOrWholeScene => return Ok(frame.camera(blend).map_or_else(whole_scene, Camera::from)),
            Viewpoint::WholeScene => return Ok(whole_scene()),
            Viewpoint::Fixed => {}
            Viewpoint::Following { character, offset } => {
                if let Some(character) = frame.character(character) {
                    let [.., feet] = character.placement(blend);
                    camera.target = (Vec3::from(feet) + *offset).into();
                }
            }
        }
        Ok(camera.shaken(frame.shake(blend)))
    }

    /// A sentence for each cause for which the solid run refused a command, in the order of their ticks.
    pub fn refusals(&self) -> Vec<String> {
        let mut refusals: Vec<_> = self.solid.refusals.iter().collect();
        refusals.sort_by_key(|(_, tick)| **tick);
        let describe = |(cause, tick)| format!("at tick {tick}, a command of the take does nothing: {cause}");
        refusals.into_iter().map(describe).collect()
    }
}

impl<'a> SteppedRun<'a> {
    fn new(inputs: &'a RunInputs) -> Self {
        let mut run = Self {
            inputs,
            world: World::new(&inputs.settings_at_start()),
            paths: BTreeMap::new(),
            refusals: BTreeMap::new(),
        };
        run.extend_paths();
        run
    }

    /// Steps to the first tick that is not before a time. Returns the interpolation factor that shows that time.
    fn go_to(&mut self, seconds: f64, monitor: Monitor) -> Result<f32, String> {
        let ticks = seconds * f64::from(self.inputs.settings.scene().tick_rate);
        let tick = (ticks - TICK_TOLERANCE).ceil() as u64;
        if tick < self.world.tick() {
            *self = Self::new(self.inputs);
        }

        loop {
            let now = self.world.tick();
            if monitor(now as f32 / tick.max(1) as f32).is_break() {
                return Err("it was cancelled".to_owned());
            }
            if now >= tick {
                return Ok((1.0 + ticks - tick as f64).min(1.0) as f32);
            }

            if let Err(error) = self.inputs.take().cue(&mut self.world) {
                self.refusals.entry(error.to_string()).or_insert(now);
            }
            self.world.step();
            self.extend_paths();
        }
    }

    fn extend_paths(&mut self) {
        for character in self.world.characters() {
            let path = self.paths.entry(character.handle).or_default();
            if path.last() != Some(&character.position) {
                path.push(character.position);
            }
        }
    }
}
