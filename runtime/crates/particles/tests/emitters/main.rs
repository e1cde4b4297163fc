//! What emitters do, measured from their sprites and their counts.

mod appearance;
mod curves;
mod emission;
mod fixture;
mod forces;
mod forms;
mod motion;
mod playback;
mod prewarm;
mod shapes;
