//! What each player carries, online or not.

use crate::{reply, say};
use modhost::builtin::{Account, ItemId, PhraseId, PlayerId, Reply};
use modhost::*;

/// How many kinds of item a bag holds.
const SLOTS: usize = 36;

plain! {
    pub struct Stack { pub item: ItemId, pub count: u32 = 1 }
}

row! {
    pub struct Bag { stacks: Vec<Stack> }
}

table! {
    pub struct Bags(PlayerId => Bag): ReadOnly;
}

event! {
    struct ListBag;
    /// Makes new items in a player's bag. Other mods send it to the world.
    struct Give { to: PlayerId, item: ItemId, count: u32 = 1 }
}

pub fn declare(m: &mut Mod) {
    m.handler("list", list);
    m.handler("give", give);
}

impl Stack {
    /// A reply about this stack.
    pub fn reply(self, to: PlayerId, phrase: PhraseId) -> Reply {
        Reply {
            asset: self.item.into(),
            count: self.count.into(),
            ..reply(to, phrase)
        }
    }
}

impl Bag {
    /// The bag with this stack too, if that fits.
    pub fn with(mut self, stack: Stack) -> Option<Self> {
        match self.stacks.iter_mut().find(|s| s.item == stack.item) {
            Some(held) => held.count = held.count.checked_add(stack.count)?,
            None => self.stacks.push(stack),
        }
        (stack.count > 0 && self.stacks.len() <= SLOTS).then_some(self)
    }

    /// The bag without this stack, if it holds that much.
    pub fn without(mut self, stack: Stack) -> Option<Self> {
        let held = self.stacks.iter_mut().find(|s| s.item == stack.item)?;
        held.count = held.count.checked_sub(stack.count)?;
        self.stacks.retain(|s| s.count > 0);
        Some(self)
    }
}

/// Adds a stack to a player's bag if it fits, and tells them.
pub fn stow(t: &Tick, bags: &TableMut<Bags>, player: PlayerId, stack: Stack) -> bool {
    let Some(bag) = bags.get(player).unwrap_or_default().with(stack) else {
        t.reply(stack.reply(player, say::FULL));
        return false;
    };
    bags.put(player, bag);
    t.reply(stack.reply(player, say::GOT));
    true
}

fn list(t: &Tick, _: Events<ListBag>, q: Query<&Account>, bags: Table<Bags>) {
    for &Account { player, .. } in q {
        let stacks = bags.get(player).unwrap_or_default().stacks;
        if stacks.is_empty() {
            t.reply(reply(player, say::EMPTY));
        }
        for stack in stacks {
            t.reply(stack.reply(player, say::STACK));
        }
    }
}

fn give(t: &Tick, gifts: Events<Give>, bags: TableMut<Bags>) {
    for &Give { to, item, count } in gifts.values() {
        stow(t, &bags, to, Stack { item, count });
    }
}
