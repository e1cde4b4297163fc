//! What a take's survey adds to the picture: trails, and metrics drawn to scale.

use eframe::egui::{Align2, Color32, Rect, vec2};
use feelwright_params::ParamPath;
use feelwright_render::Line;

use super::rgb;
use super::sketch::Sketch;
use crate::analysis::TakeAnalysis;
use crate::analysis::metrics::Reading;
use crate::panels::metrics;
use crate::ui::{PanelContext, theme};

/// A longer trail is drawn for this many ticks on either side of the cursor.
const TRAILED_TICKS: usize = 1000;
const MOST_BODIES: usize = 4;

/// The ghost's first.
fn analyses<'a>(context: &PanelContext<'a>) -> impl Iterator<Item = (&'a TakeAnalysis, Color32)> {
    let is_marked = context.simulation.marks().is_some();
    let both = [
        (context.analyses.ghost().filter(|_| is_marked), theme::DARK.ghost),
        (context.analyses.latest(), theme::DARK.series[0]),
    ];
    both.into_iter()
        .filter_map(|(analysis, color)| Some((analysis?, color)))
}

/// A dot for each tick of the followed character and body, and of any bodies that alone differ from the ghost's.
pub fn trails(context: &PanelContext) -> Vec<Line> {
    let Some(now) = context
        .analyses
        .latest()
        .filter(|_| context.simulation.marks().is_some())
    else {
        return Vec::new();
    };
    let followed = [
        (
            "characters",
            context
                .view_state
                .followed_character
                .as_deref()
                .or(context.selection.character()),
        ),
        ("bodies", context.selection.followed_body()),
    ];
    let mut paths: Vec<_> = followed
        .into_iter()
        .filter_map(|(list, name)| Some(ParamPath::new([list, name?])))
        .collect();
    let differs = |path: &ParamPath| {
        context
            .analyses
            .ghost()
            .is_some_and(|ghost| ghost.trail(path) != now.trail(path))
    };
    if !paths.iter().any(differs) {
        paths.extend(
            now.trails
                .iter()
                .map(|trail| &trail.item)
                .filter(|it| differs(it))
                .take(MOST_BODIES)
                .cloned(),
        );
    }
    let mut dots = Vec::new();
    for (analysis, color) in analyses(context) {
        let first =
            (context.frame().tick() as usize).saturating_sub(analysis.inputs.take.start as usize + TRAILED_TICKS);
        let points = paths
            .iter()
            .filter_map(|path| analysis.trail(path))
            .flat_map(|it| it.iter().skip(first).take(2 * TRAILED_TICKS));
        dots.extend(points.map(|at| Line::dot(*at, rgb(color), 3.5)));
    }
    dots
}

pub fn show(sketch: Sketch, context: &PanelContext) {
    let (painter, mut taken) = (sketch.ui.painter_at(sketch.rect), Vec::<Rect>::new());
    let now = |reading: &Reading| context.analyses.latest()?.reading(&reading.metric_id);
    for (analysis, color) in analyses(context) {
        let is_news = |it: &&Reading| color != theme::DARK.ghost || now(it).is_none_or(|now| now.value != it.value);
        for reading in analysis
            .readings
            .iter()
            .filter(|it| metrics::is_drawn(context, &it.metric_id))
            .filter(is_news)
        {
            for figure in &reading.figures {
                let [Some(from), Some(to)] = figure.ends.map(|it| sketch.place(it)) else {
                    continue;
                };
                let barb = (to - from).normalized().rot90() * 4.0;
                [[from, to], [from - barb, from + barb], [to - barb, to + barb]]
                    .into_iter()
                    .for_each(|it| _ = painter.line_segment(it, (1.5, color)));
                let value = reading.metric_id.metric.written(figure.value);
                let text = if reading.figures.len() > 1 {
                    value
                } else {
                    format!("{} {value}", reading.metric_id.label())
                };
                let text = painter.layout_no_wrap(text, theme::small_font(), color);
                let at = if (to - from).y.abs() > (to - from).x.abs() {
                    to - vec2(0.0, 14.0)
                } else {
                    from.lerp(to, 0.5) + vec2(0.0, 14.0)
                };
                let mut plate = Align2::CENTER_CENTER.anchor_size(at, text.size() + vec2(8.0, 2.0));
                while let Some(other) = taken.iter().find(|it| it.intersects(plate)) {
                    plate = plate.translate(vec2(0.0, other.bottom() + 1.0 - plate.top()));
                }
                taken.push(plate);
                painter.rect_filled(plate, theme::RADIUS, theme::DARK.glass);
                painter.galley(plate.min + vec2(4.0, 1.0), text, color);
            }
        }
    }
}
