// The parts fields and views.
import { EffectID, Entity, Slice, system, Tick, Vec3, Write } from "modhost";
import { venom } from "./common";

@struct
class Slot {
  item: u8 = 0;
  weight: f32 = 0;
}

@component
@readOnly
@renamedFrom("Specimen")
class Sample {
  flag: bool = true;
  tiny: i8 = -8;
  octet: u8 = 0;
  small: i16 = 0;
  word: u16 = 0;
  medium: i32 = 0;
  wide: u32 = 0;
  large: i64 = -64;
  huge: u64 = 0;
  single: f32 = 0.5;
  precise: f64 = 0;
  who: Entity = 0;
  what: EffectID = 0;
  @text(16) @renamedFrom("caption") title: string = "";
  home!: Vec3;
  @length(3) counts: Slice<u16> = Slice.from<u16>([1, 2, 3]);
  @length(2) slots!: Slice<Slot>;
}

system("fields", (t: Tick, samples: Write<Sample>): void => {
  for (let i = 0; i < t.rows; i++) {
    const s = samples[i];
    s.flag = !s.flag;
    s.tiny -= 3;
    s.octet += 20;
    s.small -= 300;
    s.word += 5000;
    s.medium -= 70000;
    s.wide += 300000000;
    s.large -= i64(1) << 40;
    s.huge += u64(1) << 60;
    s.single += t.delta;
    s.precise += 0.1;
    s.who = t.entities[i];
    s.what = venom;
    s.title = t.number % 2 ? "héllo" : "ok";
    s.home.y += 1.5;
    s.counts[i32(t.number % 3)] += 1;
    s.slots[0].weight += 0.25;
    s.slots[1].item += 2;
  }
});

@component
@named("modhost:fixture/Gauge")
class Gauge {
  step: i16 = 0;
  level: f64 = 0;
}

system("views", (t: Tick, gauges: Write<Gauge>): void => {
  for (let i = 0; i < t.rows; i++) {
    gauges[i].level += gauges[i].step;
    if (t.number === 3) t.put<Gauge>(t.entities[i], { step: -1, level: 100 });
  }
});
