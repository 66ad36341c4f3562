// The parts builtins and faults.
import {
  Activity,
  Damaged,
  Dead,
  Died,
  EffectApplied,
  EffectCycled,
  EffectRefused,
  EffectRemoved,
  Events,
  Hit,
  handler,
  Living,
  MaybeRead,
  Outcomes,
  Player,
  Revived,
  system,
  Tick,
  Write,
  WriteResource,
} from "modhost";
import { fold } from "./common";

@component
class Victim {}

@resource
class Heard {
  players: u64 = 0;
  hit: u64 = 0;
  damaged: u64 = 0;
  died: u64 = 0;
  revived: u64 = 0;
  applied: u64 = 0;
  refused: u64 = 0;
  cycled: u64 = 0;
  removed: u64 = 0;
}

system(
  "players",
  (players: Write<Player>, activities: Write<Activity>, dead: MaybeRead<Dead>, heard: WriteResource<Heard>): void => {
    const sum = fold(heard.value.players);
    for (let i = 0; i < players.length; i++) {
      const a = activities[i];
      sum.text(players[i].gameMode);
      sum.flag(a.sprinting).flag(a.gliding).flag(a.charging).flag(a.wielding).flag(a.suffocating).flag(a.regenHealth);
      sum.flag(dead.has(i));
      if (dead.has(i)) sum.add(dead[i].tick).add(dead[i].killer);
      a.gliding = !a.gliding;
      players[i].gameMode = "Creative";
    }
    heard.value.players = sum.value;
  },
).with<Living>();

handler("hit", (t: Tick, events: Events<Hit>, heard: WriteResource<Heard>): void => {
  for (let i = 0; i < events.length; i++) {
    const e = events[i];
    heard.value.hit = fold(heard.value.hit)
      .add(t.entities[i])
      .add(e.cause)
      .add(e.attacker)
      .add(e.effect)
      .float(e.amount).value;
    if (e.amount === 13) events.cancel(i);
    else e.amount *= 2;
  }
}).with<Victim>();

handler("damaged", (t: Tick, events: Events<Damaged>, heard: WriteResource<Heard>): void => {
  for (let i = 0; i < events.length; i++) {
    const e = events[i];
    heard.value.damaged = fold(heard.value.damaged)
      .add(t.entities[i])
      .add(e.cause)
      .add(e.attacker)
      .add(e.effect)
      .float(e.dealt)
      .float(e.absorbed)
      .flag(e.deflected).value;
  }
}).with<Victim>();

handler("died", (t: Tick, events: Events<Died>, heard: WriteResource<Heard>): void => {
  for (let i = 0; i < events.length; i++) {
    const e = events[i];
    heard.value.died = fold(heard.value.died).add(t.entities[i]).add(e.killer).add(e.cause).add(e.effect).value;
  }
}).with<Victim>();

handler("revived", (t: Tick, events: Events<Revived>, heard: WriteResource<Heard>): void => {
  for (let i = 0; i < events.length; i++) {
    heard.value.revived = fold(heard.value.revived).add(t.entities[i]).value;
  }
}).with<Victim>();

handler("applied", (t: Tick, events: Events<EffectApplied>, heard: WriteResource<Heard>): void => {
  for (let i = 0; i < events.length; i++) {
    const e = events[i];
    heard.value.applied = fold(heard.value.applied).add(t.entities[i]).add(e.effect).add(e.caster).add(e.result).value;
  }
}).with<Victim>();

handler("refused", (t: Tick, events: Events<EffectRefused>, heard: WriteResource<Heard>): void => {
  for (let i = 0; i < events.length; i++) {
    const e = events[i];
    heard.value.refused = fold(heard.value.refused)
      .add(t.entities[i])
      .add(e.effect)
      .add(e.caster)
      .add(e.because)
      .add(e.result).value;
  }
}).with<Victim>();

handler("cycled", (t: Tick, events: Events<EffectCycled>, heard: WriteResource<Heard>): void => {
  for (let i = 0; i < events.length; i++) {
    const e = events[i];
    heard.value.cycled = fold(heard.value.cycled)
      .add(t.entities[i])
      .add(e.effect)
      .add(e.caster)
      .add(e.stacks)
      .add(e.cycles).value;
  }
}).with<Victim>();

handler("removed", (t: Tick, events: Events<EffectRemoved>, heard: WriteResource<Heard>): void => {
  for (let i = 0; i < events.length; i++) {
    const e = events[i];
    heard.value.removed = fold(heard.value.removed).add(t.entities[i]).add(e.effect).add(e.caster).add(e.ending).value;
  }
}).with<Victim>();

@event
@cancellable
class Risk {
  value: u32 = 0;
}

@resource
class Risks {
  seen: u64 = 0;
}

handler("guard", (risks: Events<Risk>): void => {
  for (let i = 0; i < risks.length; i++) assert(risks[i].value !== 2, "on purpose");
}).failClosed();

handler("risks", (risks: Outcomes<Risk>, into: WriteResource<Risks>): void => {
  const sum = fold(into.value.seen);
  for (let i = 0; i < risks.length; i++) sum.add(risks[i].value).flag(risks.cancelled(i));
  into.value.seen = sum.value;
});
