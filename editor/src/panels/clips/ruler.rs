//! A clip's length, with its trim, its events and its footfalls to drag along it.

use eframe::egui::{Align2, Color32, Rect, Sense, Ui, WidgetInfo, WidgetType, lerp, pos2, vec2};
use feelwright_params::Span;
use feelwright_runtime::animation::{ClipSettings, Foot, Footfall};

use crate::ui::theme;
use crate::util::with;

const LANES: [&str; 4] = ["Trim", "Events", "Left foot", "Right foot"];
const LANE: f32 = 32.0;

/// To the millisecond.
pub fn rounded(seconds: f32) -> f32 {
    (seconds * 1e3).round() / 1e3
}

/// Returns the time to go to, if the ruler or a marker was dragged.
pub fn show(ui: &mut Ui, settings: &mut ClipSettings, duration: f32, time: f32) -> Option<f32> {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), LANE * LANES.len() as f32));
    let (rect, painter) = (whole.with_min_x(whole.left() + 70.0), ui.painter().clone());
    let track = rect.x_range().shrink(8.0);
    let (x, y) = (
        |time: f32| lerp(track, time / duration.max(1e-6)),
        |lane: u8| rect.top() + LANE * (f32::from(lane) + 0.5),
    );
    let time_at = |x: f32| rounded((x - track.min) / track.span() * duration).clamp(0.0, duration);
    let response = ui.interact(rect, ui.id().with("ruler"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Clip ruler"));
    let mut sought = response.interact_pointer_pos().map(|pointer| time_at(pointer.x));
    let Span(mut start, mut end) = settings.trim.unwrap_or(Span(0.0, duration));
    painter.rect_filled(rect, theme::RADIUS, theme::colors().deep);
    painter.rect_filled(
        Rect::from_x_y_ranges(x(start)..=x(end.min(duration)), rect.y_range()),
        0,
        theme::colors().field,
    );
    for (lane, name) in (0..).zip(LANES) {
        painter.text(
            pos2(whole.left(), y(lane)),
            Align2::LEFT_CENTER,
            name,
            theme::body_font(),
            theme::colors().text,
        );
        painter.hline(rect.x_range(), y(lane) + LANE / 2.0, (1.0, theme::colors().panel));
    }
    // A double click on a foot's lane adds a footfall.
    let clicked = response.interact_pointer_pos().filter(|_| response.double_clicked());
    for (lane, foot) in [(2, Foot::Left), (3, Foot::Right)] {
        settings
            .feet
            .extend(clicked.filter(|at| (at.y - y(lane)).abs() < LANE / 2.0).map(|at| {
                with!(Footfall {
                    foot: foot,
                    time: time_at(at.x)
                })
            }));
    }
    // Returns whether it is to stay.
    let mut marker = |label: String, lane: u8, color: Color32, time: &mut f32| {
        let area = Rect::from_center_size(pos2(x(time.min(duration)), y(lane)), vec2(14.0, LANE - 6.0));
        let response = ui.interact(area, ui.id().with(&label), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, &label));
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            *time = time_at(pointer.x);
            sought = Some(*time);
        }
        painter.rect_filled(
            area.shrink2(vec2(if response.hovered() { 3.0 } else { 4.0 }, 2.0)),
            2,
            color,
        );
        !response
            .on_hover_text(format!("{label}, at {time} s. Right-click to remove it"))
            .secondary_clicked()
    };
    let before = [start, end];
    let kept = marker("Start of the trim".to_owned(), 0, theme::colors().text, &mut start)
        & marker("End of the trim".to_owned(), 0, theme::colors().text, &mut end);
    if !kept || before != [start, end] && start < end {
        settings.trim = Some(Span(start, end)).filter(|_| kept && (start > 0.0 || end < duration));
    }
    let mut numbers = 1..;
    settings.events.retain_mut(|event| {
        painter.text(
            pos2(x(event.time) + 7.0, y(1)),
            Align2::LEFT_CENTER,
            &event.name,
            theme::small_font(),
            theme::colors().text,
        );
        marker(
            format!("Event {}", numbers.next().unwrap_or(0)),
            1,
            theme::colors().series[0],
            &mut event.time,
        )
    });
    let mut numbers = 1..;
    settings.feet.retain_mut(|it| {
        let lane = if it.foot == Foot::Left { 2 } else { 3 };
        marker(
            format!("Footfall {}", numbers.next().unwrap_or(0)),
            lane,
            theme::colors().series[usize::from(lane) - 1],
            &mut it.time,
        )
    });
    painter.vline(x(time.min(duration)), rect.y_range(), (2.0, theme::colors().accent));
    sought
}
