//! The tick in progress, and the commands that a system gives during it.

use crate::abi_gen::raw::{self, Frame, Next};
use crate::batch::{NEXT, NEXT_SPAWN, runner};
use crate::define::number;
use crate::{Bundle, Component, Entity, Event, PrefabId, Random, outbox};

/// What every system takes first. Its commands land, in order, when the system's stage ends, and
/// one for an entity that has gone does nothing.
pub struct Tick {
    /// The number of the tick in progress.
    pub number: u64,
    /// Seconds between two runs of the system.
    pub delta: f32,
    seed: u64,
    first_row: u32,
    system: u32,
}

#[inline(always)]
fn next_spawn() -> Entity {
    let entity = NEXT_SPAWN.get();
    NEXT_SPAWN.set(Entity(entity.0 + 1));
    entity
}

impl Tick {
    #[inline]
    pub(crate) fn new(frame: &Frame) -> Self {
        Self {
            number: frame.tick,
            delta: frame.delta,
            seed: frame.seed,
            first_row: frame.first_row,
            system: frame.system,
        }
    }

    /// Keeps what the system has done, and skips the batches after this one.
    pub fn stop(&self) {
        NEXT.set(Next::Stop);
    }

    /// Converts seconds to ticks as effects do: to the nearest millisecond, but at least one if
    /// they are positive, and then up to whole ticks. It gives at most `u32::MAX`.
    pub fn ticks(&self, seconds: impl Into<f64>) -> u32 {
        let seconds = seconds.into();
        if seconds.is_nan() || seconds <= 0.0 {
            return 0;
        }
        let rate = (f64::from(runner(self.system).every.max(1)) / f64::from(self.delta)).round();
        let milliseconds = (seconds * 1000.0).round().max(1.0);
        (milliseconds * rate / 1000.0).ceil() as u32
    }

    /// The system's random numbers for this tick. Each call starts the same stream again.
    #[inline]
    pub fn random(&self) -> Random {
        Random::new(self.seed, 0)
    }

    /// An entity's random numbers for this system and tick. Each call starts the same stream again.
    #[inline]
    pub fn random_for(&self, entity: Entity) -> Random {
        Random::new(self.seed, entity.0)
    }

    /// The random numbers of the event in this row of the batch.
    #[inline]
    pub fn random_for_event(&self, row: usize) -> Random {
        Random::new(self.seed, u64::from(self.first_row) + row as u64 + 1)
    }

    /// Makes an entity. Its handle is provisional: it works in later commands and in entity fields
    /// until the system's run ends, and the host swaps in the real one.
    #[inline]
    pub fn spawn(&self, Bundle(bundle): Bundle) -> Entity {
        outbox::push(raw::Spawn {
            bundle,
            load: false,
        });
        next_spawn()
    }

    /// Like [`spawn`](Self::spawn), but observers are told `Reason::Load`.
    #[inline]
    pub fn load(&self, Bundle(bundle): Bundle) -> Entity {
        outbox::push(raw::Spawn { bundle, load: true });
        next_spawn()
    }

    /// Makes an entity with a copy of each of the source's components that this mod may write.
    #[inline]
    pub fn spawn_clone(&self, source: Entity) -> Entity {
        outbox::push(raw::Clone {
            source,
            load: false,
        });
        next_spawn()
    }

    /// Like [`spawn_clone`](Self::spawn_clone), but observers are told `Reason::Load`.
    #[inline]
    pub fn load_clone(&self, source: Entity) -> Entity {
        outbox::push(raw::Clone { source, load: true });
        next_spawn()
    }

    /// Makes an entity from a prefab.
    #[inline]
    pub fn spawn_prefab(&self, prefab: PrefabId) -> Entity {
        outbox::push(raw::SpawnPrefab { prefab });
        next_spawn()
    }

    /// Removes an entity.
    #[inline]
    pub fn despawn(&self, entity: Entity) {
        outbox::push(raw::Despawn {
            entity,
            unload: false,
        });
    }

    /// Like [`despawn`](Self::despawn), but observers are told `Reason::Unload`.
    #[inline]
    pub fn unload(&self, entity: Entity) {
        outbox::push(raw::Despawn {
            entity,
            unload: true,
        });
    }

    /// Gives an entity a component, unless it has it.
    #[inline]
    #[track_caller]
    pub fn add<T: Component>(&self, entity: Entity, value: T) {
        let r#type = number::<T>();
        outbox::push_value(raw::Add { entity, r#type }, value);
    }

    /// Gives an entity a component with its owner's default, unless it has it.
    #[inline]
    #[track_caller]
    pub fn add_default<T: Component>(&self, entity: Entity) {
        let r#type = number::<T>();
        outbox::push(raw::Add { entity, r#type });
    }

    /// Gives an entity a component, or replaces its value.
    #[inline]
    #[track_caller]
    pub fn put<T: Component>(&self, entity: Entity, value: T) {
        let r#type = number::<T>();
        outbox::push_value(raw::Put { entity, r#type }, value);
    }

    /// Takes a component from an entity.
    #[inline]
    #[track_caller]
    pub fn remove<T: Component>(&self, entity: Entity) {
        let r#type = number::<T>();
        outbox::push(raw::Remove { entity, r#type });
    }

    /// Sends an event to an entity, or to the world with [`Entity::NOBODY`].
    #[inline]
    #[track_caller]
    pub fn send<T: Event>(&self, entity: Entity, event: T) {
        self.send_after(0, entity, event);
    }

    /// Sends an event that waits for `delay` ticks.
    #[inline]
    #[track_caller]
    pub fn send_after<T: Event>(&self, delay: u32, entity: Entity, event: T) {
        let r#type = number::<T>();
        outbox::push_value(
            raw::Send {
                entity,
                r#type,
                delay,
            },
            event,
        );
    }
}
