//! Handles, asset references and text.

use crate::abi_gen::raw::FieldKind;
use crate::plain::{Fields, scalar};
use crate::{AssetKind, Optional, Plain};
use std::fmt::{self, Debug, Display, Formatter};
use std::marker::PhantomData;
use std::ops::Deref;

/// A handle. One to a removed entity never reaches another.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Entity(pub(crate) u64);

scalar!(Entity, Entity, "");

impl Entity {
    /// Names no entity. An event sent to it is for the world.
    pub const NOBODY: Self = Self(0);

    /// The handle's number, as the host has it.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// Whether it stands for a spawn that has not landed yet.
    pub const fn is_provisional(self) -> bool {
        self.0 >> 63 != 0
    }
}

impl Display for Entity {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (self.0 as u32, self.0 >> 32) {
            (0, 0) => f.write_str("nobody"),
            (index, _) if self.is_provisional() => write!(f, "new#{index}"),
            (index, generation) => write!(f, "{index}v{generation}"),
        }
    }
}

impl Debug for Entity {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// Refers to an asset of any kind, by a hash of its id. Every typed reference converts to and
/// from it with `into`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Asset(u64);

scalar!(Asset, Asset, "");

impl Asset {
    /// Refers to no asset.
    pub const NONE: Self = Self(0);

    /// Refers to the asset with this id, without the check that [`Mod::asset`](crate::Mod::asset) makes.
    pub const fn named(id: &str) -> Self {
        if id.is_empty() {
            return Self::NONE;
        }
        let (mut hash, mut i) = (14695981039346656037_u64, 0);
        while i < id.len() {
            hash = (hash ^ id.as_bytes()[i] as u64).wrapping_mul(1099511628211);
            i += 1;
        }
        Self(hash)
    }

    /// The hash of the id, or 0 for no asset.
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

/// A reference to one kind of asset.
pub trait Reference: Plain + From<Asset> {
    /// The kind, such as "host/Effect".
    const KIND: &'static str;
}

/// Gives a newtype of [`Asset`] what every typed reference has.
macro_rules! reference {
    ($type:ty, $kind:expr $(, $generic:ident: $bound:path, $marker:expr)?) => {
        impl$(<$generic: $bound>)? $type {
            /// Refers to no asset.
            pub const NONE: Self = Self::named("");

            /// Refers to the asset with this id, without the check that
            /// [`Mod::asset`](crate::Mod::asset) makes.
            pub const fn named(id: &str) -> Self {
                Self(Asset::named(id) $(, $marker)?)
            }

            /// The hash of the id, or 0 for no asset.
            pub const fn to_bits(self) -> u64 {
                self.0.to_bits()
            }
        }

        impl$(<$generic: $bound>)? Default for $type {
            fn default() -> Self {
                Self::NONE
            }
        }

        impl$(<$generic: $bound>)? std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                std::fmt::Display::fmt(&self.to_bits(), f)
            }
        }

        impl$(<$generic: $bound>)? From<Asset> for $type {
            fn from(asset: Asset) -> Self {
                Self(asset $(, $marker)?)
            }
        }

        impl$(<$generic: $bound>)? From<$type> for Asset {
            fn from(reference: $type) -> Self {
                reference.0
            }
        }

        impl$(<$generic: $bound>)? $crate::Reference for $type {
            const KIND: &'static str = $kind;
        }

        $crate::plain::scalar!($type, Asset, $kind $(, $generic: $bound)?);
    };
}
pub(crate) use reference;

/// Refers to an asset of a kind that a mod defined with [`asset_kind!`](crate::asset_kind).
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Ref<T>(Asset, PhantomData<T>);

reference!(Ref<T>, T::NAME, T: AssetKind, PhantomData);

/// A string of at most `N` bytes. It dereferences to `str`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Text<const N: usize>([u8; N]);

impl<const N: usize> Text<N> {
    /// Keeps as many whole characters of `text` as fit, up to any zero byte.
    pub const fn new(text: &str) -> Self {
        let (mut bytes, mut i) = ([0; N], 0);
        let end = text.floor_char_boundary(N);
        while i < end && text.as_bytes()[i] != 0 {
            bytes[i] = text.as_bytes()[i];
            i += 1;
        }
        Self(bytes)
    }

    /// The text, without its padding.
    pub fn as_str(&self) -> &str {
        let end = self.0.iter().position(|&byte| byte == 0).unwrap_or(N);
        str::from_utf8(&self.0[..end]).unwrap_or_default()
    }
}

// SAFETY: any bytes are valid, because `as_str` checks them.
unsafe impl<const N: usize> Plain for Text<N> {
    fn initial() -> Self {
        Self([0; N])
    }

    fn describe(fields: &Fields) {
        fields.declare((FieldKind::Text, ""), N);
    }
}

impl<const N: usize> Default for Text<N> {
    fn default() -> Self {
        Self::initial()
    }
}

impl<const N: usize> From<&str> for Text<N> {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl<const N: usize> Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<const N: usize> PartialEq<&str> for Text<N> {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl<const N: usize> Display for Text<N> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Display::fmt(self.as_str(), f)
    }
}

impl<const N: usize> Debug for Text<N> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        Debug::fmt(self.as_str(), f)
    }
}

impl From<f64> for Optional {
    fn from(value: f64) -> Self {
        Self { value, given: true }
    }
}

impl From<Optional> for Option<f64> {
    fn from(number: Optional) -> Self {
        number.given.then_some(number.value)
    }
}
