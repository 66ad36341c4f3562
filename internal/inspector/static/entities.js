// Search by component, tag or effect, a page at a time; and spawning.

/** @import {Found, Summary, View} from "./types.js" */
import { act, announceChange, call, messageOf, Refusal, toast } from "./api.js";
import { button, card, el, form, input, table, write } from "./dom.js";
import { splitName, titleOf, whole } from "./format.js";
import { linkTo, select } from "./selection.js";

const pageSize = 50;

/** @returns {View} */
export function entitiesView() {
  const component = input("component", "Components", "knownComponents");
  const tag = input("tag", "Tag", "knownTags");
  const effect = input("under", "Effect", "knownEffects");
  const search = { Components: /** @type {string[]} */ ([]), Tag: "", Effect: "", Offset: 0, Limit: pageSize };
  let refused = false;
  const turnTo = (/** @type {number} */ offset) => {
    search.Offset = offset;
    refused = false;
    announceChange();
  };
  const submit = () => {
    Object.assign(search, { Components: component.value.match(/[^\s,]+/g) ?? [], Tag: tag.value.trim(), Effect: effect.value.trim() });
    turnTo(0);
  };
  const filters = form("row search", submit, component, tag, effect, el("button", "primary", "Search"));
  filters.onchange = submit;

  const list = table(
    [
      { title: "Entity", node: (/** @type {Summary} */ e) => linkTo(e.Entity) },
      { title: "Name", text: (e) => titleOf(e) + (e.Dead ? " (dead)" : "") },
      {
        title: "Position",
        className: "wide muted",
        text: (e) =>
          Object.values(e.Position ?? {})
            .map(Math.round)
            .join(", "),
      },
      { title: "Effects", className: "violet clipped", text: (e) => e.Under?.join(", ") ?? "" },
      { title: "Components", className: "wide muted clipped most", text: (e) => e.Has?.map((name) => splitName(name)[1]).join(", ") ?? "" },
    ],
    (e) => e.Entity,
    "No entity matches.",
  );
  const count = el("span", { id: "found" });
  const previous = button("Previous", () => turnTo(Math.max(search.Offset - pageSize, 0)), "small");
  const next = button("Next", () => turnTo(search.Offset + pageSize), "small");
  const pager = el("div", "row pager", count, previous, next);

  /** @param {Found} found @param {string} note */
  const show = (found, note) => {
    list.show(found.Entities);
    write(count, note);
    count.className = refused ? "bad" : "muted";
    previous.disabled = search.Offset === 0;
    next.disabled = search.Offset + pageSize >= found.Total;
  };
  const refresh = async () => {
    if (refused) return;
    try {
      /** @type {Found} */
      const found = await call("find", search);
      const onPage = found.Entities?.length ?? 0;
      show(found, onPage ? `${whole(search.Offset + 1)}–${whole(search.Offset + onPage)} of ${whole(found.Total)}` : "");
    } catch (error) {
      refused = error instanceof Refusal;
      show({ Total: 0, Entities: null }, messageOf(error));
    }
  };
  const resources = linkTo("world", "Show the world's resources");
  return { element: el("div", "page", spawnCard(), card("Entities", resources, filters, pager, list.element)), every: 1000, refresh };
}

function spawnCard() {
  const prefab = input("prefab", "Prefab", "knownPrefabs");
  const components = Object.assign(input("components", "Components, as JSON"), { value: '{"Position": [0, 0, 0]}', className: "most" });
  const spawn = async () => {
    let parsed;
    try {
      parsed = JSON.parse(components.value || "{}");
    } catch (error) {
      return toast(`The components are not JSON: ${error}`, true);
    }
    const outcome = await act("spawn", { Prefab: prefab.value.trim(), Components: parsed });
    if (outcome?.Entity) select(outcome.Entity);
  };
  return card("Spawn", "a prefab, components, or both", form("row", spawn, prefab, components, el("button", {}, "Spawn")));
}
