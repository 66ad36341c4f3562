// want: trait bounds were not satisfied

use modhost::*;

fn spare(_: &Tick, deaths: Events<Died>) {
    deaths.into_iter().for_each(|mut death| death.cancel());
}
