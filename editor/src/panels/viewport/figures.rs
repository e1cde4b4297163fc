//! What a take's survey adds to the picture: trails, and metrics drawn to scale.

use eframe::egui::{Align2, Color32, Rect, vec2};
use feelwright_params::ParamPath;
use feelwright_render::Line;

use super::rgb;
use super::sketch::Sketch;
use crate::measure::Survey;
use crate::measure::metrics::Reading;
use crate::panels::{Desk, metrics};
use crate::theme;

/// A longer trail is drawn for this many ticks on either side of the cursor.
const TRAILED_TICKS: usize = 1000;
const MOST_BODIES: usize = 4;

/// The ghost's first.
fn surveys<'a>(desk: &Desk<'a>) -> impl Iterator<Item = (&'a Survey, Color32)> {
    let is_marked = desk.simulation.marks().is_some();
    let both = [
        (desk.surveys.ghost().filter(|_| is_marked), theme::DARK.ghost),
        (desk.surveys.now(), theme::DARK.series[0]),
    ];
    both.into_iter().filter_map(|(survey, color)| Some((survey?, color)))
}

/// A dot for each tick of the followed character and body, and of any bodies that alone differ from the ghost's.
pub fn trails(desk: &Desk) -> Vec<Line> {
    let Some(now) = desk.surveys.now().filter(|_| desk.simulation.marks().is_some()) else {
        return Vec::new();
    };
    let followed = [
        ("characters", desk.viewing.followed.as_deref().or(desk.character)),
        ("bodies", desk.followed),
    ];
    let mut paths: Vec<_> = followed
        .into_iter()
        .filter_map(|(list, name)| Some(ParamPath::new([list, name?])))
        .collect();
    let differs = |path: &ParamPath| {
        desk.surveys
            .ghost()
            .is_some_and(|ghost| ghost.trail(path) != now.trail(path))
    };
    if !paths.iter().any(differs) {
        paths.extend(
            now.trails
                .iter()
                .map(|(path, _)| path)
                .filter(|it| differs(it))
                .take(MOST_BODIES)
                .cloned(),
        );
    }
    let mut dots = Vec::new();
    for (survey, color) in surveys(desk) {
        let first = (desk.frame().tick() as usize).saturating_sub(survey.script.take.start as usize + TRAILED_TICKS);
        let points = paths
            .iter()
            .filter_map(|path| survey.trail(path))
            .flat_map(|it| it.iter().skip(first).take(2 * TRAILED_TICKS));
        dots.extend(points.map(|at| Line::dot(*at, rgb(color), 3.5)));
    }
    dots
}

pub fn show(sketch: Sketch, desk: &Desk) {
    let (painter, mut taken) = (sketch.ui.painter_at(sketch.rect), Vec::<Rect>::new());
    let now = |reading: &Reading| desk.surveys.now()?.reading(&reading.gauge);
    for (survey, color) in surveys(desk) {
        let is_news = |it: &&Reading| color != theme::DARK.ghost || now(it).is_none_or(|now| now.value != it.value);
        for reading in survey
            .readings
            .iter()
            .filter(|it| metrics::is_drawn(desk, &it.gauge))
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
                let value = reading.gauge.metric.written(figure.value);
                let text = if reading.figures.len() > 1 {
                    value
                } else {
                    format!("{} {value}", reading.gauge.label())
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
