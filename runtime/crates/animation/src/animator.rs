//! One character's progress through its graph.

use feelwright_math::{Digest, Shared, State};

use crate::machine::{Built, StateId, Test, TransitionId, Wanted, find_parameter};
use crate::tree::NodeId;
use crate::{Machine, Matrix, Parameter, Pose, Poser};

/// How many states may be fading at once. Further transitions wait, since dropping a state would pop.
const MOST_FADING: usize = 32;
/// Ticks that add up to a time may fall short of it by rounding.
const ROUNDING: f32 = 1e-5;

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

/// A state that is playing.
#[derive(Clone, Copy, Debug, Digest)]
struct Active {
    state: StateId,
    via: Option<TransitionId>,
    /// Its share against all the states before it, from 0 to 1.
    fade: f32,
    /// Seconds that the fade takes.
    duration: f32,
    /// Cycles that it has played, for exit times.
    progress: f64,
    /// Cycles that its synced clips have played.
    phase: f64,
}

#[derive(Debug, Default, State)]
struct Playback {
    /// Of each parameter. A trigger holds the seconds that it will still wait.
    values: Vec<f32>,
    /// Oldest first. An interrupted fade carries on underneath, so the pose never jumps.
    stack: Vec<Active>,
    /// Cycles played by each node of each state of the stack, in order.
    clocks: Vec<f64>,
}

/// Plays a [`Machine`]. A clone of it is a snapshot.
#[derive(Debug, State)]
pub struct Animator {
    built: Shared<Built>,
    now: Playback,
    /// A tick ago.
    before: Playback,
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
        let mut now =
            Playback { values: built.graph.parameters.values().map(start_value).collect(), ..Default::default() };
        built.start.into_iter().for_each(|start| now.enter(&built, start, None, 0.0));
        Self { built, before: now.clone(), now }
    }

    /// Switches to an edited machine. Parameters, states and playheads that kept their names carry on.
    pub fn rebind(&mut self, machine: &Machine) {
        let (old, mut new) = (&self.built.graph, Self::new(machine));
        let built = &machine.0;
        for (value, (name, parameter)) in new.now.values.iter_mut().zip(built.graph.parameters.iter()) {
            // A new start value is something that the designer wants to see.
            let same = |was: &Parameter| {
                std::mem::discriminant(was) == std::mem::discriminant(parameter) && start_value(was) == *value
            };
            if let Some(place) = old.parameters.position(name).filter(|_| old.parameters.get(name).is_some_and(same)) {
                *value = self.now.values[place];
            }
        }
        let (mut stack, mut clocks) = (Vec::new(), Vec::new());
        for (active, old_clocks) in self.now.playing(&self.built) {
            let Some((name, was)) = old.states.at(active.state.index()) else { continue };
            let Some((place, is)) = built.graph.states.position(name).zip(built.graph.states.get(name)) else {
                continue;
            };
            let via = active.via.and_then(|via| built.graph.transitions.position(old.transitions.at(via.index())?.0));
            let (state, fade) = (StateId(place as u32), if stack.is_empty() { 1.0 } else { active.fade });
            stack.push(Active { state, fade, via: via.map(|via| TransitionId(via as u32)), ..*active });
            clocks.extend(is.nodes.names().map(|node| was.nodes.position(node).map_or(0.0, |it| old_clocks[it])));
        }
        if !stack.is_empty() {
            (new.now.stack, new.now.clocks) = (stack, clocks);
        }
        new.before.clone_from(&new.now);
        *self = new;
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

    /// Takes at most one transition, then plays on for some seconds.
    pub fn step(&mut self, seconds: f32) {
        self.before.clone_from(&self.now);
        self.now.take_transition(&self.built);
        self.now.play(&self.built, seconds);
    }

    /// The state that it is in or is fading into, unless the graph has none.
    pub fn state(&self) -> Option<&str> {
        Some(self.built.graph.states.at(self.now.stack.last()?.state.index())?.0)
    }

    /// The transition that is under way, and how far it has got, from 0 to 1.
    pub fn transition(&self) -> Option<(&str, f32)> {
        let active = self.now.stack.last().filter(|active| active.fade < 1.0)?;
        Some((self.built.graph.transitions.at(active.via?.index())?.0, active.fade))
    }

    /// A state's share of the pose, from 0 to 1.
    pub fn state_weight(&self, state: &str) -> f32 {
        let place = self.built.graph.states.position(state);
        let share = |active: &Active| f32::from(Some(active.state.index()) == place);
        self.now.stack.iter().fold(0.0, |below, active| below + (share(active) - below) * active.fade)
    }

    /// A node's share of its state's pose, whether or not the state is playing: through the wire to the node
    /// `feeding`, or through all of its wires.
    pub fn node_weight(&self, state: &str, node: &str, feeding: Option<&str>) -> f32 {
        let states = &self.built.graph.states;
        let Some((place, state)) = states.position(state).zip(states.get(state)) else { return 0.0 };
        let is = |id: NodeId, name| state.nodes.position(name) == Some(id.index());
        let mut total = 0.0;
        self.built.trees[place].weigh(&self.now.values, &mut |id, feeds, weight, _| {
            if is(id, node) && feeding.is_none_or(|name| feeds.is_some_and(|feeds| is(feeds, name))) {
                total += weight;
            }
        });
        total
    }

    /// Each joint's matrix in the model's space. `blend` runs from 0 at the previous tick to 1 at this one.
    pub fn joints<'p>(&self, blend: f32, poser: &'p mut Poser) -> &'p [Matrix] {
        let built = &*self.built;
        let pose = poser.mix(|poser| self.before.pose(built, poser), |poser| self.now.pose(built, poser), blend);
        pose.matrices(built.rig.skeleton(), &mut poser.matrices);
        poser.release(pose);
        &poser.matrices
    }
}

