//! Describes values to the host, field by field.

use crate::abi_gen::raw::{DeclareField, DeclareRename, FieldKind};
use crate::clients::Wire;
use crate::{Text, outbox};
use std::fmt::Debug;

/// A value that can be a field: a `bool`, a sized number, [`Entity`](crate::Entity), an asset
/// reference, [`Text`], [`Vec3`](crate::Vec3), an array, or a struct from one of the macros.
///
/// # Safety
///
/// Leave this trait to the macros. `describe` must cover every byte that is not padding, and
/// whatever the host allows in those fields must be a valid value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored by the host",
    note = "use a sized number, bool, Entity, an asset reference, Text<N>, Vec3, an array, or a struct made with `plain!`"
)]
pub unsafe trait Plain: Copy + Debug + PartialEq + 'static {
    /// For a scalar, its kind and the kind of asset that it refers to.
    #[doc(hidden)]
    const SCALAR: Option<(FieldKind, &'static str)> = None;

    /// It holds nothing but `f32`, with no padding.
    #[doc(hidden)]
    const FLOATS: bool = false;

    /// It holds a float, and so can have a precision.
    #[doc(hidden)]
    const ANY_FLOAT: bool = false;

    /// Like `Default`, which long arrays lack.
    #[doc(hidden)]
    fn initial() -> Self;

    #[doc(hidden)]
    fn describe(fields: &Fields) {
        if let Some(scalar) = Self::SCALAR {
            fields.declare(scalar, 1);
        }
    }
}

/// A place within the type that is being declared.
#[derive(Default)]
pub struct Fields {
    path: String,
    /// The path before any renames.
    former: String,
    pub(crate) offset: usize,
    /// How much of the path names the list that this is an element of.
    list: usize,
}

impl Fields {
    pub(crate) fn describe<T: Plain>() {
        T::describe(&Fields::default());
    }

    /// Describes the field at `offset` from this place. Unless it was renamed, `former` is `name`.
    pub fn field<T: Plain>(&self, name: &str, former: &str, offset: usize, wire: Wire) {
        let inner = self.inner(name, former, offset);
        T::describe(&inner);
        if wire.0 != Wire::PLAIN.0 {
            outbox::push_name(wire.0, &inner.path);
        }
    }

    /// Returns the place of such a field, and declares its rename.
    pub fn inner(&self, name: &str, former: &str, offset: usize) -> Fields {
        let inner = Fields {
            path: dotted(&self.path, name),
            former: dotted(&self.former, former),
            offset: self.offset + offset,
            list: self.list,
        };
        if former != name {
            declare_rename(&inner.former, &inner.path);
        }
        inner
    }

    /// Returns the place of an element of the list that lies here.
    pub(crate) fn of_element(&self) -> Fields {
        Fields {
            path: or_value(&self.path).into(),
            former: or_value(&self.former).into(),
            offset: 0,
            list: or_value(&self.path).len() + 1,
        }
    }

    pub(crate) fn name(&self) -> &str {
        or_value(self.path.get(self.list..).unwrap_or_default())
    }

    pub(crate) fn declare(&self, (kind, asset_kind): (FieldKind, &str), count: usize) {
        let field = DeclareField {
            offset: self.offset as u32,
            count: count as u32,
            kind,
            asset_kind: Text::new(asset_kind),
        };
        outbox::push_name(field, self.name());
    }
}

/// Names the only field of a key, a row or an element that is no struct.
fn or_value(name: &str) -> &str {
    if name.is_empty() { "Value" } else { name }
}

fn dotted(path: &str, name: &str) -> String {
    let dot = if path.is_empty() { "" } else { "." };
    [path, dot, name.strip_prefix("r#").unwrap_or(name)].concat()
}

pub(crate) fn declare_rename(former: &str, present: &str) {
    let former = Text::new(former);
    outbox::push_name(DeclareRename { former }, present);
}

/// Implements [`Plain`] for a type that has the layout and the valid values of one field kind.
macro_rules! scalar {
    ($type:ty, $kind:ident, $asset_kind:expr $(, $generic:ident: $bound:path)?) => {
        // SAFETY: the host keeps booleans 0 or 1, and any bits are valid for the other kinds.
        unsafe impl$(<$generic: $bound>)? $crate::Plain for $type {
            const SCALAR: Option<($crate::abi_gen::raw::FieldKind, &'static str)> =
                Some(($crate::abi_gen::raw::FieldKind::$kind, $asset_kind));
            const FLOATS: bool = matches!(
                $crate::abi_gen::raw::FieldKind::$kind,
                $crate::abi_gen::raw::FieldKind::Float32
            );
            const ANY_FLOAT: bool = Self::FLOATS || matches!(
                $crate::abi_gen::raw::FieldKind::$kind,
                $crate::abi_gen::raw::FieldKind::Float64
            );

            fn initial() -> Self {
                Self::default()
            }
        }
    };
}
pub(crate) use scalar;

scalar!(bool, Bool, "");
scalar!(i8, Int8, "");
scalar!(u8, Uint8, "");
scalar!(i16, Int16, "");
scalar!(u16, Uint16, "");
scalar!(i32, Int32, "");
scalar!(u32, Uint32, "");
scalar!(i64, Int64, "");
scalar!(u64, Uint64, "");
scalar!(f32, Float32, "");
scalar!(f64, Float64, "");

// SAFETY: it has no bytes.
unsafe impl Plain for () {
    fn initial() {}
}

// SAFETY: an array has no bytes but its elements'.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {
    const FLOATS: bool = T::FLOATS;
    const ANY_FLOAT: bool = T::ANY_FLOAT;

    fn initial() -> Self {
        [T::initial(); N]
    }

    fn describe(fields: &Fields) {
        match T::SCALAR {
            Some(scalar) => fields.declare(scalar, N),
            None => (0..N).for_each(|i| {
                let index = i.to_string();
                fields.field::<T>(&index, &index, i * size_of::<T>(), Wire::PLAIN);
            }),
        }
    }
}

/// Defines one of the host's enums. It is a struct, because a newer host may send a newer value.
macro_rules! open_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $value:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub(crate) u8);

        #[allow(non_upper_case_globals)]
        impl $name {
            $($(#[$doc])* pub const $variant: Self = Self($value);)*

            /// The value's number in the ABI.
            pub const fn to_bits(self) -> u8 {
                self.0
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                match self.0 {
                    $($value => f.write_str(stringify!($variant)),)*
                    other => write!(f, "{other}"),
                }
            }
        }

        $crate::plain::scalar!($name, Uint8, "");
    };
}
pub(crate) use open_enum;
