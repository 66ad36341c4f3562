//! What one player is told or shown, and how fields travel to clients.

use crate::abi_gen::raw::{self, DeclareWire, Secrecy, Showing};
use crate::define::number;
use crate::flags::Sent;
use crate::{Component, Entity, Event, Plain, Tick, outbox};

impl Tick {
    /// Sends an event to one player's client, and to no handler. It is about an entity that they
    /// see, or [`Entity::NOBODY`].
    #[inline]
    #[track_caller]
    pub fn tell<E: Event + Sent>(&self, player: Entity, about: Entity, event: E) {
        let command = raw::Tell {
            player,
            entity: about,
            r#type: number::<E>(),
        };
        outbox::push_value(command, event);
    }

    /// Makes one player see this value of an entity's component, until [`show_truth`](Self::show_truth).
    #[inline]
    #[track_caller]
    pub fn show<T: Component + Sent>(&self, player: Entity, entity: Entity, value: T) {
        outbox::push_value(show::<T>(player, entity, Showing::Value), value);
    }

    /// Makes one player see an entity without a component, until [`show_truth`](Self::show_truth).
    #[inline]
    #[track_caller]
    pub fn hide<T: Component + Sent>(&self, player: Entity, entity: Entity) {
        outbox::push(show::<T>(player, entity, Showing::Nothing));
    }

    /// Undoes [`show`](Self::show) and [`hide`](Self::hide).
    #[inline]
    #[track_caller]
    pub fn show_truth<T: Component + Sent>(&self, player: Entity, entity: Entity) {
        outbox::push(show::<T>(player, entity, Showing::Truth));
    }
}

#[inline]
#[track_caller]
fn show<T: Component>(player: Entity, entity: Entity, showing: Showing) -> raw::Show {
    raw::Show {
        player,
        entity,
        r#type: number::<T>(),
        showing,
    }
}

/// What follows a field's `=>`. The macros build it at compile time.
pub struct Wire(pub(crate) DeclareWire);

#[allow(missing_docs)] // See `component!`.
impl Wire {
    pub const PLAIN: Self = Self(DeclareWire {
        precision: 0.0,
        secrecy: Secrecy::None,
    });

    pub const fn precision(mut self, step: f64) -> Self {
        assert!(1e-9 <= step && step <= 1e9, "a precision is 1e-9 to 1e9");
        self.0.precision = step;
        self
    }

    pub const fn owner_only(self) -> Self {
        self.secret(Secrecy::Owner)
    }

    pub const fn server_only(self) -> Self {
        self.secret(Secrecy::Server)
    }

    const fn secret(mut self, secrecy: Secrecy) -> Self {
        assert!(self.0.secrecy.0 == 0, "choose owner_only or server_only");
        self.0.secrecy = secrecy;
        self
    }

    pub const fn of<T: Plain>(self) -> Self {
        let fits = T::ANY_FLOAT || self.0.precision == 0.0;
        assert!(fits, "this field has a precision, but holds no float");
        self
    }
}
