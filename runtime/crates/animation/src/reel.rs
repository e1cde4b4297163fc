//! A clip with its settings applied.

use feelwright_params::{Finding, ParamPath, Span, unknown_name};

use crate::root::Root;
use crate::{Clip, ClipSettings, Foot, Graph, Pose, Rig, RootMotionDelta, Skeleton};

/// A step that covers more loops than this delivers the events and the travel of only so many.
const MOST_LOOPS: f64 = 64.0;

/// A clip as a graph plays it: trimmed, marked, and without its root motion.
#[derive(Debug)]
pub struct BakedClip {
    pub(crate) name: String,
    clip: Clip,
    /// The clip and the time of the pose that its movement is measured from.
    reference: Option<(Clip, f32)>,
    span: [f32; 2],
    pub(crate) looped: bool,
    /// Each at a share of the cycle, in order.
    pub(crate) events: Vec<(f64, String)>,
    /// Shares of the cycle from the first left footfall on, so the last may be above 1.
    feet: Vec<f64>,
    root: Option<Root>,
}

fn source<'a>(graph: &Graph, rig: &'a Rig, name: &str) -> Result<&'a Clip, String> {
    let source = graph
        .clips
        .get(name)
        .map(|it| it.source.as_str())
        .filter(|it| !it.is_empty())
        .unwrap_or(name);
    match rig.clips().get(source) {
        None if source.is_empty() => Err("no clip is chosen; pick one of the model's".to_owned()),
        found => found.ok_or_else(|| unknown_name("clip", source, rig.clips().names())),
    }
}

impl BakedClip {
    /// The finding's path starts at the graph, and is empty if there is no such clip.
    pub fn new(graph: &Graph, rig: &Rig, name: &str) -> Result<Self, Finding> {
        let plain = ClipSettings::default();
        let settings = graph.clips.get(name).unwrap_or(&plain);
        let at = |field: &str, message: String| {
            Finding::new(
                ParamPath::new(graph.clips.get(name).iter().flat_map(|_| ["clips", name, field])),
                message,
            )
        };
        let clip = source(graph, rig, name).map_err(|message| at("source", message))?;
        let clip = if settings.smooth { clip.smoothed() } else { clip.clone() };
        // A graph that is checked without a model has clips with no keys, and then any time will do.
        let whole = if rig.skeleton().joints().len() == 0 {
            1e6
        } else {
            clip.duration()
        };
        let span @ [start, end] = settings
            .trim
            .map_or([0.0, whole], |Span(start, end)| [start, end.min(whole)]);
        if settings.trim.is_some() && start >= end {
            return Err(at(
                "trim",
                format!("the trim leaves nothing of `{name}`, which lasts {whole} s"),
            ));
        }
        if let Some(late) = settings.events.iter().find(|event| event.time > whole + 1e-3) {
            return Err(at(
                "events",
                format!(
                    "the event `{}` is at {} s, but `{name}` lasts {whole} s",
                    late.name, late.time
                ),
            ));
        }
        let share = |time: f32| {
            (start..=end + 1e-3)
                .contains(&time)
                .then(|| f64::from(((time - start) / (end - start).max(1e-6)).min(1.0)))
        };
        let mut events: Vec<_> = settings
            .events
            .iter()
            .filter_map(|event| Some((share(event.time)?, event.name.clone())))
            .collect();
        events.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut feet: Vec<_> = settings
            .feet
            .iter()
            .filter_map(|it| Some((share(it.time)?, it.foot)))
            .collect();
        feet.sort_by(|one, other| one.0.total_cmp(&other.0));
        if feet.len() % 2 == 1 || feet.windows(2).any(|pair| pair[0].1 == pair[1].1) {
            return Err(at(
                "feet",
                "footfalls must be left and right by turns, as many of one as of the other".to_owned(),
            ));
        }
        if let Some((first, Foot::Right)) = feet.first().copied() {
            feet.remove(0);
            feet.push((first + 1.0, Foot::Right));
        }
        let reference = Some(&settings.reference).filter(|it| !it.is_empty()).map(|other| {
            let start = graph.clips.get(other).and_then(|it| it.trim).map_or(0.0, |trim| trim.0);
            source(graph, rig, other)
                .map(|clip| (clip.clone(), start))
                .map_err(|message| at("reference", message))
        });
        let root = Root::new(&settings.root_motion, &clip, start, rig.skeleton())
            .map_err(|message| at("root_motion", message))?;
        let (name, feet) = (name.to_owned(), feet.into_iter().map(|(share, _)| share).collect());
        Ok(Self {
            name,
            reference: reference.transpose()?,
            span,
            looped: settings.looped,
            events,
            feet,
            root,
            clip,
        })
    }

