//! Declares its systems in nearly the opposite of the order in which they run.

use modhost::*;

fn say(word: &'static str) -> impl Fn(&Tick) {
    move |t| log!("{} {word}", t.number)
}

modhost::main!(|m| {
    m.system("last", say("last")).in_group("host/Late");
    m.system("second", say("second"))
        .in_group("outer")
        .after("inner");
    m.system("first", say("first")).in_group("inner").every(2);
    m.group("inner").in_group("outer");
    m.system("zeroth", say("zeroth")).before("outer");
    m.group("outer");
    m.system("start", say("start")).startup();
});
