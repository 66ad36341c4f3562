//! Uses parts of the types of the mod `types`, in a layout of its own.

use modhost::*;

component! {
    struct Coins as "test:types/Purse" { owner: Text<16>, silver: u32 }
    struct Rank as "test:types/Rank" { level: u8 }
}

modhost::main!(|m| {
    m.system("tip", |_: &Tick, q: Query<(&mut Coins, &Rank)>| {
        for (coins, rank) in q {
            coins.silver += u32::from(rank.level);
            coins.owner = format!("{}!", coins.owner).as_str().into();
        }
    })
    .before("test:types/tell");
});