    /// Where it starts and ends in its clip, in seconds.
    pub fn span(&self) -> [f32; 2] {
        self.span
    }

    /// The length of its clip before the trim, in seconds.
    #[doc(hidden)]
    pub fn untrimmed(&self) -> f32 {
        self.clip.duration()
    }

    /// At a time of its clip.
    pub fn pose(&self, skeleton: &Skeleton, time: f32) -> Pose {
        let mut pose = Pose::rest(skeleton);
        self.sample(time, &mut pose, &[]);
        pose
    }

    /// Its root motion from its start to a time of its clip.
    pub fn travel_to(&self, time: f32) -> RootMotionDelta {
        self.root
            .as_ref()
            .map(|root| root.travel(self.span[0], time.max(self.span[0])))
            .unwrap_or_default()
    }

    pub(crate) fn sample(&self, time: f32, pose: &mut Pose, skipped: &[bool]) {
        self.clip.sample_but(time, pose, skipped);
        self.root.iter().for_each(|root| root.remove(time, pose));
    }

    pub(crate) fn sample_reference(&self, pose: &mut Pose, skipped: &[bool]) {
        match &self.reference {
            Some((clip, time)) => clip.sample_but(*time, pose, skipped),
            None => self.sample(self.span[0], pose, skipped),
        }
    }

    pub(crate) fn time(&self, share: f64) -> f32 {
        self.span[0] + (self.span[1] - self.span[0]) * share as f32
    }

    /// How many pairs of steps there are in a cycle.
    pub(crate) fn strides(&self) -> usize {
        (self.feet.len() / 2).max(1)
    }

    /// The cycles played at a phase that counts strides, with the left foot landing at 0 and the right at a half.
    pub(crate) fn cycles_at(&self, phase: f64) -> f64 {
        if self.feet.is_empty() {
            return phase;
        }
        let landing = |step: usize| (step / self.feet.len()) as f64 + self.feet[step % self.feet.len()];
        let step = (phase * 2.0) as usize;
        landing(step) + (landing(step.saturating_add(1)) - landing(step)) * (phase * 2.0).fract()
    }

    /// How many events come before so many cycles.
    pub(crate) fn events_before(&self, cycles: f64, looped: bool) -> u64 {
        let loops = if looped { cycles.floor() } else { 0.0 };
        let within = self.events.partition_point(|(share, _)| *share < cycles - loops);
        (loops as u64)
            .saturating_mul(self.events.len() as u64)
            .saturating_add(within as u64)
    }

    /// Places among its events.
    pub(crate) fn events_between(&self, [from, to]: [f64; 2], looped: bool) -> impl Iterator<Item = u32> + use<> {
        let count = self.events.len() as u64;
        (self.events_before(from, looped)..self.events_before(to.min(from + MOST_LOOPS), looped))
            .map(move |it| (it % count) as u32)
    }

    pub(crate) fn travel_between(&self, [from, to]: [f64; 2], looped: bool) -> RootMotionDelta {
        let Some(root) = &self.root else {
            return RootMotionDelta::default();
        };
        let to = if looped { to.min(from + MOST_LOOPS) } else { to.min(1.0) };
        let loops = (from.floor() as u64..to.ceil() as u64)
            .map(|it| it as f64)
            .filter(|_| to > from);
        loops.fold(RootMotionDelta::default(), |sum, it| {
            sum.then(root.travel(self.time((from - it).max(0.0)), self.time((to - it).min(1.0))))
        })
    }
}
