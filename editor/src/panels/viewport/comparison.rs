//! What the viewport shows, as a comparison that can be saved to a file.

use feelwright_render::View;
use glam::Vec3;

use super::render_target::ShownRuns;
use super::{Viewport, rgb, trails};
use crate::analysis::comparison::{ComparedRun, Comparison, Exposure, GHOST_COLOR, RUN_COLOR, Viewpoint};
use crate::document::ItemKind;
use crate::io::paths;
use crate::io::picture::PictureFormat;
use crate::ui::{PanelContext, theme};

// The longer side of a saved file, in pixels.
const PNG_SIDE: f32 = 1600.0;
const GIF_SIDE: f32 = 800.0;

/// The shape of the file while the viewport has never been shown.
const USUAL_ASPECT: f32 = 16.0 / 9.0;

impl Viewport {
    /// The run and its ghost as they are shown: at the cursor for a PNG, and between the marks for a GIF.
    pub fn comparison(&self, context: &PanelContext, format: PictureFormat) -> Result<(Comparison, Exposure), String> {
        let simulation = context.simulation;
        let scene = simulation.settings().scene();
        let seconds_at = |tick: u64| tick as f64 / f64::from(scene.tick_rate);
        let (exposure, side) = match (format, simulation.marks()) {
            (PictureFormat::Png, _) => (Exposure::Still(seconds_at(context.frame().tick())), PNG_SIDE),
            (PictureFormat::Gif, Some(marks)) => (
                Exposure::Animation([*marks.start(), *marks.end()].map(seconds_at)),
                GIF_SIDE,
            ),
            (PictureFormat::Gif, None) => return Err("a GIF shows the loop, so set an in and an out mark".to_owned()),
        };

        // The file has the shape of the game's screen, or else of the viewport.
        let viewpoint = self.viewpoint(context);
        let aspect = match viewpoint {
            Viewpoint::GameOrWholeScene | Viewpoint::Game => scene.camera.aspect_ratio,
            Viewpoint::WholeScene | Viewpoint::Fixed | Viewpoint::Following { .. } => self.size.x / self.size.y,
        };
        let aspect = if aspect.is_normal() { aspect } else { USUAL_ASPECT };
        let size = [side * aspect.min(1.0), side / aspect.max(1.0)].map(|side| side.round().max(1.0) as u32);
        exposure.check_limits(size)?;

        let (solid, ghosts) = shown_runs(context);
        let mut title = paths::file_stem(context.project.file());
        if let Some((take, _)) = simulation.take_name() {
            title += &format!(" · {take}");
        }

        let comparison = Comparison {
            solid,
            ghosts,
            view: self.view_to_save(context, size),
            viewpoint,
            title: Some(title),
            size,
        };
        Ok((comparison, exposure))
    }

    /// The view without what only helps to edit: the selection's marks, the camera's guides and a clip's preview.
    fn view_to_save(&self, context: &PanelContext, [_, height]: [u32; 2]) -> View {
        let mut view = self.view.clone();
        view.highlights.clear();
        view.study = None;
        view.lines = trails::dots(context);
        view.pixels_per_point = (height as f32 / self.size.y.max(1.0)).clamp(1.0, 2.0);
        view
    }

    fn viewpoint(&self, context: &PanelContext) -> Viewpoint {
        if context.game_camera().is_some() {
            return Viewpoint::GameOrWholeScene;
        }

        // The free camera keeps its offset from the character that it follows.
        let run = ShownRuns::of(context).solid;
        let followed = context.view_state.followed_character.as_deref();
        let name = followed.or(context.selected(ItemKind::Character));
        let Some(character) = name.and_then(|name| run.frame.character(name)) else {
            return Viewpoint::Fixed;
        };
        let [.., feet] = character.placement(run.blend);
        Viewpoint::Following {
            character: character.name.to_owned(),
            offset: Vec3::from(self.view.camera.target) - Vec3::from(feet),
        }
    }
}

/// The solid run, and the ghosts.
fn shown_runs(context: &PanelContext) -> (ComparedRun, Vec<ComparedRun>) {
    let simulation = context.simulation;
    let has_variants = !context.project.scene().variants.is_empty();
    let mut solid = ComparedRun {
        inputs: simulation.inputs(),
        label: match context.project.active_variant() {
            Some(variant) => variant.to_owned(),
            None if has_variants => "Base".to_owned(),
            None => "This run".to_owned(),
        },
        color: RUN_COLOR,
        is_tinted: false,
    };

    let mut ghosts = Vec::new();
    if let Some(ghost) = simulation.ghost() {
        let label = match &ghost.variant {
            _ if ghost.is_preview => "Preview".to_owned(),
            Some(variant) => format!("{variant}, as pinned"),
            None => "Pinned run".to_owned(),
        };
        ghosts.push(ComparedRun {
            inputs: ghost.inputs.clone(),
            label,
            color: GHOST_COLOR,
            is_tinted: false,
        });
        if context.view_state.is_flipped {
            std::mem::swap(&mut solid, &mut ghosts[0]);
        }
    }

    ghosts.extend(simulation.variant_ghosts().iter().map(|ghost| ComparedRun {
        inputs: ghost.inputs.clone(),
        label: ghost.name.clone(),
        color: rgb(theme::DARK.variant_ghost(ghost.color)),
        is_tinted: true,
    }));
    (solid, ghosts)
}
