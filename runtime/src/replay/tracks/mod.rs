//! Packing a long take's commands into tracks, which is how it is held in a file and in a [`Value`].
//!
//! A track has the commands that differ only in their numbers, such as every `Move` of one character. It keeps one of
//! them as ordinary text, so that a rename reaches it. Its data has a column for the ticks, one for each command's
//! place among those of its tick, and one for each number. The commands that stay as text fill the places left over.

mod columns;
mod numbers;

use std::collections::HashMap;

use feelwright_params::{Declared, Param, Value};

use self::numbers::{split, with_numbers};
use super::command::Command;
use super::take::TimedCommand;

/// A take with fewer commands than this stays readable. They are about 4 MB of text.
const MIN_COMMANDS_TO_PACK: usize = 50_000;

/// A shorter track would be no smaller than its commands.
const MIN_TRACK_LENGTH: usize = 4;

/// The most memory that a take's tracks can unpack to.
const MAX_UNPACKED_BYTES: u64 = 900 << 20;

/// The positions of a track's columns.
const TICK_COLUMN: usize = 0;
const PLACE_COLUMN: usize = 1;
const FIRST_NUMBER_COLUMN: usize = 2;

/// Many commands that differ only in their numbers, compressed.
#[derive(Clone, Debug, Param, PartialEq)]
pub(crate) struct Track {
    /// What the commands have in common. The numbers here are not used.
    command: Command,
    /// How many commands the track holds.
    count: u32,
    /// The ticks and the numbers of the commands, compressed.
    data: String,
}

/// A list of commands, as it is stored.
pub(super) struct Packed {
    pub tracks: Vec<Track>,
    /// The commands that are in no track.
    pub loose: Vec<TimedCommand>,
}

/// Whether a list is long enough to be packed.
pub(super) fn is_long(commands: &[TimedCommand]) -> bool {
    commands.len() >= MIN_COMMANDS_TO_PACK
}

/// Whether a command is of a kind that goes in a track.
pub(super) fn is_packable(command: &Command) -> bool {
    split(command).is_some()
}

/// Packs a long list. One whose ticks are out of order is left as it is, so that the mistake can be reported.
pub(super) fn pack(commands: &[TimedCommand]) -> Option<Packed> {
    if !is_long(commands) || !commands.is_sorted_by_key(|timed| timed.tick) {
        return None;
    }

    // Group the commands' indices. Groups are in the order of their first commands, so the result is repeatable.
    let mut group_of_key = HashMap::new();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut places = Vec::with_capacity(commands.len());
    for at_tick in commands.chunk_by(|one, other| one.tick == other.tick) {
        for (place, timed) in at_tick.iter().enumerate() {
            if let Some((key, _)) = split(&timed.command) {
                let group = *group_of_key.entry(key).or_insert(groups.len());
                if group == groups.len() {
                    groups.push(Vec::new());
                }
                groups[group].push(places.len());
            }
            places.push(place as u32);
        }
    }

    let mut tracks = Vec::new();
    let mut is_loose = vec![true; commands.len()];
    for group in groups.iter().filter(|group| group.len() >= MIN_TRACK_LENGTH) {
        let command = with_numbers(&commands[group[0]].command, |_| 0.0);
        let mut columns = vec![Vec::new(); column_count(&command)?];
        for &index in group {
            let (_, numbers) = split(&commands[index].command)?;
            columns[TICK_COLUMN].push(commands[index].tick);
            columns[PLACE_COLUMN].push(places[index]);
            for (column, number) in columns[FIRST_NUMBER_COLUMN..]
                .iter_mut()
                .zip(numbers.into_iter().flatten())
            {
                column.push(number.to_bits());
            }
            is_loose[index] = false;
        }
        tracks.push(Track {
            command,
            count: group.len() as u32,
            data: columns::compress(&columns),
        });
    }

    let loose = commands.iter().zip(is_loose).filter(|(_, is_loose)| *is_loose);
    let loose = loose.map(|(timed, _)| timed.clone()).collect();
    Some(Packed { tracks, loose })
}

