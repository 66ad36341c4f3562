//! Two players make offers, and both accept. The items stay in their bags until then, so a
//! trade that is abandoned has nothing to give back.

use crate::bags::{Bag, Bags, Stack};
use crate::{reply, say};
use modhost::builtin::{Account, ItemId, PhraseId, PlayerId, Reply};
use modhost::*;

const LAPSE_TICKS: u32 = 9000;

plain! {
    struct Pair { first: PlayerId, second: PlayerId }
    struct Offered { by: PlayerId, stack: Stack }
}

row! {
    struct Deal { number: u64, offers: Vec<Offered>, accepted_by: PlayerId }
}

table! {
    struct Deals(Pair => Deal): ReadOnly;
}

resource! {
    /// Each change gives a deal a new number, so nobody accepts one that they have not seen.
    struct Numbers: ReadOnly { last: u64 }
}

event! {
    struct Offer: ReadOnly { with: PlayerId, item: ItemId, count: u32 = 1 }
    struct Accept: ReadOnly { with: PlayerId, number: u64 }
    struct Cancel: ReadOnly { with: PlayerId }
    struct Lapse: ReadOnly { pair: Pair, number: u64 }
}

pub fn declare(m: &mut Mod) {
    m.declare::<Lapse>();
    m.handler("offer", offer);
    m.handler("accept", accept);
    m.handler("cancel", cancel);
    m.handler("lapse", lapse);
}

impl Pair {
    /// The same pair, whichever of them asks.
    fn of(a: PlayerId, b: PlayerId) -> Self {
        let (first, second) = (a.min(b), a.max(b));
        Self { first, second }
    }

    /// Sends each of them a reply, in which {player2} is the other.
    fn tell(self, t: &Tick, mut reply: Reply) {
        for (reader, other) in [(self.first, self.second), (self.second, self.first)] {
            (reply.to_player, reply.player2) = (reader, other);
            t.reply(reply);
        }
    }
}

impl Deal {
    fn news(&self, player: PlayerId, phrase: PhraseId) -> Reply {
        Reply {
            player,
            text: self.number.to_string().as_str().into(),
            ..reply(player, phrase)
        }
    }

    /// A player's bag after the trade, if they have what they give and room for what they get.
    fn bag_after(&self, player: PlayerId, bags: &Table<Bags>) -> Option<Bag> {
        let mut given = self.offers.iter().filter(|o| o.by == player);
        let mut got = self.offers.iter().filter(|o| o.by != player);
        let bag = bags.get(player).unwrap_or_default();
        let bag = given.try_fold(bag, |bag, o| bag.without(o.stack))?;
        got.try_fold(bag, |bag, o| bag.with(o.stack))
    }
}

fn offer(
    t: &Tick,
    offers: Events<Offer>,
    q: Query<&Account>,
    numbers: &mut Numbers,
    deals: TableMut<Deals>,
    bags: Table<Bags>,
) {
    for (&Offer { with, item, count }, account) in offers.values().iter().zip(q) {
        let (by, stack) = (account.player, Stack { item, count });
        if by == with {
            t.reply(reply(by, say::ALONE));
            continue;
        }
        if bags.get(by).and_then(|bag| bag.without(stack)).is_none() {
            t.reply(stack.reply(by, say::LACKING));
            continue;
        }
        let pair = Pair::of(by, with);
        let mut deal = deals.get(pair).unwrap_or_default();
        deal.offers.retain(|o| (o.by, o.stack.item) != (by, item));
        deal.offers.push(Offered { by, stack });
        numbers.last += 1;
        let number = numbers.last;
        (deal.number, deal.accepted_by) = (number, PlayerId::NONE);
        deals.put(pair, &deal);
        t.send_after(LAPSE_TICKS, Entity::NOBODY, Lapse { pair, number });

        for offered in &deal.offers {
            let mut line = offered.stack.reply(by, say::GIVES);
            line.player = offered.by;
            pair.tell(t, line);
        }
        pair.tell(t, deal.news(by, say::HOW_TO_ACCEPT));
    }
}

fn accept(
    t: &Tick,
    accepts: Events<Accept>,
    q: Query<&Account>,
    deals: TableMut<Deals>,
    bags: TableMut<Bags>,
) {
    for (&Accept { with, number }, &Account { player, .. }) in accepts.values().iter().zip(q) {
        let pair = Pair::of(player, with);
        let Some(mut deal) = deals.get(pair).filter(|deal| deal.number == number) else {
            t.reply(reply(player, say::STALE));
            continue;
        };
        if deal.accepted_by != with {
            deal.accepted_by = player;
            deals.put(pair, &deal);
            pair.tell(t, deal.news(player, say::ACCEPTED));
            continue;
        }
        deals.delete(pair);
        let after = (deal.bag_after(player, &bags), deal.bag_after(with, &bags));
        if let (Some(mine), Some(theirs)) = after {
            bags.put(player, mine);
            bags.put(with, theirs);
            pair.tell(t, deal.news(player, say::TRADED));
        } else {
            pair.tell(t, deal.news(player, say::IMPOSSIBLE));
        }
    }
}

fn cancel(t: &Tick, cancels: Events<Cancel>, q: Query<&Account>, deals: TableMut<Deals>) {
    for (cancel, &Account { player, .. }) in cancels.into_iter().zip(q) {
        let pair = Pair::of(player, cancel.with);
        match deals.get(pair) {
            Some(deal) => pair.tell(t, deal.news(player, say::CANCELLED)),
            None => t.reply(reply(player, say::STALE)),
        }
        deals.delete(pair);
    }
}

fn lapse(_: &Tick, lapses: Events<Lapse>, deals: TableMut<Deals>) {
    for &Lapse { pair, number } in lapses.values() {
        if deals.get(pair).is_some_and(|deal| deal.number == number) {
            deals.delete(pair);
        }
    }
}
