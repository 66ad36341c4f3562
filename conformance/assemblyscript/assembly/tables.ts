// The part tables.
import {
  assetOf,
  BatchWriteTable,
  PlayerID,
  Position,
  ReadTable,
  system,
  Tick,
  WriteResource,
  WriteTable,
} from "modhost";
import { fold, Sum } from "./common";

@struct
class Stack {
  @renamedFrom("amount") count: i16 = 0;
  at!: Position;
}

@table
@named("Chests")
@readOnly
@renamedFrom("Boxes")
@discard("lid")
class Chest {
  @key x: i32 = 0;
  @key name: string = "";
  @renamedFrom("caption") label: string = "";
  coins: i64 = 5;
  stacks: Stack[] = [];
  marks: u16[] = [];
  locked: bool = false;
}

@table
@named("Scores")
class Score {
  @key name: string = "";
  value: i64 = 0;
}

@table
@named("Members")
class Member {
  @key id: PlayerID = 0;
}

@resource
class Ledger {
  got: u64 = 0;
  scanned: u64 = 0;
}

function foldChest(sum: Sum, chest: Chest): void {
  sum.text(chest.label).add(chest.coins).add(chest.stacks.length);
  for (let i = 0; i < chest.stacks.length; i++) {
    const stack = chest.stacks[i];
    sum.add(stack.count).float(stack.at.x).float(stack.at.y).float(stack.at.z);
  }
  sum.add(chest.marks.length);
  for (let i = 0; i < chest.marks.length; i++) sum.add(chest.marks[i]);
  sum.flag(chest.locked);
}

function foldChests(sum: Sum, chests: Chest[]): void {
  for (let i = 0; i < chests.length; i++) foldChest(sum.add(chests[i].x).text(chests[i].name), chests[i]);
}

function stock(
  t: Tick,
  chests: WriteTable<Chest>,
  scores: WriteTable<Score>,
  members: WriteTable<Member>,
  ledger: WriteResource<Ledger>,
): void {
  const n = i16(t.number);
  const key: Chest = { x: (n % 3) - 1, name: n % 2 ? "chest" : "chéz", coins: 0 };
  const found = chests.get(key);
  const got = fold(ledger.value.got).flag(found !== null);
  const chest = found ? found : key;
  chest.label += "é";
  chest.coins += n;
  chest.stacks.push({ count: -n, at: { y: n } });
  chest.marks = [n, 300];
  chest.locked = !chest.locked;
  chests.put(chest);
  scores.put({ name: "ann", value: n });
  scores.put({ name: "anna", value: -n });
  if (n % 4 === 0) scores.delete({ name: "ann" });
  members.put({ id: assetOf(key.name) });
  if (n === 2) {
    const big: Chest = { x: 9, name: "big", marks: new Array<u16>(50000) };
    chests.put(big);
    got.add((chests.get(big) as Chest).marks.length);
    chests.delete(big);
  }
  const rows = chests.getEach([{ x: 0, name: "chest" }, { x: 7 }, { x: -1, name: "chéz" }]);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    got.flag(row !== null);
    if (row) foldChest(got, row);
  }
  const scanned = fold(ledger.value.scanned);
  foldChests(scanned, chests.scan().prefix({ x: 0 }, 1).rows());
  foldChests(scanned, chests.scan().after({ x: -1, name: "chéz" }).limit(3).rows());
  const best = scores.scan().startsWith({ name: "an" }).after({ name: "annb" }).reverse().rows();
  for (let i = 0; i < best.length; i++) scanned.text(best[i].name).add(best[i].value);
  ledger.value.got = got.value;
  ledger.value.scanned = scanned.value;
}

function audit(scores: BatchWriteTable<Score>, members: ReadTable<Member>, ledger: WriteResource<Ledger>): void {
  scores.put({ name: "cy", value: members.size });
  const score = scores.get({ name: "cy" });
  const got = fold(ledger.value.got).flag(score !== null);
  if (score) got.add(score.value);
  const scanned = fold(ledger.value.scanned);
  const all = members.scan().rows();
  for (let i = 0; i < all.length; i++) scanned.add(all[i].id);
  ledger.value.got = got.value;
  ledger.value.scanned = scanned.value;
}

system("stock", stock);
system("audit", audit);