/// Every command, in the order in which they were given.
pub(super) fn unpack(Packed { tracks, loose }: Packed) -> Result<Vec<TimedCommand>, String> {
    let columns = decompress_all(&tracks)?;

    // Each track is in order already, and a stable sort merges such runs quickly.
    let mut rows = Vec::new();
    for (track, columns) in columns.iter().enumerate() {
        let times = columns[TICK_COLUMN].iter().zip(&columns[PLACE_COLUMN]);
        rows.extend(times.enumerate().map(|(row, (&tick, &place))| PackedRow {
            tick,
            place,
            track: track as u32,
            row: row as u32,
        }));
    }
    rows.sort_by_key(|row| (row.tick, row.place));

    let mut commands: Vec<TimedCommand> = Vec::with_capacity(rows.len() + loose.len());
    let mut loose = loose.into_iter().peekable();
    for at_tick in rows.chunk_by(|one, other| one.tick == other.tick) {
        let tick = at_tick[0].tick;
        commands.extend(std::iter::from_fn(|| loose.next_if(|timed| timed.tick < tick)));

        let first_of_tick = commands.len();
        for packed in at_tick {
            // A place stays empty if its command has been deleted from the file by hand.
            while commands.len() - first_of_tick < packed.place as usize
                && let Some(timed) = loose.next_if(|timed| timed.tick == tick)
            {
                commands.push(timed);
            }

            let numbers = &columns[packed.track as usize][FIRST_NUMBER_COLUMN..];
            let number = |position: usize| f32::from_bits(numbers[position][packed.row as usize]);
            let command = with_numbers(&tracks[packed.track as usize].command, number);
            commands.push(TimedCommand::new(tick, command));
        }
    }
    commands.extend(loose);
    Ok(commands)
}

/// Where one packed command belongs, and where its numbers are.
struct PackedRow {
    tick: u32,
    place: u32,
    track: u32,
    row: u32,
}

/// Checks a list of tracks as it is read from a file. Returns the bytes of memory that it unpacks to.
pub(super) fn check_stored(tracks: &Value) -> Result<usize, String> {
    let tracks = Vec::<Track>::from_value(tracks).unwrap_or_default();
    decompress_all(&tracks)?;
    unpacked_bytes(&tracks)
}

/// The memory that tracks unpack to, as their counts say. It is an error if that is over the limit.
pub(super) fn unpacked_bytes(tracks: &[Track]) -> Result<usize, String> {
    let mut bytes = 0_u64;
    for track in tracks {
        let name_bytes = split(&track.command).map_or(0, |(key, _)| key.name_bytes());
        let command_bytes = (size_of::<TimedCommand>() + name_bytes) as u64;
        bytes = bytes.saturating_add(u64::from(track.count) * command_bytes);
    }

    if bytes > MAX_UNPACKED_BYTES {
        return Err(format!(
            "the take's commands need {} MiB of memory, and at most {} MiB can be opened",
            bytes >> 20,
            MAX_UNPACKED_BYTES >> 20
        ));
    }
    Ok(bytes as usize)
}

/// The columns of each track.
fn decompress_all(tracks: &[Track]) -> Result<Vec<Vec<Vec<u32>>>, String> {
    unpacked_bytes(tracks)?;
    let decompress = |(index, track): (usize, &Track)| {
        let columns = track.decompress();
        columns.map_err(|cause| format!("track {} is damaged: {cause}", index + 1))
    };
    tracks.iter().enumerate().map(decompress).collect()
}

fn column_count(command: &Command) -> Option<usize> {
    let (_, numbers) = split(command)?;
    Some(FIRST_NUMBER_COLUMN + numbers.into_iter().flatten().count())
}

impl Track {
    fn decompress(&self) -> Result<Vec<Vec<u32>>, String> {
        let column_count = column_count(&self.command).ok_or("its kind of command is never packed")?;
        let columns = columns::decompress(&self.data, column_count, self.count as usize)?;

        // Packed numbers have the same legal ranges as written ones, so check each column's lowest and highest.
        let last_tick = columns[TICK_COLUMN].iter().copied().max().unwrap_or_default();
        let numbers = |position: usize| {
            let column = &columns[FIRST_NUMBER_COLUMN + position];
            column.iter().copied().map(f32::from_bits)
        };
        let lowest = with_numbers(&self.command, |at| numbers(at).min_by(f32::total_cmp).unwrap_or(0.0));
        let highest = with_numbers(&self.command, |at| numbers(at).max_by(f32::total_cmp).unwrap_or(0.0));
        for command in [lowest, highest] {
            let extreme = TimedCommand::new(last_tick, command);
            if let Some(finding) = TimedCommand::record().validate(extreme.to_value()).pop() {
                return Err(finding.message);
            }
        }
        Ok(columns)
    }
}
