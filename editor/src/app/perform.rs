//! Carrying out actions.

use feelwright_params::{ParamPath, Problem};
use feelwright_runtime::{Command, PresetKind};

use super::dialog::Dialog;
use super::filing::{Departure, Purpose};
use super::{Action, App, Arrangement, Order, Pane, layout};
use crate::project::{Change, Edit, Project, Thing};

impl App {
    pub(super) fn perform(&mut self, action: Action) {
        match action {
            Action::Order(order) => self.order(order),
            Action::Change(change) => self.change(change, None),
            Action::Make(change, made) => self.change(change, Some(made)),
            Action::Select(paths) => self.select_all(paths),
            Action::Follow(body) => self.followed = Some(body),
            Action::Remove(path) => self.delete(&[path]),
            Action::Seek(tick) => self.simulation.seek(tick),
            Action::Live(command) => self.simulation.command(command),
            Action::Steer(label, commands) => {
                commands[1]
                    .iter()
                    .for_each(|command| self.simulation.command(command.clone()));
                self.project.record_live(label, commands);
            }
            Action::Extract(slot) => {
                let owner = if Thing::at(&slot) == Thing::Graph {
                    slot.parent()
                } else {
                    slot.clone()
                };
                self.dialog = Some(Dialog::Extract {
                    name: format!("{}.ron", owner.name()),
                    slot,
                });
            }
            Action::OpenAlone(file) => self.navigate(|project| project.open_alone(&file)),
            Action::Export(file) => self.ask(Purpose::Export(file)),
            Action::ExportTable(table) => self.ask(Purpose::Table(table)),
            Action::ChooseFile(path) => self.ask(Purpose::File(path)),
            Action::Open(file) => self.open_alone_or_instead(file),
            Action::Place(file, spot) => self.place(file, spot),
            Action::Level(file) => self.add_model(file, |project, file| project.new_level(file)),
            Action::Travel(steps) => {
                let done = self.project.steps().1;
                (0..done.abs_diff(steps))
                    .for_each(|_| self.travel(if steps < done { Project::undo } else { Project::redo }));
            }
            Action::Pace(pace) => self.simulation.pacer.pace = pace,
            Action::Mark(ticks) => self.simulation.mark(ticks),
            Action::PlayTake(name) => self.play_kept_take(name.as_deref()),
            Action::KeepTake(name) => self.keep_take(&name),
            Action::Haunt(settings) => self.simulation.pin(Some(&settings)),
            Action::Reveal(pane) => layout::reveal(&mut self.tiles, pane),
        }
    }

