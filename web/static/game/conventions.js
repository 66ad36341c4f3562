// What the page looks for in the mods' types and texts. It knows no mod by name; docs/browser.md lists these for modders.

/** @import { Entity, Mirror, Type } from "../client/index.js" */
/** @import { Value } from "../client/types.js" */

/** The message that moves a player has the floats X and Z, and nothing else. @param {Mirror} mirror */
export function walkMessage(mirror) {
  /** @param {Type} type */
  const shape = (type) => type.fields.map((field) => `${field.Kind.replace(/\d+/, "")} ${field.Name}*${field.Count}`).join();
  return mirror.types.find((type) => type.fromClients && shape(type) === "float X*1,float Z*1");
}

/** @typedef {{id: string, key: number, cost: number, readyAt: number, message: string, fields: Value}} Spell */

/** A player's spells are a list of assets called Spells, for which a message takes one asset of that kind. @param {Mirror} mirror @returns {Spell[]} */
export function spellsOf(mirror) {
  for (const [type, book] of mirror.self?.components() ?? []) {
    const kind = type.fields.find((field) => field.Name === "Spells")?.AssetKind;
    const cast = kind && mirror.types.find((t) => t.fromClients && t.fields.length === 1 && t.fields[0].AssetKind === kind);
    if (!cast) continue;
    const [ids, costs, ticks] = [book.Spells, book.Costs, book.ReadyAt].map((list) => [list].flat());
    return ids.flatMap((id, i) => {
      const price = { cost: Number(costs[i] ?? 0), readyAt: Number(ticks[i] ?? 0) };
      return id ? [{ id, key: i + 1, ...price, message: cast.name, fields: { [cast.fields[0].Name]: id } }] : [];
    });
  }
  return [];
}

/** @param {Entity} entity */
export const scoreOf = (entity) => entity.components().find(([type, value]) => type.shortName === "Score" && "Points" in value)?.[1];

/** @param {Entity | undefined} entity @returns {string} */
export const nameOf = (entity) => entity?.get("Nameplate")?.Text || entity?.get("Model")?.Model?.replace(/^#.*/, "") || "";

/**
 * Returns a text from the mods' client.lang, or "". Each {Field} in it is filled from the values, or else from the resources.
 * @param {Mirror} mirror @param {string} key @param {Value} [values]
 */
export function clientText(mirror, key, values = {}) {
  return (mirror.texts.get(`client.${key.toLowerCase()}`) ?? "").replace(/\{(\w+)\}/g, (whole, name) => {
    const sources = [values, ...mirror.resources.components().map(([, value]) => value)];
    return String(sources.find((source) => Object.hasOwn(source, name))?.[name] ?? whole);
  });
}

/** Words a Died event as the server would. @param {Mirror} mirror @param {Value} died */
export function deathOf(mirror, died) {
  const effect = mirror.schemas?.Effects.Effects?.[died.Effect];
  const key = `server.general.damageCauses.${effect?.Locale ?? died.Effect ?? died.Cause ?? "unknown"}`;
  const how = mirror.texts.get(key.toLowerCase()) ?? (died.Effect ?? died.Cause ?? "something").replaceAll("_", " ");
  const message = mirror.text(effect?.DeathMessageKey ?? "server.general.killedBy").replace("{damageSource}", () => how);
  return { how, message, killer: nameOf(mirror.entities.get(died.Killer)) };
}
