// want: the host aligns to 8

use modhost::*;

component! {
    #[repr(align(32))]
    struct Wide { x: f32 }
}
