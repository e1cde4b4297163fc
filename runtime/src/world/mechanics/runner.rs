//! Calling a game's mechanic without knowing its type.

use std::any::TypeId;
use std::fmt;
use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, PoisonError, RwLock};

use feelwright_params::{Kind, Param, Value};

use super::Mechanic;
use super::context::MechanicContext;
use crate::scene::{MechanicMetric, MechanicSettings, MechanicType};
use crate::world::event::Event;

/// The types that this program has registered.
static FACTORIES: RwLock<Vec<Factory>> = RwLock::new(Vec::new());

struct Factory {
    type_id: TypeId,
    type_name: &'static str,
    make: fn(&MechanicSettings) -> Option<Runner>,
}

/// Lets scenes hold a type of [`Mechanic`]. Call it before loading any, in the game and in the game's own editor. A
/// second call for the same type does nothing.
///
/// # Panics
///
/// If another type of the same name is registered, since files could not tell the two apart.
pub fn register_mechanic<M: Mechanic>() {
    let record = M::record();
    let mut factories = FACTORIES.write().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = factories.iter().find(|factory| factory.type_name == record.name) {
        assert!(
            known.type_id == TypeId::of::<M>(),
            "two types of mechanic are called `{}`; give one a `stored_as` name",
            record.name
        );
        return;
    }

    factories.push(Factory {
        type_id: TypeId::of::<M>(),
        type_name: record.name,
        make: |settings| Some(Runner(Arc::new(AssertUnwindSafe(settings.get::<M>()?)))),
    });
    let metrics = M::METRICS;
    MechanicType { record, metrics }.register();
}

/// Which of a mechanic's methods to call.
#[derive(Clone, Copy)]
pub(super) enum Hook<'a> {
    Step,
    Events(&'a [Event]),
}

/// A mechanic's settings, as their own type. A clone shares them.
#[derive(Clone)]
pub(super) struct Runner(Arc<dyn AnyMechanic>);

impl Runner {
    /// Returns `None` if this program does not have the mechanic's type.
    pub fn new(settings: &MechanicSettings) -> Option<Self> {
        let type_name = settings.mechanic_type()?.record.name;
        let factories = FACTORIES.read().unwrap_or_else(PoisonError::into_inner);
        let factory = factories.iter().find(|factory| factory.type_name == type_name)?;
        (factory.make)(settings)
    }

    pub fn type_name(&self) -> &'static str {
        self.0.type_name()
    }

    pub fn initial_state(&self) -> Value {
        self.0.initial_state()
    }

    /// A state, as it would be written in a file.
    pub fn state_text(&self, state: &Value) -> String {
        self.0.state_kind().written(state)
    }

    pub fn state_kind(&self) -> Kind {
        self.0.state_kind()
    }

    pub fn metrics(&self) -> &'static [MechanicMetric] {
        self.0.metrics()
    }

    pub fn run(&self, hook: Hook, state: &mut Value, context: &mut MechanicContext) {
        self.0.run(hook, state, context);
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.type_name())
    }
}

/// A world stays unwind safe whatever its mechanics are, since their settings never change.
trait AnyMechanic: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn type_name(&self) -> &'static str;
    fn state_kind(&self) -> Kind;
    fn metrics(&self) -> &'static [MechanicMetric];
    fn initial_state(&self) -> Value;
    fn run(&self, hook: Hook, state: &mut Value, context: &mut MechanicContext);
}

impl<M: Mechanic> AnyMechanic for AssertUnwindSafe<M> {
    fn type_name(&self) -> &'static str {
        M::record().name
    }

    fn state_kind(&self) -> Kind {
        M::State::kind()
    }

    fn metrics(&self) -> &'static [MechanicMetric] {
        M::METRICS
    }

    fn initial_state(&self) -> Value {
        M::State::default().to_value()
    }

    fn run(&self, hook: Hook, value: &mut Value, context: &mut MechanicContext) {
        let mut state = M::State::from_value(value).expect("a state is kept only while its type is the same");
        match hook {
            Hook::Step => self.step(&mut state, context),
            Hook::Events(events) => {
                for event in events {
                    self.on_event(&mut state, event, context);
                }
            }
        }
        *value = state.to_value();
    }
}
