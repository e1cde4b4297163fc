//! The lane of one button or of the stick, whose holds can be picked and dragged, with its leniency and its pins.

use eframe::egui::{
    Align2, Color32, CursorIcon, PointerButton, Rect, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use egui_phosphor::regular as icons;

use super::card::describe_anchor;
use super::editing::{self, Picked, PickedHold, TakeEditor};
use super::lanes::LaneRow;
use super::segments::Segment;
use super::time_scale::TimeScale;
use crate::analysis::{PressTiming, PressTimings, window_ticks};
use crate::document::take::{Control, Grip, Hold};
use crate::playback::presses::JudgedPress;
use crate::ui::{Action, PanelContext, theme};
use crate::util::text::counted;

/// A drag that starts this many points from an end of a hold, or just outside it, moves only that end.
const GRIP_WIDTH: f32 = 4.0;

/// A hold narrower than this has no room for grips inside it.
const MIN_GRIPPED_WIDTH: f32 = 4.0 * GRIP_WIDTH;

pub struct InputLane<'a> {
    pub character: &'a str,
    pub control: &'a Control,
    pub holds: &'a [Hold],
    /// What became of each hold, as far as that is known. The stick's have none.
    pub presses: &'a [JudgedPress],
    pub scale: TimeScale,
}

impl InputLane<'_> {
    pub fn show(&self, ui: &mut Ui, context: &mut PanelContext, editor: &mut TakeEditor) {
        self.show_leniency(ui, context);

        let row = LaneRow::named(ui, self.character, self.control.name());
        row.seek(ui, context, &[], self.scale);
        let label = format!("Lane {} of {}", self.control.name(), self.character);
        row.response
            .widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, &label));
        if row.response.double_clicked()
            && let Some(pointer) = row.response.interact_pointer_pos()
        {
            self.add_at(context, editor, self.scale.tick_at(pointer.x) as u32);
        } else if row.response.clicked() {
            editor.picked = None;
        }

        // Skip what would add less than a point to the picture, so that a crowded lane stays cheap to draw.
        let shown = self.scale.shown_ticks();
        let first = self
            .holds
            .partition_point(|hold| hold.end.is_some_and(|end| u64::from(end) < *shown.start()));
        let mut painted_up_to = f32::MIN;
        for (index, hold) in self.holds.iter().enumerate().skip(first) {
            if u64::from(hold.start) > *shown.end() {
                break;
            }
            let right = hold.end.map_or(f32::MAX, |end| self.scale.x_of(end));
            if right >= painted_up_to + 1.0 || self.is_lost(index) {
                painted_up_to = right;
                self.show_hold(ui, context, editor, index, row.track);
            }
        }
    }

    fn is_lost(&self, index: usize) -> bool {
        self.presses.get(index).is_some_and(|press| press.is_lost)
    }

    /// Adds a press, or a push of the stick in the direction that it last had.
    fn add_at(&self, context: &mut PanelContext, editor: &mut TakeEditor, tick: u32) {
        if *self.control != Control::Stick {
            return editor.add_press(context, self.character, self.control.clone(), tick);
        }
        let nearest = self
            .holds
            .iter()
            .rfind(|hold| hold.start <= tick)
            .or(self.holds.first());
        let octant = nearest.and_then(|hold| hold.octant).unwrap_or_default();
        editor.add_push(context, self.character, Hold::stick_in(octant.into()), tick);
    }

    fn show_hold(&self, ui: &Ui, context: &mut PanelContext, editor: &mut TakeEditor, index: usize, track: Rect) {
        let hold = &self.holds[index];
        let colors = theme::colors();
        let start = u64::from(hold.start);
        let direction = hold.octant.map(|octant| Hold::DIRECTIONS[usize::from(octant)]);
        let segment = Segment {
            start,
            end: hold.end.map_or(context.simulation.end().max(start), u64::from),
            text: direction.unwrap_or(self.control.name()).to_owned(),
            color: if self.is_lost(index) {
                colors.lost
            } else {
                colors.accent
            },
        };
        let picked = PickedHold {
            character: self.character.to_owned(),
            control: self.control.clone(),
            index,
        };

        let rect = segment.rect(track, self.scale);
        let painter = ui.painter_at(track);
        segment.paint(&painter, rect, track);
        if self.is_lost(index) {
            painter.rect_stroke(rect, 2, (1.5, colors.lost), StrokeKind::Inside);
        }
        if matches!(&editor.picked, Some(Picked::Hold(known)) if *known == picked) {
            painter.rect_stroke(rect, 2, (1.0, colors.bright), StrokeKind::Inside);
        }

        let mut label = segment.description();
        if self.is_lost(index) {
            label += ", which did nothing";
        }
        let reach = rect.expand2(vec2(GRIP_WIDTH, 0.0)).intersect(track);
        let response = ui.interact(reach, ui.id().with(index), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        let response = response.on_hover_text(label);

        if response.clicked() {
            editor.picked = Some(Picked::Hold(picked));
            context.request(Action::Seek(start));
            return;
        }
        let pointer = ui.input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
        let Some(pointer) = pointer.filter(|_| editing::why_locked(context).is_none()) else {
            return;
        };
        let grip = self.grip_at(rect, pointer.x);
        if response.hovered() {
            let icon = if grip == Grip::Whole {
                CursorIcon::Grab
            } else {
                CursorIcon::ResizeHorizontal
            };
            ui.ctx().set_cursor_icon(icon);
        }
        if response.drag_started_by(PointerButton::Primary) {
            editor.start_drag(context, picked, grip, self.scale.time_at(pointer.x));
        }
    }

    fn grip_at(&self, rect: Rect, x: f32) -> Grip {
        let inset = if rect.width() < MIN_GRIPPED_WIDTH {
            -1.0
        } else {
            GRIP_WIDTH
        };
        if matches!(self.control, Control::Trigger(_)) {
            Grip::Whole
        } else if x > rect.right() - inset {
            Grip::End
        } else if x < rect.left() + inset {
            Grip::Start
        } else {
            Grip::Whole
        }
    }

    /// A row over the lane, if any of its presses has a leniency: the ticks at which each works, over the ghost's.
    fn show_leniency(&self, ui: &mut Ui, context: &mut PanelContext) {
        let all = context.simulation.played_take().leniency.iter();
        let own: Vec<_> = all
            .filter(|(_, leniency)| leniency.character == self.character && leniency.button == self.control.name())
            .collect();
        if own.is_empty() {
            return;
        }

        let row = LaneRow::named(ui, self.character, "Would work");
        row.seek(ui, context, &[], self.scale);
        let colors = theme::colors();
        let tick_rate = context.simulation.settings().scene().tick_rate;
        for (name, leniency) in own {
            let strip = TimingStrip {
                press_x: self.scale.x_of(leniency.tick),
                points_per_second: self.scale.points_per_tick() * tick_rate as f32,
                track: row.track,
            };
            let ghost = timing_of(context.analyses.ghost_timings(), name);
            let (upper, lower) = row.track.split_top_bottom_at_fraction(0.55);
            if let Some(timing) = ghost {
                strip.paint(ui, timing, lower.with_min_y(lower.top() + 1.0), colors.ghost);
            }
            if let Some(timing) = timing_of(context.analyses.timings(), name) {
                let right = strip.paint(ui, timing, if ghost.is_some() { upper } else { row.track }, colors.live);
                let text = counted(window_ticks(timing.window.as_ref()) as usize, "tick");
                let anchor = pos2(right + theme::GAP, row.track.center().y);
                ui.painter_at(row.track)
                    .text(anchor, Align2::LEFT_CENTER, text, theme::small_font(), colors.live);
            }
        }
    }
}

