//! One budget for the memory of all of a scene's totals together.
//!
//! Each cost is the peak memory of `feelwright run` on a scene with many of that item, over their number, rounded up.

use feelwright_params::{Finding, ParamPath};

/// This leaves half a gibibyte of 4 GiB for the program and its threads.
const BUDGET_BYTES: u64 = 3584 << 20;

/// How many kinds of item a refusal names.
const NAMED_USES: usize = 3;

/// A kind of item that takes memory.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Item {
    /// A value of the scene, with its share of the syntax tree.
    Value,
    Body,
    /// A step of a flight of stairs.
    Step,
    /// A value that each of a heap's bodies has a copy of.
    HeapValue,
    NameByte,
    /// A contact that a tick may have.
    Contact,
    Emitter,
    /// A value that each copy of an effect has.
    EffectValue,
    Particle,
    Joint,
    Limb,
    LimbPair,
    Exit,
    Figure,
    ModelByte,
    CollisionTriangle,
}

impl Item {
    fn bytes(self) -> u64 {
        match self {
            Self::Value => 280,
            Self::Body => 1500,
            Self::Step => 350,
            Self::HeapValue => 64,
            Self::NameByte => 4,
            Self::Contact => 1700,
            Self::Emitter => 512,
            Self::EffectValue => 32,
            Self::Particle => 48,
            Self::Joint => 128,
            Self::Limb => 3000,
            Self::LimbPair => 32,
            Self::Exit => 8,
            Self::Figure => 80,
            Self::ModelByte => 1,
            Self::CollisionTriangle => 350,
        }
    }

    /// What a designer would call the memory of these items.
    fn purpose(self) -> &'static str {
        match self {
            Self::Value => "its own values and takes",
            Self::Body | Self::Step | Self::HeapValue | Self::NameByte => "bodies",
            Self::Contact => "the contacts that its bodies may make",
            Self::Emitter | Self::EffectValue => "copies of effects",
            Self::Particle => "particle pools",
            Self::Joint | Self::Exit => "animation",
            Self::Limb | Self::LimbPair => "ragdolls",
            Self::Figure => "crowds",
            Self::ModelByte => "models and clips",
            Self::CollisionTriangle => "collision meshes",
        }
    }
}

/// The memory that a scene is expected to need.
#[derive(Default)]
pub(super) struct MemoryEstimate {
    uses: Vec<MemoryUse>,
    /// The item of the scene that has added the most at once, and how much that was.
    largest_item: ParamPath,
    largest_bytes: u64,
}

struct MemoryUse {
    purpose: &'static str,
    bytes: u64,
}

impl MemoryEstimate {
    /// Counts some items for the part of the scene at `path`, which is empty if they belong to no one part.
    pub fn add(&mut self, item: Item, count: u64, path: &[&str]) {
        let purpose = item.purpose();
        let bytes = count.saturating_mul(item.bytes());
        match self.uses.iter_mut().find(|known| known.purpose == purpose) {
            Some(known) => known.bytes = known.bytes.saturating_add(bytes),
            None => self.uses.push(MemoryUse { purpose, bytes }),
        }

        if bytes > self.largest_bytes && !path.is_empty() {
            self.largest_bytes = bytes;
            self.largest_item = ParamPath::new(path);
        }
    }

    /// Refuses a scene that is over the budget, at its largest item.
    pub fn check(&mut self) -> Result<(), Finding> {
        let total = self.uses.iter().map(|known| known.bytes).fold(0, u64::saturating_add);
        if total <= BUDGET_BYTES {
            return Ok(());
        }

        self.uses.sort_by_key(|known| std::cmp::Reverse(known.bytes));
        let largest = self.uses.iter().take(NAMED_USES).filter(|known| known.bytes >> 20 > 0);
        let shares: Vec<_> = largest
            .map(|known| format!("{} MiB for {}", known.bytes >> 20, known.purpose))
            .collect();
        let message = format!(
            "a scene can need at most {} MiB of memory, and this one may need {} MiB, mostly {}",
            BUDGET_BYTES >> 20,
            total.div_ceil(1 << 20),
            shares.join(", ")
        );
        Err(Finding::new(self.largest_item.clone(), message))
    }
}
