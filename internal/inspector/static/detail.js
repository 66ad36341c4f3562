// The panel for one entity: its stats and why they are so, its effects, and its components, all editable.

/** @import {Component, Effect, Entity, Field, Stat, View} from "./types.js" */
import { act, call, Refusal } from "./api.js";
import { button, byId, el, form, input, keyed, setShare, write } from "./dom.js";
import { decimal, splitName, titleOf } from "./format.js";
import { select, selected } from "./selection.js";

/** @returns {View} */
export function detailView() {
  const element = byId("detail");
  let shown = "";
  let show = (/** @type {Entity} */ _) => {};
  const replace = (/** @type {string} */ entity, /** @type {Node[]} */ ...children) => {
    shown = entity;
    element.replaceChildren(...children);
  };
  const refresh = async () => {
    const entity = selected;
    if (shown === `gone ${entity}`) return;
    try {
      /** @type {Entity} */
      const answer = await call("show", { Entity: entity });
      if (entity !== selected) return;
      if (shown !== entity) {
        const made = panel(entity);
        replace(entity, ...made.elements);
        show = made.show;
      }
      show(answer);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (entity === selected) replace(`gone ${entity}`, top(el("h2", {}, "Gone"), entity), el("p", "empty", error.message));
    }
  };
  return { element, every: 300, refresh };
}

/** @param {Element} title @param {string} entity @param {Element} [control] */
function top(title, entity, control) {
  const close = Object.assign(
    button("×", () => select(""), "icon"),
    { ariaLabel: "Close" },
  );
  return el("div", "top", title, el("code", "muted", entity), control, close);
}

/** @param {string} entity */
function panel(entity) {
  const isWorld = entity === "world";
  const title = el("h2");
  const despawn = button("Despawn", async () => (await act("despawn", { Entity: entity })) && select(""), "small danger");
  const [stats, effects, tags, components] = [el("div"), el("div"), el("div", "chips"), el("div")];
  const section = (/** @type {string} */ label, /** @type {Node[]} */ ...children) =>
    el("section", {}, el("h3", "label", label), ...children);
  const life = el("div", {}, section("Stats", stats), section("Effects", effects, applyForm(entity)));
  const tagged = section("Tags", tags);
  const data = isWorld ? section("Resources", components) : section("Components", components, addForm(entity));

  const showStats = keyed(
    stats,
    (/** @type {Stat} */ stat) => stat.Id,
    (stat) => statRow(entity, stat),
  );
  const showEffects = keyed(
    effects,
    (/** @type {Effect} */ effect) => effect.Id,
    (effect) => effectRow(entity, effect),
  );
  const showTags = keyed(tags, String, (tag) => [el("span", "chip", tag)]);
  const showComponents = keyed(
    components,
    (/** @type {Component} */ c) => c.Name,
    (c) => componentBox(entity, c),
  );
  const show = (/** @type {Entity} */ e) => {
    write(title, isWorld ? "The world" : titleOf(e) + (e.Dead ? " (dead)" : ""));
    despawn.hidden = isWorld || Boolean(e.Player);
    life.hidden = !e.Living;
    tagged.hidden = !e.Tags;
    showStats(e.Stats);
    showEffects(e.Effects);
    showTags(e.Tags);
    showComponents(e.Components);
  };
  return { elements: [top(title, isWorld ? "" : entity, despawn), life, tagged, data], show };
}

/**
 * A value that follows the world, except while it is being typed in. Enter commits it, and Escape or leaving it does not.
 * @param {string} name
 * @param {(text: string) => Promise<unknown>} commit resolves to nothing if the host refuses
 */
function editor(name, commit) {
  const element = Object.assign(input(name, ""), { ariaLabel: name, enterKeyHint: "done" });
  let latest = "";
  element.onblur = () => {
    element.value = latest;
    element.ariaInvalid = null;
  };
  element.onkeydown = async (event) => {
    if (event.key === "Escape" || (event.key === "Enter" && (await commit(element.value)))) element.blur();
    else if (event.key === "Enter") element.ariaInvalid = "true";
  };
  const follow = (/** @type {string} */ text) => {
    latest = text;
    if (document.activeElement !== element) element.value = text;
  };
  return { element, follow };
}

