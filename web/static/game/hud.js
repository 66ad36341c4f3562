// The panels over the world: the player's stats and effects, the scores, and news.
import { colorOf } from "./colors.js";
import { clientText, nameOf, scoreOf, spellsOf } from "./conventions.js";
import { byId, element, gauge, show } from "./dom.js";
import { iconElement, lookOf, timeLeft } from "./looks.js";

/** @import { Effect, Stat } from "../client/entity.js" */
/** @import { Entity, Mirror } from "../client/index.js" */

const STAT_TINTS = new Map(Object.entries({ Health: "#3f9a4f", Mana: "#2f7fc4" }));
const MAX_PLAYERS = 6;
const MAX_EFFECTS = 8;

/** @param {Mirror} mirror @param {Entity} self */
export function showPanels(mirror, self) {
  show("name", mirror.welcome?.Name ?? "");
  const always = spellsOf(mirror).length > 0 ? ["Health", "Mana"] : ["Health"];
  const stats = self.stats.filter((stat) => Number.isFinite(stat.Max) && (always.includes(stat.Stat) || stat.Value < stat.Max));
  show("stats", ...stats.slice(0, 6).map(statBar));
  show("effects", ...self.effects.slice(0, MAX_EFFECTS).map((effect) => effectChip(mirror, effect)));
  show("players", ...playerRows(mirror));
  show("title", clientText(mirror, "title") || "Nearby");
  show("goal", clientText(mirror, "goal"));

  const tip = clientText(mirror, "tip");
  byId("tip").hidden = !tip;
  show("tip-text", ...tip.split("`").map((piece, i) => (i % 2 ? element("code", "", piece) : piece)));
  byId("death").hidden = !self.has("Dead");
  show("death-hint", clientText(mirror, "respawn"));
}

/** @param {Stat} stat */
function statBar({ Stat, Value, Min, Max }) {
  const bar = element("div", "stat", element("span", "", Stat), `${Math.ceil(Value)} / ${Math.ceil(Max)}`);
  return gauge(bar, STAT_TINTS.get(Stat) ?? `${colorOf(Stat)}99`, (Value - Min) / (Max - Min));
}

/** @param {Mirror} mirror @param {Effect} effect */
function effectChip(mirror, effect) {
  const look = lookOf(mirror, effect.Effect);
  if (effect.Suspended) look.color = "#97a8ae";
  const { seconds, share } = timeLeft(mirror, effect);
  const facts = [
    effect.Stacks > 1 && `×${effect.Stacks}`,
    effect.Charges > 0 && `${Math.ceil(effect.Charges)} left`,
    effect.Suspended && "paused",
    Number.isFinite(seconds) && `${Math.ceil(seconds)} s`,
  ];
  const words = [element("b", "effect-name", look.name), element("span", "muted", facts.filter(Boolean).join(" · "))];
  return gauge(element("li", "effect", iconElement(look), ...words), look.color, share);
}

/** Lists the best of those who have a score, or if nobody has, those with a name. The player is always listed. @param {Mirror} mirror */
function playerRows(mirror) {
  const named = [...mirror.entities.values()]
    .filter((entity) => entity.has("Nameplate"))
    .map((entity) => ({ entity, score: scoreOf(entity) }));
  const players = named.some(({ score }) => score) ? named.filter(({ score }) => score) : named;
  players.sort((a, b) => Number(b.score?.Points ?? 0) - Number(a.score?.Points ?? 0));
  return players
    .filter(({ entity }, rank) => rank < MAX_PLAYERS || entity === mirror.self)
    .map(({ entity, score }) =>
      element(
        "li",
        entity === mirror.self ? "player you" : "player",
        element("span", "player-name", nameOf(entity)),
        ...entity.effects.slice(0, 4).map((effect) => iconElement(lookOf(mirror, effect.Effect))),
        element("small", "", score?.Wins ? `won ${score.Wins}` : ""),
        element("b", "", String(score?.Points ?? "")),
      ),
    );
}

/** Shows a text for a moment, unless it is already showing. @param {string} text */
export function announce(text) {
  if (byId("banner").textContent === text) return;
  const line = element("p", "glass", text);
  line.onanimationend = () => line.remove();
  byId("banner").replaceChildren(line);
}
