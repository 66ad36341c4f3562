use crate::fold::{Fold, each, fold, folds};
use modhost::builtin::PlayerId;
use modhost::*;

plain! {
    struct Stack { count was "amount": i16, at: Position }
}

row! {
    struct Spot { x: i32, name: String }
    struct Chest { label was "caption": String, coins: i64 = 5, stacks: Vec<Stack>, marks: Vec<u16>, locked: bool }
}

table! {
    struct Chests(Spot => Chest) was "Boxes" discards "lid": ReadOnly;
    struct Scores(String => i64);
    struct Members(PlayerId => ());
}

resource! {
    struct Ledger { got: u64, scanned: u64 }
}

folds!(i16, u16 => |n| n as u64);
folds! {
    Stack { count, at }
    Spot { x, name }
    Chest { label, coins, stacks, marks, locked }
}

impl Fold for Position {
    fn fold_into(&self, sum: &mut u64) {
        each(sum, [self.x, self.y, self.z]);
    }
}

impl Fold for String {
    fn fold_into(&self, sum: &mut u64) {
        self.as_bytes().fold_into(sum);
    }
}

impl<T: Fold> Fold for Vec<T> {
    fn fold_into(&self, sum: &mut u64) {
        self.as_slice().fold_into(sum);
    }
}

impl<K: Fold, V: Fold> Fold for (K, V) {
    fn fold_into(&self, sum: &mut u64) {
        fold!(*sum, self.0, self.1);
    }
}

fn spot(x: i32, name: &str) -> Spot {
    Spot { x, name: name.into() }
}

pub fn tables(m: &mut Mod) {
    m.system("stock", stock);
    m.system("audit", audit);
}

fn stock(t: &Tick, chests: TableMut<Chests>, scores: TableMut<Scores>, members: TableMut<Members>, ledger: &mut Ledger) {
    let n = t.number as i64;
    let key = spot((n % 3 - 1) as i32, ["chéz", "chest"][n as usize % 2]);
    let found = chests.get(&key);
    fold!(ledger.got, found.is_some());
    let mut chest = found.unwrap_or(Chest { coins: 0, ..Chest::default() });
    chest.label.push('é');
    (chest.coins, chest.locked, chest.marks) = (chest.coins + n, !chest.locked, vec![n as u16, 300]);
    chest.stacks.push(Stack { count: -n as i16, at: Position { x: 0.0, y: n as f32, z: 0.0 } });
    chests.put(&key, chest);
    scores.put("ann", n);
    scores.put("anna", -n);
    if n % 4 == 0 {
        scores.delete("ann");
    }
    members.put(PlayerId::named(&key.name), ());
    if n == 2 {
        let big = spot(9, "big");
        chests.put(&big, Chest { marks: vec![0; 50000], ..Chest::default() });
        fold!(ledger.got, chests.get(&big).unwrap().marks.len());
        chests.delete(big);
    }
    each(&mut ledger.got, chests.get_each([spot(0, "chest"), spot(7, ""), spot(-1, "chéz")]));
    each(&mut ledger.scanned, chests.scan().prefix(spot(0, ""), 1).rows());
    each(&mut ledger.scanned, chests.scan().after(spot(-1, "chéz")).limit(3).rows());
    each(&mut ledger.scanned, scores.scan().starts_with("an").after("annb").reverse().rows());
}

fn audit(_: &Tick, scores: BatchTable<Scores>, members: Table<Members>, ledger: &mut Ledger) {
    scores.put("cy", members.len() as i64);
    fold!(ledger.got, scores.get("cy"));
    each(&mut ledger.scanned, members.scan().rows().map(|(member, ())| member.to_bits()));
}
