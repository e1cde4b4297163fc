//! The table of every take and target, against every variant and tick rate. The Table tab and `check` both show it.

use std::sync::OnceLock;

use feelwright_params::Finding;
use feelwright_runtime::{Settings, Take, Target, World};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::metrics::{Measured, MetricId, at_tick_rate, measure_at_rate_in_detail, tick_rates, unknown_mechanic_of};
use crate::document::take::unknown_names;
use crate::util::text::counted;

/// The takes' own rows may play this many ticks in all. The scene's limits allow the runs of its targets as many.
const MAX_TAKE_TICKS: u64 = 10_000_000;

/// The table can be read while other threads fill it in.
pub struct TargetTable {
    pub settings: Settings,
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
    /// Row by row. A cell is empty until it has been measured.
    cells: Vec<OnceLock<Cell>>,
}

/// Each take's row is followed by those of its targets. The targets with no take come last.
pub enum Row {
    Take(String),
    Target(TargetRow),
}

pub struct TargetRow {
    pub name: String,
    pub target: Target,
    /// The target's metric, or why the scene has no such metric.
    pub metric_id: Result<MetricId, String>,
}

/// The scene or one of its variants, at one tick rate.
pub struct Column {
    /// `None` for the scene's own values.
    pub variant: Option<String>,
    pub tick_rate: u32,
    /// Whether a target that is missed in this column fails `check`.
    pub must_pass: bool,
    /// The settings at their own tick rate, or why the variant cannot be built.
    pub settings: Result<Settings, Finding>,
}

/// A row's result in one column.
#[derive(Debug, PartialEq)]
pub enum Cell {
    /// The take was played.
    Played(Playback),
    /// The target is met, by this value.
    Met(f32),
    /// The target is missed, by this value. The words say which occurrences that comes from, if any.
    Missed(f32, String),
    /// The target is missed for want of a value. The reason is the end of a sentence about the metric.
    NoValue(String),
    /// The column's settings or the row's metric are at fault.
    Broken(String),
    /// Nothing was run, which fails nothing.
    Skipped(String),
}

/// What kept a take from playing as it was recorded.
#[derive(Debug, Default, PartialEq)]
pub struct Playback {
    /// The ticks of the pins whose anchors never came.
    pub missed_pins: Vec<u32>,
    /// What its pins and its leniency name, and the scene lacks.
    pub unknown_names: Vec<String>,
    /// How many commands the world refused.
    pub refused_count: usize,
    /// The tick and the cause of the first of them.
    pub first_refusal: Option<(u64, String)>,
}

impl TargetTable {
    /// Lays out a table with no cell measured. This builds each variant.
    pub fn new(settings: &Settings) -> Self {
        let rows = list_rows(settings);
        let columns = list_columns(settings);
        let mut table = Self {
            settings: settings.clone(),
            rows,
            columns,
            cells: Vec::new(),
        };

        // A take that is too long for the ticks that are left is skipped.
        let mut ticks_left = MAX_TAKE_TICKS;
        for row in &table.rows {
            let ticks = match row {
                Row::Take(_) => table
                    .columns
                    .iter()
                    .map(|column| u64::from(table.ticks_in(row, column)))
                    .sum(),
                Row::Target(_) => 0,
            };
            let cells = table.columns.iter();
            if let Some(rest) = ticks_left.checked_sub(ticks) {
                ticks_left = rest;
                table.cells.extend(cells.map(|_| OnceLock::new()));
            } else {
                let reason = format!("the takes would play more than {MAX_TAKE_TICKS} ticks in all");
                table.cells.extend(cells.map(|_| Cell::Skipped(reason.clone()).into()));
            }
        }
        table
    }

    /// Measures every cell, on all cores, and calls `on_filled` after each.
    ///
    /// `watch` is given each cell's row and column. What it returns is called at every tick of that cell's run, and
    /// returns false to give up, which leaves the cell empty.
    pub fn fill<OnTick: Fn() -> bool>(
        &self,
        watch: impl Fn(&Row, &Column) -> OnTick + Sync,
        on_filled: impl Fn() + Sync,
    ) {
        let fill_cell = |(index, cell): (usize, &OnceLock<Cell>)| {
            let row = &self.rows[index / self.columns.len()];
            let column = &self.columns[index % self.columns.len()];
            let on_tick = watch(row, column);
            if cell.get().is_some() || !on_tick() {
                return;
            }

            // A run that was given up looks like one with no value, so ask again afterwards.
            let result = measure_cell(row, column, &on_tick);
            if on_tick() {
                cell.get_or_init(|| result);
                on_filled();
            }
        };
        let fill_all = || self.cells.iter().enumerate().par_bridge().for_each(fill_cell);

        // The run that the editor shows steps on the global pool, and must not queue behind whole takes.
        match ThreadPoolBuilder::new().build() {
            Ok(pool) => pool.install(fill_all),
            Err(_) => fill_all(),
        }
    }

