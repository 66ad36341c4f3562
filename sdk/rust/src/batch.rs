//! One call from the host: a frame, and the columns that it points to.

use crate::abi_gen::raw::{BatchEntities, COLUMN_ALIGNMENT, Frame, Next, Slot};
use crate::host::Global;
use crate::{Entity, Rows, Tick, answers, outbox};
use std::cell::{Cell, OnceCell};
use std::ptr::{self, NonNull};
use std::slice;

pub(crate) struct Runner {
    /// 1 if slot 0 holds a subject.
    pub first_slot: usize,
    pub every: u32,
    /// The path of the modder's function, which inlining takes out of stacks.
    pub function: &'static str,
    pub run: Box<dyn Fn(&Batch)>,
}

#[repr(align(16))]
struct Block {
    _bytes: [u8; COLUMN_ALIGNMENT],
}

static RESERVED: Global<Vec<Block>> = Global::new(Vec::new());
static RUNNERS: Global<&[Runner]> = Global::new(&[]);
pub(crate) static RUNNING: Global<&str> = Global::new("");
pub(crate) static NEXT_SPAWN: Global<Entity> = Global::new(Entity::NOBODY);
pub(crate) static NEXT: Global<Next> = Global::new(Next::Continue);

pub(crate) fn install(runners: Vec<Runner>) {
    RUNNERS.set(runners.leak());
}

#[inline]
pub(crate) fn runner(system: u32) -> &'static Runner {
    &RUNNERS.get()[system as usize - 1]
}

#[unsafe(no_mangle)]
extern "C" fn modhost_v1_reserve(size: usize) -> *mut Block {
    // SAFETY: the host calls this between batches, when nothing refers to the buffer.
    let reserved = unsafe { &mut *RESERVED.as_ptr() };
    let blocks = size.div_ceil(size_of::<Block>());
    if blocks > reserved.capacity() {
        // Freeing first lets the allocator use the same memory again, and copies nothing.
        *reserved = Vec::new();
        reserved.reserve_exact(blocks);
    }
    reserved.as_mut_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn modhost_v1_run(address: *const Frame) -> u32 {
    // SAFETY: the host has written a frame there, and its slots after it.
    let (frame, slots) = unsafe { (&*address, address.add(1).cast::<Slot>()) };
    let runner = runner(frame.system);
    RUNNING.set(runner.function);
    NEXT_SPAWN.set(frame.next_spawn);
    NEXT.set(Next::Continue);
    (runner.run)(&Batch {
        frame,
        slots,
        next_slot: Cell::new(runner.first_slot),
        entities: OnceCell::new(),
    });
    outbox::flush();
    NEXT.get().0.into()
}

/// What a system's parameters are taken from.
pub struct Batch<'a> {
    frame: &'a Frame,
    slots: *const Slot,
    next_slot: Cell<usize>,
    entities: OnceCell<Rows<Entity>>,
}

impl Batch<'_> {
    #[inline]
    pub(crate) fn tick(&self) -> Tick {
        Tick::new(self.frame)
    }

    #[inline]
    pub(crate) fn rows(&self) -> usize {
        self.frame.rows as usize
    }

    /// Takes the next column or resource.
    ///
    /// # Safety
    ///
    /// The system must have declared one more.
    #[inline]
    pub(crate) unsafe fn take_slot(&self) -> Slot {
        let index = self.next_slot.replace(self.next_slot.get() + 1);
        // SAFETY: the frame has a slot for each.
        unsafe { *self.slots.add(index) }
    }

    /// # Safety
    ///
    /// `T` must be the system's subject, or have no size, and this may be called only once.
    #[inline]
    pub(crate) unsafe fn subject<'a, T>(&self) -> (&'a mut [T], &'a mut [u8]) {
        // SAFETY: a subject is in slot 0, has a flag for each row, and overlaps nothing.
        unsafe {
            let data = if size_of::<T>() == 0 {
                0
            } else {
                (*self.slots).data
            };
            (
                slice::from_raw_parts_mut(pointer(data), self.rows()),
                slice::from_raw_parts_mut(pointer(self.frame.flags), self.rows()),
            )
        }
    }

    /// Has exactly one entity a row.
    pub(crate) fn entities(&self) -> &[Entity] {
        self.entities.get_or_init(|| {
            // SAFETY: this look-up has no keys, and answers with entities.
            let entities = unsafe { answers::list(BatchEntities {}, (), self.rows()) };
            assert!(entities.len() == self.rows());
            entities
        })
    }
}

/// Turns an address from the host into a pointer. Where there are no bytes, the address may be 0.
#[inline]
pub(crate) fn pointer<T>(address: u32) -> *mut T {
    let pointer = ptr::with_exposed_provenance_mut(address as usize);
    match NonNull::new(pointer) {
        Some(pointer) if size_of::<T>() != 0 => pointer.as_ptr(),
        _ => ptr::dangling_mut(),
    }
}
