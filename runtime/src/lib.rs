//! Loads Feelwright presets and steps them in a game, exactly as the editor does
