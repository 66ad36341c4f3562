// want: this function is not a system

use modhost::*;

resource! {
    struct Clock { ticks: u32 }
}

modhost::main!(|m| _ = m.system("keep", |_: &Tick, _: &'static mut Clock| {}));
