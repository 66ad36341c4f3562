//! What a query can hold, and where each column lies in a batch.

use crate::abi_gen::raw::Use;
use crate::batch::{Batch, pointer};
use crate::options::Signature;
use crate::query::RowIter;
use crate::{Component, Entity, Mod};
use std::slice;

/// An optional column.
pub struct Sparse<'a, S> {
    /// A value for each row. Absent ones are zeros, and writes to them are ignored.
    pub values: S,
    /// Whether each row's entity has the component.
    pub present: &'a [bool],
}

/// What a [`Query`](crate::Query) can hold: `&T`, `&mut T`, an `Option` of either, [`Entity`], or a tuple of these.
///
/// # Safety
///
/// `start` must take exactly the slots that `declare` asked for.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be in a query",
    note = "use &T, &mut T, Option<&T> or Option<&mut T> of a component, Entity, or a tuple of these"
)]
pub unsafe trait Columns {
    /// The whole columns.
    type Slices<'a>;
    /// One row.
    type Row<'a>;
    #[doc(hidden)]
    type Start: Copy;

    #[doc(hidden)]
    fn declare(m: &mut Mod, signature: &mut Signature);

    /// # Safety
    ///
    /// Call it once a batch, in the order of `declare`.
    #[doc(hidden)]
    unsafe fn start(batch: &Batch) -> Self::Start;

    /// # Safety
    ///
    /// `rows` must be the batch's, and nothing else may refer to them during `'a`.
    #[doc(hidden)]
    unsafe fn slices<'a>(start: Self::Start, rows: usize) -> Self::Slices<'a>;

    /// # Safety
    ///
    /// The row must be in the batch, and nothing else may refer to it during `'a`.
    #[doc(hidden)]
    unsafe fn row<'a>(start: Self::Start, row: usize) -> Self::Row<'a>;

    #[doc(hidden)]
    fn start_of(slices: Self::Slices<'_>) -> Self::Start;

    /// # Safety
    ///
    /// Each slice must have `rows`.
    #[doc(hidden)]
    #[inline]
    unsafe fn each<'a>(slices: Self::Slices<'a>, rows: usize, visit: impl FnMut(Self::Row<'a>))
    where
        Self: Sized,
    {
        RowIter::<Self>::new(Self::start_of(slices), rows).for_each(visit);
    }
}

macro_rules! column {
    ($write:literal $slice:ident $address:ident $($mut:tt)?) => {
        // SAFETY: it declares one slot and takes one, which holds a `T` a row and overlaps nothing.
        unsafe impl<T: Component> Columns for &$($mut)? T {
            type Slices<'a> = &'a $($mut)? [T];
            type Row<'a> = &'a $($mut)? T;
            type Start = *mut T;

            fn declare(m: &mut Mod, signature: &mut Signature) {
                signature.uses(m.number::<T>(), Use::Column, $write, false);
            }

            #[inline]
            unsafe fn start(batch: &Batch) -> *mut T {
                // SAFETY: as above.
                pointer(unsafe { batch.take_slot() }.data)
            }

            #[inline]
            unsafe fn slices<'a>(start: *mut T, rows: usize) -> Self::Slices<'a> {
                // SAFETY: as above.
                unsafe { slice::$slice(start, rows) }
            }

            #[inline]
            unsafe fn row<'a>(start: *mut T, row: usize) -> Self::Row<'a> {
                // SAFETY: as above.
                unsafe { &$($mut)? *start.add(row) }
            }

            #[inline]
            fn start_of(slice: Self::Slices<'_>) -> *mut T {
                slice.$address() as *mut T
            }
        }

        // SAFETY: likewise, and the slot's mask holds 0 or 1 a row.
        unsafe impl<T: Component> Columns for Option<&$($mut)? T> {
            type Slices<'a> = Sparse<'a, &'a $($mut)? [T]>;
            type Row<'a> = Option<&'a $($mut)? T>;
            type Start = (*mut T, *const bool);

            fn declare(m: &mut Mod, signature: &mut Signature) {
                signature.uses(m.number::<T>(), Use::Column, $write, true);
            }

            #[inline]
            unsafe fn start(batch: &Batch) -> Self::Start {
                // SAFETY: as above.
                let slot = unsafe { batch.take_slot() };
                (pointer(slot.data), pointer(slot.present))
            }

            #[inline]
            unsafe fn slices<'a>((values, present): Self::Start, rows: usize) -> Self::Slices<'a> {
                // SAFETY: as above.
                unsafe {
                    Sparse {
                        values: slice::$slice(values, rows),
                        present: slice::from_raw_parts(present, rows),
                    }
                }
            }

            #[inline]
            unsafe fn row<'a>((values, present): Self::Start, row: usize) -> Self::Row<'a> {
                // SAFETY: as above.
                unsafe { (*present.add(row)).then(|| &$($mut)? *values.add(row)) }
            }

            #[inline]
            fn start_of(sparse: Self::Slices<'_>) -> Self::Start {
                (sparse.values.$address() as *mut T, sparse.present.as_ptr())
            }
        }

        impl<T> Sparse<'_, &$($mut)? [T]> {
            /// The row's value, if its entity has one.
            #[inline]
            pub fn get(&$($mut)? self, row: usize) -> Option<&$($mut)? T> {
                self.present[row].then_some(&$($mut)? self.values[row])
            }
        }
    };
}

column!(false from_raw_parts as_ptr);
column!(true from_raw_parts_mut as_mut_ptr mut);

// SAFETY: it takes no slot, and the batch keeps one entity a row until it ends.
unsafe impl Columns for Entity {
    type Slices<'a> = &'a [Entity];
    type Row<'a> = Entity;
    type Start = *const Entity;

