//! Checks a clip's settings and applies them, to make a [`BakedClip`].

use feelwright_params::{Finding, ParamPath, Span, unknown_name};

use super::root_motion::RootMotionExtractor;
use super::{AdditiveReference, BakedClip, BakedEvent, BakedWindow, swapped_if};
use crate::{Clip, ClipEvent, ClipSettings, ClipWindow, Foot, Graph, PlayDirection, Rig};

/// A graph that is checked without a model has clips with no keys. They count as this many seconds long, which is the
/// largest time that a setting may have, so that any time will do.
const DURATION_WITHOUT_MODEL: f32 = 1e6;

/// A marker may be this many seconds past the end and still count as at the end, which allows for a time that was
/// rounded to the millisecond.
const MARKER_TOLERANCE: f32 = 1e-3;

/// Keeps a clip with a single key from dividing by zero when its markers are placed.
const MIN_DURATION: f32 = 1e-6;

impl BakedClip {
    /// Applies a graph's settings for the clip of that name.
    ///
    /// The path of the error starts at the graph. It is empty if the graph has no settings for the clip and the rig has
    /// no such clip.
    pub fn new(graph: &Graph, rig: &Rig, name: &str) -> Result<Self, Finding> {
        // A clip that the graph does not mention plays with the default settings.
        let authored = graph.clips.get(name);
        let defaults = ClipSettings::default();
        let settings = authored.unwrap_or(&defaults);
        let error_at = |field: &str, message: String| match authored {
            Some(_) => Finding::new(ParamPath::new(["clips", name, field]), message),
            None => Finding::new(ParamPath::default(), message),
        };

        // Find the keys that the clip is cut from.
        let source = find_source(graph, rig, name).map_err(|message| error_at("source", message))?;
        let clip = if settings.smooth { source.smoothed() } else { source };
        let duration = if rig.skeleton().is_empty() {
            DURATION_WITHOUT_MODEL
        } else {
            clip.duration()
        };

        // A trim may run past the end of the clip, but it must leave something.
        let trim = match settings.trim {
            Some(Span(start, end)) => Trim {
                start,
                end: end.min(duration),
            },
            None => Trim {
                start: 0.0,
                end: duration,
            },
        };
        if settings.trim.is_some() && trim.start >= trim.end {
            let message = format!("the trim leaves nothing of `{name}`, which lasts {duration} s");
            return Err(error_at("trim", message));
        }

        // An event outside the trim is only left out, but one beyond the whole clip is a mistake.
        if let Some(late) = settings
            .events
            .iter()
            .find(|event| event.time > duration + MARKER_TOLERANCE)
        {
            let message = format!(
                "the event `{}` is at {} s, but `{name}` lasts {duration} s",
                late.name, late.time
            );
            return Err(error_at("events", message));
        }
        let events = bake_events(&settings.events, trim, settings.direction);

        // The same goes for a window.
        let mut windows = Vec::new();
        for (window_name, window) in settings.windows.iter() {
            let path = ParamPath::new(["clips", name, "windows", window_name]);
            check_window(window, name, duration)
                .map_err(|message| Finding::new(path, format!("the window `{window_name}` {message}")))?;
            windows.extend(bake_window(window_name, window, trim, settings.direction));
        }

        // Prepare what syncing, root motion and additive blending need.
        let footfalls = bake_footfalls(settings, trim).map_err(|message| error_at("feet", message))?;
        let root_motion = RootMotionExtractor::new(&settings.root_motion, &clip, trim.start, rig.skeleton())
            .map_err(|message| error_at("root_motion", message))?;
        let additive_reference = find_additive_reference(graph, rig, &settings.reference)
            .map_err(|message| error_at("reference", message))?;

        Ok(Self {
            name: name.to_owned(),
            clip,
            additive_reference,
            start: trim.start,
            end: trim.end,
            looped: settings.looped,
            direction: settings.direction,
            swaps_feet: swaps_feet(settings),
            events,
            windows,
            footfalls,
            root_motion,
        })
    }
}

/// The part of a clip that plays, in seconds.
#[derive(Clone, Copy)]
struct Trim {
    start: f32,
    end: f32,
}

impl Trim {
    /// How far through the trimmed part a time is, from 0 to 1, or `None` if it is outside.
    fn fraction_at(self, time: f32) -> Option<f64> {
        if !(self.start..=self.end + MARKER_TOLERANCE).contains(&time) {
            return None;
        }
        let fraction = (time - self.start) / (self.end - self.start).max(MIN_DURATION);
        Some(f64::from(fraction.min(1.0)))
    }
}

