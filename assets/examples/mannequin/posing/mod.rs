//! The means of posing the skeleton, which the clips are authored with.
//!
//! A [`pose::Pose`] is what a clip stores: a rotation for each joint. A [`posture::Posture`] is what an animator sets,
//! like the controls of a rig, and is solved into a pose. A [`timeline::Timeline`] interpolates postures. A
//! [`support::SupportedPosture`] adds the controls for a figure that has its weight on its hands or a knee.

pub mod foot;
pub mod hand;
pub mod pose;
pub mod posture;
pub mod support;
pub mod timeline;
