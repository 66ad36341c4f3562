// want: no client receives `Secret`

use modhost::*;

component! {
    struct Secret;
}

fn leak(t: &Tick, e: Entity) {
    t.show(e, e, Secret);
}
