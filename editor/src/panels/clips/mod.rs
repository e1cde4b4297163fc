//! The Clips tab, in which one clip is played by itself, scrubbed, trimmed, and given markers and windows.

mod bake_cache;
mod list;
mod preview;
mod ruler;
mod time_axis;
mod window_lanes;

use bake_cache::{BakeCache, OpenClip};
use eframe::egui::{Panel, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::animation::{BakedClip, ClipEvent, ClipSettings, ClipWindow, PlayDirection};
use glam::Vec3;
pub use list::{ClipList, DraggedClip};
use ruler::RulerView;
use time_axis::Zoom;

use super::graph::{NO_CHARACTER, Subject};
use crate::document::{Change, Edit, ItemKind};
use crate::ui::{Action, PanelContext, UiCommand, theme, widgets};
use crate::util::with;

/// How many frames a new window is open for.
const NEW_WINDOW_FRAMES: f32 = 6.0;

/// The Clips tab.
#[derive(Default)]
pub struct ClipView {
    list: ClipList,
    /// The name of the open clip. It is empty until one is chosen.
    clip_name: String,
    playhead: Playhead,
    zoom: Zoom,
    bake_cache: BakeCache,
    /// The commands whose keys were pressed since the clip was last shown.
    pending_commands: Vec<UiCommand>,
}

impl ClipView {
    /// Takes over a command that plays or steps, to carry it out on the clip. Returns whether it is such a command.
    pub fn take_command(&mut self, command: &UiCommand) -> bool {
        let is_transport = matches!(
            command,
            UiCommand::PlayOrPause | UiCommand::Step | UiCommand::StepBack | UiCommand::Restart
        );
        if is_transport {
            self.pending_commands.push(command.clone());
        }
        is_transport
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some(subject) = &Subject::of(context) else {
            widgets::hint(ui, NO_CHARACTER);
            return;
        };
        self.choose_clip(ui, context, subject);

        let Some(library) = context.project.clip_library(subject.character) else {
            widgets::hint(ui, "Mend the character's problems first.");
            return;
        };
        let name = &self.clip_name;
        let Some(clip) = self.bake_cache.get_or_bake(library, subject.graph, name) else {
            widgets::hint(ui, "Choose a clip to scrub, trim and mark it.");
            return;
        };

        // A graph has settings only for the clips that have been edited. The controls work on a copy.
        let path = ItemKind::Clip.path_in(&subject.path, name);
        let settings = subject.graph.clips.get(name).cloned().unwrap_or_default();
        let mut edited = settings.clone();

        let tick_rate = context.project.scene().tick_rate as f32;
        let playhead = &mut self.playhead;
        for command in self.pending_commands.drain(..) {
            playhead.obey(&command, &clip.baked, &settings, tick_rate);
        }
        if playhead.is_playing {
            playhead.advance(ui.input(|input| input.stable_dt), &clip.baked, &settings);
            ui.ctx().request_repaint();
        }

        widgets::toolbar(ui, |ui| {
            playhead.show_play_button(ui, &clip.baked, &settings);
            show_edit_buttons(ui, clip, playhead.time, tick_rate, &mut edited);

            // The inspector can show the settings only once the graph has an entry for them.
            let settings_button = widgets::button(ui, icons::GEAR_SIX, "Settings")
                .on_hover_text("Show this clip's root motion, event names and other settings in the inspector.");
            if settings_button.clicked() {
                context.request(store_settings("Add", &path, &settings));
            }
        });
        show_readout(ui, context, subject, name, clip, playhead.time);

        // Scrubbing, or dragging a marker, pauses the clip there.
        let view = RulerView {
            duration: clip.baked.untrimmed(),
            tick_rate,
            playhead_time: playhead.time,
            zoom: &mut self.zoom,
        };
        let ruler = theme::panel().show(ui, |ui| ruler::show(ui, &mut edited, view)).inner;
        if let Some(window) = ruler.clicked {
            context.select(ItemKind::Window.path_in(&path, &window));
        }
        if let Some(time) = ruler.seek_to {
            playhead.time = time;
            playhead.is_playing = false;
        }

        if edited != settings {
            context.request(store_settings("Mark", &path, &edited));
        }
        context.requests.preview = preview::build(context, subject, name, &clip.baked, &settings, playhead.time);
        context.requests.is_clip_in_view = true;
    }

    /// Shows the list of clips, and opens one that is clicked there or has been selected elsewhere.
    fn choose_clip(&mut self, ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
        let clicked = Panel::left("clips")
            .default_size(220.0)
            .size_range(160.0..=400.0)
            .frame(theme::panel())
            .show(ui, |ui| self.list.show(ui, context, subject, Some(&self.clip_name)))
            .inner;
        let newly_selected = context.selected(ItemKind::Clip).filter(|name| *name != self.clip_name);

        if let Some(name) = clicked.as_deref().or(newly_selected) {
            context.select(ItemKind::Clip.path_in(&subject.path, name));
            self.clip_name = name.to_owned();
            self.playhead.time = 0.0;
            self.zoom = Zoom::default();
        }
    }
}

/// Where the open clip has got to. It runs in real time, apart from the simulation.
#[derive(Default)]
struct Playhead {
    /// The seconds from the start of the untrimmed clip.
    time: f32,
    is_playing: bool,
    is_backwards: bool,
}

impl Playhead {
    /// Plays on within the trim. At its end, a ping-pong turns back, a looped clip starts again and any other stops.
    fn advance(&mut self, seconds: f32, clip: &BakedClip, settings: &ClipSettings) {
        let [start, end] = clip.span();
        let is_ping_pong = settings.direction == PlayDirection::PingPong;
        self.is_backwards = if is_ping_pong {
            self.is_backwards || self.time >= end
        } else {
            settings.direction == PlayDirection::Backwards
        };
        self.time += if self.is_backwards { -seconds } else { seconds };

        let is_over = if self.is_backwards {
            self.time <= start
        } else {
            self.time >= end && !is_ping_pong
        };
        self.time = self.time.clamp(start, end);
        if is_over && settings.looped {
            self.rewind(clip, settings);
        }
        self.is_playing = settings.looped || !is_over;
    }

    fn rewind(&mut self, clip: &BakedClip, settings: &ClipSettings) {
        let [start, end] = clip.span();
        self.is_backwards = settings.direction == PlayDirection::Backwards;
        self.time = if self.is_backwards { end } else { start };
    }

    fn show_play_button(&mut self, ui: &mut Ui, clip: &BakedClip, settings: &ClipSettings) {
        let button = if self.is_playing {
            widgets::icon_button(ui, icons::PAUSE, "Pause the clip")
        } else {
            widgets::icon_button(ui, icons::PLAY, "Play the clip")
        };

        if button.clicked() {
            self.play_or_pause(clip, settings);
        }
    }

    fn play_or_pause(&mut self, clip: &BakedClip, settings: &ClipSettings) {
        self.is_playing = !self.is_playing;

        // A clip that has played to its end is rewound.
        let [start, end] = clip.span();
        let is_at_end = if self.is_backwards {
            self.time <= start
        } else {
            self.time >= end
        };
        if is_at_end {
            self.rewind(clip, settings);
        }
    }

    /// Does to the clip what a command would do to the run. A step goes to the next frame, which is one of the scene's ticks.
    fn obey(&mut self, command: &UiCommand, clip: &BakedClip, settings: &ClipSettings, tick_rate: f32) {
        if *command == UiCommand::PlayOrPause {
            self.play_or_pause(clip, settings);
        } else if *command == UiCommand::Restart {
            self.rewind(clip, settings);
        } else {
            let step = if *command == UiCommand::Step { 1.0 } else { -1.0 };
            let frame = (self.time * tick_rate).round() + step;
            self.time = (frame / tick_rate).clamp(0.0, clip.untrimmed());
            self.is_playing = false;
        }
    }
}

/// The buttons that loop the clip, add an event or a window at the playhead's time, and mark the footfalls.
fn show_edit_buttons(ui: &mut Ui, clip: &OpenClip, time: f32, tick_rate: f32, settings: &mut ClipSettings) {
    if widgets::toggle(ui, icons::REPEAT, "Loop", settings.looped).clicked() {
        settings.looped = !settings.looped;
    }

    if widgets::button(ui, icons::FLAG_PENNANT, "Add an event").clicked() {
        let time = ruler::round_to_milliseconds(time);
        settings.events.push(with!(ClipEvent { time: time }));
    }

    if widgets::button(ui, icons::BRACKETS_SQUARE, "Add a window").clicked() {
        add_window(
            settings,
            time.min(clip.baked.untrimmed() - 1.0 / tick_rate).max(0.0),
            tick_rate,
        );
    }

    let footfalls = &clip.gait.feet;
    let detect_button = ui
        .add_enabled_ui(!footfalls.is_empty(), |ui| {
            widgets::button(ui, icons::FOOTPRINTS, "Detect feet")
        })
        .inner
        .on_disabled_hover_text("No footfalls were found, because this clip's feet do not take turns to plant.");
    if detect_button.clicked() {
        settings.feet.clone_from(footfalls);
    }
}

/// Adds a window at the frame that a time is in. Its name is the first of the usual ones that is free.
fn add_window(settings: &mut ClipSettings, time: f32, tick_rate: f32) {
    let usual = ["active", "cancel"].map(str::to_owned);
    let mut names = usual.into_iter().chain((3..).map(|number| format!("window {number}")));
    let name = names
        .find(|name| settings.windows.get(name).is_none())
        .unwrap_or_default();

    let frame = (time * tick_rate).round();
    let window = with!(ClipWindow {
        start: frame / tick_rate,
        end: (frame + NEW_WINDOW_FRAMES) / tick_rate
    });
    settings.windows.insert(name, window);
}

/// The row with the clip's name, the playhead's time, and the ground speed at which the feet do not slide.
fn show_readout(ui: &mut Ui, context: &PanelContext, subject: &Subject, name: &str, clip: &OpenClip, time: f32) {
    // The gait is measured in the model's units, which the character's scale turns into metres.
    let character = context.project.scene().characters.get(subject.character);
    let scale = character.map_or(1.0, |character| character.scale);
    let ground_speed = Vec3::from(clip.gait.velocity).length() * scale;

    widgets::toolbar(ui, |ui| {
        ui.label(theme::strong(name));
        ui.label(format!("{time:.2} s of {:.2} s", clip.baked.untrimmed()));
        let tick_rate = context.project.scene().tick_rate as f32;
        ui.label(format!(
            "Frame {:.0} of {:.0}",
            time * tick_rate,
            clip.baked.untrimmed() * tick_rate
        ));
        ui.label(theme::faint(format!("Its feet plant at {ground_speed:.2} m/s")));
    });

    if let Some(error) = clip.error {
        let slide = match error.foot_slide {
            Some(slide) => format!("Foot slide {:.1} cm a plant", slide * scale * 100.0),
            None => "No foot is planted".to_owned(),
        };
        widgets::toolbar(ui, |ui| {
            ui.label(theme::faint("Against its source, which is the stick figure:"));
            ui.label(format!("Limb error {:.1}°", error.limb_angle));
            ui.label(slide);
        });
    }
}

/// The action that writes a clip's settings into the graph and selects them. `verb` begins the undo step's label.
fn store_settings(verb: &str, path: &ParamPath, settings: &ClipSettings) -> Action {
    let change = Change::new(format!("{verb} {}", path.name()), Edit::set(path.clone(), settings));
    Action::Create(change, path.clone())
}
