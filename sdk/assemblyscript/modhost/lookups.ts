// The parameters that let a system look beyond its rows.
import { Bounds, Found, Get, InBox, Kind, Nearest, Position, Use, Within } from "./abi_gen";
import { list, listEach, row, rowEach } from "./answers";
import { Batch } from "./batch";
import { Filter } from "./filter";
import { Outbox } from "./outbox";
import { Plain } from "./plain";
import { Lists, Slice, Sparse } from "./slice";
import { System } from "./system";
import { Entity } from "./values";

/** Reads the component T of any entity. What it returns are copies. */
@unmanaged
export class Lookup<T> {
  __declare(system: System): void {
    system.__access(Plain.number<T>(), Use.Lookup);
  }
  __fetch(): Lookup<T> {
    return changetype<Lookup<T>>(Batch.frame());
  }

  get(entity: Entity): T | null {
    Outbox.request<Get>(Kind.Get).type = Plain.number<T>();
    return row<Entity, T>(entity);
  }

  getEach(entities: Slice<Entity>): Sparse<T> {
    Outbox.request<Get>(Kind.Get).type = Plain.number<T>();
    return rowEach<Entity, T>(entities);
  }
}

/** Finds entities by where they were when the stage began. */
@unmanaged
export class Spatial {
  __declare(system: System): void {
    system.record.spatial = true;
  }
  __fetch(): Spatial {
    return changetype<Spatial>(Batch.frame());
  }

  /** Finds the entities within a distance of a point. */
  within(point: Fields<Position>, radius: f32, filter: Filter = Filter.ANY): Slice<Found> {
    requestWithin(radius, filter);
    return list<Position, Found>(point as Position);
  }

  withinEach(points: Slice<Position>, radius: f32, filter: Filter = Filter.ANY): Lists<Found> {
    requestWithin(radius, filter);
    return listEach<Position, Found>(points);
  }

  /** Finds up to limit entities, nearest first. An entity at the point itself counts. */
  nearest(point: Fields<Position>, limit: u32, radius: f32, filter: Filter = Filter.ANY): Slice<Found> {
    requestNearest(limit, radius, filter);
    return list<Position, Found>(point as Position);
  }

  nearestEach(points: Slice<Position>, limit: u32, radius: f32, filter: Filter = Filter.ANY): Lists<Found> {
    requestNearest(limit, radius, filter);
    return listEach<Position, Found>(points);
  }

  /** Finds the entities inside a box, edges included. */
  inBox(box: Bounds, filter: Filter = Filter.ANY): Slice<Found> {
    Outbox.request<InBox>(Kind.InBox).filter = filter.number;
    return list<Bounds, Found>(box);
  }

  inBoxEach(boxes: Slice<Bounds>, filter: Filter = Filter.ANY): Lists<Found> {
    Outbox.request<InBox>(Kind.InBox).filter = filter.number;
    return listEach<Bounds, Found>(boxes);
  }
}

function requestWithin(radius: f32, filter: Filter): void {
  const request = Outbox.request<Within>(Kind.Within);
  request.filter = filter.number;
  request.radius = radius;
}

function requestNearest(limit: u32, radius: f32, filter: Filter): void {
  const request = Outbox.request<Nearest>(Kind.Nearest);
  request.filter = filter.number;
  request.limit = limit;
  request.radius = radius;
}
