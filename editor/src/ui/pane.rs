//! The panes that can be docked, and the layouts that the editor comes with.

use serde::{Deserialize, Serialize};

use super::Dock;

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub enum Pane {
    Viewport,
    Take,
    Metrics,
    Graph,
    Clips,
    Why,
    Particles,
    Restitution,
    Friction,
    Pairs,
    Convergence,
    Motion,
    Totals,
    Profiler,
    Problems,
}

impl Pane {
    pub const ALL: [Self; 15] = [
        Self::Viewport,
        Self::Problems,
        Self::Take,
        Self::Metrics,
        Self::Graph,
        Self::Clips,
        Self::Why,
        Self::Particles,
        Self::Restitution,
        Self::Friction,
        Self::Pairs,
        Self::Convergence,
        Self::Motion,
        Self::Totals,
        Self::Profiler,
    ];
}

/// A ready layout.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum LayoutPreset {
    Tuning,
    Physics,
    Animation,
    Particles,
}

impl LayoutPreset {
    pub const ALL: [Self; 4] = [Self::Tuning, Self::Physics, Self::Animation, Self::Particles];

    /// The tab that it opens on, and the viewport's share of the height.
    pub fn focus(self) -> (Pane, f32) {
        match self {
            Self::Tuning => (Pane::Take, 0.64),
            Self::Physics => (Pane::Restitution, 0.58),
            Self::Animation => (Pane::Graph, 0.58),
            Self::Particles => (Pane::Particles, 0.62),
        }
    }

    /// As it is before anybody has rearranged it.
    pub fn dock(self) -> Dock {
        let (tabs, (_, share)) = (Pane::ALL[1..].iter().copied().map(Dock::Pane).collect(), self.focus());
        Dock::Column(vec![
            (share, Dock::Pane(Pane::Viewport)),
            (1.0 - share, Dock::Tabs(tabs)),
        ])
    }
}
