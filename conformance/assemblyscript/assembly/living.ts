// The parts effects, stats and conditions.
import {
  Adjustment,
  Checks,
  causeNamed,
  condition,
  EffectState,
  Entity,
  effectNamed,
  given,
  Movement,
  modelNamed,
  modifierNamed,
  NoParameters,
  Read,
  RemovalBehavior,
  StatPart,
  statNamed,
  system,
  Tick,
  WriteResource,
} from "modhost";
import { edible, fold, marked, Sum, stamina, venom } from "./common";

@component
class Patient {
  other: Entity = 0;
}

const ward = effectNamed("Ward");
const fire = causeNamed("Fire");
const oxygen = statNamed("Oxygen");
const health = statNamed("Health");
const ring = modifierNamed("Ring");
const wolf = modelNamed("Wolf");

system("treat", (t: Tick, patients: Read<Patient>): void => {
  for (let i = 0; i < t.rows; i++) treat(t, t.entities[i], patients[i].other);
});

function treat(t: Tick, target: Entity, other: Entity): void {
  switch (i32(t.number)) {
    case 1:
      t.applyEffect({ target, effect: venom, caster: other, duration: given(2), magnitude: given(1.5), stacks: 3 });
      t.applyEffect({ target, effect: ward });
      break;
    case 2:
      t.damage({ target, cause: fire, attacker: other, amount: 12.5 });
      t.changeStat({ target, stat: stamina, amount: -3 });
      t.setStat({ target, stat: oxygen, value: 40 });
      break;
    case 3:
      t.setModifier({ target, key: ring, stat: stamina, amount: 1.5, part: StatPart.Value, multiply: true });
      t.addTag({ target, tag: marked });
      t.setModel({ target, model: wolf });
      break;
    case 4:
      t.adjustEffect({ target, effect: ward, amount: 4, adjustment: Adjustment.SpendCharges });
      break;
    case 5:
      t.clearModifier({ target, key: ring });
      t.removeTag({ target, tag: marked });
      t.removeEffect({ target, effect: venom, behavior: RemovalBehavior.Duration });
      break;
    case 6:
      t.clearEffects({ target });
      break;
    case 7:
      t.setStat({ target, stat: health, value: 0 });
      break;
    case 8:
      t.revive({ target });
      break;
  }
}

@component
class Examined {}

@resource
class Chart {
  stat: u64 = 0;
  explain: u64 = 0;
  effect: u64 = 0;
  effects: u64 = 0;
  movement: u64 = 0;
  locked: u64 = 0;
  model: u64 = 0;
  tag: u64 = 0;
  pattern: u64 = 0;
}

function foldEffect(sum: Sum, e: EffectState): void {
  sum.add(e.effect).add(e.caster).add(e.ticksLeft).float(e.magnitude).float(e.charges);
  sum.add(e.stacks).flag(e.infinite).flag(e.suspended);
}

function foldMovement(sum: Sum, m: Movement): void {
  sum.float(m.speed).float(m.knockback);
  sum.flag(m.forwardLocked).flag(m.backwardLocked).flag(m.leftLocked).flag(m.rightLocked);
  sum.flag(m.sprintLocked).flag(m.jumpLocked).flag(m.crouchLocked).flag(m.invulnerable);
}

system("examine", examine).with<Examined>();

function examine(t: Tick, chart: WriteResource<Chart>): void {
  const into = chart.value;
  const keys = t.entities;
  const stats = t.readStatEach(keys, stamina);
  const explanations = t.explainStatEach(keys, stamina);
  const venoms = t.readEffectEach(keys, venom);
  const lists = t.listEffectsEach(keys);
  const movements = t.readMovementEach(keys);
  const models = t.readModelEach(keys);
  for (let i = 0; i < keys.length; i++) {
    const stat = fold(into.stat).flag(stats.has(i));
    if (stats.has(i)) stat.float(stats[i].value).float(stats[i].min).float(stats[i].max);
    into.stat = stat.value;

    into.explain = fold(into.explain).list<u8>(explanations.of(i)).value;

    const effect = fold(into.effect).flag(venoms.has(i));
    if (venoms.has(i)) foldEffect(effect, venoms[i]);
    into.effect = effect.value;

    const list = lists.of(i);
    const effects = fold(into.effects).add(list.length);
    for (let j = 0; j < list.length; j++) foldEffect(effects, list[j]);
    into.effects = effects.value;

    const movement = fold(into.movement).flag(movements.has(i));
    if (movements.has(i)) foldMovement(movement, movements[i]);
    into.movement = movement.value;

    const model = fold(into.model).flag(models.has(i));
    if (models.has(i)) model.add(models[i].model).float(models[i].scale);
    into.model = model.value;
  }
  into.locked = fold(into.locked).flags(t.abilityLockedEach(keys, "Primary")).value;
  into.tag = fold(into.tag).flags(t.hasTagEach(keys, marked)).value;
  into.pattern = fold(into.pattern).flags(t.matchesPatternEach(keys, edible)).value;
}

@component
class Charge {
  level: u32 = 0;
}

@parameters
class Charged {
  atLeast: u32 = 5;
  below: u32 = 100;
}

condition("Charged", (checks: Checks<Charged>, charges: Read<Charge>): void => {
  for (let i = 0; i < checks.length; i++) {
    checks.answer(i, checks[i].atLeast <= charges[i].level && charges[i].level < checks[i].below);
  }
});

condition("OddTick", (t: Tick, checks: Checks<NoParameters>): void => {
  for (let i = 0; i < checks.length; i++) checks.answer(i, t.number % 2 === 1);
});
