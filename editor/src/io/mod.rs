//! Reading and writing files.

pub mod export;
pub mod import;
#[cfg(test)]
mod interruption_tests;
pub mod link_listener;
mod manifest;
pub mod paths;
pub mod picture;
pub mod save;
pub mod snippet;
pub mod sound;
pub mod source;
pub mod table;
mod temporary;