impl Playback {
    fn enter(&mut self, built: &Built, state: StateId, via: Option<TransitionId>, duration: f32) {
        let fade = if duration > 0.0 { 0.0 } else { 1.0 };
        self.stack.push(Active { state, via, fade, duration, progress: 0.0, phase: 0.0 });
        self.clocks.resize(self.clocks.len() + built.trees[state.index()].len(), 0.0);
    }

    fn playing<'a>(&'a self, built: &'a Built) -> impl Iterator<Item = (&'a Active, &'a [f64])> {
        self.stack.iter().scan(self.clocks.as_slice(), |rest, active| {
            Some((active, rest.split_off(..built.trees[active.state.index()].len())?))
        })
    }

    fn take_transition(&mut self, built: &Built) {
        let Some(current) = self.stack.last().filter(|_| self.stack.len() < MOST_FADING) else { return };
        let ready = built.exits[current.state.index()].iter().find(|exit| {
            exit.exit_time.is_none_or(|cycles| current.progress >= f64::from(cycles - ROUNDING))
                && exit.tests.iter().all(|(parameter, test)| test.holds(self.values[parameter.index()]))
        });
        if let Some(exit) = ready {
            for (trigger, _) in exit.tests.iter().filter(|(_, test)| *test == Test::Fired) {
                self.values[trigger.index()] = 0.0;
            }
            self.enter(built, exit.target, Some(exit.id), exit.duration);
        }
    }

    fn play(&mut self, built: &Built, seconds: f32) {
        let (mut first_clock, mut hidden) = (0, (0, 0));
        for (place, active) in self.stack.iter_mut().enumerate() {
            let tree = &built.trees[active.state.index()];
            let (mut period, mut synced_period, mut synced_weight) = (0.0, 0.0, 0.0);
            tree.weigh(&self.values, &mut |_, _, weight, player| {
                let Some(player) = player else { return };
                period += weight * player.period;
                if player.sync {
                    synced_period += weight * player.period;
                    synced_weight += weight;
                }
            });
            active.progress += f64::from(seconds) / f64::from(period);
            if synced_period > 0.0 {
                active.phase += f64::from(seconds) * f64::from(synced_weight) / f64::from(synced_period);
            }
            for (node, player) in tree.players() {
                let clock = &mut self.clocks[first_clock + node.index()];
                *clock =
                    if player.sync { active.phase } else { *clock + f64::from(seconds) / f64::from(player.period) };
            }
            if active.fade < 1.0 {
                active.fade += seconds / active.duration;
            }
            if active.fade >= 1.0 - ROUNDING {
                (active.fade, hidden) = (1.0, (place, first_clock));
            }
            first_clock += tree.len();
        }
        self.stack.drain(..hidden.0);
        self.clocks.drain(..hidden.1);
        for (value, parameter) in self.values.iter_mut().zip(built.graph.parameters.values()) {
            if matches!(parameter, Parameter::Trigger { .. }) {
                *value = (*value - seconds).max(0.0);
            }
        }
    }

    fn pose(&self, built: &Built, poser: &mut Poser) -> Pose {
        let mut blended: Option<Pose> = None;
        for (active, clocks) in self.playing(built) {
            let own =
                |poser: &mut Poser| built.trees[active.state.index()].pose(&built.rig, &self.values, clocks, poser);
            blended = Some(match blended {
                Some(below) if active.fade < 1.0 => poser.mix(|_| below, own, active.fade),
                _ => own(poser),
            });
        }
        blended.unwrap_or_else(|| poser.rest(built.rig.skeleton()))
    }
}
