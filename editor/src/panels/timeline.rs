//! The bar across the bottom: the transport, and a ruler to scrub along.

use eframe::egui::{Align2, Rect, RichText, Sense, Ui, WidgetInfo, WidgetType, lerp, pos2, vec2};
use egui_phosphor::regular as icons;

use super::graph::Subject;
use super::take::lanes;
use crate::playback::Pace;
use crate::ui::PanelContext;
use crate::ui::widgets::{Number, Row};
use crate::ui::{Action, UiCommand, theme, widgets};
use crate::util::text::counted;

/// The ruler grows in strides of this many seconds.
const STRIDE: u64 = 10;

const LANE: f32 = 14.0;

#[derive(Default)]
pub struct Timeline {
    /// The ticks that the ruler covers. It holds still under a drag.
    span: u64,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let ui = &mut widgets::strip(ui, ui.max_rect());
        let play = if context.simulation.is_playing() {
            (icons::PAUSE, "Pause")
        } else {
            (icons::PLAY, "Play")
        };
        let transport = [
            (UiCommand::Restart, (icons::ARROW_COUNTER_CLOCKWISE, "Restart")),
            (UiCommand::StepBack, (icons::SKIP_BACK, "Step back")),
            (UiCommand::PlayOrPause, play),
            (UiCommand::Step, (icons::SKIP_FORWARD, "Step forward")),
        ];
        for (order, (glyph, label)) in transport {
            if widgets::icon_button(ui, glyph, label).clicked() {
                context.command(order);
            }
        }
        let orders = [
            (UiCommand::Loop, icons::REPEAT, context.simulation.is_looping()),
            (
                UiCommand::PlayCharacter,
                icons::GAME_CONTROLLER,
                context.played_character.is_some(),
            ),
        ];
        for (order, glyph, on) in orders {
            if widgets::icon_toggle(ui, glyph, &order.label(), on).clicked() {
                context.command(order);
            }
        }
        pace(ui, context);
        let (tick, rate) = (
            context.simulation.cursor(),
            context.project.settings().scene().tick_rate,
        );
        for (text, color, width) in [
            (
                format!("{:.2} s", tick as f64 / f64::from(rate)),
                theme::colors().bright,
                62.0,
            ),
            (format!("Tick {tick}"), theme::colors().faint, 76.0),
        ] {
            let (_, cell) = ui.allocate_space(vec2(width, theme::ROW));
            widgets::strip(ui, cell.with_min_x(cell.left() + theme::GAP)).label(RichText::new(text).color(color));
        }
        self.ruler(ui, context, rate.into());
    }

    fn ruler(&mut self, ui: &mut Ui, context: &mut PanelContext, rate: u64) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Timeline"));
        let (cursor, end) = (context.simulation.cursor(), context.simulation.end());
        let track = rect.x_range().shrink(6.0);
        let tick_at = |x: f32| (((x - track.min) / track.span()).clamp(0.0, 1.0) * self.span as f32).round() as u64;
        let marked_from = ui.input(|input| input.pointer.press_origin().filter(|_| input.modifiers.shift));
        match response.interact_pointer_pos().map(|pointer| tick_at(pointer.x)) {
            Some(tick) => match marked_from.map(|it| tick_at(it.x)) {
                Some(from) => context
                    .requests
                    .actions
                    .extend((from != tick && response.drag_delta().x != 0.0).then_some(Action::SetMarks([from, tick]))),
                None if response.drag_stopped() => {}
                None => context
                    .requests
                    .actions
                    .extend((tick != cursor || context.simulation.is_playing()).then_some(Action::Seek(tick))),
            },
            None => {
                self.span = end
                    .max(cursor)
                    .max(1)
                    .next_multiple_of(if context.simulation.is_looping() {
                        rate
                    } else {
                        STRIDE * rate
                    })
            }
        }
        let (painter, x) = (ui.painter_at(rect), |tick: u64| {
            lerp(track, tick as f32 / self.span.max(1) as f32)
        });
        painter.rect_filled(rect, theme::RADIUS, theme::colors().deep);
        painter.rect_filled(rect.with_max_x(x(end)), theme::RADIUS, theme::colors().field);
        if let Some(marks) = context.simulation.marks() {
            let marked = Rect::from_x_y_ranges(x(*marks.start())..=x(*marks.end()), rect.y_range());
            painter.rect_filled(marked, 0, theme::colors().accent_fill.gamma_multiply(0.6));
            [marked.left(), marked.right()]
                .into_iter()
                .for_each(|at| _ = painter.vline(at, rect.y_range(), (1.0, theme::colors().accent)));
        }
        if let Some(subject) = Subject::of(context) {
            let stretches = lanes::states(context.event_log(), (subject.character, None), end);
            lanes::paint(ui, &stretches, rect.with_min_y(rect.bottom() - LANE), &x);
        }
        let round_numbers = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
        let every = round_numbers
            .into_iter()
            .find(|seconds| x(seconds * rate) - x(0) > 56.0)
            .unwrap_or(u64::MAX);
        for seconds in (0..self.span / rate).step_by(every as usize) {
            let at = x(seconds * rate).round();
            painter.vline(at, rect.top()..=rect.top() + 8.0, (1.0, theme::colors().edge));
            painter.text(
                pos2(at + theme::GAP, rect.top() + 9.0),
                Align2::LEFT_CENTER,
                format!("{seconds} s"),
                theme::small_font(),
                theme::colors().faint,
            );
        }
        painter.rect_filled(
            Rect::from_center_size(pos2(x(cursor), rect.center().y), vec2(3.0, rect.height())),
            1,
            theme::colors().accent,
        );
    }
}

