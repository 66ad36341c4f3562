//! A guest that uses Rust's std and SIMD. The argument of `run` picks what it does.
use std::arch::wasm32::*;
use std::collections::BTreeMap;
use std::hint::black_box;

#[no_mangle]
pub extern "C" fn run(task: u32) -> u32 {
    let (p, v) = unsafe { (&mut *&raw mut POSITIONS, &*&raw const VELOCITIES) };
    match task {
        0 => return compute(),
        3 => return storm::explode(black_box(&[])),
        8 => advance(black_box(p), black_box(v), black_box(0.5)),
        9 => return fibonacci(black_box(20)),
        10 => advance_simd(black_box(p.as_flattened_mut()), black_box(v.as_flattened()), black_box(0.5)),
        _ => {}
    }
    0
}

/// Mixes collections, formatting, dynamic calls and SIMD into one number.
fn compute() -> u32 {
    let mut floats: Vec<f32> = (0..4000u32).map(|i| (i.wrapping_mul(2654435761) >> 20) as f32).collect();
    let speeds: Vec<f32> = floats.iter().rev().map(|x| x.sqrt()).collect();
    advance_simd(&mut floats, &speeds, 0.25);
    floats.sort_by(f32::total_cmp);
    let steps: [&dyn Fn(f32) -> f32; 2] = [&|x| x / 7.0, &|x| x.ln_1p()];
    let mut counts = BTreeMap::new();
    for (i, x) in floats.iter().enumerate() {
        *counts.entry(format!("{:.1}", black_box(steps[i % 2])(*x))).or_insert(0) += 1;
    }
    let mut lanes = u32x4_splat(fibonacci(black_box(15)));
    for byte in format!("{counts:?}").bytes() {
        lanes = u32x4_add(u32x4_mul(lanes, u32x4(31, 33, 37, 41)), u32x4_splat(byte.into()));
        lanes = u32x4_shuffle::<1, 2, 3, 0>(lanes, lanes);
    }
    u32x4_extract_lane::<0>(lanes) ^ u32x4_extract_lane::<3>(lanes)
}

mod storm {
    #[inline(never)]
    pub fn explode(items: &[u32]) -> u32 {
        items[3]
    }
}

fn fibonacci(n: u32) -> u32 {
    if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) }
}

static mut POSITIONS: [[f32; 3]; 8000] = [[0.0; 3]; 8000];
static mut VELOCITIES: [[f32; 3]; 8000] = [[0.0; 3]; 8000];

#[inline(never)]
fn advance(positions: &mut [[f32; 3]], velocities: &[[f32; 3]], dt: f32) {
    for (p, v) in positions.iter_mut().zip(velocities) {
        p[0] += v[0] * dt;
        p[1] += v[1] * dt;
        p[2] += v[2] * dt;
    }
}

#[inline(never)]
fn advance_simd(positions: &mut [f32], velocities: &[f32], dt: f32) {
    for (p, v) in positions.chunks_exact_mut(4).zip(velocities.chunks_exact(4)) {
        unsafe {
            let step = f32x4_mul(v128_load(v.as_ptr().cast()), f32x4_splat(dt));
            v128_store(p.as_mut_ptr().cast(), f32x4_add(v128_load(p.as_ptr().cast()), step));
        }
    }
}
