//! Draws Feelwright worlds with wgpu
