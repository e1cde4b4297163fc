//! Reading and writing files.

pub mod export;
mod manifest;
pub mod paths;
pub mod save;
pub mod snippet;
pub mod source;
pub mod table;
mod temporary;
