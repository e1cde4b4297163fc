//! Scenes whose right answer comes from mechanics, on the default solver settings unless a test says otherwise.

mod bounce;
mod flight;
mod friction;
mod rig;
mod stacks;
mod state;
