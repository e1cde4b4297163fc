//! The list of the scene's targets: adding one, editing it, and seeing whether it is met.

use std::collections::BTreeSet;

use eframe::egui::{Color32, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::Param;
use feelwright_runtime::{Settings, Target};

use super::solving::Solving;
use super::suggesting::Suggesting;
use super::{next_row, together};
use crate::analysis::metrics::{MetricId, check_target, parse_target_phrase};
use crate::analysis::{SolveProblem, SuggestionQuery};
use crate::document::{Edit, ItemKind, key};
use crate::panels::table::tick_rates;
use crate::ui::widgets::Number;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::{capitalised, sentence};
use crate::util::{CachedJob, Progress};

#[derive(Default)]
pub struct TargetList {
    check_job: CachedJob<CheckedSettings, Vec<TargetCheck>>,
    /// The one search that goes on at a time, with its target's name unless it is for the targets together.
    solving: Option<(Option<String>, Solving)>,
    suggesting: Option<Suggesting>,
    /// The targets that are not solved together with the rest.
    left_out: BTreeSet<String>,
    /// Why the last target that was typed could not be added, or the last solve could not start.
    error: Option<String>,
    /// Why the last tick rate that was typed could not be added.
    rate_error: Option<String>,
}

/// The settings whose targets are checked. They are compared by identity, since every edit builds a new scene.
#[derive(Clone)]
struct CheckedSettings(Settings);

impl PartialEq for CheckedSettings {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0.scene(), other.0.scene())
    }
}

/// What came of measuring one target.
struct TargetCheck {
    target_name: String,
    /// The metric's value, if the target is met.
    result: Result<f32, String>,
}

/// How a target's row shows whether it is met.
struct Status {
    icon: &'static str,
    color: Color32,
    text: String,
}

impl TargetList {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.new_target_row(&mut next_row(ui), context);
        if let Some(error) = &self.error {
            ui.label(RichText::new(capitalised(error)).color(theme::colors().problem));
        }

        let targets = &context.project.scene().targets;
        if targets.is_empty() {
            let hint = "Type a target, such as \"rebound 1.2 m\" or \"at rest within 6 m\", and have it solved.";
            return widgets::hint(ui, hint);
        }

        tick_rates::show(&mut next_row(ui), context, &mut self.rate_error);

        // Check the targets again after each edit. The rows show the latest results meanwhile.
        let settings = CheckedSettings(context.project.settings().clone());
        self.check_job.get(context.waker, &settings, check_all);