/// A press's timing, if it has been measured.
pub fn timing_of<'a>(timings: Option<&'a PressTimings>, name: &str) -> Option<&'a PressTiming> {
    timings?.get(name)?.as_ref().ok()
}

/// Where a press's timing is drawn. The ghost's press may come at another tick, so each is drawn about its own press.
struct TimingStrip {
    press_x: f32,
    points_per_second: f32,
    track: Rect,
}

impl TimingStrip {
    /// Paints the ticks that were tried, and over them those that work. Returns the X at which the last of those ends.
    fn paint(&self, ui: &Ui, timing: &PressTiming, band: Rect, color: Color32) -> f32 {
        let painter = ui.painter_at(self.track);
        let x_of = |tick: u32| {
            let seconds = (i64::from(tick) - i64::from(timing.press_tick)) as f32 / timing.tick_rate as f32;
            self.press_x + seconds * self.points_per_second
        };

        let tried: Vec<_> = timing.works.iter().collect();
        let mut right = self.press_x;
        for alike in tried.chunk_by(|(_, one), (_, next)| one == next) {
            let (&first, &works) = alike[0];
            let end = x_of(first + alike.len() as u32);
            if works {
                right = end;
            }
            let fill = if works { color } else { theme::colors().field };
            painter.rect_filled(Rect::from_x_y_ranges(x_of(first)..=end, band.y_range()), 0, fill);
        }
        right
    }
}

/// Shows a character's pins along its heading. A click picks one.
pub fn show_pins(
    ui: &Ui,
    context: &mut PanelContext,
    editor: &mut TakeEditor,
    character: &str,
    track: Rect,
    scale: TimeScale,
) {
    let colors = theme::colors();
    let inputs = context.simulation.inputs();
    let pins = context.simulation.played_take().pins.iter().enumerate();
    for (index, pin) in
        pins.filter(|(_, pin)| pin.character == character && scale.shown_ticks().contains(&pin.tick.into()))
    {
        let is_missed = inputs.missed_pins().contains(&pin.tick);
        let color = if editor.picked == Some(Picked::Pin(index)) {
            colors.bright
        } else if is_missed {
            colors.problem
        } else {
            colors.accent
        };
        let center = pos2(scale.x_of(pin.tick), track.center().y);
        let painter = ui.painter_at(track);
        let rect = painter.text(center, Align2::CENTER_CENTER, icons::MAP_PIN, theme::icon_font(), color);

        let label = format!(
            "Pin at tick {}: {}",
            pin.tick,
            describe_anchor(&pin.anchor).to_lowercase()
        );
        let response = ui.interact(rect.intersect(track), ui.id().with(("pin", index)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        if response.on_hover_text(label).clicked() {
            editor.picked = Some(Picked::Pin(index));
            context.request(Action::Seek(pin.tick.into()));
        }
    }
}
