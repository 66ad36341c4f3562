// A small mod: three castaways grow hungry, and starve.
import {
  Bundle,
  Checks,
  condition,
  Dead,
  Died,
  Events,
  effectNamed,
  handler,
  Living,
  log,
  Position,
  Read,
  system,
  Tick,
  Write,
} from "modhost";

/** At level 100, its entity starts to starve. */
@component
class Hunger {
  level: f32 = 0;
  perSecond: f32 = 20;
}

/** What an effect file may say to the condition of that name. */
@parameters
class HungryParameters {
  above: f32 = 50;
}

const starving = effectNamed("Starving");
const castaway = new Bundle().with<Living>({}).with<Position>({});

system("strand", strand).startup();
system("hunger", hunger).without<Dead>();
condition("Hungry", hungry);
handler("mourn", mourn).with<Hunger>();

function strand(t: Tick): void {
  const random = t.random();
  for (let i = 0; i < 3; i++) {
    t.put<Hunger>(t.spawn(castaway), { perSecond: random.between(15, 40) });
  }
  log("three castaways wash ashore");
}

function hunger(t: Tick, hungers: Write<Hunger>): void {
  for (let i = 0; i < hungers.length; i++) {
    const hunger = hungers[i];
    hunger.level += hunger.perSecond * t.delta;
    if (hunger.level >= 100) {
      t.applyEffect({ target: t.entities[i], effect: starving });
    }
  }
}

function hungry(checks: Checks<HungryParameters>, hungers: Read<Hunger>): void {
  for (let i = 0; i < checks.length; i++) {
    checks.answer(i, hungers[i].level > checks[i].above);
  }
}

function mourn(t: Tick, deaths: Events<Died>): void {
  for (let i = 0; i < deaths.length; i++) {
    log(`castaway ${t.entities[i]} died on tick ${t.number}`);
  }
}
