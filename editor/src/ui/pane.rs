//! The panes that can be docked, and the layouts that the editor comes with.

use serde::{Deserialize, Serialize};

use super::Dock;

/// A panel that can be docked. A variant's name is its tab's title, and is stored in the preferences.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub enum Pane {
    Viewport,
    #[serde(alias = "Take")]
    Compare,
    Metrics,
    Table,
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
    /// Every pane, in the order of their tabs.
    pub const ALL: [Self; 16] = [
        Self::Viewport,
        Self::Problems,
        Self::Compare,
        Self::Metrics,
        Self::Table,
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

/// A layout that the editor comes with. A variant's name is stored in the preferences.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum LayoutPreset {
    Tuning,
    Physics,
    Animation,
    Particles,
}

impl LayoutPreset {
    pub const ALL: [Self; 4] = [Self::Tuning, Self::Physics, Self::Animation, Self::Particles];

    /// The tab that is in front when the layout is chosen.
    pub fn first_tab(self) -> Pane {
        match self {
            Self::Tuning => Pane::Compare,
            Self::Physics => Pane::Restitution,
            Self::Animation => Pane::Graph,
            Self::Particles => Pane::Particles,
        }
    }

    /// The layout before the designer has rearranged it: the viewport, with every other pane in tabs below.
    pub fn dock(self) -> Dock {
        let viewport_share = match self {
            Self::Tuning => 0.64,
            Self::Physics | Self::Animation => 0.58,
            Self::Particles => 0.62,
        };
        let other_panes = Pane::ALL.into_iter().filter(|pane| *pane != Pane::Viewport);
        let tabs = Dock::Tabs(other_panes.map(Dock::Pane).collect());
        Dock::Column(vec![
            (viewport_share, Dock::Pane(Pane::Viewport)),
            (1.0 - viewport_share, tabs),
        ])
    }
}
