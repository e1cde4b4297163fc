//! Where ticks are drawn along the timeline, and zooming and panning that.

use std::ops::RangeInclusive;

use eframe::egui::{Rangef, Rect, Ui, Vec2, remap};
use feelwright_runtime::link_protocol::KEPT_SECONDS;

use crate::ui::PanelContext;

/// The time that is shown of a live run grows by this many seconds at once, so that it is not rescaled at every tick.
const LIVE_GROWTH_SECONDS: u64 = 10;

/// The room at each end of the timeline, in points, which keeps the cursor in view at the first and the last tick.
const END_MARGIN: f32 = 6.0;

/// Zooming in stops at this many ticks.
const MIN_SHOWN_TICKS: f64 = 12.0;

/// Turning the wheel by this many points zooms by a factor of e.
const POINTS_PER_ZOOM: f64 = 200.0;

/// A linear map between a stretch of ticks and a range of X on the screen.
#[derive(Clone, Copy)]
pub struct TimeScale {
    x_range: Rangef,
    first: f64,
    span: f64,
}

impl TimeScale {
    /// Where a tick is. One outside the stretch is outside the range of X.
    pub fn x_of(self, tick: impl Into<u64>) -> f32 {
        let share = (tick.into() as f64 - self.first) / self.span;
        self.x_range.min + share as f32 * self.x_range.span()
    }

    /// The tick in the stretch that is nearest to an X.
    pub fn tick_at(self, x: f32) -> u64 {
        self.time_at(self.x_range.clamp(x)).round() as u64
    }

    /// The time at an X, in ticks.
    pub fn time_at(self, x: f32) -> f64 {
        self.first + f64::from(remap(x, self.x_range, 0.0..=1.0)) * self.span
    }

    pub fn points_per_tick(self) -> f32 {
        self.x_range.span() / self.span as f32
    }

    pub fn shown_ticks(self) -> RangeInclusive<u64> {
        self.first as u64..=(self.first + self.span).ceil() as u64
    }
}

/// Which part of the run the timeline shows.
#[derive(Default)]
pub struct Zoom {
    /// The first tick that there is to show, and how many there are.
    start: u64,
    length: u64,
    /// The first tick that is shown and how many are, unless all of them are.
    view: Option<(f64, f64)>,
    last_cursor: u64,
}

impl Zoom {
    pub fn is_zoomed(&self) -> bool {
        self.view.is_some()
    }

    pub fn show_all(&mut self) {
        self.view = None;
    }

    /// Follows the wheel, the middle button and the cursor, and returns the scale for this frame.
    pub fn update(&mut self, ui: &Ui, context: &PanelContext, tracks: Rect) -> TimeScale {
        // The scale holds still under a drag, or else the tick under the pointer would change as the run grew.
        let pressed_at = ui.input(|input| input.pointer.press_origin());
        let is_held = pressed_at.is_some_and(|origin| tracks.contains(origin));
        if !is_held || self.length == 0 {
            self.start = context.simulation.first_tick();
            self.length = fitting_length(context);
        }
        let start = self.start as f64;
        let length = self.length as f64;
        let (first, span) = self.view.unwrap_or((start, length));
        let mut scale = TimeScale {
            x_range: tracks.x_range().shrink(END_MARGIN),
            first,
            span,
        };

        if ui.rect_contains_pointer(tracks) {
            follow_pointer(ui, &mut scale, length);
        }
        let cursor = context.simulation.cursor();
        if cursor != self.last_cursor && !is_held && !scale.shown_ticks().contains(&cursor) {
            scale.first = cursor as f64 - scale.span / 4.0;
        }
        self.last_cursor = cursor;

        scale.span = scale.span.min(length);
        scale.first = scale.first.clamp(start, start + (length - scale.span));
        self.view = (scale.span < length).then_some((scale.first, scale.span));
        scale
    }
}

/// The wheel zooms about the pointer. With Shift it pans, as the middle button does.
fn follow_pointer(ui: &Ui, scale: &mut TimeScale, length: f64) {
    // The wheel's turn is used up here, so that the lanes do not scroll too.
    let wheel = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta));
    let (pointer, pinch, dragged) = ui.input(|input| {
        let dragged = if input.pointer.middle_down() {
            input.pointer.delta()
        } else {
            Vec2::ZERO
        };
        (input.pointer.hover_pos(), input.zoom_delta(), dragged)
    });
    let Some(pointer) = pointer else { return };

    let time = scale.time_at(pointer.x);
    let magnification = (f64::from(wheel.y) / POINTS_PER_ZOOM).exp() * f64::from(pinch);
    scale.span = (scale.span / magnification).max(MIN_SHOWN_TICKS).min(length);
    scale.first += time - scale.time_at(pointer.x);
    scale.first -= f64::from((wheel.x + dragged.x) / scale.points_per_tick());
}

/// The ticks that there are to show. A looping take does not grow, so it is only rounded up to a whole second. A game's
/// last seconds scroll by.
fn fitting_length(context: &PanelContext) -> u64 {
    let tick_rate = u64::from(context.simulation.settings().scene().tick_rate);
    if context.simulation.shown_game().is_some() {
        return KEPT_SECONDS * tick_rate;
    }

    let furthest = context.simulation.end().max(context.simulation.cursor()).max(1);
    let seconds = if context.simulation.is_looping() {
        1
    } else {
        LIVE_GROWTH_SECONDS
    };
    furthest.next_multiple_of(seconds * tick_rate)
}