    /// A row's cells, each with its column. A cell is `None` until it has been measured.
    pub fn cells_of(&self, row_index: usize) -> impl Iterator<Item = (&Column, Option<&Cell>)> {
        let cells = &self.cells[row_index * self.columns.len()..];
        self.columns.iter().zip(cells.iter().map(OnceLock::get))
    }

    /// About how many ticks a cell's run lasts. Pins may move its end.
    pub fn ticks_in(&self, row: &Row, column: &Column) -> u32 {
        let scene = self.settings.scene();
        let seconds = match (row.take().and_then(|name| scene.takes.get(name)), row) {
            (Some(take), _) => f64::from(take.end) / f64::from(take.tick_rate),
            (None, Row::Target(row)) => row.target.duration.into(),
            (None, Row::Take(_)) => 0.0,
        };
        (seconds * f64::from(column.tick_rate)).round() as u32
    }

    /// How many cells are still to be measured.
    pub fn pending_count(&self) -> usize {
        self.cells.iter().filter(|cell| cell.get().is_none()).count()
    }
}

impl Row {
    /// The take that the row's runs play.
    pub fn take(&self) -> Option<&str> {
        match self {
            Self::Take(name) => Some(name),
            Self::Target(row) => Some(row.target.take.as_str()).filter(|name| !name.is_empty()),
        }
    }

    /// The name of the take or the target.
    pub fn name(&self) -> &str {
        match self {
            Self::Take(name) => name,
            Self::Target(row) => &row.name,
        }
    }

    /// What a target asks for, such as "at most 6 m".
    pub fn goal(&self) -> Option<String> {
        match self {
            Self::Take(_) => None,
            Self::Target(row) => Some(row.metric_id.as_ref().ok()?.goal(&row.target)),
        }
    }

    /// One of this row's cells in a few words: the measured value, or why there is none.
    pub fn describe(&self, cell: &Cell) -> String {
        let metric_id = match self {
            Self::Take(_) => None,
            Self::Target(row) => row.metric_id.as_ref().ok(),
        };
        match cell {
            Cell::Played(playback) => playback.summary(),
            Cell::Met(value) | Cell::Missed(value, _) => {
                metric_id.map_or_else(|| value.to_string(), |id| id.written(*value))
            }
            Cell::NoValue(reason) | Cell::Broken(reason) | Cell::Skipped(reason) => reason.clone(),
        }
    }
}

impl Column {
    /// What the column's values are called.
    pub fn variant_label(&self) -> &str {
        self.variant.as_deref().unwrap_or("Base")
    }

    /// Whether a failure in this column fails `check`. A variant that cannot be built always does.
    pub fn is_binding(&self) -> bool {
        self.must_pass || self.settings.is_err()
    }

    /// Such as "heavy at 120 Hz".
    pub fn label(&self) -> String {
        format!("{} at {} Hz", self.variant_label(), self.tick_rate)
    }
}

impl Cell {
    /// Whether this is a target that is not met, or a run that could not be made.
    pub fn is_failure(&self) -> bool {
        match self {
            Self::Missed(..) | Self::NoValue(_) | Self::Broken(_) => true,
            Self::Played(_) | Self::Met(_) | Self::Skipped(_) => false,
        }
    }
}

impl Playback {
    /// A sentence for the missed pins, and one for the refused commands. A take that plays as recorded has none.
    pub fn faults(&self) -> Vec<String> {
        let missed = |tick| format!("what the pin at tick {tick} of this run waits for never comes");
        let mut faults = self.unknown_names.clone();
        faults.extend(self.missed_pins.iter().map(missed));
        if let Some((tick, cause)) = &self.first_refusal {
            faults.push(format!("at tick {tick}, a command does nothing: {cause}"));
        }
        faults
    }

