//! A scene's table of takes and targets as `check` reports it: as problems, as text and as JSON.

use std::collections::HashSet;
use std::path::PathBuf;

use feelwright_params::{Finding, Problem};
use feelwright_runtime::{Goal, Target};
use serde_json::{Value, json};

use crate::analysis::table::{Cell, Column, Row, TargetRow, TargetTable};
use crate::document::{ItemKind, key};

/// A table in which every cell has been measured, and the scene's file.
pub struct SceneTable {
    pub file: PathBuf,
    pub table: TargetTable,
}

impl SceneTable {
    /// Every cell, with its row and its column.
    fn cells(&self) -> impl Iterator<Item = (&Row, &Column, &Cell)> {
        self.table.rows.iter().enumerate().flat_map(|(index, row)| {
            let cells = self.table.cells_of(index);
            cells.filter_map(move |(column, cell)| Some((row, column, cell?)))
        })
    }

    /// What fails the check: each variant that cannot be built, and each target that is missed where it must pass.
    pub fn findings(&self) -> Vec<Finding> {
        let columns = self.table.columns.iter();
        let mut findings: Vec<_> = columns.filter_map(|column| column.settings.clone().err()).collect();
        findings.dedup_by(|one, other| one.path == other.path);

        // A row is reported once for each variant, at the first tick rate at which it fails.
        let mut reported = HashSet::new();
        for (row, column, cell) in self.cells() {
            let is_failure = cell.is_failure() && column.must_pass && column.settings.is_ok();
            let is_take = matches!(row, Row::Take(_));
            if !is_failure || !reported.insert((is_take, row.name(), &column.variant)) {
                continue;
            }

            findings.push(match row {
                Row::Take(name) => {
                    let message = format!(
                        "the take `{name}` cannot run ({}): {}",
                        column.label(),
                        row.describe(cell)
                    );
                    Finding::new(ItemKind::Take.path(name), message)
                }
                Row::Target(target_row) => missed_target(target_row, column, cell, &row.describe(cell)),
            });
        }
        findings
    }

    /// A warning for each row that was not run, and for each fault of a take.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (row, column, cell) in self.cells() {
            let name = row.name();
            match (row, cell) {
                (Row::Target(_), Cell::Skipped(reason)) => {
                    warnings.push(format!("the target `{name}` was not tested, since {reason}"));
                }
                (Row::Take(_), Cell::Skipped(reason)) => {
                    warnings.push(format!("the take `{name}` was not played, since {reason}"));
                }
                (_, Cell::Played(playback)) => {
                    let describe = |fault| format!("the take `{name}` ({}): {fault}", column.label());
                    warnings.extend(playback.faults().into_iter().map(describe));
                }
                (_, Cell::Met(_) | Cell::Missed(..) | Cell::NoValue(_) | Cell::Broken(_)) => {}
            }
        }

        let in_file = |message: String| Problem::in_file(&self.file, message).to_string();
        warnings.into_iter().map(in_file).collect()
    }

    /// The table in aligned columns. A reason is too long for a cell, and goes in a numbered note below.
    pub fn text(&self) -> String {
        let columns = &self.table.columns;
        let mut heading = vec![self.file.display().to_string(), "Goal".to_owned()];
        heading.extend(columns.iter().map(Column::label));

        // Make the text of each cell.
        let mut lines = vec![heading];
        let mut notes = Vec::new();
        let mut has_idle_heading = false;
        for (index, row) in self.table.rows.iter().enumerate() {
            if row.take().is_none() && !has_idle_heading {
                lines.push(vec!["With no take".to_owned()]);
                has_idle_heading = true;
            }

            let title = match row {
                Row::Take(name) => format!("Take {name}"),
                Row::Target(row) => format!("  {}", row.name),
            };
            let mut line = vec![title, row.goal().unwrap_or_default()];
            for (column, cell) in self.table.cells_of(index) {
                line.push(cell.map_or_else(String::new, |cell| cell_text(row, column, cell, &mut notes)));
            }
            lines.push(line);
        }

        let mut text = aligned(&lines);
        for (number, note) in (1..).zip(notes) {
            text += &format!("[{number}] {note}\n");
        }
        text
    }

    pub fn json(&self) -> Value {
        let column_json = |column: &Column| json!({"variant": column.variant, "tick_rate": column.tick_rate, "must_pass": column.must_pass});

        let mut rows = Vec::new();
        for (index, row) in self.table.rows.iter().enumerate() {
            let mut object = json!({"take": row.take(), "target": null});
            if let Row::Target(row) = row {
                object["target"] = json!(row.name);
                object["metric"] = json!(row.target.metric);
                object["unit"] = json!(row.metric_id.as_ref().ok().map(|id| id.unit()));
                object["goal"] = json!(goal_name(row.target.goal));
                object["value"] = number(row.target.value);
                object["tolerance"] = number(row.target.tolerance);
            }
            object["cells"] = self
                .table
                .cells_of(index)
                .map(|(_, cell)| cell.map(cell_json))
                .collect();
            rows.push(object);
        }

        json!({
            "file": self.file.to_string_lossy(),
            "columns": self.table.columns.iter().map(column_json).collect::<Vec<_>>(),
            "rows": rows,
        })
    }
}

