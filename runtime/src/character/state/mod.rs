//! A character in a running world, which keeps its animator, its controller and its ragdoll in step.
//!
//! | File | Job |
//! | --- | --- |
//! | `bodies` | Adds and removes its capsule and its limbs, also when its settings are edited |
//! | `step` | The three phases of its tick |
//! | `moving` | Moves its root, by root motion and by its controller |
//! | `limp` | Hands it over to its ragdoll, and gets it up again |
//! | `handling` | Places it, throws it, and hands it to the game's own physics |
//! | `respawning` | Keeps its checkpoint, and brings it back there after a fall |
//! | `hitting`, `reacting` | Places its hit shapes; carries out what rules do to it |
//! | `holding` | Keeps attached bodies on its bones |
//! | `pose` | Computes the pose that is drawn |
//! | `posing` | Steps its pose modifiers |
//! | `saving` | Writes its plain state for a save game, and takes that up again |

mod bodies;
mod handling;
mod hitting;
mod holding;
mod limp;
mod moving;
mod pose;
mod posing;
mod reacting;
mod respawning;
mod saving;
mod step;

use feelwright_animation::{Animator, Input};
use feelwright_math::{State, Unhashed, Vec3};
use feelwright_physics::JointHandle;

pub(crate) use self::moving::{EarlyMove, MoveContext};
use super::asset::CharacterRef;
use super::attachment::Attachment;
use super::context::StepContext;
use super::controller::ControllerState;
use super::controller::moves::MoveStatus;
use super::hits::{Looks, Reactions, Swing};
use super::host::HostState;
use super::input::{Button, InputState};
use super::locomotion::Locomotion;
use super::meshes::Visibility;
use super::modifiers::ModifierState;
use super::named_buttons::NamedButtons;
use super::ragdoll::RagdollState;
use super::respawn::Respawn;
use super::root_transform::RootTransform;
use super::settings::Character;
use super::signals::SentSignals;
use super::sparse::Sparse;
use super::sparse_list::SparseList;
use super::teleport_count::TeleportCount;
use super::tick_pair::TickPair;

/// All of a character that carries over a tick.
#[derive(Debug, State)]
pub(crate) struct CharacterState {
    animator: Animator,
    root: TickPair<RootTransform>,
    teleports: TeleportCount,
    input: InputState,
    /// `None` if the controller is not enabled, and while the ragdoll carries the character.
    controller: Option<ControllerState>,
    ragdoll: RagdollState,
    sent_signals: SentSignals,
    named_buttons: NamedButtons,
    host: HostState,
    attachments: SparseList<Attachment>,
    /// The horizontal direction that the character faces while it strafes with no target, or zero.
    aim: Sparse<Vec3>,
    respawn: Respawn,
    swing: Swing,
    reactions: Sparse<Reactions>,
    visibility: Visibility,
    looks: Unhashed<Looks>,
    modifiers: ModifierState,
}

impl CharacterState {
    /// Starts a character at a place, and adds its bodies to the physics world.
    pub fn new(character: CharacterRef, root: RootTransform, context: &mut StepContext) -> Self {
        let mut state = Self {
            animator: Animator::new(character.asset.machine()),
            root: TickPair::steady(root),
            teleports: TeleportCount::default(),
            input: InputState::default(),
            controller: None,
            ragdoll: RagdollState::default(),
            sent_signals: SentSignals::default(),
            named_buttons: NamedButtons::default(),
            host: HostState::default(),
            attachments: SparseList::default(),
            aim: Sparse::default(),
            swing: Swing::default(),
            reactions: Sparse::default(),
            visibility: Visibility::default(),
            looks: Unhashed::default(),
            modifiers: ModifierState::default(),
            respawn: Respawn::starting_at(root),
        };
        state.add_missing_bodies(character, context);
        state
    }

    pub fn animator(&self) -> &Animator {
        &self.animator
    }

    /// Where the character stands at the current tick.
    pub fn root(&self) -> RootTransform {
        self.root.current
    }

    pub fn teleports(&self) -> TeleportCount {
        self.teleports
    }

    pub fn controller(&self) -> Option<&ControllerState> {
        self.controller.as_ref()
    }

    /// How the game or the controller moved the character in the last tick.
    pub fn locomotion(&self) -> Locomotion {
        let controlled = || self.controller.as_ref().map(ControllerState::locomotion);
        self.host.locomotion().or_else(controlled).unwrap_or_default()
    }

    /// What the controller's moves are doing.
    pub(super) fn move_status(&self) -> MoveStatus {
        let controller = self.controller.as_ref().filter(|_| !self.host.is_driving());
        controller.map_or_else(
            || MoveStatus::without_moves(self.locomotion().is_grounded),
            ControllerState::move_status,
        )
    }

    pub(super) fn looks(&self) -> &Looks {
        &self.looks
    }

    pub(super) fn visibility(&self) -> &Visibility {
        &self.visibility
    }

    /// Shows or hides a mesh or a prop. The error says that the character has none of that name.
    pub fn set_visible(&mut self, character: CharacterRef, name: &str, is_visible: bool) -> Result<(), String> {
        self.visibility.set(character.asset, name, is_visible)
    }

    pub fn stick(&self) -> Vec3 {
        self.input.stick()
    }

    pub fn is_limp(&self) -> bool {
        self.ragdoll.is_limp()
    }

    /// The physics joints between its limbs.
    pub fn ragdoll_joints(&self) -> impl Iterator<Item = JointHandle> {
        self.ragdoll.joints()
    }

    /// Sets or fires one of the graph's parameters.
    pub fn set_parameter(&mut self, name: &str, input: Input) -> Result<(), String> {
        self.animator.set(name, input)
    }

    /// Moves the stick, which must be horizontal and no longer than 1.
    pub fn set_stick(&mut self, character: &Character, stick: Vec3) {
        self.take_over(character);
        self.input.set_stick(stick);
    }

    /// Sets the aim, which must be horizontal. Zero is no aim.
    pub fn set_aim(&mut self, aim: Vec3) {
        self.aim = Sparse(aim);
    }

    pub fn set_button(&mut self, button: Button, down: bool) {
        self.input.set_button(button, down);
    }

    /// Presses a built-in button or one of the scene's own, or lets it go.
    pub fn set_named_button(&mut self, name: &str, down: bool) {
        match Button::named(name) {
            Some(button) => self.input.set_button(button, down),
            None => self.named_buttons.set(name, down),
        }
    }

    pub fn is_held(&self, name: &str) -> bool {
        Button::named(name).map_or_else(|| self.named_buttons.is_held(name), |button| self.input.is_held(button))
    }

    /// Whether a button has gone down since the last tick.
    pub fn was_pressed(&self, name: &str) -> bool {
        match Button::named(name) {
            Some(button) => self.input.was_pressed(button),
            None => self.named_buttons.was_pressed(name),
        }
    }

    /// The graph keeps its authored values until a player or the game takes over, and then follows every binding.
    fn take_over(&mut self, character: &Character) {
        if !self.input.has_been_steered() && !self.host.is_driving() {
            self.sent_signals.force_resend(character);
        }
    }
}
