//! Compares the bits of each helper with those of a plain loop, at every length around the edges
//! of its loops.

use modhost::simd::{self, F32x4};
use modhost::*;

plain! {
    struct Nested { at: Vec3, extra: [f32; 2] }
}

modhost::main!(|m| {
    m.system("compare", compare_all);
});

fn floats(random: &mut Random, len: usize) -> Vec<f32> {
    let odd = [0.0, -0.0, f32::INFINITY, f32::NAN, f32::MIN_POSITIVE / 2.0];
    let float = |_| match odd.get(random.below(40) as usize) {
        Some(&odd) => odd,
        None => random.between(-9.0, 9.0),
    };
    (0..len).map(float).collect()
}

fn compare(t: &Tick, name: &str, fast: fn(&mut [f32], &[f32]), plain: fn(f32, f32) -> f32) {
    let (mut random, mut same) = (t.random(), 0);
    for len in (0..10).chain(62..70).chain([200]) {
        let (mut a, b) = (floats(&mut random, len), floats(&mut random, len));
        let want: Vec<_> = a.iter().zip(&b).map(|(&a, &b)| plain(a, b)).collect();
        fast(&mut a, &b);
        let agree = |(a, b): &(f32, f32)| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
        same += a.into_iter().zip(want).filter(agree).count();
    }
    log!("{name} {same}");
}

fn compare_all(t: &Tick) {
    compare(
        t,
        "add_scaled",
        |a, b| simd::add_scaled(a, b, 0.3),
        |a, b| a + b * 0.3,
    );
    compare(t, "add", simd::add, |a, b| a + b);
    compare(
        t,
        "lerp",
        |a, b| simd::lerp(a, b, 0.3),
        |a, b| a + (b - a) * 0.3,
    );
    compare(t, "scale", |a, _| simd::scale(a, 0.3), |a, _| a * 0.3);
    compare(
        t,
        "clamp",
        |a, _| simd::clamp(a, 0.0, 2.0),
        |a, _| a.clamp(0.0, 2.0),
    );
    compare(
        t,
        "map",
        |a, _| simd::map(a, |a| -a.abs().sqrt() - a.floor()),
        |a, _| -a.abs().sqrt() - a.floor(),
    );
    compare(
        t,
        "zip",
        |a, b| {
            simd::zip(a, b, |a, b| {
                a.greater_than(b).select(a / b, F32x4::splat(1.0))
            })
        },
        |a, b| if a > b { a / b } else { 1.0 },
    );
    compare(
        t,
        "apply",
        |a, b| simd::apply(a, [b, b], |a, [b, c]| a * b - c),
        |a, b| a * b - b,
    );

    let mut nested = [Nested {
        at: Vec3::new(1.0, 2.0, 3.0),
        extra: [4.0, 5.0],
    }];
    simd::flat_mut(&mut nested)[3] = 9.0;
    log!("flat {:?}", simd::flat(&nested));
}