/// Slow motion, and the frames of a slower game.
fn pace(ui: &mut Ui, context: &mut PanelContext) {
    let (pacer, mut pace) = (context.simulation.pacer(), context.simulation.pacer().pace());
    let button = widgets::icon_toggle(ui, icons::GAUGE, "Speed and frame rate", pace != Pace::default());
    widgets::menu(&button, |ui| {
        ui.set_width(330.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let number = |ui: &Ui, label, range, slider| Number {
            label,
            range,
            slider: Some(slider),
            width: ui.available_width(),
        };
        Row::new("Speed", "×").show(ui, |ui| {
            number(ui, "Speed of play", 0.01..=4.0, 0.0..=2.0).real(ui, &mut pace.speed)
        });
        Row {
            tooltip: "Hand the simulation its time as a game with this frame rate would.",
            ..Row::new("Frame rate", "Hz")
        }
        .show(ui, |ui| {
            if widgets::check(ui, "Imitate a frame rate", pace.frame_rate.is_some()) {
                pace.frame_rate = pace.frame_rate.xor(Some(20.0));
            }
            pace.frame_rate
                .iter_mut()
                .for_each(|rate| _ = number(ui, "Frame rate", 1.0..=240.0, 1.0..=60.0).real(ui, rate));
        });
        let row = Row {
            tooltip: "Draw between the last two ticks. Switch it off in slow motion to see the ticks.",
            ..Row::new("Interpolate", "")
        };
        pace.interpolates ^= row.show(ui, |ui| widgets::check(ui, "Interpolate", pace.interpolates));
        if Row::new("", "")
            .show(ui, |ui| ui.button(UiCommand::Hitch.label()))
            .clicked()
        {
            context.command(UiCommand::Hitch);
        }
        Row::new("Last frame", "").readout(
            ui,
            &[
                counted(pacer.last_ticks() as usize, "tick"),
                format!("blend {:.2}", context.simulation.shown().blend),
            ],
        );
        Row {
            tooltip: "A frame gets at most five ticks. The rest of a longer one is lost.",
            ..Row::new("Dropped", "s")
        }
        .readout(ui, &[format!("{:.2}", pacer.dropped_seconds())]);
    });
    context
        .requests
        .actions
        .extend((pace != pacer.pace()).then_some(Action::SetPace(pace)));
}
