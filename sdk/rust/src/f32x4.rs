//! Four floats at once. Each lane gets exactly what the same operation gives one `f32`.

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use std::arch::wasm32::{self, v128};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// Four `f32` lanes. It takes `+`, `-`, `*` and `/` with another, or with an `f32` on the right.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct F32x4(Lanes);

/// The result of a comparison, for each of four lanes.
#[derive(Clone, Copy, Debug)]
pub struct Mask(F32x4);

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
type Lanes = v128;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
type Lanes = [f32; 4];

/// Applies an instruction or, in a build without SIMD, its meaning to each lane.
macro_rules! lanes {
    ($instruction:ident($($operand:ident = $value:expr),*), $meaning:expr) => {{
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        let lanes = wasm32::$instruction($($value.0),*);
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        let lanes = std::array::from_fn(|lane| {
            $(let $operand = $value.0[lane];)*
            $meaning
        });
        F32x4(lanes)
    }};
}

impl F32x4 {
    /// The same number in every lane.
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        [value; 4].into()
    }

    /// The lanes.
    #[inline(always)]
    pub fn to_array(self) -> [f32; 4] {
        // SAFETY: both are 16 bytes, and any bits are valid.
        unsafe { std::mem::transmute::<Self, [f32; 4]>(self) }
    }

    /// The square root of each lane.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        lanes!(f32x4_sqrt(a = self), a.sqrt())
    }

    /// Each lane without its sign.
    #[inline(always)]
    pub fn abs(self) -> Self {
        lanes!(f32x4_abs(a = self), a.abs())
    }

    /// Each lane rounded down.
    #[inline(always)]
    pub fn floor(self) -> Self {
        lanes!(f32x4_floor(a = self), a.floor())
    }

    /// `if other < self { other } else { self }` in each lane.
    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        lanes!(f32x4_pmin(a = self, b = other), if b < a { b } else { a })
    }

    /// `if self < other { other } else { self }` in each lane.
    #[inline(always)]
    pub fn max(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        lanes!(f32x4_pmax(a = self, b = other), if a < b { b } else { a })
    }

    /// The lanes in which it is less than `other`.
    #[inline(always)]
    pub fn less_than(self, other: impl Into<Self>) -> Mask {
        let other = other.into();
        Mask(lanes!(f32x4_lt(a = self, b = other), f32::from(a < b)))
    }

    /// The lanes in which it is greater than `other`.
    #[inline(always)]
    pub fn greater_than(self, other: impl Into<Self>) -> Mask {
        other.into().less_than(self)
    }
}

impl Mask {
    /// Takes `yes` in the lanes where the comparison held, and `no` in the others.
    #[inline(always)]
    pub fn select(self, yes: impl Into<F32x4>, no: impl Into<F32x4>) -> F32x4 {
        let (yes, no) = (yes.into(), no.into());
        lanes!(
            v128_bitselect(a = yes, b = no, held = self.0),
            if held != 0.0 { a } else { b }
        )
    }
}

impl From<[f32; 4]> for F32x4 {
    #[inline(always)]
    fn from(lanes: [f32; 4]) -> Self {
        // SAFETY: both are 16 bytes, and any bits are valid.
        unsafe { std::mem::transmute::<[f32; 4], Self>(lanes) }
    }
}

impl From<f32> for F32x4 {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self::splat(value)
    }
}

impl Neg for F32x4 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        lanes!(f32x4_neg(a = self), -a)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $instruction:ident) => {
        impl<T: Into<F32x4>> $trait<T> for F32x4 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                lanes!($instruction(a = self, b = other), a.$method(b))
            }
        }
    };
}

operator!(Add, add, f32x4_add);
operator!(Sub, sub, f32x4_sub);
operator!(Mul, mul, f32x4_mul);
operator!(Div, div, f32x4_div);
