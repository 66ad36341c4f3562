//! What the dead leave behind.

use crate::bags::Stack;
use crate::piles;
use modhost::builtin::ItemId;
use modhost::*;

plain! {
    struct Entry { item: ItemId, chance: f32 = 1.0, min: u16 = 1, max: u16 = 1 }
}

asset_kind! {
    /// Any mod can add these files. Each entry drops or not, whatever the others do.
    struct LootTable in "Server/Loot" { entries: [Entry; 16] }
}

component! {
    /// Give this to a creature, as in its prefab.
    struct Loot { table: Ref<LootTable> }
}

pub fn declare(m: &mut Mod) {
    m.declare::<LootTable>();
    m.handler("drop_loot", drop_loot);
}

fn drop_loot(t: &Tick, _: Events<Died>, q: Query<(Entity, &Loot, &Position)>) {
    for (creature, loot, &at) in q {
        let mut random = t.random_for(creature);
        for entry in t.read_asset(loot.table).unwrap_or_default().entries {
            let spread = u32::from(entry.max.saturating_sub(entry.min));
            let (item, count) = (entry.item, u32::from(entry.min) + random.below(spread + 1));
            if item != ItemId::NONE && count > 0 && random.chance(entry.chance) {
                piles::spawn(t, Stack { item, count }, at);
            }
        }
    }
}
