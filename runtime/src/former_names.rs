//! Other names for public types, under which released programs know them.

pub use crate::{
    AnimationEvent as Cue, BuiltCrowd as Throng, CharacterEvent as Moment, ClipLibrary as Repertoire,
    CommandError as Refusal, CrowdInstance as Extra, EmitterView as Stream, PhysicsDebug as Workings,
    RuleAction as Deed, RuleTrigger as Occasion, TimedCommand as Stamped,
};

#[cfg(test)]
mod tests {
    use std::any::TypeId;

    use feelwright_params::Declared;

    #[track_caller]
    fn assert_same_type<Former: 'static, Plain: 'static>() {
        assert_eq!(TypeId::of::<Former>(), TypeId::of::<Plain>());
    }

    #[test]
    fn each_former_name_is_the_same_type() {
        assert_same_type::<crate::Cue, crate::AnimationEvent>();
        assert_same_type::<crate::Deed, crate::RuleAction>();
        assert_same_type::<crate::Extra, crate::CrowdInstance>();
        assert_same_type::<crate::Moment, crate::CharacterEvent>();
        assert_same_type::<crate::Occasion, crate::RuleTrigger>();
        assert_same_type::<crate::Refusal, crate::CommandError>();
        assert_same_type::<crate::Repertoire, crate::ClipLibrary>();
        assert_same_type::<crate::Stamped, crate::TimedCommand>();
        assert_same_type::<crate::Stream<'static>, crate::EmitterView<'static>>();
        assert_same_type::<crate::Throng, crate::BuiltCrowd>();
        assert_same_type::<crate::Workings, crate::PhysicsDebug>();
    }

    #[test]
    fn a_timed_command_keeps_its_stored_record_name() {
        assert_eq!(crate::TimedCommand::record().name, "Stamped");
    }
}
