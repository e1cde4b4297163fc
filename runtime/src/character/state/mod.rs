//! A character in a running world, which keeps its animator, its controller and its ragdoll in step.
//!
//! | File | Job |
//! | --- | --- |
//! | `bodies` | Adds and removes its capsule and its limbs, also when its settings are edited |
//! | `step` | The three phases of its tick |
//! | `limp` | Hands it over to its ragdoll, and gets it up again |
//! | `pose` | Computes the pose that is drawn |

mod bodies;
mod limp;
mod pose;
mod step;

use feelwright_animation::{Animator, Input};
use feelwright_math::{State, Vec3};
use feelwright_physics::JointHandle;

use super::asset::CharacterRef;
use super::context::StepContext;
use super::controller::ControllerState;
use super::input::{Button, InputState};
use super::ragdoll::RagdollState;
use super::root_transform::RootTransform;
use super::settings::Character;
use super::signals::SentSignals;
use super::tick_pair::TickPair;

/// All of a character that carries over a tick.
#[derive(Debug, State)]
pub(crate) struct CharacterState {
    animator: Animator,
    root: TickPair<RootTransform>,
    input: InputState,
    /// `None` if the controller is not enabled, and while the ragdoll carries the character.
    controller: Option<ControllerState>,
    ragdoll: RagdollState,
    sent_signals: SentSignals,
}

impl CharacterState {
    /// Starts a character where its settings place it, and adds its bodies to the physics world.
    pub fn new(character: CharacterRef, context: &mut StepContext) -> Self {
        let mut state = Self {
            animator: Animator::new(character.asset.machine()),
            root: TickPair::steady(RootTransform::authored(character.settings)),
            input: InputState::default(),
            controller: None,
            ragdoll: RagdollState::default(),
            sent_signals: SentSignals::default(),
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

    pub fn controller(&self) -> Option<&ControllerState> {
        self.controller.as_ref()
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
        // The graph keeps its authored values until a player takes over, and from then on follows every binding.
        if !self.input.has_been_steered() {
            self.sent_signals.force_resend(character);
        }
        self.input.set_stick(stick);
    }

    pub fn set_button(&mut self, button: Button, down: bool) {
        self.input.set_button(button, down);
    }
}
