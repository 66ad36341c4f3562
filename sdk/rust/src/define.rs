//! The macros that define a mod's types, and the traits that they implement.

use crate::Plain;
use crate::abi_gen::raw::{
    Audience, DeclareDefault, DeclareDiscard, DeclareFolder, DeclareHandling, DeclareType, Role,
};
use crate::outbox;
use crate::plain::{Fields, declare_rename};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A struct that the host knows by name.
///
/// # Safety
///
/// Leave this trait to the macros. `info` must be this type's alone.
pub unsafe trait Type: Plain {
    /// A plain name for the mod's own type, or else "Group:Name/Type" or "host/Type".
    const NAME: &'static str;

    #[doc(hidden)]
    fn info() -> &'static TypeInfo;
}

/// Data on entities. See [`component!`](crate::component).
pub trait Component: Type {}
/// A message to an entity or to the world. See [`event!`](crate::event).
pub trait Event: Type {}
/// One value for the whole world. See [`resource!`](crate::resource) and [`settings!`](crate::settings).
pub trait Resource: Type {}
/// What an effect's file passes to a condition. See [`parameters!`](crate::parameters).
pub trait Parameters: Type {}
/// A kind of asset. See [`asset_kind!`](crate::asset_kind).
pub trait AssetKind: Type {}

const USUAL: DeclareHandling = DeclareHandling {
    audience: Audience::Nobody,
    from_clients: false,
    unsaved: false,
};

/// How a type is declared, and its number once it has been.
pub struct TypeInfo {
    pub(crate) number: AtomicU32,
    role: Role,
    folder: &'static str,
    former: &'static str,
    pub(crate) read_only: bool,
    cancellable: bool,
    discards: &'static [&'static str],
    handling: DeclareHandling,
}

#[allow(missing_docs, non_snake_case)] // The macros call these by the traits' names.
impl TypeInfo {
    pub const fn new(role: Role) -> Self {
        Self {
            number: AtomicU32::new(0),
            role,
            folder: "",
            former: "",
            read_only: false,
            cancellable: false,
            discards: &[],
            handling: USUAL,
        }
    }

    pub const fn folder(self, folder: &'static str) -> Self {
        Self { folder, ..self }
    }

    pub const fn former(self, former: &'static str) -> Self {
        Self { former, ..self }
    }

    pub const fn discards(self, discards: &'static [&'static str]) -> Self {
        Self { discards, ..self }
    }

    pub const fn ToViewers(mut self) -> Self {
        let fits = !matches!(self.role, Role::Asset | Role::Parameters);
        assert!(
            fits,
            "clients receive only components, resources, settings and events"
        );
        self.handling.audience = Audience::Viewers;
        self
    }

    pub const fn ToOwner(mut self) -> Self {
        let fits = matches!(self.role, Role::Component | Role::Event);
        assert!(fits, "only a component or an event has an owner");
        self.handling.audience = Audience::Owner;
        self
    }

    pub const fn FromClients(mut self) -> Self {
        self.handling.from_clients = true;
        self
    }

    pub const fn Unsaved(mut self) -> Self {
        let fits = matches!(self.role, Role::Component | Role::Resource);
        assert!(fits, "only a component or a resource can be unsaved");
        self.handling.unsaved = true;
        self
    }

    pub const fn ReadOnly(mut self) -> Self {
        self.read_only = true;
        self
    }

    pub const fn Cancellable(mut self) -> Self {
        self.cancellable = true;
        self
    }

    pub(crate) fn declare_history(&self) {
        if !self.former.is_empty() {
            declare_rename(self.former, "");
        }
        for former in self.discards {
            outbox::push_name(DeclareDiscard {}, former);
        }
    }
}