        let area = ScrollArea::vertical().id_salt("targets").auto_shrink(false);
        area.show(ui, |ui| {
            // The scroll bar floats over the right edge.
            ui.set_max_width(ui.available_width() - f32::from(theme::PADDING));
            for (name, target) in targets.iter() {
                ui.push_id(name, |ui| self.show_target(ui, context, name, target));
            }
            self.show_together(ui, context);
        });
    }

    /// Waits for the targets that are being checked or solved.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.check_job.settle();
        if let Some((_, solving)) = &mut self.solving {
            solving.settle();
        }
        if let Some(suggesting) = &mut self.suggesting {
            suggesting.settle();
        }
    }

    fn new_target_row(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        ui.label(theme::strong("New target"));

        // Only a scene holds targets, and a preset that is open alone has a root inside one.
        let is_scene = context.project.root().is_empty();
        let field = ui.add_enabled_ui(is_scene, |ui| {
            widgets::text_field_with_hint(ui, "Type a target", "", "Such as “rebound 1.2 m”")
        });
        if let Some(phrase) = field.inner {
            self.error = add_from_phrase(context, &phrase).err();
        }
    }

    /// Shows a target's two rows, and under them the search if it is being solved.
    fn show_target(&mut self, ui: &mut Ui, context: &mut PanelContext, name: &str, target: &Target) {
        ui.add_space(theme::GAP);
        widgets::from_right(&mut next_row(ui), |ui| self.goal_row(ui, context, name, target));
        widgets::from_right(&mut next_row(ui), |ui| self.solve_row(ui, context, name, target));

        if let Some(suggesting) = self
            .suggesting
            .as_mut()
            .filter(|suggesting| suggesting.target_name == name)
        {
            suggesting.show(ui, context);
        }
        self.show_search(ui, context, Some(name), &[target]);
    }

    /// The tick rates, the parameters and the button for solving the ticked targets together.
    fn show_together(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let scene = context.project.scene();
        let ticked = scene.targets.iter().filter(|(name, _)| !self.left_out.contains(*name));
        let targets: Vec<_> = ticked.map(|(_, target)| target).collect();
        let varied: Vec<_> = targets
            .iter()
            .map(|target| together::varied_by(target, scene))
            .collect();
        let mut paths = Vec::new();
        for path in varied.iter().map(String::as_str).chain(scene.tuning.vary.names()) {
            if !path.is_empty() && !paths.contains(&path) {
                paths.push(path);
            }
        }

        let mut is_clicked = false;
        widgets::section(ui, "All ticked targets", |ui| {
            is_clicked = ui.button("Solve together").clicked()
        });
        if is_clicked {
            self.start_search(context, None, &targets, &paths);
        }
        self.show_search(ui, context, None, &targets);
        if let Err(error) = together::param_rows(ui, context, &paths, &targets) {
            self.error = Some(error);
        }
    }

    fn start_search(&mut self, context: &mut PanelContext, name: Option<&str>, targets: &[&Target], paths: &[&str]) {
        context.request(Action::EndGhostPreview);
        let targets: Vec<_> = targets.iter().copied().cloned().collect();
        let problem = SolveProblem::new(context.project.loader(), context.project.settings(), &targets, paths);
        self.error = problem.as_ref().err().cloned();
        self.solving = problem
            .ok()
            .map(|problem| (name.map(str::to_owned), Solving::new(problem)));
        self.suggesting = None;
    }

    /// Shows the search for the target of a name, or for the targets together, if that is the one that goes on.
    fn show_search(&mut self, ui: &mut Ui, context: &mut PanelContext, name: Option<&str>, targets: &[&Target]) {
        let Some((_, solving)) = self.solving.as_mut().filter(|(solved, _)| solved.as_deref() == name) else {
            return;
        };

        // A search is of no use once its targets have been edited.
        let stays_open = solving.targets().eq(targets.iter().copied()) && solving.show(ui, context);
        if !stays_open {
            context.request(Action::EndGhostPreview);
            self.solving = None;
        }
    }

    /// From the right: the unit, the value and the goal. The status and the title get the room that is left.
    fn goal_row(&self, ui: &mut Ui, context: &mut PanelContext, name: &str, target: &Target) {
        let path = ItemKind::Target.path(name);
        let metric_id = MetricId::parse(&target.metric, context.project.scene()).ok();

        let unit = metric_id.as_ref().map_or("", |metric_id| metric_id.unit());
        ui.label(theme::faint(unit));

        let value_label = format!("Value of {name}");
        let value_field = Number {
            label: &value_label,
            range: -1e9..=1e9,
            slider: None,
            width: 56.0,
        };
        let mut value = target.value;
        if value_field.in_unit(unit).real(ui, &mut value) {
            context.edit(value_label, Edit::set(path.child(key!(Target.value)), &value));
        }

        let goal = sentence(&format!("{:?}", target.goal)).to_lowercase();
        ui.label(theme::faint(goal));

        let mut row = widgets::strip(ui, ui.available_rect_before_wrap());
        let status = self.status(name, metric_id.as_ref());
        let icon = row.label(theme::icon(status.icon).color(status.color));
        widgets::named(icon, &status.text).on_hover_text(&status.text);

        let title = match &metric_id {
            Some(metric_id) => format!("{} of {}", metric_id.label(), metric_id.subject),
            None => name.to_owned(),
        };
        let link = row.link(RichText::new(title).color(theme::colors().bright));
        if link.on_hover_text(status.text).clicked() {
            context.select(path);
        }
    }

    fn status(&self, name: &str, metric_id: Option<&MetricId>) -> Status {
        let checks = self.check_job.result();
        let check = checks.and_then(|checks| checks.iter().find(|check| check.target_name == name));

        match (check.map(|check| &check.result), metric_id) {
            (Some(Ok(value)), Some(metric_id)) => Status {
                icon: icons::CHECK_CIRCLE,
                color: theme::colors().live,
                text: format!("Met: {name} is {}", metric_id.written(*value)),
            },
            (Some(Err(cause)), _) => Status {
                icon: icons::WARNING_CIRCLE,
                color: theme::colors().problem,
                text: format!("Missed: {cause}"),
            },
            (Some(Ok(_)), None) | (None, _) => Status {
                icon: icons::CIRCLE_DASHED,
                color: theme::colors().faint,
                text: "Measuring…".to_owned(),
            },
        }
    }

    /// From the right: the Solve button, the one for suggestions, and the choice of the parameter that may change.
    fn solve_row(&mut self, ui: &mut Ui, context: &mut PanelContext, name: &str, target: &Target) {
        let varied = together::varied_by(target, context.project.scene());
        if widgets::named(ui.button("Solve"), &format!("Solve {name}")).clicked() {
            self.start_search(context, Some(name), &[target], &[&varied]);
        }

        let is_suggesting = self
            .suggesting
            .as_ref()
            .is_some_and(|suggesting| suggesting.target_name == name);
        let suggest = widgets::toggle(ui, icons::LIGHTBULB, "Suggest", is_suggesting);
        let suggest = suggest.on_hover_text("Find the parameters that matter most to this metric");
        if widgets::named(suggest, &format!("Suggest parameters for {name}")).clicked() {
            let query = SuggestionQuery::new(context.project.loader(), context.project.settings(), target);
            self.error = query.as_ref().err().cloned();
            self.suggesting = query
                .ok()
                .filter(|_| !is_suggesting)
                .map(|query| Suggesting::new(name, query));
        }

        let mut row = widgets::strip(ui, ui.available_rect_before_wrap());
        let is_ticked = !self.left_out.contains(name);
        if widgets::check(&mut row, &format!("Solve {name} together with the others"), is_ticked)
            && !self.left_out.remove(name)
        {
            self.left_out.insert(name.to_owned());
        }
        row.label(theme::faint("Vary"));
        if let Some(picked) = together::pick_param(
            &mut row,
            context,
            &format!("Parameter to vary for {name}"),
            &varied,
            &[target],
        ) {
            let path = ItemKind::Target.path(name).child(key!(Target.vary));
            context.edit(format!("Vary of {name}"), Edit::set(path, &picked));
        }
    }
}

