//! Typing targets, seeing whether they are met, and solving for them.

use eframe::egui::{Label, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::{Settings, Target};

use crate::app::Action;
use crate::measure::metrics::{Gauge, judge};
use crate::measure::{Job, Knob, Progress, Puzzle, Solution};
use crate::panels::{Desk, take};
use crate::project::{Edit, Thing};
use crate::theme;
use crate::widgets::{self, Number, counted};

#[derive(Clone)]
struct Judged(Settings);

impl PartialEq for Judged {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0.scene(), other.0.scene())
    }
}

/// By target: what it measures, or why it is missed.
type Verdicts = Vec<(String, Result<f32, String>)>;

#[derive(Default)]
pub struct Targets {
    verdicts: Job<Judged, Verdicts>,
    /// With the name of its target.
    solving: Option<(String, Puzzle, Job<Puzzle, Solution>)>,
    /// Why the last thing that was asked for was not done.
    refusal: Option<String>,
}

/// It is measured on what is between the marks, which is kept as a take if it is not one yet.
pub fn add(desk: &mut Desk, gauge: &Gauge, mut target: Target) {
    let script = desk.simulation.script();
    match desk.simulation.take_name() {
        Some((name, true)) => name.clone_into(&mut target.take),
        _ if script.take.commands.is_empty() && script.take.start == 0 => {}
        _ => {
            target.take = desk.project.free_name(&ParamPath::new(["takes"]), "take");
            desk.actions.push(Action::KeepTake(target.take.clone()));
        }
    }
    let (change, _) = desk.project.addition(
        &ParamPath::new(["targets"]),
        &gauge.label().to_lowercase(),
        target.to_value(),
    );
    desk.actions.push(Action::Change(change));
}

fn judge_all(Judged(settings): &Judged, progress: &Progress<Verdicts>) {
    let verdict = |(name, target): (&str, &Target)| {
        (
            name.to_owned(),
            judge(target, settings, &|| !progress.is_stale()).map_err(|(_, cause)| cause),
        )
    };
    let verdicts = settings.scene().targets.iter().map(verdict).collect();
    if !progress.is_stale() {
        progress.publish(verdicts);
    }
}

fn solve(puzzle: &Puzzle, progress: &Progress<Solution>) {
    progress.publish(puzzle.solve(&mut |so_far| progress.publish(so_far.clone()), &|| !progress.is_stale()));
}

fn line(ui: &mut Ui) -> Ui {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    widgets::strip(ui, rect)
}

