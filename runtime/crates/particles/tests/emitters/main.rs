//! What emitters do, measured from their sprites and their counts.

mod appearance;
mod emission;
mod fixture;
mod motion;
mod playback;
mod shapes;
