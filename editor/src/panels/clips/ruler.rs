//! The ruler along a clip, which counts its frames. Its trim, its events and its footfalls are markers to drag.

use eframe::egui::{Align2, Color32, Pos2, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use feelwright_params::Span;
use feelwright_runtime::animation::{ClipEvent, ClipSettings, Foot, Footfall};

use super::time_axis::{TimeAxis, Zoom};
use super::window_lanes::{self, WindowRequests};
use crate::ui::theme;
use crate::util::with;

const LANE_HEIGHT: f32 = 24.0;

/// The height of the strip that counts the frames.
const FRAMES_HEIGHT: f32 = 18.0;

/// The width of the column of lane names.
const NAME_WIDTH: f32 = 70.0;

/// The width in which a marker can be grabbed. It is drawn narrower.
const MARKER_WIDTH: f32 = 14.0;

/// The room before the clip's start and after its end, so that a marker there is inside the ruler.
const END_MARGIN: f32 = 8.0;

/// A row of the ruler. They are listed from the top down.
#[derive(Clone, Copy)]
enum Lane {
    Trim,
    Events,
    LeftFoot,
    RightFoot,
}

impl Lane {
    const ALL: [Self; 4] = [Self::Trim, Self::Events, Self::LeftFoot, Self::RightFoot];

    fn of_foot(foot: Foot) -> Self {
        if foot == Foot::Left {
            Self::LeftFoot
        } else {
            Self::RightFoot
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Trim => "Trim",
            Self::Events => "Events",
            Self::LeftFoot => "Left foot",
            Self::RightFoot => "Right foot",
        }
    }

    fn marker_color(self) -> Color32 {
        let colors = theme::colors();
        match self {
            Self::Trim => colors.text,
            Self::Events => colors.series[0],
            Self::LeftFoot => colors.series[1],
            Self::RightFoot => colors.series[2],
        }
    }
}

pub fn round_to_milliseconds(seconds: f32) -> f32 {
    (seconds * 1e3).round() / 1e3
}

/// What the ruler shows of a clip, besides its settings.
pub struct RulerView<'a> {
    /// The length of the untrimmed clip.
    pub duration: f32,
    pub tick_rate: f32,
    pub playhead_time: f32,
    pub zoom: &'a mut Zoom,
}