/// Returns the number of `T`. If it is new, it is declared, as the one after `latest`.
pub(crate) fn declare_type<T: Type>(latest: &mut u32) -> u32 {
    let info = T::info();
    if info.number.load(Relaxed) == 0 {
        *latest += 1;
        info.number.store(*latest, Relaxed);
        let declaration = DeclareType {
            size: size_of::<T>() as u32,
            role: info.role,
            read_only: info.read_only,
            cancellable: info.cancellable,
        };
        outbox::push_name(declaration, T::NAME);
        Fields::describe::<T>();
        outbox::push_value(DeclareDefault {}, T::initial());
        info.declare_history();
        if info.handling != USUAL {
            outbox::push(info.handling);
        }
        if !info.folder.is_empty() {
            outbox::push_name(DeclareFolder {}, info.folder);
        }
    }
    info.number.load(Relaxed)
}

#[inline(always)]
#[track_caller]
pub(crate) fn number<T: Type>() -> u32 {
    match T::info().number.load(Relaxed) {
        0 => undeclared(std::any::type_name::<T>()),
        number => number,
    }
}

#[cold]
#[track_caller]
fn undeclared(path: &str) -> ! {
    let name = path.rsplit(':').next().unwrap_or(path);
    panic!("{name} is not declared; call m.declare::<{name}>() where the mod declares its systems")
}

/// Defines components. Each struct is `Copy`, `Debug`, `PartialEq` and `Default`.
///
/// ```text
/// component! {
///     pub struct Energy { pub value: f32, pub max: f32 = 100.0 }  // with a default
///     pub struct Frozen;                                          // a marker
///     pub struct Rank: ReadOnly { pub level: u8 }                 // other mods may only read it
///     pub struct Hunger as "acme:core/Hunger" { pub value: f32 }  // a dependency's, in part
///     pub struct Glow was "Shine" { pub level was "power": f32 }  // renamed; a reload keeps the data
///     pub struct Pack discards "size", "lid" { pub slots: u8 }    // a reload may drop these fields
///     pub struct Purse: ToViewers + Unsaved {                     // see `flags`
///         pub weight: f32 = 1.0 => precision(0.1),                // rounded for clients
///         pub gold: u32 => owner_only,                            // or server_only
///         pub hidden_at: Vec3 => precision(0.5) + owner_only,
///     }
/// }
/// ```
#[macro_export]
macro_rules! component {
    ($($structs:tt)*) => { $crate::__define! { [Component Component] $($structs)* } };
}

/// Defines events, as [`component!`] does components. Handlers may change or cancel a
/// `struct Trade: Cancellable { … }`.
#[macro_export]
macro_rules! event {
    ($($structs:tt)*) => { $crate::__define! { [Event Event] $($structs)* } };
}

/// Defines resources, as [`component!`] does components. A system takes one as `&T` or `&mut T`.
#[macro_export]
macro_rules! resource {
    ($($structs:tt)*) => { $crate::__define! { [Resource Resource] $($structs)* } };
}

/// Defines resources that the operator fills in. A system takes one as `&T`.
#[macro_export]
macro_rules! settings {
    ($($structs:tt)*) => { $crate::__define! { [Resource Settings] $($structs)* } };
}

/// Defines the parameters of conditions, which effect files fill in.
#[macro_export]
macro_rules! parameters {
    ($($structs:tt)*) => { $crate::__define! { [Parameters Parameters] $($structs)* } };
}

/// Defines kinds of asset, each with the folder of its files: `struct Loot in "Server/Loot" { … }`.
#[macro_export]
macro_rules! asset_kind {
    ($($structs:tt)*) => { $crate::__define! { [AssetKind Asset] $($structs)* } };
}

