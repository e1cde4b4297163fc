//! Other names for public types, which released programs use.

pub use crate::event::ContactEvent as Touch;
pub use crate::query::QueryShape as Probe;

#[cfg(test)]
mod tests {
    use std::any::TypeId;

    use crate::{ContactEvent, Probe, QueryShape, Touch};

    #[test]
    fn each_former_name_is_the_same_type() {
        assert_eq!(TypeId::of::<Touch>(), TypeId::of::<ContactEvent>());
        assert_eq!(TypeId::of::<Probe>(), TypeId::of::<QueryShape>());
    }
}
