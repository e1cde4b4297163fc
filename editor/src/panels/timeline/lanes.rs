//! The lanes under the ruler, in a group for each character and one for the scene. A click or a drag on them seeks.

use eframe::egui::{Label, Rect, Response, ScrollArea, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icons;
use feelwright_runtime::Character;

use super::input_lane::{self, InputLane};
use super::rows::{Lane, RunLog};
use super::segments::{self, Segment};
use super::time_scale::TimeScale;
use super::{NAME_WIDTH, Timeline, editing, ruler};
use crate::document::take::{Control, Hold};
use crate::panels::compare::ghost::first_difference;
use crate::ui::{Action, PanelContext, theme, widgets};

const LANE_HEIGHT: f32 = 15.0;

/// The distance from the top of one lane to the top of the next.
const LANE_PITCH: f32 = LANE_HEIGHT + 1.0;

/// A click within this many points of a segment's start goes to that start.
const SNAP_DISTANCE: f32 = 6.0;

/// One row: the room for its name, and its track along the time.
pub struct LaneRow {
    pub name: Rect,
    pub track: Rect,
    /// The response of the track's background.
    pub response: Response,
}

impl LaneRow {
    /// Takes the room for the next row. `id` must stay the same for as long as the row is the same one.
    fn next(ui: &mut Ui, id: impl std::hash::Hash + std::fmt::Debug) -> Self {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), LANE_PITCH));
        let rect = rect.with_max_y(rect.top() + LANE_HEIGHT);
        let (name, track) = rect.split_left_right_at_x(rect.left() + NAME_WIDTH);
        let response = ui.interact(track, ui.id().with(id), Sense::CLICK | Sense::DRAG);
        Self { name, track, response }
    }

    /// The next row, with a lane's name and background.
    pub fn named(ui: &mut Ui, owner: &str, name: &str) -> Self {
        let row = Self::next(ui, (owner, name));
        let name_rect = row.name.with_min_x(row.name.left() + theme::INDENT + theme::GAP);
        widgets::strip(ui, name_rect).add(Label::new(theme::faint(name).small()).truncate());
        ui.painter().rect_filled(row.track, 2, theme::colors().deep);
        row
    }

    /// Scrubs. A segment may be only a few points wide, so a click snaps to the start of one.
    pub fn seek(&self, ui: &Ui, context: &mut PanelContext, segments: &[Segment], scale: TimeScale) {
        let clicked_at = self.response.interact_pointer_pos().filter(|_| self.response.clicked());
        let snapped = clicked_at.and_then(|pointer| {
            let distance_to = |tick: &u64| (scale.x_of(*tick) - pointer.x).abs();
            let starts = segments.iter().map(|segment| segment.start);
            let nearest = starts.min_by(|one, other| distance_to(one).total_cmp(&distance_to(other)));
            nearest.filter(|tick| distance_to(tick) <= SNAP_DISTANCE)
        });
        match snapped {
            Some(tick) => context.request(Action::Seek(tick)),
            None => ruler::scrub(ui, context, &self.response, scale),
        }
    }
}

impl Timeline {
    pub(super) fn show_lanes(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        scale: TimeScale,
        characters: &[String],
    ) {
        let tracks = ui.max_rect().with_min_x(ui.max_rect().left() + NAME_WIDTH);
        let run = RunLog {
            scene: context.simulation.settings().scene(),
            log: context.event_log(),
            end: context.simulation.end(),
        };

        // The wheel zooms, so the bar must show that there are more lanes to scroll to.
        ui.spacing_mut().scroll.dormant_handle_opacity = 1.0;
        ScrollArea::vertical()
            .id_salt("lanes")
            .auto_shrink(false)
            .show(ui, |ui| {
                for name in characters {
                    if let Some(character) =
                        run.log
                            .authored_character(run.scene, context.simulation.played_take(), name)
                    {
                        self.show_character(ui, context, scale, run, name, character);
                    }
                }
                if self.group_heading(ui, context, None).1 {
                    for lane in self.inputs.command_lanes(context).into_iter().chain(run.scene_lanes()) {
                        show_lane(ui, context, "", &lane, scale);
                    }
                }
            });

        // Across all the lanes, mark where the run leaves its ghost, and the cursor.
        let painter = ui.painter_at(tracks);
        if let Some(tick) = first_difference(context) {
            painter.vline(scale.x_of(tick), tracks.y_range(), (1.0, theme::colors().ghost));
        }
        let cursor = scale.x_of(context.simulation.cursor());
        painter.vline(cursor, tracks.y_range(), (1.0, theme::colors().bright));
    }

