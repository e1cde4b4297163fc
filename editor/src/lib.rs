//! An editor for tuning game feel: physics, animation and particles
