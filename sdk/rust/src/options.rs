//! When a system runs, and on which entities.

use crate::abi_gen::raw::{
    DeclareAccess, DeclareOrder, DeclareSystem, DeclareTableAccess, Relation, Trigger, Use,
};
use crate::{Component, Filter, Match, Mod, has, outbox};

/// All that the host is told about one system.
pub struct Signature {
    name: String,
    pub(crate) record: DeclareSystem,
    access: Vec<DeclareAccess>,
    pub(crate) tables: Vec<DeclareTableAccess>,
    order: Order,
    has_query: bool,
}

impl Signature {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            record: DeclareSystem::default(),
            access: Vec::new(),
            tables: Vec::new(),
            order: Order::default(),
            has_query: false,
        }
    }

    pub(crate) fn uses(&mut self, r#type: u32, r#use: Use, write: bool, optional: bool) {
        self.access.push(DeclareAccess {
            r#type,
            r#use,
            write,
            optional,
        });
    }

    /// Refuses a second subject, which would alias the first.
    pub(crate) fn set_subject(&mut self, trigger: Trigger, r#type: u32) {
        let (name, first) = (&self.name, self.record.trigger == Trigger::Tick);
        assert!(
            first,
            "system \"{name}\" takes two subjects; split it in two"
        );
        (self.record.trigger, self.record.subject) = (trigger, r#type);
    }

    pub(crate) fn set_query(&mut self) {
        let name = &self.name;
        assert!(
            !self.has_query,
            "system \"{name}\" takes two queries; reach other entities with Lookup"
        );
        self.has_query = true;
    }

    pub(crate) fn declare(&self) {
        outbox::push_name(self.record, &self.name);
        self.access.iter().copied().for_each(outbox::push);
        self.tables.iter().copied().for_each(outbox::push);
        self.order.declare();
    }
}

#[derive(Default)]
pub(crate) struct Order(Vec<(Relation, String)>);

impl Order {
    pub fn declare(&self) {
        for &(relation, ref other) in &self.0 {
            outbox::push_name(DeclareOrder { relation }, other);
        }
    }
}

/// Places a group. A name is "move" for the mod's own, "acme:core/move" or "host/Late".
pub struct GroupOptions<'a>(pub(crate) &'a mut Order);

/// A system's options. A name is "move" for the mod's own, "acme:core/move" or "host/Late".
pub struct SystemOptions<'a>(pub(crate) &'a mut Mod);

macro_rules! placement {
    () => {
        /// Puts it inside a group.
        pub fn in_group(self, group: &str) -> Self {
            self.place(Relation::In, group)
        }

        /// Runs it before a system or group, with its commands landed in between.
        pub fn before(self, other: &str) -> Self {
            self.place(Relation::Before, other)
        }

        /// Runs it after a system or group, with their commands landed in between.
        pub fn after(self, other: &str) -> Self {
            self.place(Relation::After, other)
        }
    };
}

impl GroupOptions<'_> {
    placement!();

    fn place(self, relation: Relation, other: &str) -> Self {
        self.0.0.push((relation, other.into()));
        self
    }
}

impl SystemOptions<'_> {
    placement!();

    fn place(self, relation: Relation, other: &str) -> Self {
        self.edit(|s| s.order.0.push((relation, other.into())))
    }

    fn signature(&mut self) -> &mut Signature {
        self.0.systems.last_mut().expect("it has just been added")
    }

    fn edit(mut self, change: impl FnOnce(&mut Signature)) -> Self {
        change(self.signature());
        self
    }

    /// Keeps to the entities that match, besides any earlier filter.
    pub fn filter(mut self, test: impl Into<Match>) -> Self {
        let test = match Filter(self.signature().record.filter) {
            Filter::ANY => test.into(),
            earlier => test.into() & earlier,
        };
        let filter = self.0.filter(test);
        self.edit(|s| s.record.filter = filter.0)
    }

    /// Keeps to the entities that have the component.
    pub fn with<T: Component>(self) -> Self {
        self.filter(has::<T>())
    }

    /// Keeps to the entities that lack the component.
    pub fn without<T: Component>(self) -> Self {
        self.filter(!has::<T>())
    }

    /// Keeps to the entities on which the component has changed since the system last ran.
    pub fn changed<T: Component>(self) -> Self {
        let number = self.0.number::<T>();
        self.edit(|s| s.uses(number, Use::Changed, false, false))
    }

    /// Runs it only on ticks that are a multiple of `ticks`.
    pub fn every(self, ticks: u32) -> Self {
        self.edit(|s| s.record.every = ticks)
    }

    /// Runs it only on the world's first tick.
    #[track_caller]
    pub fn startup(mut self) -> Self {
        let Signature { name, record, .. } = self.signature();
        assert!(
            matches!(record.trigger, Trigger::Tick | Trigger::Startup),
            "system \"{name}\" has a subject, so it cannot run at start-up"
        );
        record.trigger = Trigger::Startup;
        self
    }

    /// Gives it one row at a time, and lets its look-ups see its own commands.
    pub fn serial(self) -> Self {
        self.edit(|s| s.record.serial = true)
    }

    /// Lets the host split its rows among instances on several cores.
    pub fn parallel(self) -> Self {
        self.edit(|s| s.record.parallel = true)
    }

    /// Cancels a handler's events if it faults, or its mod is quarantined.
    pub fn fail_closed(self) -> Self {
        self.edit(|s| s.record.fail_closed = true)
    }
}
