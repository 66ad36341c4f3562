//! A system's columns, whole or a row at a time.

use crate::batch::Batch;
use crate::options::Signature;
use crate::{Columns, Entity, Mod, Param};
use std::marker::PhantomData;
use std::ops::Range;

/// One batch of the entities that have some components, such as
/// `Query<(Entity, &mut Position, &Velocity, Option<&Drag>)>`. Loop over it for rows, or take its
/// [`columns`](Self::columns).
pub struct Query<'a, C: Columns> {
    batch: &'a Batch<'a>,
    start: C::Start,
}

impl<'a, C: Columns> Query<'a, C> {
    /// How many rows the batch has.
    #[inline]
    pub fn len(&self) -> usize {
        self.batch.rows()
    }

    /// Whether the batch has no rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each row's entity.
    pub fn entities(&self) -> &'a [Entity] {
        self.batch.entities()
    }

    /// A slice for each component, or a [`Sparse`](crate::Sparse) for an optional one.
    #[inline]
    pub fn columns(self) -> C::Slices<'a> {
        // SAFETY: the query is used up, so nothing else reaches these rows.
        unsafe { C::slices(self.start, self.len()) }
    }

    /// Visits the rows, and leaves the query for another pass.
    #[inline]
    pub fn rows(&mut self) -> RowIter<'_, C> {
        RowIter::new(self.start, self.len())
    }

    /// Visits the rows several to a loop, with SIMD where the compiler can. For a short body that is faster than `for`.
    #[inline]
    pub fn for_each(self, visit: impl FnMut(C::Row<'a>)) {
        let rows = self.len();
        // SAFETY: those are the rows of each column.
        unsafe { C::each(self.columns(), rows, visit) };
    }
}

impl<'a, C: Columns> IntoIterator for Query<'a, C> {
    type Item = C::Row<'a>;
    type IntoIter = RowIter<'a, C>;

    #[inline]
    fn into_iter(self) -> RowIter<'a, C> {
        RowIter::new(self.start, self.len())
    }
}

// SAFETY: `Columns` promises the same.
unsafe impl<C: Columns> Param for Query<'_, C> {
    type Item<'a> = Query<'a, C>;

    fn declare(m: &mut Mod, signature: &mut Signature) {
        signature.set_query();
        C::declare(m, signature);
    }

    #[inline]
    unsafe fn fetch<'a>(batch: &'a Batch) -> Query<'a, C> {
        // SAFETY: this is called once, in order.
        let start = unsafe { C::start(batch) };
        Query { batch, start }
    }
}

/// The rows of a [`Query`].
pub struct RowIter<'a, C: Columns> {
    start: C::Start,
    left: Range<usize>,
    columns: PhantomData<&'a mut ()>,
}

impl<C: Columns> RowIter<'_, C> {
    #[inline]
    pub(crate) fn new(start: C::Start, rows: usize) -> Self {
        Self {
            start,
            left: 0..rows,
            columns: PhantomData,
        }
    }
}

impl<'a, C: Columns> Iterator for RowIter<'a, C> {
    type Item = C::Row<'a>;

    #[inline]
    fn next(&mut self) -> Option<C::Row<'a>> {
        // SAFETY: each row is handed out once.
        self.left.next().map(|i| unsafe { C::row(self.start, i) })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }

    /// The host checks fuel once a loop, so four rows to a loop make that cheaper.
    #[inline]
    fn fold<B, F: FnMut(B, C::Row<'a>) -> B>(mut self, mut folded: B, mut step: F) -> B {
        while self.left.len() >= 4 {
            for offset in 0..4 {
                // SAFETY: these four rows are left, and are passed over below.
                folded = step(folded, unsafe {
                    C::row(self.start, self.left.start + offset)
                });
            }
            self.left.start += 4;
        }
        for row in self {
            folded = step(folded, row);
        }
        folded
    }
}

impl<C: Columns> ExactSizeIterator for RowIter<'_, C> {}
