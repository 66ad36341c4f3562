//! What a mod tells the host when an instance starts.

use crate::abi_gen::declare_basics;
use crate::abi_gen::raw::{
    DeclareAsset, DeclareBundle, DeclareBundleValue, DeclareGroup, DeclareResidence, Trigger,
};
use crate::batch::{self, Batch, Runner};
use crate::options::{Order, Signature};
use crate::{Asset, Component, GroupOptions, Reference, System, SystemOptions, Text, Type};
use crate::{define, log, outbox};

/// Names the function that declares the mod: `modhost::main!(declare);`, given
/// `fn declare(m: &mut Mod)`. It runs for every new instance, and must do the same each time.
#[macro_export]
macro_rules! main {
    ($declare:expr) => {
        const _: () = {
            #[unsafe(no_mangle)]
            extern "C" fn modhost_v1_declare(_: u32) -> u32 {
                let declare: fn(&mut $crate::Mod) = $declare;
                // SAFETY: only the host can call this function.
                unsafe { $crate::__private::declare(declare) };
                0
            }
        };
    };
}

/// Collects a mod's declarations.
pub struct Mod {
    types: u32,
    bundles: u32,
    pub(crate) tables: u32,
    pub(crate) filters: u32,
    groups: Vec<(String, Order)>,
    pub(crate) systems: Vec<Signature>,
    runners: Vec<Runner>,
}

/// What [`main!`] expands to.
///
/// # Safety
///
/// Only the host may call it, once an instance.
pub unsafe fn declare(describe: fn(&mut Mod)) {
    log::report_panics();
    let mut m = Mod {
        types: 0,
        bundles: 0,
        tables: 0,
        filters: 0,
        groups: Vec::new(),
        systems: Vec::new(),
        runners: Vec::new(),
    };
    declare_basics(&mut m);
    describe(&mut m);
    for (name, order) in &m.groups {
        outbox::push_name(DeclareGroup {}, name);
        order.declare();
    }
    m.systems.iter().for_each(Signature::declare);
    outbox::push(DeclareResidence {
        constant_reads: true,
    });
    outbox::flush();
    for (runner, system) in m.runners.iter_mut().zip(&m.systems) {
        runner.every = system.record.every;
    }
    batch::install(m.runners);
}

impl Mod {
    /// Declares a type. One that a system's parameters, a filter or a bundle names needs no declaring,
    /// nor do `Position`, `Velocity`, `NonTicking`, `Living`, `Player` and `Activity`.
    pub fn declare<T: Type>(&mut self) -> &mut Self {
        self.number::<T>();
        self
    }

    pub(crate) fn number<T: Type>(&mut self) -> u32 {
        define::declare_type::<T>(&mut self.types)
    }

    /// Refers to an asset, and makes it a load error if there is none with this id.
    pub fn asset<R: Reference>(&mut self, id: &str) -> R {
        let kind = Text::new(R::KIND);
        outbox::push_name(DeclareAsset { kind }, id);
        Asset::named(id).into()
    }

    /// Prepares a component, or a tuple of them, for [`Tick::spawn`](crate::Tick::spawn).
    pub fn bundle<C: Components>(&mut self, components: C) -> Bundle {
        C::declare_types(self);
        outbox::push(DeclareBundle {});
        components.declare_values(self);
        self.bundles += 1;
        Bundle(self.bundles)
    }

    /// Declares a group, which systems can join and be ordered against.
    pub fn group(&mut self, name: &str) -> GroupOptions<'_> {
        GroupOptions(&mut self.groups.push_mut((name.into(), Order::default())).1)
    }

    /// Declares a system that runs on the tick. Without a [`Query`](crate::Query) it runs once.
    #[track_caller]
    pub fn system<P>(&mut self, name: &str, run: impl System<P>) -> SystemOptions<'_> {
        let advice = "cannot take a subject; declare it with m.handler, m.observer or m.condition";
        self.add(name, run, &[Trigger::Tick], advice)
    }

    /// Declares a system that takes [`Events`](crate::Events), [`Outcomes`](crate::Outcomes) or
    /// [`OwnOutcomes`](crate::OwnOutcomes). Its query, if any, has a row for each event's entity.
    #[track_caller]
    pub fn handler<P>(&mut self, name: &str, run: impl System<P>) -> SystemOptions<'_> {
        let triggers = [Trigger::Event, Trigger::Outcome, Trigger::OwnOutcome];
        let advice = "is a handler, so it must take Events, Outcomes or OwnOutcomes";
        self.add(name, run, &triggers, advice)
    }

    /// Declares a system that takes [`Observed`](crate::Observed).
    #[track_caller]
    pub fn observer<P>(&mut self, name: &str, run: impl System<P>) -> SystemOptions<'_> {
        let advice = "is an observer, so it must take Observed";
        self.add(name, run, &[Trigger::Observe], advice)
    }

    /// Declares a system that takes [`Checks`](crate::Checks). Effect files name it by `id`.
    #[track_caller]
    pub fn condition<P>(&mut self, id: &str, run: impl System<P>) -> SystemOptions<'_> {
        let advice = "is a condition, so it must take Checks";
        self.add(id, run, &[Trigger::Condition], advice)
    }

    #[track_caller]
    fn add<P, S: System<P>>(
        &mut self,
        name: &str,
        system: S,
        triggers: &[Trigger],
        advice: &str,
    ) -> SystemOptions<'_> {
        let mut signature = Signature::new(name);
        S::declare(self, &mut signature);
        let fits = triggers.contains(&signature.record.trigger);
        assert!(fits, "system \"{name}\" {advice}");
        self.runners.push(Runner {
            first_slot: usize::from(signature.record.subject != 0),
            every: 0,
            function: std::any::type_name::<S>(),
            // SAFETY: the host fills each of this system's batches as `signature` says.
            run: Box::new(move |batch: &Batch| unsafe { system.run(batch) }),
        });
        self.systems.push(signature);
        SystemOptions(self)
    }
}

/// Components to spawn together. [`Mod::bundle`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bundle(pub(crate) u32);

impl Bundle {
    /// No components.
    pub const EMPTY: Self = Self(0);
}

/// A component, or a tuple of them.
pub trait Components {
    #[doc(hidden)]
    fn declare_types(m: &mut Mod);
    #[doc(hidden)]
    fn declare_values(self, m: &mut Mod);
}

impl<T: Component> Components for T {
    fn declare_types(m: &mut Mod) {
        m.declare::<T>();
    }

    fn declare_values(self, m: &mut Mod) {
        let r#type = m.number::<T>();
        outbox::push_value(DeclareBundleValue { r#type }, self);
    }
}

macro_rules! components_tuple {
    ($($part:ident $index:tt)*) => {
        impl<$($part: Components),*> Components for ($($part,)*) {
            fn declare_types(m: &mut Mod) {
                $($part::declare_types(m);)*
            }

            fn declare_values(self, m: &mut Mod) {
                $(self.$index.declare_values(m);)*
            }
        }
    };
}

crate::system::each_tuple!(components_tuple);
