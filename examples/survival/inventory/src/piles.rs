//! Items on the ground.

use crate::bags::{Bags, Stack, stow};
use crate::{reply, say};
use modhost::builtin::{Account, Item, ItemId, Unloadable};
use modhost::*;

/// How far a player reaches, in blocks.
const REACH: f32 = 4.0;

component! {
    /// The host's `Item` only draws a pile, and any mod may change that. This is what counts.
    struct Pile: ReadOnly { stack: Stack }
}

event! {
    /// With nobody for its pile, it means the nearest.
    struct PickUp: FromClients + ReadOnly { pile: Entity }
    struct PickUpNearest: ReadOnly;
    struct PutDown: ReadOnly { item: ItemId, count: u32 = 1 }
}

pub fn declare(m: &mut Mod) {
    m.declare::<Item>().declare::<Unloadable>();
    m.handler("pick_up", pick_up);
    m.handler("pick_up_nearest", pick_up_nearest);
    m.handler("put_down", put_down);
}

pub fn spawn(t: &Tick, stack: Stack, at: Position) {
    let (Stack { item, count }, pile) = (stack, t.spawn(Bundle::EMPTY));
    t.put(pile, Pile { stack });
    t.put(pile, Item { item, count });
    t.put(pile, at);
    t.put(pile, Unloadable);
}

fn pick_up(
    t: &Tick,
    wishes: Events<PickUp>,
    q: Query<(&Account, &Position)>,
    space: Spatial,
    piles: Lookup<Pile>,
    bags: TableMut<Bags>,
) {
    for (wish, (&Account { player, .. }, &at)) in wishes.into_iter().zip(q) {
        let near = space.nearest(at, u32::MAX, REACH, Filter::ANY);
        // Writing a table makes a handler serial, so a pile that was taken in this tick has gone.
        let found = (near.iter().map(|found| found.entity))
            .filter(|&e| wish.pile == e || wish.pile == Entity::NOBODY)
            .find_map(|e| Some((e, piles.get(e)?)));
        match found {
            Some((e, pile)) if stow(t, &bags, player, pile.stack) => t.despawn(e),
            Some(_) => {}
            None => t.reply(reply(player, say::NOTHING_NEAR)),
        }
    }
}

fn pick_up_nearest(t: &Tick, wishes: Events<PickUpNearest>) {
    for &player in wishes.entities() {
        t.send(player, PickUp::default());
    }
}

fn put_down(
    t: &Tick,
    wishes: Events<PutDown>,
    q: Query<(&Account, &Position)>,
    bags: TableMut<Bags>,
) {
    for (&PutDown { item, count }, (account, &at)) in wishes.values().iter().zip(q) {
        let (player, stack) = (account.player, Stack { item, count });
        let Some(bag) = bags.get(player).and_then(|bag| bag.without(stack)) else {
            t.reply(stack.reply(player, say::LACKING));
            continue;
        };
        bags.put(player, bag);
        spawn(t, stack, at);
        t.reply(stack.reply(player, say::DROPPED));
    }
}
