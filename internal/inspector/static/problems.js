// Build and reload errors, quarantines, and faults with their stacks.

/** @import {Fault, Problem, ProblemReport, View} from "./types.js" */
import { act, call } from "./api.js";
import { button, card, el, keyed, write } from "./dom.js";
import { counted, whole } from "./format.js";

/** The latest of the faults that differ only in their ticks. @typedef {Fault & {times: number}} Repeated */

/** @returns {View} */
export function problemsView() {
  const [errors, output, stopped, faults, total] = [el("div"), el("pre", "output"), el("div"), el("div"), el("span")];
  const errorCard = card("Errors", "the mods do not build or load; fix these, and load them again", errors, output);
  const stoppedCard = card("Quarantined", "their data is kept, but their systems do not run", stopped);
  const faultCard = card("Faults", total, faults);
  const allWell = el(
    "div",
    "panel well",
    el("h2", {}, "Nothing is wrong"),
    el("p", "muted", "Build errors, faults and quarantines will show here."),
  );

  const showErrors = keyed(
    errors,
    (/** @type {Problem} */ p) => JSON.stringify(p),
    (p) => [errorRow(p)],
  );
  const showStopped = keyed(stopped, String, (Mod) => [
    el(
      "div",
      "row entry",
      el("strong", "most", Mod),
      button("Lift the quarantine", () => act("lift", { Mod }), "small lift"),
    ),
  ]);
  const showFaults = keyed(faults, kindOf, faultRow);

  const refresh = async () => {
    /** @type {ProblemReport} */
    const report = await call("problems");
    showErrors(report.Errors);
    showStopped(report.Quarantined);
    showFaults(group(report.Faults ?? []));
    write(output, report.Output ?? "");
    write(total, `${counted(report.TotalFaults, "run")} dropped so far, latest first`);
    output.hidden = !report.Output;
    errorCard.hidden = !report.Errors;
    stoppedCard.hidden = !report.Quarantined;
    faultCard.hidden = !report.Faults?.length;
    allWell.hidden = !(errorCard.hidden && stoppedCard.hidden && faultCard.hidden);
  };
  const cards = [errorCard, stoppedCard, faultCard, allWell];
  for (const part of cards) part.hidden = true;
  return { element: el("div", { className: "page", id: "problems" }, ...cards), every: 1000, refresh };
}

/** @param {Problem} problem */
function errorRow({ File, Line, Message }) {
  return el("div", "entry", File !== "" && el("code", "muted", Line ? `${File}:${Line}` : File), el("p", "bad", Message));
}

/** @param {Fault} fault */
function kindOf(fault) {
  return JSON.stringify([fault.Mod, fault.System, fault.Error, fault.Stack]);
}

/** @param {Fault[]} faults oldest first */
function group(faults) {
  /** @type {Map<string, Repeated>} */
  const kinds = new Map();
  for (const fault of faults.toReversed()) {
    const repeated = kinds.get(kindOf(fault)) ?? { ...fault, times: 0 };
    repeated.times++;
    kinds.set(kindOf(fault), repeated);
  }
  return [...kinds.values()];
}

/** @param {Repeated} fault @returns {[Element, (fault: Repeated) => void]} */
function faultRow(fault) {
  const when = el("span", "muted");
  const row = el(
    "div",
    "entry fault",
    el("div", "heading", el("strong", {}, `${fault.Mod || "host"} / ${fault.System}`), when),
    el("p", "bad", fault.Error),
    fault.Stack && el("pre", {}, fault.Stack.map((frame) => `at ${frame}`).join("\n")),
    Boolean(fault.File) && el("p", "muted", "To run it again: ", el("code", {}, `modhost replay ${fault.File} MOD`)),
  );
  return [row, ({ times, Tick }) => write(when, `${times > 1 ? `${times} times, last on` : "on"} tick ${whole(Tick)}`)];
}
