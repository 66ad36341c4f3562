// want: SIMD needs a type that holds nothing but f32

use modhost::*;

modhost::main!(|_| simd::scale(&mut [Activity::default()], 2.0));