    fn summary(&self) -> String {
        let counts = [
            (self.unknown_names.len(), "unknown name"),
            (self.missed_pins.len(), "missed pin"),
            (self.refused_count, "refused command"),
        ];
        let present = counts.into_iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> = present.map(|(count, noun)| counted(count, noun)).collect();
        if parts.is_empty() {
            "plays".to_owned()
        } else {
            parts.join(", ")
        }
    }
}

fn list_rows(settings: &Settings) -> Vec<Row> {
    let scene = settings.scene();
    let targets_of = |take: &str| -> Vec<Row> {
        let targets = scene.targets.iter().filter(|(_, target)| target.take == take);
        let to_row = |(name, target): (&str, &Target)| {
            Row::Target(TargetRow {
                name: name.to_owned(),
                target: target.clone(),
                metric_id: MetricId::of(target, settings),
            })
        };
        targets.map(to_row).collect()
    };

    let mut rows = Vec::new();
    for take in scene.takes.names() {
        rows.push(Row::Take(take.to_owned()));
        rows.extend(targets_of(take));
    }
    rows.extend(targets_of(""));
    rows
}

fn list_columns(settings: &Settings) -> Vec<Column> {
    let mut columns = Vec::new();
    let mut add = |variant: Option<&str>, must_pass: bool, built: Result<Settings, Finding>| {
        // A variant may have a tick rate of its own.
        for tick_rate in tick_rates(built.as_ref().unwrap_or(settings).scene()) {
            columns.push(Column {
                variant: variant.map(str::to_owned),
                tick_rate,
                must_pass,
                settings: built.clone(),
            });
        }
    };

    add(None, true, Ok(settings.clone()));
    for (name, variant) in settings.scene().variants.iter() {
        add(Some(name), variant.must_pass, settings.variant(name));
    }
    columns
}

fn measure_cell(row: &Row, column: &Column, is_wanted: &dyn Fn() -> bool) -> Cell {
    let settings = match &column.settings {
        Ok(settings) => settings,
        Err(finding) => return Cell::Broken(finding.message.clone()),
    };

    match row {
        Row::Take(name) => match (
            at_tick_rate(settings, column.tick_rate),
            settings.scene().takes.get(name),
        ) {
            (Ok(settings), Some(take)) => play_take(take, &settings, is_wanted),
            (Err(cause), _) => Cell::Broken(cause),
            (_, None) => Cell::Broken(format!("there is no take called `{name}`")),
        },
        Row::Target(row) => measure_target(row, settings, column.tick_rate, is_wanted),
    }
}

fn measure_target(row: &TargetRow, settings: &Settings, tick_rate: u32, is_wanted: &dyn Fn() -> bool) -> Cell {
    if let Some(mechanic) = unknown_mechanic_of(&row.target, settings.scene()) {
        return Cell::Skipped(format!("`{mechanic}` does not run here"));
    }
    let metric_id = match &row.metric_id {
        Ok(metric_id) => metric_id,
        Err(cause) => return Cell::Broken(cause.clone()),
    };

    match measure_at_rate_in_detail(&row.target, metric_id, settings, tick_rate, is_wanted) {
        Ok(Measured { value, .. }) if row.target.is_met_by(value) => Cell::Met(value),
        Ok(Measured { value, provenance }) => Cell::Missed(value, provenance),
        Err(reason) => Cell::NoValue(reason),
    }
}

/// Plays a take to its out mark, and notes what goes wrong.
fn play_take(take: &Take, settings: &Settings, is_wanted: &dyn Fn() -> bool) -> Cell {
    let unknown_names = unknown_names(settings.scene(), take);
    let followed = take.follow_pins(settings);
    let take = followed.take;
    let mut playback = Playback {
        unknown_names,
        missed_pins: followed.missed_pins,
        ..Playback::default()
    };

    // `Take::cue` would tell of only one refusal in a tick.
    let mut world = World::new(take.settings_at_start(settings).as_ref().unwrap_or(settings));
    let mut commands = take.commands.iter().peekable();
    while world.tick() < take.end.into() && is_wanted() {
        let tick = world.tick();
        while let Some(timed) = commands.next_if(|timed| u64::from(timed.tick) <= tick) {
            if let Err(error) = world.command(&timed.command) {
                playback.refused_count += 1;
                playback.first_refusal.get_or_insert_with(|| (tick, error.to_string()));
            }
        }
        world.step();
    }
    Cell::Played(playback)
}
