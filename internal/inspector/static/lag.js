// Which mod causes lag: ticks plotted against their budget, and time, fuel and memory by mod and system.

/** @import {Lag, ModCost, SystemCost, Usage, View} from "./types.js" */
/** @import {Column} from "./dom.js" */
import { call } from "./api.js";
import { beginDrawing, themed } from "./canvas.js";
import { card, el, swatch, table, write } from "./dom.js";
import { bytes, colorOfMod, compact, decimal, millis, splitName } from "./format.js";

const plottedTicks = 300;

/** @returns {View} */
export function lagView() {
  /** @type {Lag} */
  let lag;
  let [slowestMod, slowestSystem] = [0, 0];
  const unlessZero = (/** @type {number} */ value, /** @type {(value: number) => string} */ spell) => (value ? spell(value) : "–");
  /** @type {(slowest: () => number) => Column<Usage>[]} */
  const usage = (slowest) => [
    { title: "Mean", className: "number", text: (u) => millis(u.MeanMs), share: (u) => u.MeanMs / slowest() },
    { title: "Longest", className: "number", text: (u) => millis(u.MostMs) },
    { title: "Fuel", className: "number wide", text: (u) => unlessZero(u.Fuel, compact) },
  ];
  const mods = table(
    [
      { title: "Mod", node: (/** @type {ModCost} */ m) => swatch(m.Mod + (m.Quarantined ? " (quarantined)" : ""), colorOfMod(m.Mod)) },
      ...usage(() => slowestMod),
      { title: "Of budget", className: "number wide", text: (m) => `${((100 * m.MeanMs) / lag.BudgetMs).toFixed(1)}%` },
      { title: "Memory", className: "number", text: (m) => unlessZero(m.MemoryBytes, bytes) },
      { title: "Stored", className: "number wide", text: (m) => unlessZero(m.StorageBytes, bytes) },
    ],
    (m) => `${m.Mod} ${m.Quarantined}`,
    "",
  );
  const systems = table(
    [
      { title: "Stage", className: "muted stage", text: (/** @type {SystemCost} */ s) => String(s.Stage ?? "–") },
      { title: "System", node: (s) => swatch(splitName(s.Name)[1], colorOfMod(s.Mod)) },
      { title: "Mod", className: "muted wide", text: (s) => s.Mod },
      { title: "Runs on", className: "muted wide", text: triggerOf },
      ...usage(() => slowestSystem),
      { title: "Commands", className: "number wide", text: (s) => unlessZero(Math.round(s.CommandBytes), bytes) },
    ],
    (s) => s.Name,
    "",
  );
  const [chart, verdict, limits] = [el("canvas", { className: "chart", role: "img" }), el("span", { id: "verdict" }), el("span")];

  const refresh = async () => {
    lag = await call("lag");
    for (const mod of lag.Mods) colorOfMod(mod.Mod);
    const ranked = lag.Mods.toSorted((a, b) => b.MeanMs - a.MeanMs);
    [slowestMod, slowestSystem] = [ranked[0].MeanMs, Math.max(...lag.Systems.map((s) => s.MeanMs))];
    mods.show(ranked);
    systems.show(lag.Systems);
    chart.ariaLabel = judge(lag, ranked[0]);
    write(verdict, chart.ariaLabel);
    write(limits, `for one tick; each may use ${compact(lag.Limits.Fuel)} fuel and ${bytes(lag.Limits.MemoryBytes)} of memory`);
    plot(chart, lag);
  };
  const order = "in the order in which they run; those of one stage may run side by side";
  const cards = [card("Ticks", verdict, chart), card("Mods", limits, mods.element), card("Systems", order, systems.element)];
  return { element: el("div", "page", ...cards), every: 500, refresh };
}

/** @param {SystemCost} system */
function triggerOf(system) {
  if (system.On) return splitName(system.On)[1];
  return system.Stage || system.Phase ? "the tick" : "start-up";
}

/** @param {Lag} lag @param {ModCost} slowest */
function judge({ History, BudgetMs }, slowest) {
  if (!History) return "Measuring starts with the next tick.";
  const late = History.filter((tick) => tick.Ms > BudgetMs).length;
  const kept = late ? `${late} of the last ${History.length} went over` : `The last ${History.length} were all within`;
  return `${kept} the budget of ${BudgetMs.toFixed(1)} ms; ${slowest.Mod === "host" ? "the host" : slowest.Mod} takes the most.`;
}

/** @param {HTMLCanvasElement} canvas @param {Lag} lag */
function plot(canvas, { History, BudgetMs, Mods }) {
  const context = beginDrawing(canvas);
  const [left, top, right, bottom] = [54, 20, canvas.clientWidth, canvas.clientHeight - 6];
  const ticks = (History ?? []).slice(-Math.min(plottedTicks, Math.floor((right - left) / 2)));
  const longest = Math.max(...ticks.map((tick) => tick.Ms), 0.01);
  // Ticks that are far within the budget would be too flat to read beside it.
  const rule = roundUp(Math.max(longest, longest > BudgetMs / 8 ? BudgetMs : 0) / 4);
  const heightOf = (/** @type {number} */ ms) => (ms / (4 * rule)) * (bottom - top);

  Object.assign(context, { textAlign: "right", textBaseline: "middle" });
  for (let i = 0; i <= 4; i++) {
    const y = Math.round(bottom - heightOf(i * rule));
    context.fillStyle = themed("line");
    context.fillRect(left, y, right - left, 1);
    context.fillStyle = themed("muted");
    context.fillText(`${rule < 0.01 ? (i * rule).toFixed(3) : decimal(i * rule)} ms`, left - 6, y);
  }

  const width = (right - left) / Math.max(ticks.length, 90);
  for (const [i, tick] of ticks.entries()) {
    const [from, to] = [i, i + 1].map((edge) => Math.round(right - (ticks.length - edge) * width));
    // Systems that ran side by side share out the time that the tick really took.
    const squeeze = tick.Ms / (Object.values(tick.ByMod).reduce((a, b) => a + b, 0) || 1);
    let y = bottom;
    for (const { Mod } of Mods.toReversed()) {
      const height = heightOf((tick.ByMod[Mod] ?? 0) * squeeze);
      y -= height;
      context.fillStyle = colorOfMod(Mod);
      context.fillRect(from, y, to - from - (width > 5 ? 1 : 0), height);
    }
  }

  const fits = BudgetMs <= 4 * rule;
  const y = fits ? Math.round(bottom - heightOf(BudgetMs)) : top;
  context.fillStyle = themed("bad");
  for (let x = left; fits && x < right; x += 10) context.fillRect(x, y, 6, 1.5);
  context.fillText(fits ? "budget" : `↑ the budget is ${Math.round(BudgetMs / (4 * rule))} times this high`, right, y - 10);
}

/** @param {number} value */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 1.5, 2, 2.5, 3, 4, 5, 7.5].find((step) => step * power >= value) ?? 10);
}
