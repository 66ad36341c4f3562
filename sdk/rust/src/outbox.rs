//! The buffer in which declarations and commands wait until they are submitted.

use crate::abi_gen::raw::{Header, RECORD_ALIGNMENT};
use crate::host::{self, Global};
use crate::row::Packing;
use std::mem::MaybeUninit;

/// The body of a record.
pub(crate) trait Record: Copy {
    const KIND: u32;
}

const CAPACITY: usize = 64 << 10;

static BUFFER: Global<MaybeUninit<[u64; CAPACITY / 8]>> = Global::new(MaybeUninit::uninit());
static USED: Global<usize> = Global::new(0);

#[inline(always)]
pub(crate) fn push<B: Record>(body: B) {
    start(body, 0);
}

#[inline(always)]
pub(crate) fn push_value<B: Record, T: Copy>(body: B, value: T) {
    let tail = start(body, size_of::<T>());
    // SAFETY: `start` left room for the value.
    unsafe { tail.cast::<T>().write_unaligned(value) }
}

pub(crate) fn push_name<B: Record>(body: B, name: &str) {
    let tail = start(body, name.len());
    // SAFETY: `start` left room for the name.
    unsafe { tail.copy_from_nonoverlapping(name.as_ptr(), name.len()) }
}

/// Pushes a record whose tail is the first `size` bytes of `words`, however long.
#[inline]
pub(crate) fn push_words<B: Record>(body: B, words: &[MaybeUninit<u64>], size: usize) {
    assert!(size <= size_of_val(words));
    if size > CAPACITY / 2 {
        return submit_alone(body, words, size);
    }
    // SAFETY: `start` left room for the tail.
    unsafe { start(body, size).copy_from_nonoverlapping(words.as_ptr().cast(), size) }
}

#[cold]
fn submit_alone<B: Record>(body: B, words: &[MaybeUninit<u64>], size: usize) {
    let before = size_of::<Header>() + size_of::<B>();
    let header = Header {
        kind: B::KIND,
        size: (before + size) as u32,
    };
    let mut record = Packing::default();
    record.room(before + size_of_val(words));
    record.write(0, &[header]);
    record.write(size_of::<Header>(), &[body]);
    record.write(before, words);
    flush();
    // SAFETY: the host only reads these bytes, and only during the call.
    unsafe { host::submit(record.0.as_ptr().cast(), before + size) }
}

/// Writes a header and a body, and returns where the tail goes.
#[inline(always)]
fn start<B: Record>(body: B, tail: usize) -> *mut u8 {
    let size = size_of::<Header>() + size_of::<B>() + tail;
    assert!(size <= CAPACITY, "a name or value is too long for the host");
    let padded = size.next_multiple_of(RECORD_ALIGNMENT);
    let mut used = USED.get();
    if used > CAPACITY - padded {
        submit();
        used = 0;
    }
    USED.set(used + padded);
    // SAFETY: `padded` bytes from `used` lie in the buffer, and start at a multiple of 8.
    unsafe {
        let header = BUFFER.as_ptr().byte_add(used).cast::<Header>();
        header.write(Header {
            kind: B::KIND,
            size: size as u32,
        });
        let place = header.add(1).cast::<B>();
        place.write(body);
        place.add(1).cast()
    }
}

#[inline]
pub(crate) fn flush() {
    if USED.get() != 0 {
        submit();
    }
}

#[cold]
#[inline(never)]
fn submit() {
    // SAFETY: the host only reads these bytes, and only during the call.
    unsafe { host::submit(BUFFER.as_ptr().cast(), USED.get()) }
    USED.set(0);
}
