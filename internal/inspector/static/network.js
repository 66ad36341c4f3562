// Who is online, and what they are sent.

/** @import {Network, Player, TypeRate, View} from "./types.js" */
import { call } from "./api.js";
import { card, el, table, write } from "./dom.js";
import { bytes, splitName, whole } from "./format.js";
import { linkTo } from "./selection.js";

/** In a crowd, only those who are sent the most are listed. */
const listedPlayers = 200;

/** @returns {View} */
export function networkView() {
  /** @type {Network} */
  let network;
  let typesRate = 0;
  const rate = (/** @type {number} */ perSecond) => `${bytes(perSecond)}/s`;
  const players = table(
    [
      { title: "Player", node: (/** @type {Player} */ p) => linkTo(p.Entity, p.Name) },
      { title: "Language", className: "muted wide", text: (p) => p.Locale },
      { title: "Rate", className: "number", text: (p) => rate(p.Rate), share: (p) => p.Rate / network.Limit },
      { title: "Sent", className: "number", text: (p) => bytes(p.Sent) },
    ],
    (p) => `${p.Entity} ${p.Name}`,
    "Nobody is online.",
  );
  const types = table(
    [
      { title: "Component or event", text: (/** @type {TypeRate} */ t) => splitName(t.Name)[1] },
      { title: "Mod", className: "muted wide", text: (t) => splitName(t.Name)[0] || "host" },
      { title: "Rate", className: "number", text: (t) => rate(t.Rate), share: (t) => t.Rate / typesRate },
      { title: "Share", className: "number", text: (t) => `${((100 * t.Rate) / typesRate).toFixed(1)}%` },
    ],
    (t) => t.Name,
    "No values have been sent in the last few seconds.",
  );
  const [total, rest] = [el("span"), el("span")];

  const refresh = async () => {
    network = await call("network");
    const online = network.Players ?? [];
    typesRate = (network.Types ?? []).reduce((sum, type) => sum + type.Rate, 0);
    const crowded = online.length > listedPlayers;
    players.show(crowded ? online.toSorted((a, b) => b.Rate - a.Rate).slice(0, listedPlayers) : online);
    types.show(network.Types);
    const listed = crowded ? `; the ${listedPlayers} who get the most are listed` : "";
    write(total, `${whole(online.length)} online, sent ${rate(network.Rate)} in all; each may get ${rate(network.Limit)}${listed}`);
    write(rest, `values are ${rate(typesRate)} before compression; the rest is terrain, ids and framing`);
  };
  return {
    element: el("div", "page halves", card("Players", total, players.element), card("Bandwidth", rest, types.element)),
    every: 1000,
    refresh,
  };
}
