//! Scenes whose right answer comes from mechanics, on the default solver settings unless a test says otherwise.

mod bounce;
mod continuous;
mod filters;
mod flight;
mod friction;
mod joints;
mod queries;
mod rig;
mod seams;
mod shapes;
mod stacks;
mod state;
