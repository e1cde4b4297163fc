//! What the panels and the shell share. Panels read a [`PanelContext`], and answer with [`Action`]s.

mod action;
mod buttons;
mod command;
mod context;
mod dock;
mod inspector_view;
mod menus;
mod pane;
mod preferences;
mod selection;
pub mod theme;
mod timeline_command;
mod view_state;
pub mod widgets;
mod workspace;

pub use action::{Action, DropPoint, TableRun};
pub use buttons::play_help;
pub use command::UiCommand;
pub use context::{FrameRequests, PanelContext};
pub use dock::Dock;
pub use inspector_view::InspectorView;
pub use menus::Menu;
pub use pane::Pane;
pub use preferences::Preferences;
pub use selection::Selection;
pub use timeline_command::{Landmark, TimelineCommand, Way};
pub use view_state::{Preview, Tool, ViewSide, ViewState};
pub use workspace::{Workplace, Workspace};
