// The page's frame: the tabs, the host's state and controls, and the timers that keep what is shown up to date.

/** @import {Catalog, Status, View} from "./types.js" */
import { act, announceChange, call, changes, Refusal, remember, remembered, takeSecret } from "./api.js";
import { detailView } from "./detail.js";
import { button, byId, el, keyed, write } from "./dom.js";
import { entitiesView } from "./entities.js";
import { counted, millis, whole } from "./format.js";
import { lagView } from "./lag.js";
import { logsView } from "./logs.js";
import { mapView } from "./map.js";
import { networkView } from "./network.js";
import { problemsView } from "./problems.js";

/** @type {Record<string, View>} */
const views = {
  Map: mapView(),
  Entities: entitiesView(),
  Lag: lagView(),
  Network: networkView(),
  Problems: problemsView(),
  Logs: logsView(),
};
const withoutWorld = ["Problems", "Logs"];
const withDetail = ["Map", "Entities", "Network"];

/** @type {Status | undefined} */
let status;
let locked = false;

const tabs = Object.keys(views).map((name) =>
  Object.assign(
    button(name, () => open(name)),
    { name },
  ),
);
const badge = el("span", { className: "badge", hidden: true });

/** @param {string} name */
function open(name) {
  remember({ view: name });
  arrange();
  announceChange();
}

function arrange() {
  const wanted = remembered.view ?? "Map";
  const name = status?.Running || withoutWorld.includes(wanted) ? wanted : "Problems";
  for (const tab of tabs) {
    tab.ariaCurrent = tab.name === name ? "page" : null;
    tab.disabled = !status?.Running && !withoutWorld.includes(tab.name);
    views[tab.name].element.hidden = tab.name !== name;
  }
  byId("detail").classList.toggle("away", !withDetail.includes(name));
  byId("locked").hidden = !locked;
  byId("controls").hidden = locked || !status?.Running;
  for (const part of document.querySelectorAll("nav, main, #figures")) part.toggleAttribute("hidden", locked || !status);
}

/** @param {string} text @param {string} kind */
function showState(text, kind) {
  write(byId("state"), text);
  byId("state").className = `chip ${kind}`;
}

/** @param {string} text */
function showBanner(text) {
  write(byId("banner"), text);
  byId("banner").hidden = !text;
}

const showFigures = keyed(
  byId("figures"),
  (/** @type {string[]} */ [label]) => label,
  ([label]) => {
    const value = el("dd", { id: label.toLowerCase().replace(" ", "-") });
    return [el("div", {}, el("dt", "label", label), value), ([, text]) => write(value, text)];
  },
);

/** @param {Status} s */
function showStatus(s) {
  showState(s.Running ? (s.Paused ? "paused" : "running") : "no world", s.Running ? (s.Paused ? "warning" : "good") : "bad");
  const figures = [
    ["Tick", whole(s.Tick)],
    ["Tick time", s.TickMs ? millis(s.TickMs) : "–"],
    ["Entities", whole(s.Entities)],
    ["Effects", whole(s.Effects)],
    ["Players", whole(s.Players)],
  ];
  showFigures(s.Running ? figures : []);
  write(byId("pause"), s.Paused ? "Resume" : "Pause");
  byId("pause").className = s.Paused ? "primary" : "";
  byId("save").hidden = !s.Saves;
  const problems = s.Errors + s.Faults;
  write(badge, problems > 99 ? "99+" : String(problems));
  badge.hidden = problems === 0;
  const warnings = [
    s.SavesFailing && "The world is not being saved. The log says why.",
    s.Running && s.Errors > 0 && `Your change has ${counted(s.Errors, "error")}, so the old mods keep running. See Problems.`,
    s.Quarantined && `Quarantined for faulting: ${s.Quarantined.join(", ")}.`,
  ];
  showBanner(warnings.filter(Boolean).join(" "));
}

async function loadCatalog() {
  /** @type {Catalog} */
  const catalog = await call("catalog");
  for (const [id, names] of Object.entries(catalog)) {
    document.getElementById(`known${id}`)?.remove();
    document.body.append(el("datalist", { id: `known${id}` }, ...(names ?? []).map((value) => el("option", { value }))));
  }
}

async function refreshStatus() {
  try {
    /** @type {Status} */
    const now = await call("status", { Watch: true });
    if (now.Running && (now.Loads !== status?.Loads || !status.Running)) await loadCatalog();
    status = now;
    showStatus(now);
  } catch (error) {
    locked = error instanceof Refusal && error.status === 401;
    showState(locked ? "locked" : "no answer", "bad");
    showBanner(locked ? "" : "The host has stopped, or its tick has stalled. What you see is the last that it said.");
  }
  arrange();
}

/**
 * Refreshes a view while it can be seen, one call at a time. A tab in the background asks for nothing, so the host stops measuring.
 * @param {View} view
 */
async function keepFresh(view) {
  let wake = () => {};
  changes.addEventListener("change", () => wake());
  for (;;) {
    const changed = Promise.withResolvers();
    wake = () => changed.resolve(undefined);
    if (!locked && !document.hidden && view.element.checkVisibility()) await view.refresh().catch(reportUnlessOffline);
    const timer = setTimeout(wake, view.every);
    await changed.promise;
    clearTimeout(timer);
  }
}

/** The banner already tells of a host that does not answer. @param {unknown} error */
function reportUnlessOffline(error) {
  if (byId("state").classList.contains("bad") || error instanceof Refusal) return;
  reportError(error);
}

takeSecret();
addEventListener("hashchange", () => takeSecret() && location.reload());
locked = !remembered.secret;
if (locked) showState("locked", "bad");

document.querySelector("nav")?.append(...tabs);
tabs.find((tab) => tab.name === "Problems")?.append(badge);
byId("views").append(...Object.values(views).map((view) => view.element));
byId("pause").onclick = () => act(status?.Paused ? "resume" : "pause");
for (const name of ["step", "reload", "save"]) byId(name).onclick = () => act(name);
arrange();

if (!locked) await refreshStatus();
for (const view of [{ element: document.body, every: 500, refresh: refreshStatus }, detailView(), ...Object.values(views)]) keepFresh(view);
