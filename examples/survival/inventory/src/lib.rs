//! Creatures drop loot, which players pick up, carry and trade.
//!
//! An item is always in one bag or one pile. Each move is the work of one handler, whose run is a
//! transaction, so no fault or crash can come between its two halves.

mod bags;
mod loot;
mod piles;
mod trade;

use modhost::builtin::{PhraseId, PlayerId, Reply};
use modhost::*;

assets! {
    mod say: PhraseId {
        EMPTY = "inventory.empty",
        STACK = "inventory.stack",
        GOT = "inventory.got",
        DROPPED = "inventory.dropped",
        LACKING = "inventory.lacking",
        FULL = "inventory.full",
        NOTHING_NEAR = "inventory.nothing_near",
        ALONE = "inventory.alone",
        GIVES = "inventory.gives",
        HOW_TO_ACCEPT = "inventory.how_to_accept",
        ACCEPTED = "inventory.accepted",
        STALE = "inventory.stale",
        TRADED = "inventory.traded",
        CANCELLED = "inventory.cancelled",
        IMPOSSIBLE = "inventory.impossible",
    }
}

modhost::main!(declare);

fn declare(m: &mut Mod) {
    say::declare(m);
    bags::declare(m);
    piles::declare(m);
    loot::declare(m);
    trade::declare(m);
}

fn reply(to_player: PlayerId, phrase: PhraseId) -> Reply {
    Reply {
        to_player,
        phrase,
        ..Default::default()
    }
}