/** @param {string} entity @param {Stat} first @returns {[Element, (stat: Stat) => void]} */
function statRow(entity, { Id }) {
  // What is no number is sent as it is, for the host to refuse.
  const numberIn = (/** @type {string} */ text) => (text.trim() && Number.isFinite(Number(text)) ? Number(text) : text);
  const value = editor(Id, (text) => act("stat", { Entity: entity, Stat: Id, Value: numberIn(text) }));
  const [most, bar, why] = [el("span", "muted"), el("span", "bar"), el("pre")];
  const row = el("div", "stat", el("span", {}, Id), bar, value.element, most, el("details", {}, el("summary", {}, "why"), why));
  const update = (/** @type {Stat} */ stat) => {
    value.follow(decimal(stat.Value));
    write(most, stat.Max === null ? "" : `/ ${decimal(stat.Max)}`);
    write(why, stat.Why);
    setShare(bar, stat.Max ? stat.Value / stat.Max : 0);
  };
  return [row, update];
}

/** @param {string} entity @param {Effect} first @returns {[Element, (effect: Effect) => void]} */
function effectRow(entity, { Id }) {
  const facts = el("span", "muted");
  const remove = button("×", () => act("remove", { Entity: entity, Effect: Id }), "icon");
  remove.ariaLabel = `Remove ${Id}`;
  const update = (/** @type {Effect} */ e) => {
    const parts = [
      e.SecondsLeft === null ? "no end" : `${e.SecondsLeft.toFixed(1)} s`,
      e.Stacks > 1 && `${e.Stacks} stacks`,
      e.Magnitude !== 1 && `×${decimal(e.Magnitude)}`,
      e.Charges > 0 && `${decimal(e.Charges)} charges`,
      e.Caster && `from ${e.Caster}`,
      e.Suspended && "suspended",
    ];
    write(facts, parts.filter(Boolean).join(" · "));
  };
  return [el("div", "effect", el("strong", {}, Id), facts, remove), update];
}

/** @param {string} entity */
function applyForm(entity) {
  const effect = Object.assign(input("effect", "Effect", "knownEffects"), { required: true });
  const seconds = Object.assign(input("seconds", "Seconds"), { type: "number", min: "0", step: "any" });
  const apply = () => act("apply", { Entity: entity, Effect: effect.value, Duration: seconds.value ? seconds.valueAsNumber : null });
  return form("row", apply, effect, seconds, el("button", {}, "Apply"));
}

/** @param {string} entity */
function addForm(entity) {
  const component = Object.assign(input("add", "Component", "knownEditable"), { required: true });
  const add = () => act("set", { Entity: entity, Component: component.value, Value: "{}" });
  return form("row", add, component, el("button", {}, "Add"));
}

/** @param {string} entity @param {Component} first @returns {[Element, (component: Component) => void]} */
function componentBox(entity, { Name, Editable }) {
  const set = (/** @type {string} */ Field, /** @type {string} */ Value) => act("set", { Entity: entity, Component: Name, Field, Value });
  const [mod, local] = splitName(Name);
  const remove = Object.assign(
    button("×", () => set("", "null"), "icon"),
    { ariaLabel: `Remove ${Name}` },
  );
  const note = el("span", "muted", Editable ? mod : "read-only");
  const fields = el("div");
  const showFields = keyed(
    fields,
    (/** @type {Field} */ field) => `${field.Name} ${field.Type}`,
    (field) => {
      const value = editor(`${Name}.${field.Name}`, (text) => set(field.Name, text));
      value.element.readOnly = !Editable;
      const row = el("label", "field", el("span", {}, field.Name), value.element, el("code", "muted", field.Type));
      return [row, ({ Value }) => value.follow(Value)];
    },
  );
  const heading = el("div", "heading", el("strong", {}, local), note, Editable && entity !== "world" && remove);
  return [el("div", "component", heading, fields), (component) => showFields(component.Fields)];
}
