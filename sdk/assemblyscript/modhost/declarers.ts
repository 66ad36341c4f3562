import { Trigger } from "./abi_gen";
import { System } from "./system";
import { bind } from "./system_gen";

/** Checks that a system's parameters suit the function that declared it. */
function declaredBy(declarer: string, system: System): System {
  const trigger = system.record.trigger;
  let wanted = "handler";
  if (trigger === Trigger.Tick) wanted = "system";
  if (trigger === Trigger.Observe) wanted = "observer";
  if (trigger === Trigger.Condition) wanted = "condition";
  if (wanted !== declarer) {
    throw new Error(
      `"${system.name}" is declared with ${declarer}(), but its parameters are those of ${wanted}(); ` +
        "a handler takes Events or Outcomes, an observer Observed, a condition Checks, and a system none of them",
    );
  }
  return system;
}

/**
 * Declares a function that runs every tick. Its parameters say what it uses: Tick, columns, resources,
 * Lookup and Spatial. It is called for each batch of matching entities, or once if it has no query.
 */
export function system<F>(name: string, run: F): System {
  return declaredBy("system", bind<F>(name, run));
}

/** Declares a system that takes Events, Outcomes or OwnOutcomes. Its columns hold each event's entity. */
export function handler<F>(name: string, run: F): System {
  return declaredBy("handler", bind<F>(name, run));
}

/** Declares a system that takes Observed, and runs when entities gain or lose that component. */
export function observer<F>(name: string, run: F): System {
  return declaredBy("observer", bind<F>(name, run));
}

/** Declares a system that takes Checks, and that effect files can name by id. */
export function condition<F>(id: string, run: F): System {
  return declaredBy("condition", bind<F>(id, run));
}
