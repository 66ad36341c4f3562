//! Asks the host, and holds its answers in buffers that are used again once dropped.
//!
//! # Safety
//!
//! Each function that asks needs `K` and `R` to be the request's key and row, with `()` for none,
//! and must be the one for that request's shape of answer.

use crate::abi_gen::raw::Header;
use crate::host::{self, Global};
use crate::outbox::{self, Record};
use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ops::Deref;
use std::{ptr, slice};

static SPARE: Global<Vec<Vec<u64>>> = Global::new(Vec::new());

/// Room for this many rows a key spares most look-ups a second asking.
const USUAL_ROWS: usize = 16;

/// A look-up's rows. It dereferences to a slice.
pub struct Rows<T> {
    buffer: Vec<u64>,
    len: usize,
    rows: PhantomData<*const T>,
}

impl<T> Rows<T> {
    fn with_capacity(rows: usize) -> Self {
        // SAFETY: no other reference to the list lasts beyond its statement.
        let buffer = unsafe { (*SPARE.as_ptr()).pop() }.unwrap_or_default();
        let mut empty = Self {
            buffer,
            len: 0,
            rows: PhantomData,
        };
        empty.reserve(rows);
        empty
    }

    fn reserve(&mut self, rows: usize) {
        let words = rows.saturating_mul(size_of::<T>()).div_ceil(8);
        self.buffer.reserve(words);
    }

    fn capacity(&self) -> usize {
        self.buffer.capacity() * 8 / size_of::<T>()
    }

    fn as_mut_ptr(&mut self) -> *mut T {
        self.buffer.as_mut_ptr().cast()
    }
}

impl<T> Drop for Rows<T> {
    fn drop(&mut self) {
        // SAFETY: as in `with_capacity`.
        unsafe { (*SPARE.as_ptr()).push(mem::take(&mut self.buffer)) }
    }
}

impl<T> Deref for Rows<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the host has written `len` rows, and no row is aligned to more than 8.
        unsafe { slice::from_raw_parts(self.buffer.as_ptr().cast(), self.len) }
    }
}

impl<'a, T> IntoIterator for &'a Rows<T> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Debug> Debug for Rows<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.deref().fmt(f)
    }
}

/// At most one row for each key of a look-up.
#[derive(Debug)]
pub struct Each<T> {
    counts: Rows<u32>,
    rows: Rows<T>,
}

impl<T> Each<T> {
    /// The row for the key at this index.
    #[inline]
    pub fn get(&self, key: usize) -> Option<&T> {
        (self.counts[key] != 0).then_some(&self.rows[key])
    }

    /// Each key's row in turn.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&T>> {
        let answers = self.counts.iter().zip(&self.rows);
        answers.map(|(&count, row)| (count != 0).then_some(row))
    }

    /// A row for every key, with zeros for those that have none.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.rows
    }
}

/// Yes or no for each key of a look-up.
#[derive(Debug)]
pub struct YesNo(Each<()>);

impl YesNo {
    /// The answer for the key at this index.
    #[inline]
    pub fn get(&self, key: usize) -> bool {
        self.0.get(key).is_some()
    }

    /// Each key's answer in turn.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = bool> {
        self.0.iter().map(|row| row.is_some())
    }
}

/// Any number of rows for each key of a look-up.
#[derive(Debug)]
pub struct Lists<T> {
    counts: Rows<u32>,
    rows: Rows<T>,
}

impl<T> Lists<T> {
    /// The rows of all the keys together.
    #[inline]
    pub fn all(&self) -> &[T] {
        &self.rows
    }

    /// Each key's rows in turn.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        let mut rest = &*self.rows;
        self.counts.iter().map(move |&count| {
            let group;
            (group, rest) = rest.split_at(count as usize);
            group
        })
    }
}

#[inline]
unsafe fn ask<Q: Record, K, R>(
    body: Q,
    keys: &[K],
    counts: *mut u32,
    rows: *mut R,
    capacity: usize,
) -> usize {
    #[repr(C, align(8))]
    struct Request<Q>(Header, Q);

    if keys.is_empty() {
        return 0;
    }
    outbox::flush();
    let size = (size_of::<Header>() + size_of::<Q>()) as u32;
    let request = Request(
        Header {
            kind: Q::KIND,
            size,
        },
        body,
    );
    let (request, first) = (ptr::from_ref(&request).cast(), keys.as_ptr().cast());
    // SAFETY: the caller has room for a count a key, and for `capacity` rows.
    unsafe { host::lookup(request, first, keys.len(), counts, rows.cast(), capacity) }
}

pub(crate) unsafe fn one<Q: Record, K, R>(request: Q, key: K) -> Option<R> {
    let (mut count, mut row) = (0, MaybeUninit::<R>::uninit());
    // SAFETY: there is room for the one count and row, and the host writes both.
    unsafe {
        ask(request, &[key], &mut count, row.as_mut_ptr(), 1);
        (count != 0).then(|| row.assume_init())
    }
}

pub(crate) unsafe fn each<Q: Record, K, R>(request: Q, keys: &[K]) -> Each<R> {
    let n = keys.len();
    let (mut rows, mut counts) = (Rows::with_capacity(n), Rows::with_capacity(n));
    // SAFETY: there is room for a count and a row a key, and the host writes them all.
    unsafe { ask(request, keys, counts.as_mut_ptr(), rows.as_mut_ptr(), n) };
    (counts.len, rows.len) = (n, n);
    Each { counts, rows }
}

pub(crate) unsafe fn yes<Q: Record, K>(request: Q, key: K) -> bool {
    // SAFETY: yes or no is a row of no bytes.
    unsafe { one::<Q, K, ()>(request, key) }.is_some()
}

pub(crate) unsafe fn yes_no<Q: Record, K>(request: Q, keys: &[K]) -> YesNo {
    // SAFETY: as in `yes`.
    YesNo(unsafe { each(request, keys) })
}

/// Starts with room for `expected` rows.
pub(crate) unsafe fn list<Q: Record, K, R>(request: Q, key: K, expected: usize) -> Rows<R> {
    // SAFETY: there is room for the one count.
    unsafe { fill(request, &[key], &mut 0, expected.max(USUAL_ROWS)) }
}

pub(crate) unsafe fn lists<Q: Record, K, R>(request: Q, keys: &[K]) -> Lists<R> {
    let mut counts = Rows::with_capacity(keys.len());
    // SAFETY: there is room for a count a key, and the host writes them all.
    let rows = unsafe { fill(request, keys, counts.as_mut_ptr(), keys.len() * USUAL_ROWS) };
    counts.len = keys.len();
    Lists { counts, rows }
}

unsafe fn fill<Q: Record, K, R>(request: Q, keys: &[K], counts: *mut u32, room: usize) -> Rows<R> {
    let mut rows = Rows::with_capacity(room);
    loop {
        // SAFETY: the caller has room for the counts.
        let len = unsafe { ask(request, keys, counts, rows.as_mut_ptr(), rows.capacity()) };
        if len <= rows.capacity() {
            rows.len = len;
            return rows;
        }
        rows.reserve(len);
    }
}