/// The rig's clip that `name` is cut from: the source in its settings, or else the clip with that name. It is mirrored
/// if those settings say so.
fn find_source(graph: &Graph, rig: &Rig, name: &str) -> Result<Clip, String> {
    let settings = graph.clips.get(name);
    let source = match settings {
        Some(settings) if !settings.source.is_empty() => &settings.source,
        Some(_) | None => name,
    };
    let clip = if settings.is_some_and(|settings| settings.mirror) {
        rig.mirrored_clip(source)
    } else {
        rig.clips().get(source)
    };
    match clip {
        Some(clip) => Ok(clip.clone()),
        None if source.is_empty() => Err("no clip is chosen; pick one of the model's".to_owned()),
        None => Err(unknown_name("clip", source, rig.clips().names())),
    }
}

/// The first frame of the named clip, after its own trim. An empty name gives `None`.
fn find_additive_reference(graph: &Graph, rig: &Rig, name: &str) -> Result<Option<AdditiveReference>, String> {
    if name.is_empty() {
        return Ok(None);
    }
    let trim = graph.clips.get(name).and_then(|settings| settings.trim);
    Ok(Some(AdditiveReference {
        clip: find_source(graph, rig, name)?,
        time: trim.map_or(0.0, |Span(start, _)| start),
    }))
}

fn bake_events(authored: &[ClipEvent], trim: Trim, direction: PlayDirection) -> Vec<BakedEvent> {
    let mut events = Vec::new();
    for event in authored {
        let place = trim.fraction_at(event.time);
        for fraction in place.into_iter().flat_map(|place| direction.fractions_at(place)) {
            events.push(BakedEvent {
                fraction,
                name: event.name.clone(),
                values: event.values.clone(),
            });
        }
    }
    events.sort_by(|one, other| one.fraction.total_cmp(&other.fraction));
    events
}

/// The error is the end of a sentence about the window.
fn check_window(window: &ClipWindow, clip: &str, duration: f32) -> Result<(), String> {
    let ClipWindow { start, end, .. } = window;
    if end <= start {
        Err(format!("ends at {end} s, which is not after its start at {start} s"))
    } else if *start >= duration {
        Err(format!("starts at {start} s, but `{clip}` lasts {duration} s"))
    } else {
        Ok(())
    }
}

/// Each opening of a window in one cycle. There is none if the trim leaves nothing of it.
fn bake_window(name: &str, window: &ClipWindow, trim: Trim, direction: PlayDirection) -> Vec<BakedWindow> {
    let start = trim.fraction_at(window.start.max(trim.start));
    let end = trim.fraction_at(window.end.min(trim.end));
    let Some((start, end)) = start.zip(end).filter(|(start, end)| start < end) else {
        return Vec::new();
    };

    let opening = |fractions| BakedWindow {
        name: name.to_owned(),
        fractions,
        values: window.values.clone(),
    };
    direction.fractions_in(start..end).map(opening).collect()
}

/// A mirror swaps the feet. So does playing backwards, in which a foot lands about when the other one did.
fn swaps_feet(settings: &ClipSettings) -> bool {
    settings.mirror != (settings.direction == PlayDirection::Backwards)
}

/// The cycles at which the feet land, starting with a left foot.
fn bake_footfalls(settings: &ClipSettings, trim: Trim) -> Result<Vec<f64>, String> {
    struct Marker {
        foot: Foot,
        cycles: f64,
    }

    // Where a ping-pong turns, one foot lands twice, so its feet cannot take turns.
    if settings.direction == PlayDirection::PingPong {
        return Ok(Vec::new());
    }

    let mut markers = Vec::new();
    for footfall in &settings.feet {
        let place = trim.fraction_at(footfall.time);
        for cycles in place
            .into_iter()
            .flat_map(|place| settings.direction.fractions_at(place))
        {
            markers.push(Marker {
                foot: swapped_if(swaps_feet(settings), footfall.foot),
                cycles,
            });
        }
    }
    markers.sort_by(|one, other| one.cycles.total_cmp(&other.cycles));

    // The phase gives each foot half of every stride, so the feet must alternate, also across the loop.
    if markers.len() % 2 == 1 || markers.windows(2).any(|pair| pair[0].foot == pair[1].foot) {
        return Err("footfalls must be left and right by turns, as many of one as of the other".to_owned());
    }

    // Every clip's phase starts on the left foot, so a leading right footfall is counted in the next loop.
    if markers.first().is_some_and(|first| first.foot == Foot::Right) {
        markers[0].cycles += 1.0;
        markers.rotate_left(1);
    }

    Ok(markers.into_iter().map(|marker| marker.cycles).collect())
}
