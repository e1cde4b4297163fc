//! One character's progress through its graph.

use feelwright_math::{Shared, State};
use feelwright_params::ParamPath;

use crate::machine::{Built, ExitId, LeafId, Wanted, find_parameter};
use crate::track::{Active, Track, Yield};
use crate::tree::{NodeId, Sampling};
use crate::{Graph, Machine, Matrix, Parameter, Pose, PoseScratch, Reason, Rig, RootMotionDelta};

/// A value for a graph's parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// For a float parameter.
    Float(f32),
    /// For a bool parameter.
    Bool(bool),
    /// Fires a trigger.
    Trigger,
}

/// One of a clip's events, passed in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The event's name.
    pub name: &'a str,
    /// The clip's.
    pub clip: &'a str,
    /// That clip's share of its layer, by which a game can quieten the events of a fading one.
    pub weight: f32,
}

/// What a layer is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playing<'a> {
    /// `None` for the base layer.
    pub layer: Option<&'a str>,
    /// The state that it is in or is fading into, after those around it: `Air/Jump`.
    pub state: &'a str,
    /// The path of the transition that is under way, and how far it has got, from 0 to 1.
    pub transition: Option<(&'a ParamPath, f32)>,
}

#[derive(Debug, Default, State)]
pub(crate) struct Playback {
    /// Of each parameter. A trigger holds the seconds that it will still wait.
    pub values: Vec<f32>,
    /// By layer.
    pub tracks: Vec<Track>,
}

/// Plays a [`Machine`]. A clone of it is a snapshot.
#[derive(Debug, State)]
pub struct Animator {
    pub(crate) built: Shared<Built>,
    now: Playback,
    /// At the start of the last step.
    pub(crate) before: Playback,
    /// The length of that step, and what it gave.
    pub(crate) seconds: f32,
    given: Yield,
}

fn start_value(parameter: &Parameter) -> f32 {
    match parameter {
        Parameter::Float { value, .. } => *value,
        Parameter::Bool { value } => f32::from(*value),
        Parameter::Trigger { .. } => 0.0,
    }
}

impl Animator {
    /// In the start state, with every parameter at its authored value.
    pub fn new(machine: &Machine) -> Self {
        let built = machine.0.clone();
        let values = built.graph.parameters.values().map(start_value).collect();
        let now = Playback {
            values,
            tracks: built
                .layers
                .iter()
                .map(|layer| Track::starting(&built, layer))
                .collect(),
        };
        Self {
            built,
            before: now.clone(),
            now,
            seconds: 0.0,
            given: Yield::default(),
        }
    }

    /// The graph that it plays.
    pub fn graph(&self) -> &Graph {
        &self.built.graph
    }

    /// The rig that it plays it on.
    pub fn rig(&self) -> &Rig {
        &self.built.rig
    }

    /// Switches to an edited machine. Parameters, states and playheads that kept their names carry on.
    pub fn apply(&mut self, machine: &Machine) {
        let (old, mut new) = (&self.built.graph, Self::new(machine));
        let built = &machine.0;
        for (value, (name, parameter)) in new.now.values.iter_mut().zip(built.graph.parameters.iter()) {
            // A new start value is something that the designer wants to see.
            let same = |was: &Parameter| {
                std::mem::discriminant(was) == std::mem::discriminant(parameter) && start_value(was) == *value
            };
            if let Some(place) = old
                .parameters
                .position(name)
                .filter(|_| old.parameters.get(name).is_some_and(same))
            {
                *value = self.now.values[place];
            }
        }
        for (track, layer) in self
            .now
            .tracks
            .iter()
            .zip(std::iter::once(None).chain(old.layers.names().map(Some)))
        {
            let mut stack: Vec<_> = track
                .stack
                .iter()
                .filter_map(|active| self.carried(active, built))
                .collect();
            // What was fading in over a state that has gone shows whole.
            stack
                .first_mut()
                .filter(|first| first.offsets.is_empty())
                .into_iter()
                .for_each(|first| first.via = None);
            let place = layer.map_or(Some(0), |name| Some(1 + built.graph.layers.position(name)?));
            place
                .filter(|_| !stack.is_empty())
                .into_iter()
                .for_each(|place| new.now.tracks[place].stack.clone_from(&stack));
        }
        new.before.clone_from(&new.now);
        *self = new;
    }

