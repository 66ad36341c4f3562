//! The functions that the host provides, and the memory that stays put between its calls.

use std::cell::UnsafeCell;

pub(crate) use imports::{fd_write, lookup, submit};

#[cfg(target_arch = "wasm32")]
mod imports {
    #[link(wasm_import_module = "modhost")]
    unsafe extern "C" {
        pub fn submit(records: *const u8, length: usize);
        pub fn lookup(
            request: *const u8,
            keys: *const u8,
            key_count: usize,
            counts: *mut u32,
            rows: *mut u8,
            row_capacity: usize,
        ) -> usize;
    }

    #[link(wasm_import_module = "wasi_snapshot_preview1")]
    unsafe extern "C" {
        pub fn fd_write(fd: u32, pieces: *const [usize; 2], count: usize, n: *mut usize) -> u32;
    }
}

/// These let a mod compile for the modder's own machine, to unit-test its plain functions.
#[cfg(not(target_arch = "wasm32"))]
mod imports {
    pub unsafe fn submit(_: *const u8, _: usize) {
        unreachable!("only the host runs a mod")
    }

    pub unsafe fn lookup(
        _: *const u8,
        _: *const u8,
        _: usize,
        _: *mut u32,
        _: *mut u8,
        _: usize,
    ) -> usize {
        unreachable!("only the host runs a mod")
    }

    pub unsafe fn fd_write(_: u32, _: *const [usize; 2], _: usize, _: *mut usize) -> u32 {
        0
    }
}

/// A static without a lock. Only code that the host called can reach one, and an instance has one
/// thread and is never re-entered.
pub(crate) struct Global<T>(UnsafeCell<T>);

// SAFETY: see above; there is no second thread.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    pub const fn as_ptr(&self) -> *mut T {
        self.0.get()
    }
}

impl<T: Copy> Global<T> {
    pub fn get(&self) -> T {
        // SAFETY: no reference to a `Copy` global is ever made.
        unsafe { *self.as_ptr() }
    }

    pub fn set(&self, value: T) {
        // SAFETY: as in `get`.
        unsafe { *self.as_ptr() = value }
    }
}