    fn declare(_: &mut Mod, _: &mut Signature) {}

    #[inline]
    unsafe fn start(batch: &Batch) -> *const Entity {
        batch.entities().as_ptr()
    }

    #[inline]
    unsafe fn slices<'a>(start: *const Entity, rows: usize) -> Self::Slices<'a> {
        // SAFETY: as above.
        unsafe { slice::from_raw_parts(start, rows) }
    }

    #[inline]
    unsafe fn row<'a>(start: *const Entity, row: usize) -> Self::Row<'a> {
        // SAFETY: as above.
        unsafe { *start.add(row) }
    }

    #[inline]
    fn start_of(entities: &[Entity]) -> *const Entity {
        entities.as_ptr()
    }
}

macro_rules! columns_tuple {
    ($($part:ident $index:tt)*) => {
        // SAFETY: each part keeps the promises, and they are taken in the order of `declare`.
        unsafe impl<$($part: Columns),*> Columns for ($($part,)*) {
            type Slices<'a> = ($($part::Slices<'a>,)*);
            type Row<'a> = ($($part::Row<'a>,)*);
            type Start = ($($part::Start,)*);

            fn declare(m: &mut Mod, signature: &mut Signature) {
                $($part::declare(m, signature);)*
            }

            #[inline]
            unsafe fn start(batch: &Batch) -> Self::Start {
                // SAFETY: as above.
                unsafe { ($($part::start(batch),)*) }
            }

            #[inline]
            unsafe fn slices<'a>(start: Self::Start, rows: usize) -> Self::Slices<'a> {
                // SAFETY: as above.
                unsafe { ($($part::slices(start.$index, rows),)*) }
            }

            #[inline]
            unsafe fn row<'a>(start: Self::Start, row: usize) -> Self::Row<'a> {
                // SAFETY: as above.
                unsafe { ($($part::row(start.$index, row),)*) }
            }

            #[inline]
            fn start_of(slices: Self::Slices<'_>) -> Self::Start {
                ($($part::start_of(slices.$index),)*)
            }

            #[inline]
            unsafe fn each<'a>(slices: Self::Slices<'a>, rows: usize, visit: impl FnMut(Self::Row<'a>)) {
                // Only of a function's own parameters does the compiler know that they do not overlap. It can then use SIMD across rows.
                #[inline(never)]
                #[allow(non_snake_case, clippy::too_many_arguments)]
                fn rows_of<'a, $($part: Columns),*>(
                    $($part: $part::Slices<'a>,)*
                    rows: usize,
                    visit: impl FnMut(($($part::Row<'a>,)*)),
                ) {
                    RowIter::<($($part,)*)>::new(($($part::start_of($part),)*), rows).for_each(visit);
                }
                rows_of::<$($part),*>($(slices.$index,)* rows, visit);
            }
        }
    };
}

crate::system::each_tuple!(columns_tuple);
