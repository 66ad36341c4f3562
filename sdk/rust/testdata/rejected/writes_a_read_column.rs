// want: cannot assign

use modhost::*;

modhost::main!(|m| _ = m.system("write", |_: &Tick, q: Query<&Position>| q.columns()[0].x = 1.0));