/// Defines structs to nest in other types.
#[macro_export]
macro_rules! plain {
    ($($structs:tt)*) => { $crate::__define! { [] $($structs)* } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __define {
    ([$($role:tt)*]) => {};

    (
        [$($role:tt)*] $(#[$meta:meta])* $vis:vis struct $name:ident $(was $former:literal)?
        $(as $link:literal)? $(in $folder:literal)? $(discards $($gone:literal),+)? $(: $flag:ident $(+ $flags:ident)*)?;
        $($rest:tt)*
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(C)]
        $vis struct $name;

        $crate::__define!(@plain $name);
        $crate::__define!(@type [$($role)*] $name [$($link)?] [$($folder)?] [$($former)?] [$($($gone)+)?] $($flag $($flags)*)?);
        $crate::__define!([$($role)*] $($rest)*);
    };

    (
        [$($role:tt)*] $(#[$meta:meta])* $vis:vis struct $name:ident $(was $former:literal)?
        $(as $link:literal)? $(in $folder:literal)? $(discards $($gone:literal),+)? $(: $flag:ident $(+ $flags:ident)*)? {
            $($(#[$doc:meta])* $field_vis:vis $field:ident $(was $old:literal)?: $type:ty $(= $default:expr)?
                $(=> $wire:ident $(($step:expr))? $(+ $wires:ident $(($steps:expr))?)*)?),* $(,)?
        }
        $($rest:tt)*
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(C)]
        $vis struct $name {
            $($(#[$doc])* $field_vis $field: $type,)*
        }

        $crate::__define!(@plain $name $($field [$($old)?]: $type [$($default)?] [$($wire ($($step)?) $($wires ($($steps)?))*)?])*);
        $crate::__define!(@type [$($role)*] $name [$($link)?] [$($folder)?] [$($former)?] [$($($gone)+)?] $($flag $($flags)*)?);
        $crate::__define!([$($role)*] $($rest)*);
    };

    (@plain $name:ident $($field:ident [$($old:literal)?]: $type:ty [$($default:expr)?] [$($wire:ident $arguments:tt)*])*) => {
        const _: () = ::std::assert!(::std::mem::align_of::<$name>() <= 8, "the host aligns to 8");

        impl ::std::default::Default for $name {
            fn default() -> Self {
                Self {
                    $($field: $crate::__define!(@first $($default,)? <$type as $crate::Plain>::initial(),),)*
                }
            }
        }

        // SAFETY: every field is described where it lies, and is itself `Plain`.
        unsafe impl $crate::Plain for $name {
            const FLOATS: bool = $(<$type as $crate::Plain>::FLOATS &&)*
                ::std::mem::size_of::<Self>() == 0 $(+ ::std::mem::size_of::<$type>())*;
            const ANY_FLOAT: bool = $(<$type as $crate::Plain>::ANY_FLOAT ||)* false;

            fn initial() -> Self {
                ::std::default::Default::default()
            }

            fn describe(_fields: &$crate::__private::Fields) {
                $(_fields.field::<$type>(
                    ::std::stringify!($field),
                    $crate::__define!(@first $($old,)? ::std::stringify!($field),),
                    ::std::mem::offset_of!(Self, $field),
                    {
                        const WIRE: $crate::__private::Wire = $crate::__private::Wire::PLAIN$(.$wire $arguments)*.of::<$type>();
                        WIRE
                    },
                );)*
            }
        }
    };

    (@type [] $name:ident [] [] [] []) => {};

    (
        @type [$trait:ident $role:ident] $name:ident
        [$($link:literal)?] [$($folder:literal)?] [$($former:literal)?] [$($gone:literal)*] $($flag:ident)*
    ) => {
        // SAFETY: the static is this type's alone.
        unsafe impl $crate::Type for $name {
            const NAME: &'static str = $crate::__define!(@first $($link,)? ::std::stringify!($name),);

            #[inline(always)]
            fn info() -> &'static $crate::__private::TypeInfo {
                static INFO: $crate::__private::TypeInfo =
                    $crate::__private::TypeInfo::new($crate::__private::Role::$role)
                        $(.folder($folder))? $(.former($former))? .discards(&[$($gone),*]) $(.$flag())*;
                &INFO
            }
        }

        impl $crate::$trait for $name {}
        $(impl $crate::flags::$flag for $name {} $crate::__define!(@sent $flag $name);)*
    };

    (@sent ToViewers $name:ident) => { impl $crate::flags::Sent for $name {} };
    (@sent ToOwner $name:ident) => { impl $crate::flags::Sent for $name {} };
    (@sent $flag:ident $name:ident) => {};

    (@first $first:expr, $($other:expr,)?) => { $first };
}
