import {
  Add,
  BatchEntities,
  Clone,
  Count,
  Despawn,
  Kind,
  Matches,
  Next,
  PrefabID,
  Put,
  ReadAsset,
  Remove,
  Select,
  Send,
  Show,
  Showing,
  Spawn,
  SpawnPrefab,
  Tell,
} from "./abi_gen";
import { list, NO_KEY, row, rowEach, rowOrZero, whether, whetherEach } from "./answers";
import { Batch } from "./batch";
import { Bundle } from "./bundle";
import { Filter } from "./filter";
import { Outbox } from "./outbox";
import { Plain } from "./plain";
import { mix, Random } from "./random";
import { Slice, Sparse } from "./slice";
import { System } from "./system";
import { TickRecords } from "./tick_gen";
import { Entity, NOBODY, Ref } from "./values";

/** A system's access to the world. Commands land when the stage ends; one for an entity that has gone does nothing. */
@unmanaged
export class Tick extends TickRecords {
  __declare(_system: System): void {}
  __fetch(): Tick {
    return changetype<Tick>(Batch.frame());
  }

  /** The number of the tick in progress. */
  @inline get number(): u64 {
    return Batch.frame().tick;
  }

  /** Seconds between two runs of the system. */
  @inline get delta(): f32 {
    return Batch.frame().delta;
  }

  /** The length of each column in this batch. */
  @inline get rows(): i32 {
    return Batch.frame().rows;
  }

  /** The entity of each row. The first use in a batch is a call to the host. */
  @inline get entities(): Slice<Entity> {
    if (!Batch.entities) fetchEntities();
    return changetype<Slice<Entity>>(Batch.entities);
  }

  /** Skips the batches after this one, until the system next runs. What was done is kept. */
  stop(): void {
    Batch.next = Next.Stop;
  }

  /**
   * Converts seconds to ticks as effects do: to the nearest millisecond, but at least one if they
   * are positive, and then up to whole ticks. It gives at most u32.MAX_VALUE.
   */
  ticks(seconds: f64): u32 {
    if (!(seconds > 0)) return 0;
    const rate = Math.round(Math.max(System.all[Batch.frame().system - 1].record.every, 1) / this.delta);
    const milliseconds = Math.max(Math.round(seconds * 1000), 1);
    return u32(Math.min(Math.ceil((milliseconds * rate) / 1000), u32.MAX_VALUE));
  }

  /** Starts an entity's stream, or the system's own. Asking again starts the same stream again. */
  random(entity: Entity = NOBODY): Random {
    const random = new Random();
    random.state = Batch.frame().seed ^ mix(entity);
    return random;
  }

  /** Starts the stream of the event in a row, which differs even between events for one entity. */
  eventRandom(row: i32): Random {
    return this.random(u64(Batch.frame().firstRow) + u64(row) + 1);
  }

  /** Makes an entity. Its handle is provisional: it works at once in commands and in entity fields. */
  @inline spawn(bundle: Bundle | null = null): Entity {
    return spawn(Bundle.numberOf(bundle), false);
  }

  /** Like spawn, for an entity that comes back from storage: observers are told Load. */
  @inline load(bundle: Bundle | null = null): Entity {
    return spawn(Bundle.numberOf(bundle), true);
  }

  /** Spawns a copy of those of the source's components that this mod may write. */
  clone(source: Entity): Entity {
    return clone(source, false);
  }

  /** Like clone, but observers are told Load. */
  loadClone(source: Entity): Entity {
    return clone(source, true);
  }

  /** Spawns the components, stats and tags of a prefab. */
  spawnPrefab(prefab: PrefabID): Entity {
    Outbox.append<SpawnPrefab>(Kind.SpawnPrefab).prefab = prefab;
    return Batch.nextSpawn++;
  }

  despawn(entity: Entity): void {
    despawn(entity, false);
  }

  /** Like despawn, for an entity that leaves for storage: observers are told Unload. */
  unload(entity: Entity): void {
    despawn(entity, true);
  }

  /** Gives an entity a component, unless it has one of that type. */
  add<T>(entity: Entity, component: Fields<T>): void {
    Plain.write(change<Add, T>(Kind.Add, entity, Plain.size<T>()), component);
  }

  /** Like add, with the default that the component's owner gave it. */
  addDefault<T>(entity: Entity): void {
    change<Add, T>(Kind.Add, entity, 0);
  }

  /** Gives an entity a component, or replaces its value. */
  put<T>(entity: Entity, component: Fields<T>): void {
    Plain.write(change<Put, T>(Kind.Put, entity, Plain.size<T>()), component);
  }

  remove<T>(entity: Entity): void {
    change<Remove, T>(Kind.Remove, entity, 0);
  }

