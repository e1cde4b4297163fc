//! The pane for effects: a gallery, each emitter's curves, and counts.

mod counts;
mod gallery;
mod keys;

use eframe::egui::{Button, Panel, ScrollArea, Ui, vec2};
use eframe::egui_wgpu::RenderState;
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_render::Backdrop;
use feelwright_runtime::Command;
use feelwright_runtime::particles::{Activity, Effect};
use gallery::Gallery;
pub use gallery::samples;

use crate::document::{Edit, ItemKind};
use crate::ui::PanelContext;
use crate::ui::{Action, theme, widgets};

#[derive(Clone, Copy, Eq, PartialEq)]
enum Page {
    Life,
    Counts,
    Gallery,
}

pub struct ParticlePane {
    page: Page,
    gallery: Gallery,
    looping: bool,
    /// The tick at which the selected effect was last started from here.
    started: u64,
}

impl ParticlePane {
    pub fn new(gpu: RenderState) -> Self {
        Self {
            page: Page::Life,
            gallery: Gallery::new(gpu),
            looping: true,
            started: 0,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let effect = context
            .selected(ItemKind::Effect)
            .and_then(|name| Some((name, context.project.scene().effects.get(name)?)));
        let page = if effect.is_none() && self.page == Page::Life {
            Page::Gallery
        } else {
            self.page
        };
        widgets::toolbar(ui, |ui| {
            let pages = [
                (Page::Life, icons::BEZIER_CURVE, "Over life"),
                (Page::Counts, icons::CHART_LINE, "Counts"),
                (Page::Gallery, icons::IMAGES, "Gallery"),
            ];
            for (own, glyph, label) in pages {
                let usable = own != Page::Life || effect.is_some();
                if ui
                    .add_enabled_ui(usable, |ui| widgets::toggle(ui, glyph, label, page == own))
                    .inner
                    .clicked()
                {
                    self.page = own;
                }
            }
            widgets::from_right(ui, |ui| {
                for (backdrop, glyph, label) in [
                    (Backdrop::Light, icons::SUN, "Light backdrop"),
                    (Backdrop::Dark, icons::MOON, "Dark backdrop"),
                ] {
                    let on = context.view_state.backdrop == Some(backdrop);
                    if widgets::icon_toggle(ui, glyph, label, on).clicked() {
                        context.view_state.backdrop = (!on).then_some(backdrop);
                    }
                }
                effect.into_iter().for_each(|effect| self.controls(ui, context, effect));
            });
        });
        match (page, effect) {
            (Page::Life, Some(effect)) => life(ui, context, effect),
            (Page::Counts, _) => counts::show(ui, context),
            _ => {
                if self.gallery.show(ui, context) {
                    self.page = Page::Life;
                }
            }
        }
    }

    /// From right to left.
    fn controls(&mut self, ui: &mut Ui, context: &mut PanelContext, (name, effect): (&str, &Effect)) {
        let (path, tick) = (ParamPath::new(["effects", name]), context.frame().tick());
        ui.separator();
        ui.add_enabled_ui(context.project.owns(&path), |ui| {
            if widgets::icon_button(ui, icons::DICE_FIVE, "Roll another seed").clicked() {
                let next = (u64::from(effect.seed) * 7919 + 104_729) % 1_000_003;
                context.edit(format!("Seed of {name}"), Edit::set(path.child("seed"), &(next as u32)));
            }
            if widgets::icon_toggle(ui, icons::LOCK_SIMPLE, "Lock the seed", effect.seed_locked).clicked() {
                context.edit(
                    format!("Seed lock of {name}"),
                    Edit::set(path.child("seed_locked"), &!effect.seed_locked),
                );
            }
        });
        self.looping ^=
            widgets::icon_toggle(ui, icons::REPEAT, "Play it again whenever it ends", self.looping).clicked();
        // The frame that is shown lags behind, and a command in the middle of a run would replace the rest of it.
        let is_over = context
            .frame()
            .effects()
            .any(|it| it.name == name && it.activity == Activity::Dormant)
            && context.simulation.is_playing()
            && context.simulation.take().is_none()
            && tick == context.simulation.shown().end
            && !(self.started..self.started + u64::from(context.project.scene().tick_rate)).contains(&tick);
        if widgets::button(ui, icons::PLAY, "Play the effect").clicked() || self.looping && is_over {
            self.started = tick;
            context.request(Action::WorldCommand(Command::PlayEffect {
                effect: name.to_owned(),
                position: None,
                strength: 1.0,
            }));
        }
    }
}

/// The effect's emitters, and the curves of the one that is selected, or else of the first.
fn life(ui: &mut Ui, context: &mut PanelContext, (name, effect): (&str, &Effect)) {
    let list = ParamPath::new(["effects", name, "emitters"]);
    let current = context.selected(ItemKind::Emitter).or(effect.emitters.names().next());
    Panel::left("emitters")
        .default_size(170.0)
        .size_range(130.0..=400.0)
        .frame(theme::panel())
        .show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                effect
                    .emitters
                    .names()
                    .for_each(|name| emitter_row(ui, context, list.child(name), current == Some(name)));
            });
        });
    match current.and_then(|name| Some((list.child(name), effect.emitters.get(name)?))) {
        Some((path, emitter)) => _ = theme::panel().show(ui, |ui| keys::show(ui, context, &path, emitter)),
        None => widgets::hint(ui, "Add an emitter with the + beside the effect."),
    }
}

fn emitter_row(ui: &mut Ui, context: &mut PanelContext, path: ParamPath, is_current: bool) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL));
    let (name, muted, solo) = (
        path.name(),
        context.view_state.muted.contains(&path),
        context.view_state.solo.as_ref() == Some(&path),
    );
    widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
        if widgets::icon_toggle(ui, icons::EYE_SLASH, &format!("Mute {name}"), muted).clicked() {
            _ = context.view_state.muted.remove(&path) || context.view_state.muted.insert(path.clone());
        }
        if widgets::icon_toggle(ui, icons::TARGET, &format!("Solo {name}"), solo).clicked() {
            context.view_state.solo = (!solo).then(|| path.clone());
        }
        let button = Button::new(name)
            .selected(is_current)
            .frame_when_inactive(is_current)
            .truncate();
        if widgets::named(
            widgets::strip(ui, ui.available_rect_before_wrap()).add(button),
            &format!("Emitter {name}"),
        )
        .clicked()
        {
            context.select(path.clone());
        }
    });
}