impl Targets {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (scene, row) = (desk.project.scene(), &mut line(ui));
        row.label(theme::strong("New target"));
        if let Some(phrase) = row
            .add_enabled_ui(desk.project.root().is_empty(), |ui| {
                widgets::text_field(ui, "Type a target", "")
            })
            .inner
        {
            let usual: Vec<_> = [desk.followed, desk.selected(Thing::Effect), desk.character]
                .into_iter()
                .flatten()
                .collect();
            let is_ready = take::can_keep(desk) || desk.simulation.take().is_none();
            let target = Gauge::read_target(&phrase, scene, &usual).and_then(|it| {
                if is_ready {
                    Ok(it)
                } else {
                    Err("the take is still being measured".to_owned())
                }
            });
            self.refusal = target
                .and_then(|it| Gauge::parse(&it.metric).map(|gauge| add(desk, &gauge, it)))
                .err();
        }
        if let Some(refusal) = &self.refusal {
            ui.label(RichText::new(widgets::capitalised(refusal)).color(theme::colors().problem));
        }
        if scene.targets.is_empty() {
            return widgets::hint(
                ui,
                "Type a target, such as \"rebound 1.2 m\" or \"at rest within 6 m\", and have it solved.",
            );
        }
        self.verdicts
            .get(ui.ctx(), &Judged(desk.project.settings().clone()), judge_all);
        ScrollArea::vertical()
            .id_salt("targets")
            .auto_shrink(false)
            .show(ui, |ui| {
                scene
                    .targets
                    .iter()
                    .for_each(|(name, target)| _ = ui.push_id(name, |ui| self.target(ui, desk, name, target)));
            });
    }

    fn target(&mut self, ui: &mut Ui, desk: &mut Desk, name: &str, target: &Target) {
        ui.add_space(theme::GAP);
        let (path, gauge) = (ParamPath::new(["targets", name]), Gauge::parse(&target.metric).ok());
        let verdict = self
            .verdicts
            .result()
            .and_then(|all| all.iter().find(|(own, _)| own == name))
            .map(|(_, it)| it.clone());
        widgets::from_right(&mut line(ui), |ui| {
            let (mut value, unit) = (target.value, gauge.as_ref().map_or("", |it| it.metric.unit()));
            ui.label(theme::faint(unit));
            if (Number {
                label: &format!("Value of {name}"),
                range: -1e9..=1e9,
                slider: None,
                width: 56.0,
            })
            .real(ui, &mut value)
            {
                desk.edit(format!("Value of {name}"), Edit::set(path.child("value"), &value));
            }
            ui.label(theme::faint(
                widgets::sentence(&format!("{:?}", target.goal)).to_lowercase(),
            ));
            let ui = &mut widgets::strip(ui, ui.available_rect_before_wrap());
            let (glyph, color, said) = match (&verdict, &gauge) {
                (Some(Ok(value)), Some(gauge)) => (
                    icons::CHECK_CIRCLE,
                    theme::colors().live,
                    format!("Met: {name} is {}", gauge.metric.written(*value)),
                ),
                (Some(Err(cause)), _) => (
                    icons::WARNING_CIRCLE,
                    theme::colors().problem,
                    format!("Missed: {cause}"),
                ),
                _ => (icons::CIRCLE_DASHED, theme::colors().faint, "Measuring…".to_owned()),
            };
            widgets::named(ui.label(theme::icon(glyph).color(color)), &said).on_hover_text(&said);
            let title = gauge
                .as_ref()
                .map_or(name.to_owned(), |it| format!("{} of {}", it.label(), it.subject));
            if ui
                .link(RichText::new(title).color(theme::colors().bright))
                .on_hover_text(said)
                .clicked()
            {
                desk.select(path.clone());
            }
        });
        widgets::from_right(&mut line(ui), |ui| {
            if widgets::named(ui.button("Solve"), &format!("Solve {name}")).clicked() {
                let puzzle = Puzzle::new(desk.project.loader(), desk.project.settings(), target);
                (self.refusal, self.solving) = (
                    puzzle.as_ref().err().cloned(),
                    puzzle.ok().map(|it| (name.to_owned(), it, Job::default())),
                );
            }
            let ui = &mut widgets::strip(ui, ui.available_rect_before_wrap());
            ui.label(theme::faint("Vary"));
            let knobs = std::cell::LazyCell::new(|| desk.project.value(&[]).map(Knob::all).unwrap_or_default());
            let options = std::iter::once(()).flat_map(|()| knobs.iter().map(String::as_str));
            if let Some(vary) = widgets::choice(ui, &format!("Parameter to vary for {name}"), &target.vary, options) {
                desk.actions.push(Action::Change(crate::project::Change::new(
                    format!("Vary of {name}"),
                    Edit::set(path.child("vary"), &vary.to_owned()),
                )));
            }
        });
        self.solving.take_if(|(own, puzzle, job)| {
            own == name && (puzzle.target != *target || !progress(ui, desk, puzzle, job))
        });
    }

    #[cfg(test)]
    pub fn settle(&mut self) {
        self.verdicts.settle();
        self.solving.iter_mut().for_each(|(.., job)| job.settle());
    }
}

/// Returns whether it is still wanted.
fn progress(ui: &mut Ui, desk: &mut Desk, puzzle: &Puzzle, job: &mut Job<Puzzle, Solution>) -> bool {
    let solution = job.get(ui.ctx(), puzzle, solve).cloned().unwrap_or_default();
    let (text, color) = match solution.best {
        _ if solution.is_finished => (
            puzzle.verdict(&solution),
            if puzzle.is_solved_by(&solution) {
                theme::colors().live
            } else {
                theme::colors().problem
            },
        ),
        Some((value, metric)) => (
            format!(
                "After {}, {value} gives {}",
                counted(solution.tries.len(), "run"),
                puzzle.gauge.metric.written(metric)
            ),
            theme::colors().text,
        ),
        None => (
            format!("Solving: {} so far", counted(solution.tries.len(), "run")),
            theme::colors().text,
        ),
    };
    ui.add(Label::new(RichText::new(text).color(color)).wrap());
    let (row, mut is_wanted) = (&mut line(ui), true);
    if !solution.is_finished {
        row.spinner();
    }
    if let Some((value, _)) = solution.best {
        if widgets::button(row, icons::GHOST, "Preview as the ghost").clicked() {
            let take = Some(puzzle.target.take.clone()).filter(|it| !it.is_empty());
            desk.actions.push(Action::PlayTake(take));
            desk.actions.extend(puzzle.target.take.is_empty().then(|| {
                Action::Mark([
                    0,
                    (puzzle.target.duration / desk.project.settings().tick_seconds()) as u64,
                ])
            }));
            desk.actions.extend(puzzle.settings_at(value).map(Action::Haunt));
        }
        if widgets::button(row, icons::CHECK, "Apply").clicked() {
            desk.edit(
                format!("Solve {}", puzzle.gauge.label().to_lowercase()),
                Edit::Set(puzzle.knob.path.clone(), puzzle.knob.set_to(value)),
            );
            is_wanted = false;
        }
    }
    is_wanted & !widgets::button(row, icons::X, "Cancel").clicked()
}
