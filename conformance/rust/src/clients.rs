use crate::fold::{each, fold, folds};
use modhost::builtin::{self, BlockId, BlockPos, ItemId, Nameplate, OwnedBy, PlayerId, PlayerInfo, PlayerName, ShowBlock};
use modhost::*;
use own::*;

// These come through a glob, as the SDK's names do.
mod own {
    modhost::component! {
        pub struct Transform: ToOwner { into: u32 }
    }

    modhost::asset_kind! {
        pub struct Item in "Server/Wares" { price: u32 }
    }
}

plain! {
    struct Post { number: u8, lean: f32 }
}

component! {
    struct Banner discards "colour", "pole": ToViewers + Unsaved {
        height: f32 => precision(0.25),
        gold: u32 => owner_only,
        plan: u32 = 0 => server_only,
        home: Vec3 => precision(0.5) + owner_only,
        posts: [Post; 2] => precision(0.125),
    }
}

event! {
    struct Wave: FromClients { times: u32 }
    struct Whisper: ToOwner { number: u32, who: PlayerId }
}

resource! {
    struct Weather: ToViewers + Unsaved { rain: u32 }
    struct Guests { read: u64, seen: u64, found: u64 }
}

folds!(PlayerId => |id| id.to_bits());
folds! { PlayerInfo { player, entity, name } }

pub fn handling(m: &mut Mod) {
    m.declare::<Banner>().declare::<Transform>().declare::<Wave>().declare::<Weather>();
}

pub fn clients(m: &mut Mod) {
    m.declare::<Item>().declare::<Whisper>().declare::<builtin::Item>();
    m.system("greet", greet);
    m.system("seek", |t: &Tick, into: &mut Guests| {
        fold!(into.found, t.find_player("Ann"));
        let names = ["Zed", "Ann"].map(|name| PlayerName { name: name.into() });
        each(&mut into.found, t.find_player_each(&names).iter());
        fold!(into.found, t.wall_clock());
    });
}

fn greet(t: &Tick, q: Query<(Entity, &mut Nameplate, &OwnedBy)>, into: &mut Guests) {
    for (e, plate, owner) in q {
        let info = t.read_player(owner.player);
        fold!(into.read, info);
        fold!(into.seen, *t.seen_by(e));
        let Some(PlayerInfo { player: who, entity: player, name }) = info else { continue };
        plate.text = Text::new(&name);
        match t.number {
            1 => {
                t.tell(player, Entity::NOBODY, Whisper { number: 7, who });
                t.put(e, builtin::Item { item: ItemId::named("Torch"), count: 2 });
                t.tell(player, e, Whisper { number: 8, who: PlayerId::NONE });
            }
            2 => {
                t.show(player, e, Nameplate { text: "Stranger".into() });
                t.hide::<Nameplate>(player, e);
                t.show_truth::<Nameplate>(player, e);
            }
            3 => {
                let at = BlockPos { x: -1, y: 2, z: -3 };
                t.show_block(ShowBlock { player, block: BlockId::named("Glass"), at, rotation: 4 });
                log!("greeted {who}");
            }
            _ => {}
        }
    }
}
