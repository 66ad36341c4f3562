//! Counts the allocations of a system that gives commands and makes every shape of look-up.

#![allow(unsafe_code)] // Only for the counting allocator.

use modhost::*;
use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

struct Counting(AtomicU32);

#[global_allocator]
static ALLOCATOR: Counting = Counting(AtomicU32::new(0));

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(1, Relaxed);
        unsafe { std::alloc::System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { std::alloc::System.dealloc(pointer, layout) }
    }
}

modhost::main!(|m| {
    let post = m.bundle(Position::ZERO);
    m.system("setup", move |t: &Tick| {
        (0..50).for_each(|_| _ = t.spawn(post))
    })
    .startup();
    m.system("work", work);
    m.system("tell", tell).after("work").every(10);
});

fn work(t: &Tick, q: Query<(Entity, &Position)>, space: Spatial, velocities: Lookup<Velocity>) {
    let (entities, positions) = q.columns();
    let near = space.within_each(positions, 1.0, Filter::ANY);
    let known = velocities.get_each(entities);
    assert!(near.all().len() == 2500 && known.values().len() == 50);
    assert!(t.matches_each(&t.select(Filter::ANY), Filter::ANY).get(0));
    t.put(entities[0], velocities.get(entities[1]).unwrap_or_default());
}

fn tell(t: &Tick) {
    log!("{} allocated {}", t.number, ALLOCATOR.0.load(Relaxed) > 0);
    ALLOCATOR.0.store(0, Relaxed);
}
