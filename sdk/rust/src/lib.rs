//! Write modhost mods in Rust, with no `unsafe`, offsets or ids.
//!
//! A mod describes its data with macros, and names one function with [`main!`] that declares its
//! systems on a [`Mod`]. A system is a function whose parameters say what it uses.
//!
//! | To | Use |
//! |---|---|
//! | Describe data | [`component!`], [`event!`], [`resource!`], [`settings!`], [`parameters!`], [`asset_kind!`], [`plain!`] |
//! | Name assets and phrases | [`assets!`] |
//! | Visit entities | [`Mod::system`], [`Query`], [`has`], [`SystemOptions`] |
//! | React | [`Mod::handler`], [`Mod::observer`], [`Mod::condition`] |
//! | Change the world | the commands of [`Tick`] |
//! | Ask about it | [`Lookup`], [`Spatial`], the look-ups of [`Tick`] |
//! | Keep accounts, inventories and the like | [`table!`], [`row!`], [`Table`], [`TableMut`] |
//! | Reach clients | [`flags`], [`builtin`], [`Tick::tell`], [`Tick::show`] |
//! | Go faster | [`simd`] |
//!
//! The host may replace an instance between any two batches, so keep what must last in components
//! and resources, never in statics.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[rustfmt::skip]
mod abi_gen;
mod answers;
mod assets;
mod batch;
mod clients;
mod columns;
mod declare;
mod define;
mod events;
mod f32x4;
mod filter;
pub mod flags;
mod host;
mod log;
mod lookup;
mod options;
mod outbox;
mod places;
mod plain;
mod query;
mod random;
mod row;
pub mod simd;
mod system;
mod table_type;
mod tables;
mod tick;
mod values;
mod vector;
mod watch;

pub use abi_gen::public as builtin;
// Only the ECS's and the effects' types are here too. A name that a mod also has, such as `Item`,
// would be ambiguous wherever the mod imports both with a glob.
pub use abi_gen::public::{
    Activity, AddTag, AdjustEffect, Adjustment, Appearance, ApplyEffect, ApplyResult, Bounds,
    CauseId, ChangeStat, ClearEffects, ClearModifier, Damage, Damaged, Dead, Died, EffectApplied,
    EffectCycled, EffectId, EffectRefused, EffectRemoved, EffectState, Ending, Found, GroupId, Hit,
    Living, ModelId, ModifierId, Movement, NonTicking, Optional, PatternId, Player, Position,
    PrefabId, Reason, Removal, RemovalBehavior, RemoveEffect, RemoveTag, Revive, Revived, SetModel,
    SetModifier, SetStat, StatId, StatPart, StatValue, TagId, Velocity,
};
pub use answers::{Each, Lists, Rows, YesNo};
pub use columns::{Columns, Sparse};
pub use declare::{Bundle, Components, Mod};
pub use define::{AssetKind, Component, Event, Parameters, Resource, Type};
pub use events::{Events, Incoming, Outcome, Outcomes, OwnOutcomes};
pub use filter::{Filter, Match, has};
pub use flags::{Cancellable, ReadOnly};
pub use lookup::{Lookup, Spatial};
pub use options::{GroupOptions, SystemOptions};
pub use plain::Plain;
pub use query::{Query, RowIter};
pub use random::Random;
pub use row::{AsRow, Row};
pub use system::{Param, System};
pub use table_type::TableType;
pub use tables::{BatchTable, Scan, Table, TableMut};
pub use tick::Tick;
pub use values::{Asset, Entity, Ref, Reference, Text};
pub use vector::Vec3;
pub use watch::{Checks, Observed};

/// What the macros expand to. It is no part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::abi_gen::raw::Role;
    pub use crate::clients::Wire;
    pub use crate::declare::declare;
    pub use crate::define::TypeInfo;
    pub use crate::log::log_line;
    pub use crate::plain::Fields;
    pub use crate::row::{Packing, Unpacking};
}
