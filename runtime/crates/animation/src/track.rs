//! One layer's progress: the states that are playing in it.

use feelwright_math::{Digest, State};

use crate::inertia::{self, Offset};
use crate::machine::{Built, Exit, ExitId, LeafId, ReelId, Stratum};
use crate::poser::Cover;
use crate::tree::{Head, NodeId, Player, Sampling};
use crate::{Fade, Pose, PoseScratch, RootMotionDelta};

/// Ticks that add up to a time may fall short of it by rounding.
pub(crate) const ROUNDING: f32 = 1e-5;

/// A state that is playing.
#[derive(Debug, State)]
pub(crate) struct Active {
    pub leaf: LeafId,
    /// Until its fade is over.
    pub via: Option<ExitId>,
    /// Through that fade, from 0 to 1.
    pub fade: f32,
    /// Cycles that it has played, for exit times, and how many it plays in a second.
    pub progress: f64,
    pub pace: f32,
    /// Strides that its synced clips have played.
    pub phase: f64,
    /// The synced clip whose events stand for them all.
    pub leader: Option<NodeId>,
    /// By node.
    pub heads: Vec<Head>,
    /// By joint, during an inertial fade.
    pub offsets: Vec<Offset>,
}

#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Cue {
    pub reel: ReelId,
    pub event: u32,
    pub weight: f32,
}

/// What playing gives besides a pose.
#[derive(Debug, Default, State)]
pub(crate) struct Yield {
    pub cues: Vec<Cue>,
    pub travel: RootMotionDelta,
}

#[derive(Debug, Default, State)]
pub(crate) struct Track {
    /// Oldest first. An interrupted fade carries on underneath, so the pose never jumps.
    pub stack: Vec<Active>,
}

impl Active {
    pub fn new(built: &Built, leaf: LeafId, via: Option<ExitId>, phase: f64) -> Self {
        let tree = &built.leaves[leaf.index()].tree;
        let mut heads = vec![Head::default(); tree.len()];
        for (node, player) in tree.players().filter(|(_, player)| player.sync && player.looped) {
            heads[node.index()].clock = built.reels[player.reel.index()].cycles_at(phase);
        }
        Self {
            leaf,
            via,
            fade: 0.0,
            progress: 0.0,
            pace: 1.0,
            phase,
            leader: None,
            heads,
            offsets: Vec::new(),
        }
    }

    pub fn exit<'a>(&self, built: &'a Built) -> Option<&'a Exit> {
        self.via.map(|via| &built.exits[via.index()])
    }

    /// Against all the states before it.
    pub fn share(&self, built: &Built) -> f32 {
        self.exit(built).map_or(1.0, |exit| exit.authored.fade.share(self.fade))
    }

    /// `weight` is its share of its layer, and `carries` says whether that layer moves the character.
    fn play(&mut self, built: &Built, values: &[f32], seconds: f32, (weight, carries): (f32, bool), out: &mut Yield) {
        let tree = &built.leaves[self.leaf.index()].tree;
        self.heads.iter_mut().for_each(|head| {
            *head = Head {
                clock: head.clock,
                ..Head::default()
            }
        });
        tree.flow(values, &mut |node, _, flow| {
            let head = &mut self.heads[node.index()];
            (head.weight, head.rate, head.lead) = (
                head.weight + flow.weight,
                head.rate + flow.weight * flow.rate,
                head.lead + flow.weight * f32::from(flow.leads),
            );
        });
        // Of all that leads and of what is synced: the weighted sums of rates and of periods.
        let [mut all, mut synced] = [[0.0_f64; 2]; 2];
        for (head, player) in tree
            .players()
            .map(|(node, it)| (self.heads[node.index()], it))
            .filter(|(head, _)| head.lead > 0.0)
        {
            let (rate, period) = (
                f64::from(head.lead * head.rate / head.weight),
                f64::from(head.lead) * f64::from(player.period),
            );
            all = [all[0] + rate, all[1] + period];
            if player.sync {
                let strides = if player.looped {
                    built.reels[player.reel.index()].strides()
                } else {
                    1
                };
                synced = [synced[0] + rate, synced[1] + period / strides as f64];
            }
        }
        let pace = if all[1] > 0.0 { all[0] / all[1] } else { 1.0 };
        let phase = self.phase
            + if synced[1] > 0.0 {
                f64::from(seconds) * synced[0] / synced[1]
            } else {
                0.0
            };
        self.choose_leader(built);
        for (
            node,
            &Player {
                reel: id,
                looped,
                sync,
                period,
            },
        ) in tree.players()
        {
            let (head, reel) = (&mut self.heads[node.index()], &built.reels[id.index()]);
            let clock = match (sync, looped) {
                (true, true) => reel.cycles_at(phase),
                (true, false) => phase,
                _ if head.weight > 0.0 => {
                    head.clock + f64::from(seconds) * f64::from(head.rate / head.weight) / f64::from(period)
                }
                _ => continue,
            };
            let cycles = [std::mem::replace(&mut head.clock, clock), clock];
            if weight > 0.0 && (!sync || self.leader == Some(node)) {
                out.cues.extend(reel.events_between(cycles, looped).map(|event| Cue {
                    reel: id,
                    event,
                    weight: weight * head.weight,
                }));
            }
            if carries && head.lead > 0.0 {
                out.travel.add(reel.travel_between(cycles, looped), weight * head.lead);
            }
        }
        (self.progress, self.pace, self.phase) = (self.progress + pace * f64::from(seconds), pace as f32, phase);
    }

    /// The heaviest synced clip with events takes over, but only when it has passed as many of them in this stride as
    /// the last leader has, so that no footfall is told twice or missed.
    fn choose_leader(&mut self, built: &Built) {
        let tree = &built.leaves[self.leaf.index()].tree;
        let tally = |player: &Player| {
            let reel = &built.reels[player.reel.index()];
            let [begun, now, next] = [self.phase.floor(), self.phase, self.phase.floor() + 1.0]
                .map(|it| reel.events_before(reel.cycles_at(it), player.looped));
            [now - begun, next - begun]
        };
        let weight = |node: NodeId| self.heads[node.index()].weight;
        let rivals = tree
            .players()
            .filter(|(node, it)| it.sync && weight(*node) > 0.0 && !built.reels[it.reel.index()].events.is_empty());
        let heaviest = rivals.reduce(|best, next| if weight(next.0) > weight(best.0) { next } else { best });
        let tallies = heaviest
            .zip(tree.players().find(|(node, _)| Some(*node) == self.leader))
            .map(|(new, old)| [tally(new.1), tally(old.1)]);
        if tallies.is_none_or(|[new, old]| new[0] == old[0] || new[1] != old[1]) {
            self.leader = heaviest.map(|(node, _)| node);
        }
    }

    /// Laid over what is below its layer.
    fn pose(&self, layer: &Stratum, below: Option<&Pose>, sampling: Sampling, poser: &mut PoseScratch) -> Pose {
        let (built, tree) = (sampling.built, &sampling.built.leaves[self.leaf.index()].tree);
        let mut pose = match (below, tree.pose(sampling, Some(&self.heads), poser)) {
            (None, own) => own.unwrap_or_else(|| poser.rest(built.rig.skeleton())),
            (Some(below), None) => poser.copy(below),
            (Some(below), Some(own)) => {
                let (mut pose, reference) = (
                    poser.copy(below),
                    layer.additive.then(|| tree.pose(sampling, None, poser)).flatten(),
                );
                let cover = Cover {
                    weight: layer.weight.of(sampling.values, 1.0),
                    mask: built.mask(layer.mask),
                    space: layer.space,
                };
                poser.overlay(&mut pose, own, reference, cover, built.rig.skeleton());
                pose
            }
        };
        self.exit(built)
            .into_iter()
            .for_each(|exit| inertia::apply(&self.offsets, self.fade, exit.authored.duration, &mut pose));
        pose
    }
}