/// `description` is the cell's value, or the reason why it has none.
fn missed_target(row: &TargetRow, column: &Column, cell: &Cell, description: &str) -> Finding {
    let name = &row.name;
    let path = ItemKind::Target.path(name);
    let metric_id = match &row.metric_id {
        Ok(metric_id) => metric_id,
        Err(cause) => {
            let message = format!("the target `{name}` is missed: {cause}");
            return Finding::new(path.child(key!(Target.metric)), message);
        }
    };

    let under_variant = match &column.variant {
        Some(variant) => format!(" under the variant `{variant}`"),
        None => String::new(),
    };
    let at_rate = match &column.settings {
        Ok(settings) if settings.scene().tick_rate != column.tick_rate => format!(" at {} Hz", column.tick_rate),
        Ok(_) | Err(_) => String::new(),
    };
    let outcome = if let Cell::Missed(_, provenance) = cell {
        format!("is {description}{provenance}")
    } else {
        description.to_owned()
    };
    let metric = &row.target.metric;
    let goal = metric_id.goal(&row.target);
    let cause = format!("`{metric}` should be {goal}, but{at_rate} {outcome}");
    Finding::new(path, format!("the target `{name}` is missed{under_variant}: {cause}"))
}

/// A failure is in capitals where it fails the check. Its reason, if it has one, is added to `notes`.
fn cell_text(row: &Row, column: &Column, cell: &Cell, notes: &mut Vec<String>) -> String {
    let description = row.describe(cell);
    let fail = if column.is_binding() { "FAIL" } else { "fail" };
    let mut refer_to_note = || {
        let index = notes
            .iter()
            .position(|note| *note == description)
            .unwrap_or(notes.len());
        if index == notes.len() {
            notes.push(description.clone());
        }
        format!("[{}]", index + 1)
    };

    match cell {
        Cell::Played(_) => description,
        Cell::Met(_) => format!("pass {description}"),
        Cell::Missed(..) => format!("{fail} {description}"),
        Cell::NoValue(_) | Cell::Broken(_) => format!("{fail} {}", refer_to_note()),
        Cell::Skipped(_) => format!("skipped {}", refer_to_note()),
    }
}

/// Lines of cells, with each column as wide as its widest cell.
fn aligned(lines: &[Vec<String>]) -> String {
    let mut widths = Vec::new();
    for line in lines {
        widths.resize(widths.len().max(line.len()), 0);
        for (width, cell) in widths.iter_mut().zip(line) {
            *width = cell.chars().count().max(*width);
        }
    }

    let mut text = String::new();
    for line in lines {
        let mut padded = String::new();
        for (cell, width) in line.iter().zip(&widths) {
            padded += cell;
            padded += &" ".repeat(width - cell.chars().count() + 2);
        }
        text += padded.trim_end();
        text.push('\n');
    }
    text
}

fn cell_json(cell: &Cell) -> Value {
    match cell {
        Cell::Played(playback) => json!({
            "status": "played",
            "missed_pins": playback.missed_pins,
            "refused_commands": playback.refused_count,
            "unknown_names": playback.unknown_names,
        }),
        Cell::Met(value) => json!({"status": "pass", "value": number(*value)}),
        Cell::Missed(value, _) => json!({"status": "fail", "value": number(*value)}),
        Cell::NoValue(reason) => json!({"status": "fail", "value": null, "reason": reason}),
        Cell::Broken(reason) => json!({"status": "error", "reason": reason}),
        Cell::Skipped(reason) => json!({"status": "skipped", "reason": reason}),
    }
}

fn goal_name(goal: Goal) -> &'static str {
    match goal {
        Goal::AtMost => "at_most",
        Goal::AtLeast => "at_least",
        // `Goal` is non-exhaustive.
        _ => "exactly",
    }
}

/// A number with the digits of an `f32`. Widening it first would print 1.1 as 1.100000023841858.
fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().map_or(Value::Null, Value::from)
}