/// Adds the targets that a phrase such as "rebound 1.2 m" describes, or says why it cannot.
fn add_from_phrase(context: &mut PanelContext, phrase: &str) -> Result<(), String> {
    // A phrase that names no subject is about something that is selected.
    let selected = [
        context.selection.followed_body(),
        context.selected(ItemKind::Effect),
        context.selection.character(),
    ];
    let default_subjects: Vec<_> = selected.into_iter().flatten().collect();
    let targets = parse_target_phrase(phrase, context.project.scene(), &default_subjects)?;

    // Adding the target may have to keep the take that is playing.
    if context.simulation.take().is_some() && !context.can_keep_take() {
        return Err("the take is still being measured".to_owned());
    }

    let mut labelled = Vec::new();
    for target in targets {
        labelled.push((
            MetricId::parse(&target.metric, context.project.scene())?.label(),
            target,
        ));
    }
    add(context, labelled);
    Ok(())
}

/// Adds targets to the scene, to be measured on what is between the marks. Each is named after its metric's label.
pub fn add(context: &mut PanelContext, labelled: Vec<(String, Target)>) {
    let take = take_to_measure_on(context);
    let mut items = Vec::new();
    for (label, mut target) in labelled {
        target.take.clone_from(&take);
        items.push((label.to_lowercase(), target.to_value()));
    }
    let change = context.project.plan_add_all(&ItemKind::Target.slot(), items);
    context.request(Action::Change(change));
}

/// The name of the take that new targets are measured on. It is empty if they need none.
fn take_to_measure_on(context: &mut PanelContext) -> String {
    // Use the take that is playing if the scene keeps it with these marks. Otherwise keep the run as a new take,
    // unless it is only the scene left to itself from tick 0, which needs none.
    let run = context.simulation.played_take();
    if let Some((name, has_kept_marks)) = context.simulation.take_name()
        && has_kept_marks
    {
        name.to_owned()
    } else if !run.commands.is_empty() || run.start != 0 {
        let name = context.project.free_name(&ItemKind::Take.slot(), "take");
        context.request(Action::KeepTake(name.clone()));
        name
    } else {
        String::new()
    }
}

/// The background job that measures every target.
fn check_all(CheckedSettings(settings): &CheckedSettings, progress: &Progress<Vec<TargetCheck>>) {
    let is_wanted = || !progress.is_cancelled();
    let mut checks = Vec::new();
    for (name, target) in settings.scene().targets.iter() {
        checks.push(TargetCheck {
            target_name: name.to_owned(),
            result: check_target(target, settings, &is_wanted),
        });
    }

    // A measurement that was cut short would show as a miss.
    if is_wanted() {
        progress.publish(checks);
    }
}