  /** Sends an event to an entity, or with NOBODY to the world. It is handled when this stage's commands have landed. */
  send<E>(to: Entity, event: Fields<E>): void {
    this.sendAfter<E>(0, to, event);
  }

  /** Like send, that many ticks from now. */
  sendAfter<E>(ticks: u32, to: Entity, event: Fields<E>): void {
    const command = Outbox.append<Send>(Kind.Send, Plain.size<E>());
    command.entity = to;
    command.type = Plain.number<E>();
    command.delay = ticks;
    Plain.write(Outbox.tailOf<Send>(command), event);
  }

  /** Sends an event to one player's client, and to no handler. It is about an entity that they see, or NOBODY. */
  tell<E>(player: Entity, about: Entity, event: Fields<E>): void {
    const command = Outbox.append<Tell>(Kind.Tell, Plain.size<E>());
    command.player = player;
    command.entity = about;
    command.type = Plain.sentNumber<E>();
    Plain.write(Outbox.tailOf<Tell>(command), event);
  }

  /** Makes one player see this value of an entity's component, until showTruth. */
  show<T>(player: Entity, entity: Entity, component: Fields<T>): void {
    Plain.write(show<T>(player, entity, Showing.Value, Plain.size<T>()), component);
  }

  /** Makes one player see an entity without a component, until showTruth. */
  hide<T>(player: Entity, entity: Entity): void {
    show<T>(player, entity, Showing.Nothing, 0);
  }

  /** Undoes show and hide. */
  showTruth<T>(player: Entity, entity: Entity): void {
    show<T>(player, entity, Showing.Truth, 0);
  }

  /** Tells whether an entity is still in the world. whyGone tells more. */
  exists(entity: Entity): bool {
    return this.matches(entity, Filter.ANY);
  }

  /** Tells whether an entity exists and matches a filter. */
  matches(entity: Entity, filter: Filter): bool {
    Outbox.request<Matches>(Kind.Matches).filter = filter.number;
    return whether<Entity>(entity);
  }

  matchesEach(entities: Slice<Entity>, filter: Filter): Slice<bool> {
    Outbox.request<Matches>(Kind.Matches).filter = filter.number;
    return whetherEach<Entity>(entities);
  }

  /** Counts the entities that matched a filter when the stage began. */
  count(filter: Filter): i32 {
    Outbox.request<Count>(Kind.Count).filter = filter.number;
    return rowOrZero<u64, i32>(NO_KEY);
  }

  /** Lists the entities that matched a filter when the stage began. */
  select(filter: Filter): Slice<Entity> {
    Outbox.request<Select>(Kind.Select).filter = filter.number;
    return list<u64, Entity>(NO_KEY);
  }

  /** Returns an asset's value, or null if there is no such asset. */
  readAsset<T>(asset: Ref<T>): T | null {
    Outbox.request<ReadAsset>(Kind.ReadAsset).type = Plain.number<T>();
    return row<u64, T>(asset);
  }

  readAssetEach<T>(assets: Slice<Ref<T>>): Sparse<T> {
    Outbox.request<ReadAsset>(Kind.ReadAsset).type = Plain.number<T>();
    return rowEach<u64, T>(assets);
  }
}

function fetchEntities(): void {
  Outbox.request<BatchEntities>(Kind.BatchEntities);
  Batch.entities = changetype<usize>(list<u64, Entity>(NO_KEY));
}

function spawn(bundle: u32, load: bool): Entity {
  const command = Outbox.append<Spawn>(Kind.Spawn);
  command.bundle = bundle;
  command.load = load;
  return Batch.nextSpawn++;
}

function clone(source: Entity, load: bool): Entity {
  const command = Outbox.append<Clone>(Kind.Clone);
  command.source = source;
  command.load = load;
  return Batch.nextSpawn++;
}

function despawn(entity: Entity, unload: bool): void {
  const command = Outbox.append<Despawn>(Kind.Despawn);
  command.entity = entity;
  command.unload = unload;
}

/** Appends an Add, Put or Remove of the component T, and returns the address of its tail. */
function change<Body extends Put, T>(kind: Kind, entity: Entity, tail: usize): usize {
  const command = Outbox.append<Body>(kind, tail);
  command.entity = entity;
  command.type = Plain.number<T>();
  return Outbox.tailOf<Body>(command);
}

/** Appends a Show of the component T, and returns the address of its tail. */
function show<T>(player: Entity, entity: Entity, showing: Showing, tail: usize): usize {
  const command = Outbox.append<Show>(Kind.Show, tail);
  command.player = player;
  command.entity = entity;
  command.type = Plain.sentNumber<T>();
  command.showing = showing;
  return Outbox.tailOf<Show>(command);
}
