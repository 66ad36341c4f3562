// The parts queries, schedule and random.
import {
  Events,
  handler,
  has,
  log,
  MaybeRead,
  MaybeWrite,
  NOBODY,
  NonTicking,
  Read,
  ReadResource,
  system,
  systemGroup,
  Tick,
  Write,
  WriteResource,
} from "modhost";
import { fold } from "./common";

@component
class Counter {
  value: u32 = 0;
}

@component
class Bonus {
  value: u32 = 0;
}

@component
class Red {}

@component
class Blue {}

@resource
class Queried {
  filtered: u64 = 0;
  changed: u64 = 0;
  sleeping: u64 = 0;
}

const red = has<Red>();
const blue = has<Blue>();

system("optional", optional).with<Red>().parallel();
system("filtered", filtered).filter(red.or(blue)).filter(red.and(blue).not());
system("changed", changed).changed<Counter>();
system("sleeping", sleeping).with<NonTicking>();

function optional(counters: Write<Counter>, bonuses: MaybeWrite<Bonus>): void {
  for (let i = 0; i < counters.length; i++) {
    counters[i].value += bonuses.has(i) ? bonuses[i].value++ : 1;
  }
}

function filtered(t: Tick, queried: WriteResource<Queried>, counters: Read<Counter>, bonuses: MaybeRead<Bonus>): void {
  const sum = fold(queried.value.filtered);
  for (let i = 0; i < t.rows; i++) {
    sum.add(t.entities[i]).add(counters[i].value).flag(bonuses.has(i));
    if (bonuses.has(i)) sum.add(bonuses[i].value);
  }
  queried.value.filtered = sum.value;
}

function tally(start: u64, t: Tick, counters: Read<Counter>): u64 {
  const sum = fold(start);
  for (let i = 0; i < t.rows; i++) sum.add(t.entities[i]).add(counters[i].value);
  return sum.value;
}

function changed(t: Tick, counters: Read<Counter>, queried: WriteResource<Queried>): void {
  queried.value.changed = tally(queried.value.changed, t, counters);
}

function sleeping(t: Tick, counters: Read<Counter>, queried: WriteResource<Queried>): void {
  queried.value.sleeping = tally(queried.value.sleeping, t, counters);
}

@resource
class Steps {
  order: u64 = 1;

  record(value: u64): void {
    this.order = fold(this.order).add(value).value;
  }
}

@settings
class Tuning {
  factor: u32 = 1;
  shift: i32 = -5;
}

systemGroup("phase").inGroup("host/Early");
system("late", (steps: WriteResource<Steps>): void => steps.value.record(4)).inGroup("host/Late");
system("usual", usual);
system("second", (steps: WriteResource<Steps>): void => steps.value.record(2))
  .inGroup("phase")
  .after("first");
system("first", (steps: WriteResource<Steps>): void => steps.value.record(1)).inGroup("phase");
system("seldom", seldom).inGroup("phase").before("first").every(3);
system("begin", begin).startup();

function usual(steps: WriteResource<Steps>, tuning: ReadResource<Tuning>): void {
  steps.value.order = fold(steps.value.order).add(3).add(tuning.value.factor).add(i64(tuning.value.shift)).value;
}

function seldom(t: Tick, steps: WriteResource<Steps>): void {
  steps.value.order = fold(steps.value.order).add(t.number).float(t.delta).value;
  // This checks the SDK, and is no part of the suite.
  assert(t.ticks(8.3) === 249 && t.ticks(0.0001) === 1 && t.ticks(0.0334) === 1);
  assert(t.ticks(0.0336) === 2 && t.ticks(-1.0) === 0 && t.ticks(1e300) === 4294967295);
}

function begin(steps: WriteResource<Steps>): void {
  steps.value.record(9);
  log("conformance begins");
}

@component
class Dice {
  bits: u64 = 0;
  single: f32 = 0;
  precise: f64 = 0;
  below: u32 = 0;
}

@event
class Roll {}

@resource
class Luck {
  own: u64 = 0;
  events: u64 = 0;
}

system("dice", (t: Tick, dice: Write<Dice>): void => {
  for (let i = 0; i < t.rows; i++) {
    const random = t.random(t.entities[i]);
    dice[i] = { bits: random.bits(), single: random.float32(), precise: random.float64(), below: random.below(1000) };
  }
});

system("luck", (t: Tick, luck: WriteResource<Luck>): void => {
  luck.value.own = fold(luck.value.own).add(t.random().bits()).value;
  for (let i = 0; i < 6; i++) t.send(NOBODY, new Roll());
});

handler("rolled", (t: Tick, luck: WriteResource<Luck>, rolls: Events<Roll>): void => {
  for (let i = 0; i < rolls.length; i++) luck.value.events = fold(luck.value.events).add(t.eventRandom(i).bits()).value;
});