    fn order(&mut self, order: Order) {
        let (cursor, second) = (
            self.simulation.cursor(),
            u64::from(self.project.settings().scene().tick_rate),
        );
        match order {
            Order::New => self.depart_to(Project::starter()),
            Order::Open => self.ask(Purpose::Open),
            Order::OpenSample(file) => self.depart_to(Project::sample(file)),
            Order::AddCharacter => self.ask(Purpose::Character),
            Order::OpenRecent(file) => self.open_instead(file),
            Order::AddLevel => self.ask(Purpose::Level),
            Order::TypePaths => self.preferences.type_paths ^= true,
            Order::Snap => self.preferences.snaps ^= true,
            Order::Palette => self.palette = Some(Default::default()),
            Order::Rename => self.viewing.wants_name = true,
            Order::Array => {
                self.dialog = Some(Dialog::Array {
                    entries: self.selected(),
                    copies: 4,
                    step: [1.0, 0.0, 0.0],
                    degrees: 0.0,
                })
                .filter(|_| self.project.placed(&self.selection).is_some())
            }
            Order::Use(tool) => {
                self.viewing.tool = tool;
                // Things are placed where they start.
                if tool.places() {
                    self.simulation.seek(0);
                }
            }
            Order::SlowMotion => {
                self.simulation.pacer.pace.speed = if self.simulation.pacer.pace.speed == 1.0 {
                    0.2
                } else {
                    1.0
                }
            }
            Order::Hitch => self.simulation.pacer.hitch(),
            Order::FrameSelection => {
                self.panels.viewport.frame_selection();
                self.viewing.followed = None;
            }
            Order::Look(side) => self.panels.viewport.look(side),
            Order::ResetLayout => {
                self.preferences.layouts.remove(&self.arrangement);
                self.arrange(self.arrangement);
            }
            Order::Wear(theme) => {
                self.preferences.theme = theme;
                self.wear_preferences();
            }
            Order::Larger | Order::Smaller | Order::ActualSize => {
                self.preferences.scale = if order == Order::ActualSize {
                    1.0
                } else {
                    self.preferences.scale + if order == Order::Larger { 0.1 } else { -0.1 }
                };
                self.wear_preferences();
            }
            Order::Save => self.save(None),
            Order::Export => self.ask(Purpose::Export(self.project.file().to_owned())),
            Order::Snippet => {
                let code = crate::snippet::loader(self.project.file(), self.project.kind(), self.project.scene());
                self.dialog = Some(Dialog::Snippet(code));
            }
            Order::Back => self.navigate(Project::go_back),
            Order::Quit => self.depart(Departure::Quit),
            Order::Undo => self.travel(Project::undo),
            Order::Redo => self.travel(Project::redo),
            Order::Copy => {
                self.copied = self.project.copy(&self.selected());
                // The window system only reports a paste if its own clipboard holds text.
                self.context.copy_text(self.copied.names().join("\n"));
            }
            Order::Paste => self.paste(self.project.paste(&self.copied, Some(&self.panels.graph.open))),
            Order::Duplicate => self.paste(self.project.paste(&self.project.copy(&self.selected()), None)),
            Order::Delete => self.delete(&self.selected()),
            Order::PlayOrPause => self.simulation.set_playing(!self.simulation.is_playing()),
            Order::Step => self.simulation.seek(cursor + 1),
            Order::StepBack => self.simulation.seek(cursor.saturating_sub(1)),
            Order::Restart => self.simulation.restart(self.project.settings()),
            Order::Drive | Order::TakeOver => self.drive(order == Order::Drive),
            Order::MarkIn => self.simulation.mark([
                cursor,
                self.simulation
                    .marks()
                    .map(|it| *it.end())
                    .filter(|end| *end > cursor)
                    .unwrap_or(self.simulation.end().max(cursor + second)),
            ]),
            Order::MarkOut => self.simulation.mark([
                self.simulation
                    .marks()
                    .map(|it| *it.start())
                    .filter(|start| *start < cursor)
                    .unwrap_or(0),
                cursor,
            ]),
            Order::Loop => self.simulation.set_looping(!self.simulation.is_looping()),
            Order::Pin => self.simulation.pin(None),
            Order::Flip => self.viewing.is_flipped = !self.viewing.is_flipped && self.simulation.ghost().is_some(),
            Order::DropGhost => {
                self.simulation.drop_ghost();
                self.viewing.is_flipped = false;
            }
            Order::Frame => {
                self.panels.viewport.frame_scene();
                self.viewing.followed = None;
            }
            Order::Arrange(arrangement) => self.arrange(arrangement),
        }
    }

    fn arrange(&mut self, arrangement: Arrangement) {
        (self.arrangement, self.tiles) = (arrangement, arrangement.tiles(&self.preferences));
    }

    /// Brings the run and the selection in line with a change that no edit made.
    pub(super) fn follow_project(&mut self) {
        self.simulation.edit(self.project.settings());
        self.select_all(self.selected());
    }

    fn selected(&self) -> Vec<ParamPath> {
        std::iter::once(&self.selection).chain(&self.also).cloned().collect()
    }

    fn delete(&mut self, entries: &[ParamPath]) {
        let edits = entries
            .iter()
            .filter(|it| self.project.can_remove(it))
            .cloned()
            .map(Edit::Delete)
            .collect();
        self.change(
            Change {
                label: format!(
                    "Delete {}",
                    entries.iter().map(ParamPath::name).collect::<Vec<_>>().join(", ")
                ),
                edits,
            },
            None,
        );
    }