    fn show_character(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        scale: TimeScale,
        run: RunLog,
        name: &str,
        character: &Character,
    ) {
        // A folded group shows its states, and an open one its pins.
        let (heading, is_open) = self.group_heading(ui, context, Some(name));
        if !is_open {
            if ui.is_rect_visible(heading.track) {
                let states = run.states(name, None);
                segments::show(ui, &states, heading.track, scale);
                heading.seek(ui, context, &states, scale);
            }
            return;
        }
        heading.seek(ui, context, &[], scale);
        input_lane::show_pins(ui, context, &mut self.editor, name, heading.track, scale);
        self.add_menu(ui, context, name, heading.name);

        let presses = self.inputs.presses(context, name);
        for (control, holds) in self.inputs.holds(context, name).iter() {
            let lane = InputLane {
                character: name,
                control,
                holds,
                presses: presses.get(control).map_or(&[], Vec::as_slice),
                scale,
            };
            ui.push_id((name, control), |ui| lane.show(ui, context, &mut self.editor));
        }
        for lane in run.character_lanes(name, character) {
            show_lane(ui, context, name, &lane, scale);
        }
    }

    /// The heading of a character's lanes, or with `None` of the scene's. Returns whether the group is open, too.
    fn group_heading(&mut self, ui: &mut Ui, context: &PanelContext, character: Option<&str>) -> (LaneRow, bool) {
        let row = LaneRow::next(ui, ("heading", character));
        let is_open = self.is_open(context, character);
        let title = character.unwrap_or("Scene");

        let title_rect = row.name.with_max_x(row.name.right() - theme::CONTROL);
        let mut strip = widgets::strip(ui, title_rect);
        let caret = if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
        strip.label(theme::icon(caret).size(11.0));
        strip.add(Label::new(theme::strong(title).size(11.0)).truncate());

        let toggle = ui.interact(title_rect, row.response.id.with("fold"), Sense::click());
        if widgets::named(toggle, &format!("Lanes of {title}")).clicked() {
            self.opened.insert(character.map(str::to_owned), !is_open);
        }
        (row, is_open)
    }

    /// The button beside a character's name that adds a press or a stick move at the cursor.
    fn add_menu(&mut self, ui: &mut Ui, context: &mut PanelContext, character: &str, name_rect: Rect) {
        if editing::why_locked(context).is_some() {
            return;
        }
        let rect = Rect::from_min_max(pos2(name_rect.right() - theme::CONTROL, name_rect.top()), name_rect.max);
        let label = format!("Add input for {character} at the cursor");
        let icon = Label::new(theme::icon(icons::PLUS).size(12.0)).sense(Sense::click());
        let button = widgets::named(widgets::strip(ui, rect).add(icon), &label).on_hover_text(label);

        let tick = context.simulation.cursor() as u32;
        widgets::menu(&button, |ui| {
            for (name, _) in context.project.scene().all_buttons().iter() {
                if ui.button(format!("Press {name}")).clicked() {
                    self.editor
                        .add_press(context, character, Control::Button(name.to_owned()), tick);
                    ui.close();
                }
            }
            ui.separator();
            for (octant, direction) in Hold::DIRECTIONS.into_iter().enumerate() {
                if ui.button(format!("Push the stick {direction}")).clicked() {
                    self.editor.add_push(context, character, Hold::stick_in(octant), tick);
                    ui.close();
                }
            }
        });
    }
}

fn show_lane(ui: &mut Ui, context: &mut PanelContext, owner: &str, lane: &Lane, scale: TimeScale) {
    let row = LaneRow::named(ui, owner, &lane.name);
    segments::show(ui, &lane.segments, row.track, scale);
    row.seek(ui, context, &lane.segments, scale);
}
