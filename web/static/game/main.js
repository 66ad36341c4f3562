// The page's life: joining, playing, and coming back after the connection is lost.
import { Client, Goodbye, newSecret } from "../client/index.js";
import { drawBackdrop } from "./backdrop.js";
import { Camera } from "./camera.js";
import { byId, show } from "./dom.js";
import { Game } from "./game.js";
import { clock } from "./scene.js";

/** The one Goodbye after which it is worth trying again. */
const STOPPING = "the server is stopping";
const MAX_RETRY_SECONDS = 8;

const camera = new Camera(byId("world"));
const nameInput = /** @type {HTMLInputElement} */ (byId("join-name"));
/** The game on the screen, which stays there once its connection has ended. @type {Game | undefined} */
let shown;
/** Ends the attempt to join, or the wait before it. */
let giveUp = () => {};

/** Stands in for localStorage where the browser forbids that. @type {Map<string, string>} */
const unsaved = new Map();

/** Returns what is kept under a key, after keeping a value there if one is given. @param {string} key @param {string} [value] */
function kept(key, value) {
  if (value) unsaved.set(key, value);
  try {
    if (value) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return unsaved.get(key);
  }
}

/** Each name has its own secret, so that two tabs can be two players. @param {string} name */
function secretOf(name) {
  const key = `modhost.secret.${name.toLowerCase()}`;
  return kept(key) ?? kept(key, newSecret()) ?? "";
}

/** @param {"join" | "waiting" | "hud"} screen */
function switchTo(screen) {
  byId("curtain").hidden = screen === "hud";
  for (const id of ["join", "waiting", "hud"]) byId(id).hidden = id !== screen;
  byId("hud").inert = screen !== "hud";
}

/** @param {string} text */
const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? "" : "."}`;

/** @param {string} [problem] */
function askToJoin(problem = "") {
  switchTo("join");
  byId("problem").hidden = !problem;
  show("problem", problem);
  nameInput.focus();
}

/** @param {string} title @param {string} detail */
function showWaiting(title, detail) {
  switchTo("waiting");
  show("waiting-title", title);
  show("waiting-detail", detail);
}

/** @param {string} name */
function connect(name) {
  const url = new URL(".", location.href.replace(/^http/, "ws"));
  return new Client(url, { name, secret: secretOf(name), locale: navigator.language });
}

/** @param {string} name @param {number} [retries] how often it has failed since the player was last in the game */
async function play(name, retries, client = connect(name)) {
  const game = new Game(client, camera);
  giveUp = () => game.client.close();
  game.client.joined.then(
    () => {
      [shown, retries] = [game, 0];
      kept("modhost.name", name);
      switchTo("hud");
    },
    () => {}, // closed gives the same error
  );
  const error = await game.client.closed;
  if (!error) return;
  const onward = client.follow(error);
  if (onward) {
    showWaiting("Travelling", `On the way to ${/** @type {Goodbye} */ (error).next?.World}.`);
    return play(name, retries, onward);
  }
  if (retries === undefined) return askToJoin(`Could not join. ${sentence(error.message)}`);
  if (error instanceof Goodbye && error.message !== STOPPING) return askToJoin(`Disconnected. ${sentence(error.message)}`);

  showWaiting("Reconnecting", sentence(error.message));
  const next = retries + 1;
  const timer = setTimeout(() => play(name, next), 1000 * Math.min(MAX_RETRY_SECONDS, 0.5 * 2 ** retries) * (1 + Math.random() / 2));
  giveUp = () => clearTimeout(timer);
}

byId("join").onsubmit = (event) => {
  event.preventDefault();
  showWaiting("Joining", "Fetching the land around you.");
  play(nameInput.value.trim());
};
byId("cancel").onclick = () => {
  giveUp();
  askToJoin();
};

function drawFrame() {
  requestAnimationFrame(drawFrame);
  if (shown) shown.draw(clock());
  else drawBackdrop(camera, clock());
}

nameInput.value = kept("modhost.name") ?? "";
askToJoin();
drawFrame();
