//! Other names that this crate's types were released under, so that programs that use those names still compile.

pub use crate::{BakedClip as Reel, PoseScratch as Poser, RootMotionDelta as Travel};

#[cfg(test)]
mod tests {
    use std::any::TypeId;

    #[test]
    fn each_former_name_is_the_same_type_as_its_plain_name() {
        assert_eq!(TypeId::of::<crate::Reel>(), TypeId::of::<crate::BakedClip>());
        assert_eq!(TypeId::of::<crate::Poser>(), TypeId::of::<crate::PoseScratch>());
        assert_eq!(TypeId::of::<crate::Travel>(), TypeId::of::<crate::RootMotionDelta>());
    }
}
