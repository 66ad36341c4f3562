//! Arithmetic on [`Vec3`], [`Position`] and [`Velocity`]. They mix freely, and yield a `Vec3`.

use crate::{Position, Velocity};
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

crate::plain! {
    /// A point or a direction. It mixes with [`Position`] and [`Velocity`] in arithmetic.
    pub struct Vec3 {
        /// East.
        pub x: f32,
        /// Up.
        pub y: f32,
        /// South.
        pub z: f32,
    }
}

macro_rules! arithmetic {
    ($($type:ident)*) => {$(
        impl $type {
            /// All zeros.
            pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);

            /// Takes east, up and south.
            #[inline]
            pub const fn new(x: f32, y: f32, z: f32) -> Self {
                Self { x, y, z }
            }

            /// The dot product.
            #[inline]
            pub fn dot(self, other: impl Into<Vec3>) -> f32 {
                let other = other.into();
                self.x * other.x + self.y * other.y + self.z * other.z
            }

            /// The cross product.
            #[inline]
            pub fn cross(self, other: impl Into<Vec3>) -> Vec3 {
                let (a, b) = (self, other.into());
                Vec3::new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
            }

            /// The square of the length.
            #[inline]
            pub fn length_squared(self) -> f32 {
                self.dot(self)
            }

            /// The length.
            #[inline]
            pub fn length(self) -> f32 {
                self.length_squared().sqrt()
            }

            /// The distance to another point.
            #[inline]
            pub fn distance(self, other: impl Into<Vec3>) -> f32 {
                (self - other).length()
            }

            /// The same direction with another length, or zero if it has no direction.
            #[inline]
            pub fn with_length(self, length: f32) -> Vec3 {
                let now = self.length();
                if now > 0.0 { self * (length / now) } else { Vec3::ZERO }
            }

            /// The same, shortened to `length` if it is longer.
            #[inline]
            pub fn limit(self, length: f32) -> Vec3 {
                if self.length() > length { self.with_length(length) } else { Vec3::from(self) }
            }
        }

        impl<V: Into<Vec3>> Add<V> for $type {
            type Output = Vec3;

            #[inline]
            fn add(self, other: V) -> Vec3 {
                let other = other.into();
                Vec3::new(self.x + other.x, self.y + other.y, self.z + other.z)
            }
        }

        impl<V: Into<Vec3>> Sub<V> for $type {
            type Output = Vec3;

            #[inline]
            fn sub(self, other: V) -> Vec3 {
                let other = other.into();
                Vec3::new(self.x - other.x, self.y - other.y, self.z - other.z)
            }
        }

        impl Mul<f32> for $type {
            type Output = Vec3;

            #[inline]
            fn mul(self, factor: f32) -> Vec3 {
                Vec3::new(self.x * factor, self.y * factor, self.z * factor)
            }
        }

        impl Div<f32> for $type {
            type Output = Vec3;

            #[inline]
            fn div(self, divisor: f32) -> Vec3 {
                Vec3::new(self.x / divisor, self.y / divisor, self.z / divisor)
            }
        }

        impl Neg for $type {
            type Output = Vec3;

            #[inline]
            fn neg(self) -> Vec3 {
                Vec3::new(-self.x, -self.y, -self.z)
            }
        }

        impl<V: Into<Vec3>> AddAssign<V> for $type {
            #[inline]
            fn add_assign(&mut self, other: V) {
                *self = Self::from(*self + other);
            }
        }

        impl<V: Into<Vec3>> SubAssign<V> for $type {
            #[inline]
            fn sub_assign(&mut self, other: V) {
                *self = Self::from(*self - other);
            }
        }

        impl MulAssign<f32> for $type {
            #[inline]
            fn mul_assign(&mut self, factor: f32) {
                *self = Self::from(*self * factor);
            }
        }
    )*};
}

arithmetic!(Vec3 Position Velocity);

macro_rules! conversions {
    ($($from:ident => $to:ident),*) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from(v: $from) -> Self {
                Self::new(v.x, v.y, v.z)
            }
        }
    )*};
}

conversions!(Position => Vec3, Vec3 => Position, Velocity => Vec3, Vec3 => Velocity);
