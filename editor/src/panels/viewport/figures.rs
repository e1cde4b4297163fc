//! Figures: metrics drawn to scale in the scene, as dimension lines with their values.

use eframe::egui::{Align2, Color32, Painter, Pos2, Rect, Vec2, vec2};

use super::scene_painter::ScenePainter;
use crate::analysis::metrics::{Figure, Measurements, Metric, MetricId, Reading, Summary};
use crate::panels::metrics;
use crate::ui::{PanelContext, theme};

/// How far the cross-stroke at each end of a dimension line reaches to either side.
const END_STROKE_REACH: f32 = 4.0;

/// The distance from a dimension line to the middle of its label.
const LABEL_OFFSET: Vec2 = vec2(0.0, 14.0);
const LABEL_MARGIN: Vec2 = vec2(4.0, 1.0);

/// Draws the figures of the metrics that are switched on, the ghost's first, and the occurrence that is picked.
pub fn show(scene: &ScenePainter, context: &PanelContext) {
    let mut figures = FigurePainter::new(scene);
    let is_drawn = |reading: &&Reading| metrics::is_drawn(context, &reading.metric_id);
    let latest = context.analyses.latest().map(|latest| &latest.measurements);

    // A figure of the ghost's is worth drawing only if this run's differs from it.
    let is_take = context.simulation.marks().is_some();
    if is_take && let Some(ghost) = context.analyses.ghost().map(|ghost| &ghost.measurements) {
        for reading in ghost.readings.iter().filter(is_drawn) {
            let metric_id = &reading.metric_id;
            let value_in = |run: &Measurements| run.value(&compared_path(metric_id)).ok();
            if latest.is_none_or(|latest| value_in(latest) != value_in(ghost)) {
                figures.paint(metric_id, &figures_of(ghost, reading), theme::DARK.ghost);
            }
        }
    }

    let Some(latest) = latest else { return };
    let picked = context.view_state.picked_occurrence.as_ref();
    let picked = picked.and_then(|(metric_id, index)| Some((metric_id, latest.occurrences(metric_id).get(*index)?)));
    for reading in latest.readings.iter().filter(is_drawn) {
        let metric_id = &reading.metric_id;
        let mut own = figures_of(latest, reading);
        if let Some((_, occurrence)) = picked.filter(|(picked_id, _)| *picked_id == metric_id) {
            own.retain(|figure| occurrence.figures.iter().all(|picked| picked.ends != figure.ends));
        }
        let is_miss = metric_id.metric == Metric::JumpShortfall;
        let color = if is_miss {
            theme::DARK.problem
        } else {
            theme::DARK.series[0]
        };
        figures.paint(metric_id, &own, color);
    }
    if let Some((metric_id, occurrence)) = picked {
        figures.paint(metric_id, &occurrence.figures, theme::DARK.bright);
    }
}

/// What is drawn for a metric. That is the reading's own figures, but every miss is drawn, and not only the first jump's.
fn figures_of(measurements: &Measurements, reading: &Reading) -> Vec<Figure> {
    if reading.metric_id.metric != Metric::JumpShortfall {
        return reading.figures.clone();
    }
    let jumps = measurements.occurrences(&reading.metric_id);
    jumps.iter().flat_map(|jump| jump.figures.clone()).collect()
}

/// The path whose value tells whether two runs would draw the same for a metric.
fn compared_path(metric_id: &MetricId) -> MetricId {
    metric_id.with_summary((metric_id.metric == Metric::JumpShortfall).then_some(Summary::Mean))
}

/// Paints the figures of one frame, and keeps their labels apart.
pub struct FigurePainter<'a> {
    scene: &'a ScenePainter<'a>,
    screen: Painter,
    /// The rectangles of the labels that have been painted, and of what floats over the picture.
    labels: Vec<Rect>,
}

impl<'a> FigurePainter<'a> {
    pub fn new(scene: &'a ScenePainter<'a>) -> Self {
        Self {
            scene,
            screen: scene.screen_painter(),
            labels: super::plates(scene.ui()),
        }
    }

    /// Paints an upright dimension line between two points of the screen, with a label above it.
    pub fn paint_height(&mut self, [bottom, top]: [Pos2; 2], text: String, color: Color32) {
        self.paint_dimension_line(bottom, top, color);
        self.paint_label(text, top - LABEL_OFFSET, color);
    }

    fn paint(&mut self, metric_id: &MetricId, figures: &[Figure], color: Color32) {
        for (index, figure) in figures.iter().enumerate() {
            let [Some(start), Some(end)] = figure.ends.map(|point| self.scene.screen_position(point)) else {
                continue;
            };
            self.paint_dimension_line(start, end, color);

            // Where a metric has several figures, there is room only for their values.
            let value = metric_id.written(figure.value);
            let text = match metric_id.metric {
                Metric::JumpShortfall => format!("Short by {value}"),
                Metric::LostPresses => "Lost press".to_owned(),
                Metric::Bounces if figures.len() > 1 => format!("Bounce {}", index + 1),
                Metric::Bounces => "Bounce".to_owned(),
                _ if figures.len() > 1 => value,
                _ => format!("{} {value}", metric_id.label()),
            };

            // An upright line is labelled above its end, and a level one below its middle.
            let span = end - start;
            let label_center = if span.y.abs() > span.x.abs() {
                end - LABEL_OFFSET
            } else {
                start.lerp(end, 0.5) + LABEL_OFFSET
            };
            self.paint_label(text, label_center, color);
        }
    }

    fn paint_dimension_line(&self, start: Pos2, end: Pos2, color: Color32) {
        let across = (end - start).normalized().rot90() * END_STROKE_REACH;
        let stroke = (1.5, color);
        self.screen.line_segment([start, end], stroke);
        self.screen.line_segment([start - across, start + across], stroke);
        self.screen.line_segment([end - across, end + across], stroke);
    }

    fn paint_label(&mut self, text: String, center: Pos2, color: Color32) {
        let galley = self.screen.layout_no_wrap(text, theme::small_font(), color);
        let mut rect = Align2::CENTER_CENTER.anchor_size(center, galley.size() + 2.0 * LABEL_MARGIN);

        // A label that would be cut by a side of the viewport moves in from it.
        let viewport = self.screen.clip_rect();
        if viewport.intersects(rect) {
            let from_left = (viewport.left() - rect.left()).max(0.0);
            let from_right = (viewport.right() - rect.right()).min(0.0);
            rect = rect.translate(vec2(from_left + from_right, 0.0));
        }

        // Move the label down until it is clear of those before it, or up if that would take it out of the picture.
        let mut lowered = rect;
        while let Some(obstacle) = self.labels.iter().find(|label| label.intersects(lowered)) {
            lowered = lowered.translate(vec2(0.0, obstacle.bottom() + 1.0 - lowered.top()));
        }
        if lowered.bottom() <= viewport.bottom() {
            rect = lowered;
        }
        while let Some(obstacle) = self.labels.iter().find(|label| label.intersects(rect)) {
            rect = rect.translate(vec2(0.0, obstacle.top() - 1.0 - rect.bottom()));
        }
        self.labels.push(rect);

        self.screen.rect_filled(rect, theme::RADIUS, theme::DARK.glass);
        self.screen.galley(rect.min + LABEL_MARGIN, galley, color);
    }
}
