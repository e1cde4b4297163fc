//! Feelwright's sample scenes and presets