    pub(super) fn paste(&mut self, (change, made): (Change, Vec<ParamPath>)) {
        self.change(change, None);
        self.select_all(made);
    }

    fn select_all(&mut self, paths: Vec<ParamPath>) {
        if let Some((first, others)) = paths.split_first() {
            self.select(first.clone());
            self.also = others
                .iter()
                .filter(|it| self.project.value(it).is_some())
                .cloned()
                .collect();
        }
    }

    pub(super) fn change(&mut self, change: Change, made: Option<ParamPath>) {
        match self.project.apply(change) {
            Ok(()) => {
                self.simulation.edit(self.project.settings());
                self.select_all(made.map_or_else(|| self.selected(), |made| vec![made]));
            }
            Err(problem) => self.fail("That change was not made", &problem),
        }
    }

    /// Selects the nearest thing to a path that exists and can be edited.
    pub(super) fn select(&mut self, path: ParamPath) {
        let existing = (0..=path.len()).rfind(|length| self.project.value(&path[..*length]).is_some());
        let path = Thing::around(&path[..existing.unwrap_or(0)]);
        let path = if self.project.owns(&path) {
            path
        } else {
            self.project.root().clone()
        };
        if Thing::at(&path) == Thing::Body {
            self.followed = Some(path.name().to_owned());
        } else if path != self.selection && matches!(Thing::at(&path), Thing::Heap | Thing::Scene) {
            self.followed = None;
        }
        self.character = Thing::Character
            .name_in(&path)
            .map(str::to_owned)
            .or(self.character.take());
        (self.selection, self.also) = (path, Vec::new());
    }

    pub(super) fn travel(&mut self, step: fn(&mut Project) -> Result<Vec<Command>, Problem>) {
        let mut command = Vec::new();
        self.navigate(|project| step(project).map(|it| command = it));
        command.into_iter().for_each(|command| self.simulation.command(command));
    }

    /// Does something that may leave another preset open.
    pub(super) fn navigate(&mut self, go: impl FnOnce(&mut Project) -> Result<(), Problem>) {
        let left = self.project.file().to_owned();
        match go(&mut self.project) {
            Err(problem) => self.fail("That preset cannot be opened", &problem),
            Ok(()) if left != self.project.file() => self.arrive(),
            Ok(()) => self.follow_project(),
        }
    }

    /// Starts afresh on the preset that is now open.
    pub(super) fn arrive(&mut self) {
        (self.followed, self.viewing, self.surveys, self.driver) = Default::default();
        self.simulation.drop_ghost();
        self.simulation.start_afresh(self.project.settings());
        self.simulation.set_playing(true);
        self.panels.viewport.frame_scene();
        let played = self.play_first_take();
        let scene = self.project.scene();
        let first = |list: &str, name: Option<&str>| name.map(|name| ParamPath::new([list, name]));
        let (character, effect) = (
            first("characters", scene.characters.names().next()),
            first("effects", scene.effects.names().next()),
        );
        let arrangement = match (&character, &effect) {
            _ if self.simulation.take().is_some() => Arrangement::Tuning,
            (Some(_), _) => Arrangement::Animation,
            (None, Some(_)) => Arrangement::Particles,
            (None, None) => Arrangement::Physics,
        };
        let heap = first("heaps", scene.heaps.names().next());
        let crowd = first("crowds", scene.crowds.names().next());
        self.select(played.or(crowd).or(character).or(effect).or(heap).unwrap_or_default());
        self.arrange(arrangement);
        self.upkeep.forget_files();
        if self.project.reached_from().is_none() {
            self.preferences.note_recent(self.project.file());
        }
        if self.project.problems().len() > 0 {
            layout::reveal(&mut self.tiles, Pane::Problems);
        } else if self.project.kind() == PresetKind::Solver {
            layout::reveal(&mut self.tiles, Pane::Convergence);
        }
    }

    pub(super) fn fail(&mut self, title: &'static str, cause: &dyn std::fmt::Display) {
        self.dialog = Some(Dialog::Failure {
            title,
            cause: cause.to_string(),
        });
    }
}