/// Shows the ruler, and edits the settings as its markers and its windows are dragged, added and removed.
///
/// It asks to move the playhead while the ruler is pressed or something on it is dragged.
pub fn show(ui: &mut Ui, settings: &mut ClipSettings, view: RulerView) -> WindowRequests {
    let RulerView {
        duration,
        tick_rate,
        playhead_time,
        zoom,
    } = view;
    let lane_count = Lane::ALL.len() + settings.windows.len();
    let (_, whole_rect) = ui.allocate_space(vec2(
        ui.available_width(),
        FRAMES_HEIGHT + LANE_HEIGHT * lane_count as f32,
    ));
    let with_frames = whole_rect.with_min_x(whole_rect.left() + NAME_WIDTH);
    let (frames_rect, rect) = with_frames.split_top_bottom_at_y(with_frames.top() + FRAMES_HEIGHT);

    let response = ui.interact(with_frames, ui.id().with("ruler"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Clip ruler"));
    let screen = rect.x_range().shrink(END_MARGIN);
    zoom.follow_wheel(ui, &response, screen, duration * tick_rate);
    let mut ruler = Ruler {
        ui,
        rect,
        axis: TimeAxis::new(screen, *zoom, duration, tick_rate),
        duration,
        seek_to: None,
    };

    // Pressing the background scrubs, and a double click on a foot's lane adds a footfall.
    if let Some(pointer) = response.interact_pointer_pos() {
        ruler.seek_to = Some(ruler.time_at(pointer.x));
        if response.double_clicked() {
            ruler.add_footfall(pointer, &mut settings.feet);
        }
    }

    // The markers are added after the background, so that they get the pointer first.
    ruler.paint_lanes(
        whole_rect.left(),
        ruler.span_of(settings.trim),
        settings.windows.names(),
    );
    ruler.axis.paint_frames(ui, frames_rect);
    ruler.show_trim(&mut settings.trim);
    ruler.show_events(&mut settings.events);
    ruler.show_footfalls(&mut settings.feet);
    let first_window_lane = Rect::from_min_size(
        rect.min + vec2(0.0, LANE_HEIGHT * Lane::ALL.len() as f32),
        vec2(rect.width(), LANE_HEIGHT),
    );
    let mut requests = window_lanes::show(ui, &ruler.axis, first_window_lane, &mut settings.windows);

    let playhead_x = ruler.x_at(playhead_time.min(duration));
    ui.painter_at(with_frames)
        .vline(playhead_x, with_frames.y_range(), (2.0, theme::colors().accent));
    requests.seek_to = requests.seek_to.or(ruler.seek_to);
    requests
}

/// The ruler while it is drawn for one frame.
struct Ruler<'a> {
    ui: &'a Ui,
    /// The lanes, without their names.
    rect: Rect,
    axis: TimeAxis,
    duration: f32,
    /// The time that the pointer has asked for in this frame.
    seek_to: Option<f32>,
}

/// What is to become of a marker after this frame.
#[derive(PartialEq)]
enum MarkerFate {
    Keep,
    Remove,
}

impl Ruler<'_> {
    fn x_at(&self, time: f32) -> f32 {
        self.axis.x_at(time)
    }

    fn time_at(&self, x: f32) -> f32 {
        round_to_milliseconds(self.axis.time_at(x)).min(self.duration)
    }

    /// The screen y of the middle of a lane.
    fn y_of(&self, lane: Lane) -> f32 {
        self.rect.top() + LANE_HEIGHT * (f32::from(lane as u8) + 0.5)
    }

    /// The part of the clip that a trim keeps, which is all of it if there is no trim.
    fn span_of(&self, trim: Option<Span>) -> Span {
        trim.unwrap_or(Span(0.0, self.duration))
    }

    /// Paints the background, lighter within the trim, and each lane's name and lower edge.
    fn paint_lanes<'w>(&self, names_x: f32, Span(start, end): Span, windows: impl Iterator<Item = &'w str>) {
        let colors = theme::colors();
        let painter = self.ui.painter();
        let kept_range = self.x_at(start)..=self.x_at(end.min(self.duration));
        painter.rect_filled(self.rect, theme::RADIUS, colors.deep);
        painter.rect_filled(
            Rect::from_x_y_ranges(kept_range, self.rect.y_range()).intersect(self.rect),
            0,
            colors.field,
        );

        let names_rect = Rect::from_x_y_ranges(names_x..=self.rect.left() - theme::GAP, self.rect.y_range());
        for (row, name) in Lane::ALL.map(Lane::name).into_iter().chain(windows).enumerate() {
            let y = self.rect.top() + LANE_HEIGHT * (row as f32 + 0.5);
            painter.with_clip_rect(names_rect).text(
                pos2(names_x, y),
                Align2::LEFT_CENTER,
                name,
                theme::body_font(),
                colors.text,
            );
            painter.hline(self.rect.x_range(), y + LANE_HEIGHT / 2.0, (1.0, colors.panel));
        }
    }

    /// Adds a footfall at the pointer, if that is on a foot's lane.
    fn add_footfall(&self, pointer: Pos2, footfalls: &mut Vec<Footfall>) {
        for foot in [Foot::Left, Foot::Right] {
            let is_on_lane = (pointer.y - self.y_of(Lane::of_foot(foot))).abs() < LANE_HEIGHT / 2.0;
            if is_on_lane {
                let time = self.time_at(pointer.x);
                footfalls.push(with!(Footfall { foot: foot, time: time }));
            }
        }
    }

    fn show_trim(&mut self, trim: &mut Option<Span>) {
        let before = self.span_of(*trim);
        let Span(mut start, mut end) = before;
        let start_fate = self.show_marker("Start of the trim", Lane::Trim, &mut start);
        let end_fate = self.show_marker("End of the trim", Lane::Trim, &mut end);

        // Removing either end removes the trim, and so does dragging both out to the clip's own ends. An end cannot be
        // dragged past the other.
        if start_fate == MarkerFate::Remove || end_fate == MarkerFate::Remove {
            *trim = None;
        } else if Span(start, end) != before && start < end {
            let cuts_something = start > 0.0 || end < self.duration;
            *trim = cuts_something.then_some(Span(start, end));
        }
    }

    fn show_events(&mut self, events: &mut Vec<ClipEvent>) {
        let mut number = 0;
        events.retain_mut(|event| {
            self.ui.painter_at(self.rect).text(
                pos2(self.x_at(event.time) + MARKER_WIDTH / 2.0, self.y_of(Lane::Events)),
                Align2::LEFT_CENTER,
                &event.name,
                theme::small_font(),
                theme::colors().text,
            );

            number += 1;
            self.show_marker(&format!("Event {number}"), Lane::Events, &mut event.time) == MarkerFate::Keep
        });
    }

    fn show_footfalls(&mut self, footfalls: &mut Vec<Footfall>) {
        let mut number = 0;
        footfalls.retain_mut(|footfall| {
            number += 1;
            let lane = Lane::of_foot(footfall.foot);
            self.show_marker(&format!("Footfall {number}"), lane, &mut footfall.time) == MarkerFate::Keep
        });
    }

    /// Shows a marker. Dragging it changes its time and takes the playhead along, and a right click removes it.
    fn show_marker(&mut self, label: &str, lane: Lane, time: &mut f32) -> MarkerFate {
        // A marker beyond the clip's end is shown at the end, where it can be reached.
        let center = pos2(self.x_at(time.min(self.duration)), self.y_of(lane));
        let rect = Rect::from_center_size(center, vec2(MARKER_WIDTH, LANE_HEIGHT - 6.0));
        let rect = rect.intersect(self.rect);
        let response = self
            .ui
            .interact(rect, self.ui.id().with(label), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, label));

        if response.dragged()
            && let Some(pointer) = response.interact_pointer_pos()
        {
            *time = self.time_at(pointer.x);
            self.seek_to = Some(*time);
        }

        let inset = vec2(if response.hovered() { 3.0 } else { 4.0 }, 2.0);
        if rect.is_positive() {
            self.ui
                .painter()
                .rect_filled(rect.shrink2(inset), 2, lane.marker_color());
        }

        let response = response.on_hover_text(format!("{label} is at {time} s. Right-click to remove it."));
        if response.secondary_clicked() {
            MarkerFate::Remove
        } else {
            MarkerFate::Keep
        }
    }
}
