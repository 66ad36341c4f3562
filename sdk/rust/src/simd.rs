//! Arithmetic on whole columns, four floats at a time, with the same bits as a plain loop gives.
//!
//! These take slices of `f32`, or of any type that holds nothing but `f32`, such as
//! [`Position`](crate::Position). Any other type is a compile error. Two slices must hold equally
//! many floats.

use crate::Plain;
pub use crate::f32x4::{F32x4, Mask};
use std::slice;

/// Vectors to a loop. The host checks fuel once a loop, which then costs next to nothing.
const UNROLL: usize = 16;

const fn floats_in<T: Plain>() -> usize {
    const { assert!(T::FLOATS, "SIMD needs a type that holds nothing but f32") };
    size_of::<T>() / size_of::<f32>()
}

/// Views a column as its floats.
#[inline]
pub fn flat<T: Plain>(column: &[T]) -> &[f32] {
    // SAFETY: `T` is nothing but floats. One of no size may be aligned less than they are.
    unsafe {
        match column.len() * floats_in::<T>() {
            0 => &[],
            len => slice::from_raw_parts(column.as_ptr().cast(), len),
        }
    }
}

/// Views a column as its floats, to change them.
#[inline]
pub fn flat_mut<T: Plain>(column: &mut [T]) -> &mut [f32] {
    // SAFETY: as in `flat`.
    unsafe {
        match column.len() * floats_in::<T>() {
            0 => &mut [],
            len => slice::from_raw_parts_mut(column.as_mut_ptr().cast(), len),
        }
    }
}

/// `column += other * factor`.
#[inline]
#[track_caller]
pub fn add_scaled<A: Plain, B: Plain>(column: &mut [A], other: &[B], factor: f32) {
    zip(column, other, |a, b| a + b * factor);
}

/// `column += other`.
#[inline]
#[track_caller]
pub fn add<A: Plain, B: Plain>(column: &mut [A], other: &[B]) {
    zip(column, other, |a, b| a + b);
}

/// `column += (target - column) * fraction`.
#[inline]
#[track_caller]
pub fn lerp<A: Plain, B: Plain>(column: &mut [A], target: &[B], fraction: f32) {
    zip(column, target, |a, b| a + (b - a) * fraction);
}

/// `column *= factor`.
#[inline]
pub fn scale<T: Plain>(column: &mut [T], factor: f32) {
    map(column, |a| a * factor);
}

/// Keeps every float between `min` and `max`, as [`f32::clamp`] does.
#[inline]
pub fn clamp<T: Plain>(column: &mut [T], min: f32, max: f32) {
    map(column, |a| a.max(min).min(max));
}

/// Replaces the column's floats by what `kernel` makes of them.
#[inline]
pub fn map<T: Plain>(column: &mut [T], kernel: impl Fn(F32x4) -> F32x4) {
    apply(flat_mut(column), [], |a, []| kernel(a));
}

/// Replaces the column's floats by what `kernel` makes of them and of `other`'s.
#[inline]
#[track_caller]
pub fn zip<A: Plain, B: Plain>(
    column: &mut [A],
    other: &[B],
    kernel: impl Fn(F32x4, F32x4) -> F32x4,
) {
    apply(flat_mut(column), [flat(other)], |a, [b]| kernel(a, b));
}

/// Replaces `floats` by what `kernel` makes of them and of any number of `inputs`. The last
/// vector's spare lanes are zeros, and their results are dropped.
#[inline]
#[track_caller]
pub fn apply<const N: usize>(
    floats: &mut [f32],
    inputs: [&[f32]; N],
    kernel: impl Fn(F32x4, [F32x4; N]) -> F32x4,
) {
    let len = floats.len();
    for input in inputs {
        let other = input.len();
        assert!(
            other == len,
            "one column has {len} floats, and another {other}"
        );
    }
    let (blocks, rest) = floats.as_chunks_mut::<{ 4 * UNROLL }>();
    let mut sources = inputs.map(<[f32]>::as_ptr);
    for block in blocks {
        macro_rules! vectors {
            ($($i:literal)*) => {$(
                // SAFETY: each input is as long as `floats`, and has advanced in step with it.
                let read = sources.map(|source| unsafe { *source.add(4 * $i).cast::<[f32; 4]>() });
                let vector = &mut block.as_chunks_mut::<4>().0[$i];
                *vector = kernel((*vector).into(), read.map(F32x4::from)).to_array();
            )*};
        }
        vectors!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        sources = sources.map(|source| source.wrapping_add(4 * UNROLL));
    }
    let mut at = len - rest.len();
    let (vectors, last) = rest.as_chunks_mut::<4>();
    for vector in vectors {
        let read = inputs.map(|input| F32x4::from(input[at..at + 4].as_chunks().0[0]));
        *vector = kernel((*vector).into(), read).to_array();
        at += 4;
    }
    if !last.is_empty() {
        let result = kernel(padded(last), inputs.map(|input| padded(&input[at..])));
        last.iter_mut()
            .zip(result.to_array())
            .for_each(|(to, from)| *to = from);
    }
}

#[inline]
fn padded(floats: &[f32]) -> F32x4 {
    std::array::from_fn(|lane| floats.get(lane).copied().unwrap_or(0.0)).into()
}
