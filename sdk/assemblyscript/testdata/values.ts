// Logs what the conformance mod does not look at, then allocates on every tick.
import { assetOf, copyOf, log, Position, Slice, scale, system, Tick, textOf, Vec3, vec3, WriteResource } from "modhost";

// These hide built-ins that the transform's code needs.
const memory = "hidden";
function store(): string {
  return memory;
}

enum Mood {
  Calm,
  Angry = 200,
}

type Total = u64;

/** In C this takes 16 bytes, and as an ordinary class 9. */
@struct
class Padded {
  total: Total = 7;
  mood: Mood = Mood.Angry;
}

@component
class Note {
  @text(5) words: string = "";
  @length(2) padded!: Slice<Padded>;
  last: u8 = LATE;
  @length(40) large!: Slice<f32>;
}

const LATE: u8 = 9;

@resource
class Kept {
  note!: Note;
}

const lasting = vec3(1, 2, 3);

function cut(words: string): string {
  const note = new Note();
  note.words = "older";
  note.words = words;
  return note.words;
}

system("show", (t: Tick, kept: WriteResource<Kept>): void => {
  log(`${cut("abcdefg")} ${cut("abcdé")} ${cut("a😀😀")} ${cut("ab😀")} ${cut("x")} ${store()}`);

  const padded = kept.value.note.padded;
  log(`${changetype<usize>(padded[1]) - changetype<usize>(padded[0])} ${padded[1].total} ${padded[1].mood}`);
  kept.value.note.large[39] = 1.5;
  const copy = copyOf(kept.value.note);
  kept.value.note.large[39] = 0;
  log(`${copy.last} ${copy.large[39]}`);

  const position = new Position();
  position.vector = vec3(0, 3, 0)
    .plus(vec3(0, 0, 5))
    .minus(vec3(0, 0, 1));
  log(`${position.z} ${position.vector.length()} ${vec3(0, 2, 0).normalized().y} ${new Vec3().normalized().x}`);

  const floats = Slice.from<f32>([1, 2, 3, 4, 5, 6, 7]);
  scale(floats.subarray(1, 6), 2);
  log(`${floats[0]} ${floats[1]} ${floats[5]} ${floats[6]}`);

  console.log(textOf(t.assetName(assetOf("Health"))));
  trace("traced", 2, 1, 2.5);
  log(`${Math.random() < 1}`);
}).startup();

const recent = new Array<string>(64).fill("");

system("litter", (t: Tick): void => {
  const numbers = new Array<f64>(i32(t.number % 500));
  recent[i32(t.number % 64)] = `tick ${t.number} has ${numbers.length}`;
  // Every so often this outgrows the arena, which must leave the first slice alone.
  const first = Slice.from<u64>([t.number]);
  Slice.scratch<u8>(t.number % 1000 === 1 ? 200_000 : 100);
  assert(first[0] === t.number && lasting.z === 3);
});
