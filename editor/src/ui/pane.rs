//! The panes that can be docked.

use serde::{Deserialize, Serialize};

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
    /// Every pane that has a tab.
    pub const TABS: [Self; 15] = [
        Self::Compare,
        Self::Metrics,
        Self::Table,
        Self::Profiler,
        Self::Graph,
        Self::Clips,
        Self::Why,
        Self::Motion,
        Self::Pairs,
        Self::Restitution,
        Self::Friction,
        Self::Convergence,
        Self::Totals,
        Self::Particles,
        Self::Problems,
    ];

    pub fn title(self) -> String {
        format!("{self:?}")
    }
}
