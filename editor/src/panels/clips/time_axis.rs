//! Which part of a clip the ruler shows, and where on the screen each time and each frame is.

use eframe::egui::{Align2, Rangef, Rect, Response, Ui, lerp, pos2};

use crate::ui::theme;

/// Zooming in stops when this few frames are in view.
const MIN_VISIBLE_FRAMES: f32 = 6.0;

/// How much one point of the wheel's travel zooms, as an exponent.
const ZOOM_PER_POINT: f32 = 0.005;

/// The least distance between two numbered frames, and between two marked ones, in points.
const NUMBER_SPACING: f32 = 36.0;
const MARK_SPACING: f32 = 5.0;

/// The part of a clip that is in view, as shares of its length.
#[derive(Clone, Copy)]
pub struct Zoom {
    start: f32,
    length: f32,
}

impl Default for Zoom {
    fn default() -> Self {
        Self {
            start: 0.0,
            length: 1.0,
        }
    }
}

/// The ruler's scale in one frame of the interface.
pub struct TimeAxis {
    /// The screen x of the start and the end of what is in view.
    screen: Rangef,
    zoom: Zoom,
    /// The length of the untrimmed clip.
    duration: f32,
    /// A frame of the clip is one of the scene's ticks.
    tick_rate: f32,
}

impl Zoom {
    /// Zooms about the pointer with the wheel, and pans with a sideways wheel or with Shift.
    pub fn follow_wheel(&mut self, ui: &Ui, ruler: &Response, screen: Rangef, frames: f32) {
        let Some(pointer) = ui
            .input(|input| input.pointer.hover_pos())
            .filter(|_| ruler.contains_pointer())
        else {
            return;
        };
        let wheel = ui.input(|input| input.smooth_scroll_delta);
        let pointed_share = (pointer.x - screen.min) / screen.span();

        let shortest = (MIN_VISIBLE_FRAMES / frames).min(1.0);
        let length = (self.length * (-wheel.y * ZOOM_PER_POINT).exp()).clamp(shortest, 1.0);
        let start = self.start + (self.length - length) * pointed_share - wheel.x / screen.span() * length;
        *self = Self {
            start: start.clamp(0.0, 1.0 - length),
            length,
        };
    }
}

impl TimeAxis {
    pub fn new(screen: Rangef, zoom: Zoom, duration: f32, tick_rate: f32) -> Self {
        Self {
            screen,
            zoom,
            duration,
            tick_rate,
        }
    }

    pub fn duration(&self) -> f32 {
        self.duration
    }

    pub fn x_at(&self, time: f32) -> f32 {
        // A clip of a single pose has no length to divide by.
        let share = time / self.duration.max(1e-6);
        lerp(self.screen, (share - self.zoom.start) / self.zoom.length)
    }

    pub fn time_at(&self, x: f32) -> f32 {
        let share = self.zoom.start + (x - self.screen.min) / self.screen.span() * self.zoom.length;
        (share * self.duration).clamp(0.0, self.duration)
    }

    /// The count of whole frames that is nearest to a time.
    pub fn frame_at(&self, time: f32) -> f32 {
        (time * self.tick_rate).round()
    }

    pub fn time_of(&self, frame: f32) -> f32 {
        frame / self.tick_rate
    }

    /// Paints a mark at every frame, or every so many, and numbers those that have the room.
    pub fn paint_frames(&self, ui: &Ui, strip: Rect) {
        let frame_width = self.x_at(self.time_of(1.0)) - self.x_at(0.0);
        let every = |spacing: f32| {
            let mut steps = (0..)
                .flat_map(|power| [1, 5].map(|digit| digit * 10_u64.pow(power)))
                .take(20);
            steps
                .find(|frames| *frames as f32 * frame_width >= spacing)
                .unwrap_or(u64::MAX)
        };
        let marked = every(MARK_SPACING);
        let numbered = every(NUMBER_SPACING);

        let colors = theme::colors();
        let painter = ui.painter_at(strip);
        let [first, last] = [self.screen.min, self.screen.max].map(|x| self.frame_at(self.time_at(x)) as u64);
        for frame in (first / marked..=last / marked).map(|mark| mark * marked) {
            let x = self.x_at(self.time_of(frame as f32));
            let is_numbered = frame.is_multiple_of(numbered);
            let top = if is_numbered {
                strip.top()
            } else {
                strip.center().y + strip.height() / 4.0
            };
            painter.vline(x, top..=strip.bottom(), (1.0, colors.faint));
            if is_numbered {
                painter.text(
                    pos2(x + 3.0, strip.top()),
                    Align2::LEFT_TOP,
                    frame,
                    theme::small_font(),
                    colors.faint,
                );
            }
        }
    }
}