    /// A playing state, as it is in another machine.
    fn carried(&self, active: &Active, built: &Built) -> Option<Active> {
        let path = &self.built.leaves[active.leaf.index()].path;
        let leaf = LeafId(built.leaves.iter().position(|leaf| leaf.path == *path)? as u32);
        let via = active.exit(&self.built).and_then(|old| {
            built
                .exits
                .iter()
                .position(|it| it.path == old.path && it.authored.duration > 0.0)
        });
        let fresh = Active::new(built, leaf, via.map(|via| ExitId(via as u32)), active.phase);
        let mut new = Active {
            fade: active.fade,
            progress: active.progress,
            pace: active.pace,
            offsets: active.offsets.clone(),
            ..fresh
        };
        let (was, is) = (self.built.graph.state(path)?, built.graph.state(path)?);
        for (node, _) in built.leaves[leaf.index()]
            .tree
            .players()
            .filter(|(_, player)| !(player.sync && player.looped))
        {
            let old = was
                .nodes
                .position(is.nodes.at(node.index())?.0)
                .and_then(|old| active.heads.get(old));
            new.heads[node.index()].clock = old.map_or(0.0, |head| head.clock);
        }
        Some(new)
    }

    /// Sets a parameter, which the next step reads. The error says why the graph has no such parameter.
    pub fn set(&mut self, parameter: &str, input: Input) -> Result<(), String> {
        let graph = &self.built.graph;
        let (wanted, value) = match (input, graph.parameters.get(parameter)) {
            (Input::Float(value), _) if !value.is_finite() => return Err(format!("`{parameter}` cannot be {value}")),
            (Input::Float(value), _) => (Wanted::Float, value),
            (Input::Bool(value), _) => (Wanted::Bool, f32::from(value)),
            (Input::Trigger, Some(Parameter::Trigger { buffer })) => (Wanted::Trigger, buffer.max(f32::MIN_POSITIVE)),
            (Input::Trigger, _) => (Wanted::Trigger, 0.0),
        };
        self.now.values[find_parameter(graph, parameter, wanted)?.index()] = value;
        Ok(())
    }

    /// A parameter's value. A trigger has one only while it waits to be used.
    pub fn get(&self, parameter: &str) -> Option<Input> {
        let parameters = &self.built.graph.parameters;
        let value = self.now.values[parameters.position(parameter)?];
        match parameters.get(parameter)? {
            Parameter::Float { .. } => Some(Input::Float(value)),
            Parameter::Bool { .. } => Some(Input::Bool(value > 0.5)),
            Parameter::Trigger { .. } => (value > 0.0).then_some(Input::Trigger),
        }
    }

    /// Takes at most one transition in each layer, then plays on for some seconds.
    pub fn step(&mut self, seconds: f32) {
        let Self {
            built,
            now,
            before,
            given,
            ..
        } = self;
        before.clone_from(now);
        (self.seconds, given.travel) = (seconds, RootMotionDelta::default());
        given.cues.clear();
        for (place, layer) in built.layers.iter().enumerate() {
            let fired = now.tracks[place]
                .judge(built, &now.values, seconds)
                .find(|(_, reason)| *reason == Reason::Fired);
            if let Some((exit, _)) = fired {
                built.exits[exit.index()].spend_triggers(&mut now.values);
                let sampling = Sampling {
                    built,
                    values: &now.values,
                    skipped: &[],
                };
                now.tracks[place].enter(exit, layer, sampling, seconds, |poser| {
                    pose(&before.tracks[..place], sampling, poser)
                });
            }
            now.tracks[place].play(
                built,
                &now.values,
                seconds,
                (layer.weight.of(&now.values, 1.0), place == 0),
                given,
            );
        }
        for (value, parameter) in now.values.iter_mut().zip(built.graph.parameters.values()) {
            if matches!(parameter, Parameter::Trigger { .. }) {
                *value = (*value - seconds).max(0.0);
            }
        }
    }

