//! What the designer sees on the screen, and what the project and the run hold.

use eframe::egui::accesskit::Role;
use eframe::egui::{Pos2, Rect, Vec2};
use egui_kittest::kittest::{AccessKitNode, NodeT, Queryable};
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::Frame;
use feelwright_runtime::animation::Animator;

use super::Designer;
use crate::tests::assertions::Picture;

impl Designer {
    /// The labels and texts on the screen.
    pub fn texts(&self) -> Vec<String> {
        let nodes = self.harness.query_all_by(|_| true).map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or_else(|| node.value())).collect()
    }

    /// The plain texts on the screen, in order. Controls are left out.
    pub fn labels(&self) -> Vec<String> {
        let nodes = self.harness.query_all_by(|node| node.role() == Role::Label);
        nodes.filter_map(|node| node.accesskit_node().value()).collect()
    }

    /// Whether any text on the screen has this in it.
    pub fn sees(&self, part: &str) -> bool {
        self.texts().iter().any(|text| text.contains(part))
    }

    #[track_caller]
    pub fn assert_sees(&self, part: &str) {
        assert!(self.sees(part), "`{part}` is not among {:#?}", self.texts());
    }

    #[track_caller]
    pub fn assert_does_not_see(&self, part: &str) {
        assert!(!self.sees(part), "`{part}` is among {:#?}", self.texts());
    }

    /// The first text on the screen that starts with this.
    #[track_caller]
    pub fn text_starting(&self, start: &str) -> String {
        self.texts().into_iter().find(|text| text.starts_with(start)).unwrap()
    }

    /// The text that a number field shows.
    #[track_caller]
    pub fn shown_value(&self, label: &str) -> String {
        let field = self.harness.get_by_role_and_label(Role::SpinButton, label);
        field.accesskit_node().value().unwrap()
    }

    /// Where on the screen the last control with a label is.
    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        self.rect_with_role(label, |role| role != Role::TextRun)
    }

    /// Where each control or text with a label is, outside any graph.
    pub fn rects<'a>(&'a self, label: &'a str) -> impl Iterator<Item = Rect> + 'a {
        let has_label = move |node: &AccessKitNode| node.label().or_else(|| node.value()).as_deref() == Some(label);
        self.harness.query_all_by(has_label).map(|node| node.rect())
    }

    #[track_caller]
    pub fn center(&self, label: &str) -> Pos2 {
        self.rect(label).center()
    }

    #[track_caller]
    pub(super) fn rect_with_role(&self, label: &str, has_role: fn(Role) -> bool) -> Rect {
        let matching = self
            .harness
            .query_all_by(|node| has_role(node.role()) && node.label().as_deref() == Some(label));
        let Some(node) = matching.last() else {
            panic!("there is no `{label}` among {:#?}", self.texts());
        };

        // Inside a graph, a control's rectangle is in the canvas's own coordinates, so find its layer's transform.
        let ctx = &self.harness.ctx;
        let (id, _) = node.accesskit_node().locate();
        let layer = ctx.viewport(|viewport| {
            let mut layers = viewport.prev_pass.widgets.layers();
            let (layer, _) = layers.find(|(_, widgets)| widgets.iter().any(|widget| widget.id.accesskit_id() == id))?;
            Some(*layer)
        });
        layer
            .and_then(|layer| ctx.layer_transform_to_global(layer))
            .unwrap_or_default()
            * node.rect()
    }

    /// Where a point of the world is in the window.
    pub fn on_screen(&self, point: [f32; 3]) -> Pos2 {
        let viewport = self.rect("Scene view");
        let [x, y] = self.camera().project(point, viewport.aspect_ratio()).unwrap();
        viewport.center() + Vec2::new(x, -y) * viewport.size() * 0.5
    }

    /// Exports a plot, and returns the rows of the file, headings first.
    #[track_caller]
    pub fn csv(&mut self, title: &str) -> Vec<Vec<String>> {
        let folder = tempfile::tempdir().unwrap();
        self.click(&format!("Export as CSV: {title}"))
            .enter("Path", folder.path().join("plot"));

        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_path(folder.path().join("plot.csv"))
            .unwrap();
        reader.into_deserialize().map(Result::unwrap).collect()
    }

    /// Makes the viewport draw in every frame, until the next picture is taken.
    pub fn draw_viewport(&mut self) -> &mut Self {
        self.harness.state_mut().set_viewport_drawn(true);
        self
    }

    /// The pixels of the viewport, without its toolbar and its legends.
    pub fn picture(&mut self) -> Picture {
        self.draw_viewport().frames(1);
        self.harness.state_mut().set_viewport_drawn(false);

        let area = self.rect("Scene view").shrink2([0.0, 80.0].into());
        let window = self.harness.render().unwrap();
        let inside = window
            .enumerate_pixels()
            .filter(|(x, y, _)| area.contains([*x as f32, *y as f32].into()));
        inside.map(|(_, _, pixel)| pixel.0).collect()
    }

    /// The authored value at a path.
    #[track_caller]
    pub fn value<T: Param>(&self, path: &str) -> T {
        let path: ParamPath = path.parse().unwrap();
        T::from_value(self.project().value(&path).unwrap()).unwrap()
    }

    /// The frame at the cursor.
    pub fn frame(&self) -> &Frame {
        &self.simulation().shown().frame
    }

    pub fn tick(&self) -> u64 {
        self.frame().tick()
    }

    /// Where a body is at the cursor.
    pub fn position(&self, body: &str) -> [f32; 3] {
        self.frame().body(body).unwrap().status.pose.position
    }

    pub fn has_body(&self, body: &str) -> bool {
        self.frame().body(body).is_some()
    }

    /// The animator of the scene's last character.
    pub fn animator(&self) -> &Animator {
        self.frame().characters().last().unwrap().animator
    }

    /// The message of each problem.
    pub fn problems(&self) -> Vec<String> {
        self.project()
            .problems()
            .map(|(_, problem)| problem.message.clone())
            .collect()
    }

    #[track_caller]
    pub fn assert_no_problems(&self) {
        assert_eq!(self.problems(), [""; 0]);
    }

    #[track_caller]
    pub fn assert_edited(&self) {
        assert!(self.project().is_edited(), "the project has no unsaved edits");
    }

    #[track_caller]
    pub fn assert_unedited(&self) {
        assert!(
            !self.project().is_edited(),
            "there are unsaved edits; the history is {:?}",
            self.project().steps()
        );
    }
}
