//! The pane for particle effects. Its pages are each emitter's curves, charts of counts, and a gallery of samples.

mod counts;
mod curve_editor;
mod curve_key;
mod curves;
mod emitters;
mod gallery;

use eframe::egui::Ui;
use eframe::egui_wgpu::RenderState;
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_render::Backdrop;
use feelwright_runtime::Command;
use feelwright_runtime::particles::{Activity, Effect};
use gallery::Gallery;
pub use gallery::samples;

use crate::document::{Edit, ItemKind, key};
use crate::ui::{Action, PanelContext, widgets};

pub struct ParticlePane {
    page: Page,
    gallery: Gallery,
    /// Whether the selected effect is played again whenever it ends.
    is_looping: bool,
    /// The tick at which this pane last played an effect.
    last_played_tick: u64,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Page {
    OverLife,
    Counts,
    Gallery,
}

/// The effect that is selected, or whose emitter is.
#[derive(Clone, Copy)]
struct SelectedEffect<'a> {
    name: &'a str,
    effect: &'a Effect,
}

impl ParticlePane {
    pub fn new(gpu: RenderState) -> Self {
        Self {
            page: Page::OverLife,
            gallery: Gallery::new(gpu),
            is_looping: true,
            last_played_tick: 0,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        // With no effect selected there are no curves, and the gallery stands in for them.
        let selected = SelectedEffect::of(context);
        let shown_page = if selected.is_none() && self.page == Page::OverLife {
            Page::Gallery
        } else {
            self.page
        };

        widgets::toolbar(ui, |ui| {
            self.page_toggles(ui, shown_page, selected);
            widgets::from_right(ui, |ui| {
                backdrop_toggles(ui, context);
                if let Some(selected) = selected {
                    ui.separator();
                    seed_controls(ui, context, selected);
                    self.play_controls(ui, context, selected.name);
                }
            });
        });

        match (shown_page, selected) {
            (Page::OverLife, Some(selected)) => emitters::show(ui, context, selected),
            (Page::Counts, _) => counts::show(ui, context),
            (Page::Gallery, _) | (Page::OverLife, None) => {
                let was_sample_picked = self.gallery.show(ui, context);
                if was_sample_picked {
                    self.page = Page::OverLife;
                }
            }
        }
    }

    fn page_toggles(&mut self, ui: &mut Ui, shown_page: Page, selected: Option<SelectedEffect>) {
        let pages = [
            (Page::OverLife, icons::BEZIER_CURVE, "Over life"),
            (Page::Counts, icons::CHART_LINE, "Counts"),
            (Page::Gallery, icons::IMAGES, "Gallery"),
        ];
        for (page, icon, label) in pages {
            let is_enabled = page != Page::OverLife || selected.is_some();
            let toggle = ui.add_enabled_ui(is_enabled, |ui| widgets::toggle(ui, icon, label, page == shown_page));
            if toggle.inner.clicked() {
                self.page = page;
            }
        }
    }

    fn play_controls(&mut self, ui: &mut Ui, context: &mut PanelContext, effect_name: &str) {
        if widgets::icon_toggle(ui, icons::REPEAT, "Play it again whenever it ends", self.is_looping).clicked() {
            self.is_looping = !self.is_looping;
        }

        let was_clicked = widgets::button(ui, icons::PLAY, "Play the effect").clicked();
        if was_clicked || self.is_replay_due(context, effect_name) {
            self.last_played_tick = context.frame().tick();
            context.request(Action::WorldCommand(Command::PlayEffect {
                effect: effect_name.to_owned(),
                position: None,
                strength: 1.0,
            }));
        }
    }

    /// Whether looping should play an effect again in this frame.
    fn is_replay_due(&self, context: &PanelContext, effect_name: &str) -> bool {
        let simulation = context.simulation;
        let tick = context.frame().tick();
        let mut effects = context.frame().effects();
        let has_ended = effects.any(|effect| effect.name == effect_name && effect.activity == Activity::Dormant);

        // A command replaces the rest of the run, so one is only sent at the end of a live run.
        let is_at_live_end = simulation.is_playing() && simulation.take().is_none() && tick == simulation.shown().end;

        // The shown frame lags behind, so an effect that was just played still looks ended. Give it a second.
        let one_second = u64::from(context.project.scene().tick_rate);
        let was_just_played = (self.last_played_tick..self.last_played_tick + one_second).contains(&tick);

        self.is_looping && has_ended && is_at_live_end && !was_just_played
    }
}

impl<'a> SelectedEffect<'a> {
    fn of(context: &PanelContext<'a>) -> Option<Self> {
        let name = context.selected(ItemKind::Effect)?;
        let effect = context.project.scene().effects.get(name)?;
        Some(Self { name, effect })
    }

    fn path(self) -> ParamPath {
        ItemKind::Effect.path(self.name)
    }
}

/// The toggles that put a plain backdrop behind the viewport's scene. A second click takes it away.
fn backdrop_toggles(ui: &mut Ui, context: &mut PanelContext) {
    let backdrops = [
        (Backdrop::Light, icons::SUN, "Light backdrop"),
        (Backdrop::Dark, icons::MOON, "Dark backdrop"),
    ];
    for (backdrop, icon, label) in backdrops {
        let is_on = context.view_state.backdrop == Some(backdrop);
        if widgets::icon_toggle(ui, icon, label, is_on).clicked() {
            context.view_state.backdrop = if is_on { None } else { Some(backdrop) };
        }
    }
}

fn seed_controls(ui: &mut Ui, context: &mut PanelContext, selected: SelectedEffect) {
    let SelectedEffect { name, effect } = selected;
    let path = selected.path();

    ui.add_enabled_ui(context.project.owns(&path), |ui| {
        if widgets::icon_button(ui, icons::DICE_FIVE, "Roll another seed").clicked() {
            let edit = Edit::set(path.child(key!(Effect.seed)), &next_seed(effect.seed));
            context.edit(format!("Seed of {name}"), edit);
        }
        if widgets::icon_toggle(ui, icons::LOCK_SIMPLE, "Lock the seed", effect.seed_locked).clicked() {
            let edit = Edit::set(path.child(key!(Effect.seed_locked)), &!effect.seed_locked);
            context.edit(format!("Seed lock of {name}"), edit);
        }
    });
}

/// One step of a linear congruential generator. The constants are arbitrary primes, and the modulus keeps seeds short.
fn next_seed(seed: u32) -> u32 {
    ((u64::from(seed) * 7919 + 104_729) % 1_000_003) as u32
}
