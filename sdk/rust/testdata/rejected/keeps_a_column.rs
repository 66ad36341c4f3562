// want: this function is not a system

use modhost::*;

fn keep(_: &Tick, q: Query<'static, &Position>) {
    let _: &'static [Position] = q.columns();
}

modhost::main!(|m| _ = m.system("keep", keep));