    /// The events that the last step passed.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.given.cues.iter().map(|cue| {
            let reel = &self.built.reels[cue.reel.index()];
            Event {
                name: &reel.events[cue.event as usize].1,
                clip: &reel.name,
                weight: cue.weight,
            }
        })
    }

    /// The base layer's root motion in the last step.
    pub fn travel(&self) -> RootMotionDelta {
        self.given.travel
    }

    /// The base layer's state, unless it has none.
    pub fn state(&self) -> Option<&str> {
        self.playing().next().filter(|it| it.layer.is_none()).map(|it| it.state)
    }

    /// Each layer that has states.
    pub fn playing(&self) -> impl Iterator<Item = Playing<'_>> {
        let layers = std::iter::once(None).chain(self.built.graph.layers.names().map(Some));
        layers.zip(&self.now.tracks).filter_map(|(layer, track)| {
            let active = track.stack.last()?;
            let transition = active.exit(&self.built).map(|exit| (&exit.path, active.fade));
            Some(Playing {
                layer,
                state: &self.built.leaves[active.leaf.index()].name,
                transition,
            })
        })
    }

    /// The share of its layer that the state at a path in the graph has, from 0 to 1.
    pub fn state_weight(&self, state: &[String]) -> f32 {
        let inside = |active: &Active| f32::from(self.built.leaves[active.leaf.index()].path.starts_with(state));
        let weight = |track: &Track| {
            track
                .stack
                .iter()
                .fold(0.0, |below, it| below + (inside(it) - below) * it.share(&self.built))
        };
        self.now.tracks.iter().map(weight).sum()
    }

    /// A node's share of the pose of the state at a path, whether or not that is playing: through the wire to the
    /// node `feeding`, or through all of its wires.
    #[doc(hidden)]
    pub fn node_weight(&self, state: &[String], node: &str, feeding: Option<&str>) -> f32 {
        let leaf = self.built.leaves.iter().find(|leaf| leaf.path[..] == *state);
        let Some((leaf, state)) = leaf.zip(self.built.graph.state(state)) else {
            return 0.0;
        };
        let (is, mut total) = (|id: NodeId, name| state.nodes.position(name) == Some(id.index()), 0.0);
        leaf.tree.flow(&self.now.values, &mut |id, feeds, flow| {
            if is(id, node) && feeding.is_none_or(|name| feeds.is_some_and(|feeds| is(feeds, name))) {
                total += flow.weight;
            }
        });
        total
    }

    /// The path in the graph of the clip node that counts for most in the base layer's state.
    #[doc(hidden)]
    pub fn leading_clip(&self) -> Option<ParamPath> {
        let active = self.now.tracks.first()?.stack.last()?;
        let (leaf, lead) = (&self.built.leaves[active.leaf.index()], |node: &NodeId| {
            active.heads[node.index()].lead
        });
        let node = leaf
            .tree
            .players()
            .map(|(node, _)| node)
            .max_by(|one, other| lead(one).total_cmp(&lead(other)))?;
        Some(
            leaf.path
                .join(["nodes", self.built.graph.state(&leaf.path)?.nodes.at(node.index())?.0]),
        )
    }

    /// Each joint's matrix in the model's space. `blend` runs from 0 at the previous tick to 1 at this one.
    pub fn joints<'p>(&self, blend: f32, poser: &'p mut PoseScratch) -> &'p mut [Matrix] {
        self.matrices(self.pose(blend, false, poser), poser)
    }

    pub(crate) fn pose(&self, blend: f32, fewer_joints: bool, poser: &mut PoseScratch) -> Pose {
        let (built, skipped) = (
            &*self.built,
            if fewer_joints { &self.built.small_bones[..] } else { &[] },
        );
        let of = |Playback { values, tracks }: &Playback, poser: &mut PoseScratch| {
            pose(tracks, Sampling { built, values, skipped }, poser).unwrap_or_else(|| poser.rest(built.rig.skeleton()))
        };
        poser.mix(|poser| of(&self.before, poser), |poser| of(&self.now, poser), blend)
    }

    pub(crate) fn matrices<'p>(&self, pose: Pose, poser: &'p mut PoseScratch) -> &'p mut [Matrix] {
        pose.matrices(self.built.rig.skeleton(), &mut poser.matrices);
        poser.release(pose);
        &mut poser.matrices
    }
}

/// Of the lowest layers, if there are any.
fn pose(tracks: &[Track], sampling: Sampling, poser: &mut PoseScratch) -> Option<Pose> {
    let layers = tracks.iter().zip(&sampling.built.layers);
    layers
        .filter(|(track, layer)| !track.stack.is_empty() && layer.weight.of(sampling.values, 1.0) > 0.0)
        .fold(None, |below, (track, layer)| {
            // A layer over an empty base lies over the rest pose.
            let below = below.or_else(|| {
                (!std::ptr::eq(layer, &sampling.built.layers[0])).then(|| poser.rest(sampling.built.rig.skeleton()))
            });
            let pose = track.pose(layer, below.as_ref(), sampling, poser);
            below.into_iter().for_each(|below| poser.release(below));
            Some(pose)
        })
}
