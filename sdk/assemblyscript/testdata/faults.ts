// Makes one mistake on each tick.
import { addScaled, has, Living, Slice, system, Tick } from "modhost";

enum Size {
  Huge = 300,
}

@component
class Box {
  size!: Size;
  @length(2) corners!: Slice<u8>;
}

system("blunder", blunder);

function blunder(t: Tick): void {
  if (t.number === 1) throw new Error("out of\nluck");
  assert(t.number !== 2);
  if (t.number === 3) new Box().corners[-1] = 1;
  if (t.number === 4) has<Living>();
  if (t.number === 5) new Box().size = Size.Huge;
  if (t.number === 6) new Box().corners = Slice.scratch<u8>(3);
  if (t.number === 7) addScaled(Slice.scratch<f32>(4), Slice.scratch<f32>(5), 1);
  if (t.number === 8) Slice.scratch<u64>(-1);
}
