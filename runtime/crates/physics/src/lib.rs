//! Feelwright's deterministic rigid-body physics. It knows nothing of files, animation or a GPU.
//!
//! Units are metres, seconds and kilograms, with Y up. Authored settings give angles in degrees; running values
//! are in radians.
//!
//! An authored [`Body`] and its [`Material`] are built into a [`Blueprint`], which is added to a [`World`]. All that
//! carries over from one tick to the next is in the world's [`State`], so a clone of that is a snapshot.
//!
//! ```
//! use feelwright_physics::{Blueprint, Body, Material, Solver, World};
//!
//! let mut world = World::new(Solver::default());
//! let cube = world.add(&Blueprint::new(&Body::default(), &Material::default())?);
//! for _ in 0..60 {
//!     world.step(1.0 / 60.0);
//! }
//!
//! let height = world.body(cube).map_or(0.0, |body| body.pose.position[1]);
//! assert!((height + 9.81 / 2.0).abs() < 1e-3);
//! # Ok::<(), feelwright_params::Finding>(())
//! ```

// To follow a tick, start in `step`. It finds pairs with `broad_phase`, gives them points with `contact` and `collide`,
// and moves the bodies with `solver`. `live_set` says which bodies it looks at.

mod aabb;
mod aabb_tree;
mod array_vec;
mod awake;
mod blueprint;
mod body;
mod box_sweep;
mod broad_phase;
mod collide;
mod contact;
mod event;
mod former_names;
mod governor;
mod inspect;
mod joint;
mod live_set;
mod pair_list;
mod pair_table;
mod parallel;
mod query;
#[cfg(test)]
mod random_edits;
mod range;
mod settings;
mod slots;
mod solver;
mod sorted;
mod state;
mod step;
mod wide_tree;
mod world;

pub use awake::{AwakeCause, AwakeIsland};
pub use blueprint::{Blueprint, Solid};
pub use body::{BodyHandle, BodyStatus, Pose};
#[doc(hidden)]
pub use broad_phase::max_contacts;
pub use collide::TriangleMesh;
pub use event::{ContactEvent, Event};
pub use former_names::{Probe, Touch};
#[doc(hidden)]
pub use governor::Governor;
pub use inspect::{ContactPoint, JointStatus, Totals};
pub use joint::{JointHandle, Placement};
pub use pair_table::PairTable;
#[doc(hidden)]
pub use query::Lookahead;
pub use query::{Filter, Hit, QueryShape};
#[doc(hidden)]
pub use range::range_warning;
pub use settings::{
    BallMotor, Body, BodyKind, BroadPhase, Combine, HingeMotor, Joint, JointKind, LinearMotor, Mask, Material,
    MaterialPair, Part, Ramp, Shape, Sleep, Solver, Stairs, Surface,
};
pub use solver::{Pass, PassKind};
pub use state::State;
pub use step::Phase;
pub use world::World;
