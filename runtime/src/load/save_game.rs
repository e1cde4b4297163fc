//! Reading a save game from its text.

use feelwright_params::Memory;

use super::loader::Loader;
use super::problems::Problems;
use crate::replay::SaveGame;

impl SaveGame {
    /// Reads what [`Self::text`] wrote, in this release or in any earlier one.
    #[doc(alias = "from_text")]
    pub fn parse(text: &str) -> Result<Self, Problems> {
        let mut files = Memory::default();
        files.insert("save.ron", text.as_bytes());
        Loader::new(files).load("save.ron")
    }
}
