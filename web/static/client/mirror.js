// What one client has been told. It knows nothing of sockets.
import { Reader, Writer } from "./bits.js";
import { Entity } from "./entity.js";
import { makeFrame, PACKETS, readFrame } from "./frames.js";
import { State } from "./state.js";
import { readIntegers, Terrain } from "./terrain.js";
import { Catalog, ID_LIMIT } from "./types.js";

/** @import { Effect } from "./entity.js" */
/** @import { Schemas, Type, Value } from "./types.js" */

/**
 * Handlers hear of what the server sends. Those for entities are called once the whole update is in,
 * and removed before any of it is.
 * @typedef {object} Handlers
 * @property {() => void} [schemas] on joining, and after each reload of the server's mods
 * @property {(entity: Entity) => void} [spawned]
 * @property {(entity: Entity) => void} [changed] also for the resources
 * @property {(entity: Entity) => void} [removed]
 * @property {(entity: Entity, effect: Effect, news: "add" | "change" | "cycle" | "remove") => void} [effect]
 * @property {(target: Entity | undefined, type: Type, value: Value) => void} [event]
 * @property {(x: number, z: number) => void} [column] a column of chunks has come, changed or gone
 * @property {() => void} [tick] after each update of the entities
 */

/** Bounds the memory that a server can make a client use, in cells. */
const MAX_SIZE = 2 ** 25;
/** @param {Entity} entity */
const sizeOf = (entity) => 16 + entity.state.size;
/** @param {Uint8Array} payload */
const parseJson = (payload) => JSON.parse(new TextDecoder().decode(payload));

/** @typedef {{World: string, URL: string, Ticket: string}} Redirect */

/** The server has refused the player, or ended their connection. The message is its reason, to show to them. */
export class Goodbye extends Error {
  name = "Goodbye";
  /** Set if the player is in another world, or must join this one again. Client.follow goes there. @type {Redirect | undefined} */
  next;

  /** @param {string} reason @param {Redirect} [next] */
  constructor(reason, next) {
    super(reason);
    this.next = next;
  }
}

export class Mirror {
  /** @type {{ClientId: number, Name: string, Player: string} | undefined} */
  welcome;
  /** A reload replaces them. @type {Schemas | undefined} */
  schemas;
  /** Translation keys, in lower case, to texts. @type {Map<string, string>} */
  texts = new Map();
  /** That of the last update. */
  tick = 0;
  /** The sequence number of the last message that the server has handled. */
  acknowledged = 0;
  /** In chunks. */
  viewRadius = 0;
  /** Those in view, by network id. @type {Map<number, Entity>} */
  entities = new Map();
  /** The world, whose components are the resources. */
  resources = new Entity(0);
  terrain = new Terrain();

  /** @type {Catalog | undefined} */
  #catalog;
  /** The entities in order of id, with the world once it has come. @type {Entity[]} */
  #ranked = [];
  /** Those of the last update, with the effects that they had before it. @type {[Entity, Effect[]][]} */
  #touched = [];
  #size = 0;
  #sequence = 0;

  /** @param {Handlers} [handlers] */
  constructor(handlers = {}) {
    this.handlers = handlers;
  }

  /** The player's entity, from the first update on. */
  get self() {
    return this.entities.get(this.welcome?.ClientId ?? 0);
  }

  get types() {
    return this.#catalog?.types ?? [];
  }

  /** Translates a key, or returns it as it is. @param {string} key */
  text(key) {
    return this.texts.get(key.toLowerCase()) ?? key;
  }

  /**
   * Takes in one frame. Wait for it before giving the next. After an error the mirror is of no further use.
   * @param {Uint8Array<ArrayBuffer>} frame
   */
  async apply(frame) {
    const { id, payload } = await readFrame(frame);
    if (id === PACKETS.Goodbye) {
      const { Reason, Next } = parseJson(payload);
      throw new Goodbye(Reason, Next);
    }
    try {
      this.#apply(id, payload);
    } catch (cause) {
      throw new Error(`packet ${id}: ${/** @type {Error} */ (cause).message}`, { cause });
    }
  }

