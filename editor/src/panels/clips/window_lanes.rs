//! The ruler's lanes for a clip's windows. Each is a bar that is dragged by its ends or as a whole, a frame at a time.

use eframe::egui::{Align2, CursorIcon, Rangef, Rect, Response, Sense, Ui, WidgetInfo, WidgetType};
use feelwright_params::Named;
use feelwright_runtime::animation::ClipWindow;

use super::time_axis::TimeAxis;
use crate::ui::theme;
use crate::util::text::counted;

/// The width in which an end of a bar can be grabbed.
const END_WIDTH: f32 = 8.0;

/// What the pointer has asked for in the lanes.
#[derive(Default)]
pub struct WindowRequests {
    pub seek_to: Option<f32>,
    /// The name of a window that was clicked.
    pub clicked: Option<String>,
}

/// Shows a lane for each window, from `first_lane` down, and edits the windows as they are dragged and removed.
pub fn show(ui: &Ui, axis: &TimeAxis, first_lane: Rect, windows: &mut Named<ClipWindow>) -> WindowRequests {
    let mut requests = WindowRequests::default();
    let mut kept = Named::default();
    let mut lane = first_lane;

    for (name, window) in windows.iter() {
        let mut window = window.clone();
        let bar = show_bar(ui, axis, lane, name, &mut window, &mut requests.seek_to);
        if bar.clicked() {
            requests.clicked = Some(name.to_owned());
        }
        if !bar.secondary_clicked() {
            kept.insert(name, window);
        }
        lane = lane.translate([0.0, lane.height()].into());
    }

    *windows = kept;
    requests
}

fn show_bar(
    ui: &Ui,
    axis: &TimeAxis,
    lane: Rect,
    name: &str,
    window: &mut ClipWindow,
    seek_to: &mut Option<f32>,
) -> Response {
    let [start, end] = [window.start, window.end.min(axis.duration())].map(|time| axis.frame_at(time));
    let last_frame = axis.frame_at(axis.duration());
    let bar_range = Rangef::new(axis.x_at(window.start), axis.x_at(window.end.min(axis.duration())));
    let sense = |label: String, range: Rangef| {
        let rect = Rect::from_x_y_ranges(range, lane.y_range().shrink(3.0)).intersect(lane);
        let response = ui.interact(rect, ui.id().with(&label), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, &label));
        response
    };
    let dragged_frame = |response: &Response| {
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged())?;
        Some(axis.frame_at(axis.time_at(pointer.x)))
    };

    // The whole bar keeps its length, and the frame of it that was grabbed stays under the pointer.
    let bar = sense(format!("Window {name}"), bar_range);
    if let Some(frame) = dragged_frame(&bar) {
        let pressed_at = ui.input(|input| input.pointer.press_origin());
        let pressed_frame = pressed_at.map_or(frame, |pointer| axis.frame_at(axis.time_at(pointer.x)));
        let grabbed = ui.data_mut(|data| *data.get_temp_mut_or(bar.id, pressed_frame - start));
        let new_start = (frame - grabbed).clamp(0.0, (last_frame - (end - start).max(1.0)).max(0.0));
        if new_start != start {
            window.start = axis.time_of(new_start);
            window.end = axis.time_of(new_start + (end - start).max(1.0));
        }
        *seek_to = Some(window.start);
    } else {
        ui.data_mut(|data| data.remove::<f32>(bar.id));
    }

    // An end stays at least a frame from the other.
    let around = |x: f32| Rangef::point(x).expand(END_WIDTH / 2.0);
    let start_handle =
        sense(format!("Start of {name}"), around(bar_range.min)).on_hover_cursor(CursorIcon::ResizeHorizontal);
    if let Some(frame) = dragged_frame(&start_handle) {
        window.start = axis.time_of(frame.min(end - 1.0).max(0.0));
        *seek_to = Some(window.start);
    }
    let end_handle =
        sense(format!("End of {name}"), around(bar_range.max)).on_hover_cursor(CursorIcon::ResizeHorizontal);
    if let Some(frame) = dragged_frame(&end_handle) {
        window.end = axis.time_of(frame.max(start + 1.0));
        *seek_to = Some(window.end);
    }

    let colors = theme::colors();
    let frames = counted((end - start) as usize, "frame");
    let painter = ui.painter_at(lane);
    let rect = Rect::from_x_y_ranges(bar_range, lane.y_range().shrink(4.0));
    painter.rect_filled(rect, 2, colors.series[3]);
    painter.text(
        rect.right_center() + [END_WIDTH, 0.0].into(),
        Align2::LEFT_CENTER,
        &frames,
        theme::small_font(),
        colors.text,
    );
    bar.on_hover_text(format!(
        "{name} opens after frame {start}, for {frames}. Click to edit it, and right-click to remove it."
    ))
}
