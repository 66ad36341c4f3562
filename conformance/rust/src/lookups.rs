use crate::fold::{each, fold, folds};
use modhost::*;

component! {
    struct Peer { number: u32, next: Entity }
    struct Listed;
    struct Beacon;
}

asset_kind! {
    struct Loot in "Server/Loot" { weight: u32 = 1, effect: EffectId }
}

resource! {
    struct Ground { surface: u64 }
    struct Peers { select: u64, count: u64, get: u64, matches: u64, one: u64 }
    struct Nearby { within: u64, nearest: u64, in_box: u64, many: u64 }
    struct Shelf {
        best: Ref<Loot>, read: u64, tagged: u64, matching: u64, names: u64, has_tag: u64, in_group: u64,
    }
}

folds! {
    Peer { number, next }
    Loot { weight, effect }
}

pub fn lookups(m: &mut Mod) {
    let (listed, is_peer) = (m.filter(has::<Listed>()), m.filter(has::<Peer>()));
    m.system("survey", move |t: &Tick, peers: Lookup<Peer>, into: &mut Peers| {
        let keys = t.select(listed);
        fold!(into.select, keys[..]);
        fold!(into.count, t.count(is_peer));
        each(&mut into.get, peers.get_each(&keys).iter());
        each(&mut into.matches, t.matches_each(&keys, is_peer).iter());
        each(&mut into.one, keys.iter().map(|&key| peers.get(key)));
    });
}

pub fn spatial(m: &mut Mod) {
    let beacons = m.filter(has::<Beacon>());
    m.system("drift", |t: &Tick, q: Query<(&mut Position, &Velocity)>| {
        let (positions, velocities) = q.columns();
        simd::add_scaled(positions, velocities, t.delta);
    });
    m.system("search", move |_: &Tick, q: Query<&Position>, space: Spatial, into: &mut Nearby| {
        let keys = q.columns();
        each(&mut into.within, space.within_each(keys, 2.5, beacons).iter());
        each(&mut into.nearest, space.nearest_each(keys, 3, 4.0, beacons).iter());
    });
    m.system("sweep", move |_: &Tick, space: Spatial, into: &mut Nearby| {
        let (min, max) = (Vec3::new(1.0, -1.0, -2.0), Vec3::new(5.0, 3.0, 4.0));
        fold!(into.in_box, space.in_box(Bounds { min, max }, beacons)[..]);
        each(&mut into.many, space.within_each(&[Position::ZERO; 600], 100.0, beacons).iter());
    });
}

pub fn assets(m: &mut Mod) {
    m.declare::<Loot>();
    let loot: [Ref<Loot>; 3] = [m.asset("Sword"), m.asset("Apple"), Ref::default()];
    let (edible, weapon, friends) = (m.asset("Edible"), m.asset("Type=Weapon"), m.asset("Friends"));
    let (wolf, sheep) = (Asset::named("Wolf"), Asset::named("Sheep"));

    m.system("browse", move |t: &Tick, into: &mut Shelf| {
        into.best = loot[0];
        each(&mut into.read, loot.map(|loot| t.read_asset(loot)));
        let keys = t.assets_with_tag(TagId::default(), "Loot");
        fold!(into.tagged, keys[..]);
        fold!(into.matching, t.assets_matching(edible, "Loot")[..]);
        each(&mut into.names, t.asset_name_each(&keys).iter());
        each(&mut into.has_tag, t.asset_has_tag_each(&keys, weapon, "Loot").iter());
        for (asker, player) in [(wolf, false), (sheep, false), (sheep, true)] {
            fold!(into.in_group, t.in_group(wolf, friends, asker, player));
        }
    });
}

pub fn terrain(m: &mut Mod) {
    m.system("sound", |t: &Tick, into: &mut Ground| {
        let keys = [(1, 2, -3), (-1, 0, 0)].map(|(x, y, z)| builtin::BlockPos { x, y, z });
        each(&mut into.surface, keys.map(|key| t.surface_at(key)));
        each(&mut into.surface, t.surface_at_each(&keys).iter());
    });
}
