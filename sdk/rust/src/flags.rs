//! What may follow the name of a type, as in `struct Banner: ToViewers + Unsaved { … }`.
//! The macros need no import of these.

use crate::{Event, Type};

/// Other mods may read this type, but not write, add, remove or send it.
pub trait ReadOnly: Type {}
/// Handlers may change or cancel this event.
pub trait Cancellable: Event {}
/// Goes to the clients that see its entity. All get such a resource, settings, or event for the world.
pub trait ToViewers: Type {}
/// This component or event goes only to the client of the player who owns its entity.
pub trait ToOwner: Type {}
/// Clients may send this event, which then comes from their player's entity.
pub trait FromClients: Event {}
/// This component or resource returns to its default when a save is loaded.
pub trait Unsaved: Type {}

/// Is implemented for the types that are [`ToViewers`] or [`ToOwner`].
#[diagnostic::on_unimplemented(
    message = "no client receives `{Self}`",
    note = "define it as `struct {Self}: ToViewers` or `: ToOwner`"
)]
pub trait Sent: Type {}