  /** Returns the frame that sends an event to the server. @param {string} name @param {Value} [value] */
  message(name, value = {}) {
    const taken = this.types.filter((type) => type.fromClients);
    const type = taken.find((type) => type.name === name);
    if (!type || !this.#catalog || !this.schemas) {
      throw new Error(`the server takes no message called ${name}; it takes ${taken.map((t) => t.name).join(", ") || "none"}`);
    }
    const writer = new Writer();
    writer.number(this.schemas.Version);
    writer.number(this.#sequence + 1);
    this.#catalog.writeEvent(writer, type, value);
    return { frame: makeFrame(PACKETS.Message, writer.bytes), sequence: ++this.#sequence };
  }

  /** @param {number} id @param {Uint8Array} payload */
  #apply(id, payload) {
    if (id === PACKETS.SetClientId) this.welcome = parseJson(payload);
    else if (id === PACKETS.Texts) this.texts = new Map(Object.entries(parseJson(payload)));
    else if (id === PACKETS.Schemas) this.#readSchemas(parseJson(payload));
    else if (id === PACKETS.ViewRadius) [this.viewRadius] = readIntegers(payload, 1);
    else if (!this.#catalog) throw new Error("it comes before the schemas");
    else if (id === PACKETS.EntityUpdates) this.#readUpdates(new Reader(payload), this.#catalog);
    else if (id === PACKETS.Events) this.#readEvents(new Reader(payload), this.#catalog);
    else for (const [x, z] of this.#readTerrain(id, payload)) this.handlers.column?.(x, z);
  }

  /** @param {Schemas} schemas */
  #readSchemas(schemas) {
    this.#catalog = new Catalog(schemas);
    this.schemas = schemas;
    this.terrain.setTypes(schemas.Blocks, this.#catalog);
    this.handlers.schemas?.();
  }

  /** It skips a packet that it does not know, so that a newer server may add some. @param {number} id @param {Uint8Array} payload */
  #readTerrain(id, payload) {
    if (id === PACKETS.SetChunk) return this.terrain.setChunk(payload);
    if (id === PACKETS.UnloadChunk) return this.terrain.unload(payload);
    if (id === PACKETS.ServerSetBlock || id === PACKETS.ServerSetBlocks) return this.terrain.setBlocks(payload);
    if (id === PACKETS.ServerSetFluid || id === PACKETS.ServerSetFluids) return this.terrain.setFluids(payload);
    return [];
  }

  /** @param {Reader} reader @param {Catalog} catalog */
  #readEvents(reader, catalog) {
    reader.number(); // the tick
    for (let left = reader.count(); left > 0; left--) {
      const id = reader.below(ID_LIMIT);
      const { type, value } = State.readEvent(reader, catalog);
      const target = id === 0 ? undefined : this.#known(id);
      this.handlers.event?.(target, type, value);
    }
    reader.end();
  }

  /** @param {number} id */
  #known(id) {
    const entity = this.entities.get(id);
    if (!entity) throw new Error("it names an entity that the client does not have");
    return entity;
  }

  /** @param {Reader} reader @param {Catalog} catalog */
  #readUpdates(reader, catalog) {
    for (const [entity] of this.#touched) entity.newSpawn = false;
    this.#touched = [];
    this.tick = Number(reader.number());
    this.acknowledged = Number(reader.number());
    this.#remove(new Set(reader.rising(reader.count(), ID_LIMIT)));
    for (let left = reader.count(), rank = -1; left > 0; left--) {
      rank = reader.after(rank, this.#ranked.length);
      const entity = this.#ranked[rank];
      this.#update(entity, () => entity.state.readChange(reader, catalog));
    }
    this.#readFulls(reader, catalog);
    reader.end();

    for (const [entity, effectsBefore] of this.#touched) {
      if (entity.newSpawn && entity !== this.resources) this.handlers.spawned?.(entity);
      else this.handlers.changed?.(entity);
      if (this.handlers.effect) announceEffects(entity, effectsBefore, this.handlers.effect);
    }
    this.handlers.tick?.();
  }

  /** @param {Set<number>} ids */
  #remove(ids) {
    if (ids.size === 0) return;
    for (const id of ids) {
      const entity = this.#known(id);
      this.handlers.removed?.(entity);
      this.#size -= sizeOf(entity);
    }
    for (const id of ids) this.entities.delete(id);
    this.#ranked = this.#ranked.filter((entity) => !ids.has(entity.id));
    for (const entity of this.#ranked) entity.state.forget(ids);
  }

  /** @param {Reader} reader @param {Catalog} catalog */
  #readFulls(reader, catalog) {
    const count = this.#ranked.length;
    for (let left = reader.count(), id = -1; left > 0; left--) {
      id = reader.after(id, ID_LIMIT);
      const isNew = id === 0 ? this.#ranked[0] !== this.resources : !this.entities.has(id);
      if (isNew !== (reader.bits(1) === 1)) throw new Error("it is wrong about whether the client has an entity");
      const entity = id === 0 ? this.resources : (this.entities.get(id) ?? new Entity(id));
      if (isNew) {
        if (id !== 0) this.entities.set(id, entity);
        this.#ranked.push(entity);
        this.#size += sizeOf(entity);
      }
      this.#update(entity, () => {
        entity.state = State.readFull(reader, catalog);
      });
    }
    if (this.#ranked.length > count) this.#ranked.sort((a, b) => a.id - b.id);
  }

  /** @param {Entity} entity @param {() => void} read */
  #update(entity, read) {
    this.#touched.push([entity, this.handlers.effect ? entity.effects : []]);
    this.#size -= sizeOf(entity);
    read();
    this.#size += sizeOf(entity);
    if (this.#size > MAX_SIZE) throw new Error("it makes the entities in view too large");
  }
}

/** @type {(keyof Effect)[]} */
const EFFECT_STATE = ["Expires", "Duration", "Charges", "Stacks", "Suspended"];

/** @param {Entity} entity @param {Effect[]} before @param {NonNullable<Handlers["effect"]>} tell */
function announceEffects(entity, before, tell) {
  for (const now of entity.effects) {
    const place = before.findIndex((was) => was.Effect === now.Effect);
    const was = place < 0 ? undefined : before.splice(place, 1)[0];
    if (!was) tell(entity, now, "add");
    else if (EFFECT_STATE.some((key) => was[key] !== now[key])) tell(entity, now, "change");
    if (now.Cycles > 0 && now.Cycles !== was?.Cycles && !entity.newSpawn) tell(entity, now, "cycle");
  }
  for (const was of before) tell(entity, was, "remove");
}