impl Track {
    pub fn starting(built: &Built, layer: &Stratum) -> Self {
        Self {
            stack: layer
                .start
                .into_iter()
                .map(|start| Active::new(built, start, None, 0.0))
                .collect(),
        }
    }

    /// Enters a transition's target. `below` is only called for an inertial fade.
    pub fn enter(
        &mut self,
        via: ExitId,
        layer: &Stratum,
        sampling: Sampling,
        seconds: f32,
        below: impl FnOnce(&mut PoseScratch) -> Option<Pose>,
    ) {
        let (built, exit) = (sampling.built, &sampling.built.exits[via.index()]);
        let phase = self
            .stack
            .last()
            .filter(|_| exit.authored.keep_phase)
            .map_or(0.0, |source| source.phase.fract());
        let mut target = Self {
            stack: vec![Active::new(
                built,
                exit.target,
                Some(via).filter(|_| exit.authored.duration > 0.0),
                phase,
            )],
        };
        if exit.authored.fade == Fade::Inertial && exit.authored.duration > 0.0 && seconds > 0.0 {
            let poser = &mut PoseScratch::default();
            let below = below(poser);
            let [from, to] = [&*self, &target].map(|now| {
                let mut later = now.clone();
                later.play(built, sampling.values, seconds, (0.0, false), &mut Yield::default());
                [now, &later].map(|track| track.pose(layer, below.as_ref(), sampling, poser))
            });
            target.stack[0].offsets = inertia::offsets(&from, &to, seconds);
        }
        self.stack.append(&mut target.stack);
    }

    pub fn play(
        &mut self,
        built: &Built,
        values: &[f32],
        seconds: f32,
        (mut left, carries): (f32, bool),
        out: &mut Yield,
    ) {
        let mut hidden = 0;
        for (place, active) in self.stack.iter_mut().enumerate().rev() {
            let before = active.share(built);
            active.fade = active
                .exit(built)
                .map_or(1.0, |exit| active.fade + seconds / exit.authored.duration);
            if active.fade >= 1.0 - ROUNDING {
                (active.fade, active.via) = (1.0, None);
                active.offsets.clear();
            }
            // The mean over the step, so that the last step of a fade still counts for the state that it leaves.
            let share = 0.5 * (before + active.share(built));
            active.play(built, values, seconds, (left * share, carries), out);
            left *= 1.0 - share;
            hidden = hidden.max(if active.share(built) >= 1.0 { place } else { 0 });
        }
        self.stack.drain(..hidden);
    }

    pub fn pose(&self, layer: &Stratum, below: Option<&Pose>, sampling: Sampling, poser: &mut PoseScratch) -> Pose {
        let mut blended: Option<Pose> = None;
        for active in &self.stack {
            let own = |poser: &mut PoseScratch| active.pose(layer, below, sampling, poser);
            blended = Some(match blended {
                Some(earlier) if active.share(sampling.built) < 1.0 => {
                    poser.mix(|_| earlier, own, active.share(sampling.built))
                }
                _ => own(poser),
            });
        }
        blended.unwrap_or_else(|| poser.rest(sampling.built.rig.skeleton()))
    }
}
