// Turns keys and touches into the mods' messages.
import { clientText, spellsOf, walkMessage } from "./conventions.js";
import { byId, element, gauge, show } from "./dom.js";
import { iconElement, lookOf } from "./looks.js";

/** @import { Client } from "../client/index.js" */
/** @import { Spell } from "./conventions.js" */

/** How far a touch goes for full speed, in pixels. */
const STICK_RADIUS = 40;
/** A button that is held casts again this often, in milliseconds, which is far below what a server allows. */
const REPEAT = 250;
/** Where the mods take no movement, the keys move the camera by this many blocks each tick. */
const PAN = 0.5;

/** The keys and buttons that are down: a key's code, with a spell's button as its digit. @type {Set<string>} */
const held = new Set();
/** Those that have gone down since the last tick, so that no short tap is missed. @type {Set<string>} */
const tapped = new Set();
/** @type {{pointer: number, left: number, top: number, x: number, z: number} | undefined} */
let stick;
let pointedAt = "";

/** @param {string} code */
function press(code) {
  held.add(code);
  tapped.add(code);
}

/** @param {string} code */
const canonical = (code) => (code === "Space" ? "Digit1" : code.replace("Numpad", "Digit"));

addEventListener("keydown", (event) => {
  if (byId("hud").inert || event.target instanceof HTMLInputElement || event.repeat || event.ctrlKey || event.metaKey || event.altKey)
    return;
  press(canonical(event.code));
});
addEventListener("keyup", (event) => held.delete(canonical(event.code)));
addEventListener("blur", () => held.clear());

byId("world").onpointerdown = ({ pointerId, clientX, clientY }) => {
  stick ??= { pointer: pointerId, left: clientX, top: clientY, x: 0, z: 0 };
  byId("world").setPointerCapture(pointerId);
  showStick();
};
byId("world").onpointermove = ({ pointerId, clientX, clientY }) => {
  if (stick?.pointer !== pointerId) return;
  const reach = Math.max(STICK_RADIUS, Math.hypot(clientX - stick.left, clientY - stick.top));
  [stick.x, stick.z] = [clientX - stick.left, clientY - stick.top].map((way) => Math.round((10 * way) / reach) / 10);
  showStick();
};
byId("world").onlostpointercapture = ({ pointerId }) => {
  if (stick?.pointer === pointerId) stick = undefined;
  showStick();
};

function showStick() {
  byId("stick").hidden = !stick;
  if (!stick) return;
  Object.assign(byId("stick").style, { left: `${stick.left}px`, top: `${stick.top}px` });
  byId("knob").style.translate = `${stick.x * STICK_RADIUS}px ${stick.z * STICK_RADIUS}px`;
}

function direction() {
  /** @param {string[]} codes */
  const any = (...codes) => Number(codes.some((code) => held.has(code)));
  const x = stick?.x ?? any("KeyD", "ArrowRight") - any("KeyA", "ArrowLeft");
  const z = stick?.z ?? any("KeyS", "ArrowDown") - any("KeyW", "ArrowUp");
  const length = Math.max(1, Math.hypot(x, z));
  return { X: x / length, Z: z / length };
}

/** The controls of one connection. */
export class Controls {
  /** Where the camera looks, if it has been moved away from the player. @type {{x: number, z: number} | undefined} */
  lookAt;
  #client;
  #walking = "";
  #walkedAt = 0;
  /** By id: when each was last sent, and the ticks between which it cools down. @type {Map<string, {button: HTMLElement, sentAt: number, from: number, until: number}>} */
  #buttons = new Map();
  #layout = "";

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  /** Sends what the player wants, and updates the buttons. Call it after each tick. */
  update() {
    const spells = spellsOf(this.#client);
    this.#walk();
    this.#layOut(spells);
    for (const spell of spells) this.#cast(spell);
    tapped.clear();
    show("help", clientText(this.#client, `hints.${pointedAt}`) || this.#help(spells));
  }

  /** @param {Spell[]} spells */
  #help(spells) {
    const touch = matchMedia("(pointer: coarse)").matches;
    const move = touch ? "Drag" : "WASD or arrows";
    if (!walkMessage(this.#client)) return `These mods take no movement message. ${move} to look around.`;
    return spells.length === 0 ? `${move} to walk` : `${move} to walk · ${touch ? "tap a spell" : "number keys"} to cast`;
  }

  #walk() {
    const way = direction();
    const message = walkMessage(this.#client);
    if (message) {
      this.lookAt = undefined;
      const wanted = `${way.X},${way.Z}`;
      if (wanted === this.#walking || performance.now() - this.#walkedAt < 45) return;
      this.#client.send(message.name, way);
      [this.#walking, this.#walkedAt] = [wanted, performance.now()];
    } else if (way.X || way.Z) {
      const at = this.#client.self?.get("Position");
      const { x, z } = this.lookAt ?? { x: at?.X ?? 0, z: at?.Z ?? 0 };
      this.lookAt = { x: x + way.X * PAN, z: z + way.Z * PAN };
    }
  }

  /** @param {Spell[]} spells */
  #layOut(spells) {
    const looks = spells.map(({ id, key, cost }) => ({ id, key, cost, look: lookOf(this.#client, id) }));
    if (JSON.stringify(looks) === this.#layout) return;
    this.#layout = JSON.stringify(looks);
    this.#buttons.clear();
    for (const { id, key, cost, look } of looks) {
      const corners = [element("span", "key", String(key)), element("span", "cost", cost ? String(Math.round(cost)) : "")];
      const button = element("button", "spell", ...corners, iconElement(look), look.name);
      button.onpointerdown = (event) => {
        event.preventDefault(); // the focus stays with the world, so that Space does not press this button
        press(`Digit${key}`);
      };
      button.onclick = () => tapped.add(`Digit${key}`);
      button.onpointerup = () => held.delete(`Digit${key}`);
      button.onpointerenter = () => {
        pointedAt = id;
      };
      button.onpointerleave = () => {
        held.delete(`Digit${key}`);
        pointedAt = "";
      };
      this.#buttons.set(id, { button, sentAt: -Infinity, from: 0, until: 0 });
    }
    byId("spells").replaceChildren(...[...this.#buttons.values()].map(({ button }) => button));
  }

  /** @param {Spell} spell */
  #cast(spell) {
    const { tick, self } = this.#client;
    const state = this.#buttons.get(spell.id);
    if (!state) return;
    if (spell.readyAt !== state.until) Object.assign(state, { from: tick, until: spell.readyAt });
    const cooling = spell.readyAt > tick + 1;
    const ready = !cooling && (self?.stat("Mana")?.Value ?? 0) >= spell.cost && !self?.has("Dead");
    gauge(state.button, lookOf(this.#client, spell.id).color, cooling ? (tick - state.from) / (state.until - state.from) : 1);
    state.button.classList.toggle("unready", !ready);

    const wanted = held.has(`Digit${spell.key}`) || tapped.has(`Digit${spell.key}`);
    if (!wanted || !ready || performance.now() - state.sentAt < REPEAT) return;
    state.sentAt = performance.now();
    this.#client.send(spell.message, spell.fields);
  }
}
