// @ts-nocheck: the transform adds the members that begin with two underscores.
// The parameters through which a system reads and writes a table.
import { CountRows, DeclareTableAccess, GetRows, Kind, PutRow, ScanRows } from "./abi_gen";
import { list, NO_KEY, rowOrZero } from "./answers";
import { Batch } from "./batch";
import * as host from "./modhost";
import { Outbox } from "./outbox";
import { ModhostPacking } from "./packing";
import { System } from "./system";

function numberOf<T>(): u32 {
  if (!isDefined(changetype<T>(0).__table)) ERROR("this class needs the decorator @table");
  return changetype<T>(0).__table();
}

function declareAccess<T>(system: System, write: bool, batch: bool): void {
  const access = system.__add<DeclareTableAccess>(Kind.DeclareTableAccess);
  access.table = numberOf<T>();
  access.write = write;
  access.batch = batch;
}

/** Asks the latest request, and returns where its answer ends. */
function askPacked(): usize {
  const words = list<u64, u64>(NO_KEY);
  ModhostPacking.unread = words.dataStart;
  return words.dataStart + usize(words.length) * sizeof<u64>();
}

// An unmanaged class cannot override a method, so the parameters share these two and not one another.

/** Where a key is wanted, only its `@key` fields count. */
@unmanaged
class TableReader<T> {
  /** Returns a copy of the row with this key, if there is one. It lasts until the batch ends. */
  get(key: Fields<T>): T | null {
    return this.getEach([key as T])[0];
  }

  /** Is get for many keys in one call. */
  getEach(keys: T[]): Array<T | null> {
    ModhostPacking.size = 0;
    for (let i = 0; i < keys.length; i++) keys[i].__packKey();
    const request = Outbox.request<GetRows>(Kind.GetRows);
    request.table = numberOf<T>();
    request.keys = u32(ModhostPacking.start);
    request.keyBytes = u32(ModhostPacking.size);
    askPacked();
    const rows = new Array<T | null>(keys.length);
    for (let i = 0; i < keys.length; i++) {
      if (load<u64>(ModhostPacking.take(sizeof<u64>())) === 0) continue;
      const row = instantiate<T>();
      row.__copyKey(keys[i]);
      row.__unpackRow();
      rows[i] = row;
    }
    return rows;
  }

  /** How many rows there are. */
  get size(): i32 {
    Outbox.request<CountRows>(Kind.CountRows).table = numberOf<T>();
    return rowOrZero<u64, i32>(NO_KEY);
  }

  /** Starts a walk over the whole table, in the order of its keys. */
  scan(): Scan<T> {
    return new Scan<T>();
  }
}

@unmanaged
class TableWriter<T> extends TableReader<T> {
  /** Adds or replaces a row. */
  put(row: Fields<T>): void {
    startWrite<T>(row as T);
    (row as T).__packRow();
    finishWrite(Kind.PutRow, numberOf<T>());
  }

  /** Removes the row with this key, if there is one. */
  delete(key: Fields<T>): void {
    startWrite<T>(key as T);
    finishWrite(Kind.DeleteRow, numberOf<T>());
  }
}

/** Reads a table. T is a class with `@table`. */
@unmanaged
export class ReadTable<T> extends TableReader<T> {
  __declare(system: System): void {
    declareAccess<T>(system, false, false);
  }
  __fetch(): ReadTable<T> {
    return changetype<ReadTable<T>>(Batch.frame());
  }
}

/** Reads and changes a table. That makes the system serial, so that it sees its own changes, and no update is lost. */
@unmanaged
export class WriteTable<T> extends TableWriter<T> {
  __declare(system: System): void {
    declareAccess<T>(system, true, false);
  }
  __fetch(): WriteTable<T> {
    return changetype<WriteTable<T>>(Batch.frame());
  }
}

/**
 * A WriteTable for a system on the tick that should keep its batches. It sees the table as it stood
 * when its stage began, so if it changes one row twice, the second change undoes the first.
 */
@unmanaged
export class BatchWriteTable<T> extends TableWriter<T> {
  __declare(system: System): void {
    declareAccess<T>(system, true, true);
  }
  __fetch(): BatchWriteTable<T> {
    return changetype<BatchWriteTable<T>>(Batch.frame());
  }
}

/** Leaves room for the start of a PutRow or a DeleteRow, which are laid out alike. */
function startWrite<T>(row: T): void {
  ModhostPacking.size = 0;
  ModhostPacking.room(Outbox.recordSize<PutRow>(0));
  row.__packKey();
}

function finishWrite(kind: Kind, table: u32): void {
  const size = ModhostPacking.size - Outbox.recordSize<PutRow>(0);
  if (size <= 32 << 10) {
    const command = Outbox.append<PutRow>(kind, size);
    command.table = table;
    memory.copy(Outbox.tailOf<PutRow>(command), ModhostPacking.start + Outbox.recordSize<PutRow>(0), size);
  } else {
    Outbox.submit();
    Outbox.begin<PutRow>(ModhostPacking.start, kind, size).table = table;
    host.submit(ModhostPacking.start, ModhostPacking.size);
  }
}

/** A walk over some of a table's rows. Its methods narrow it, and chain. */
export class Scan<T> {
  private like: T | null = null;
  private start: T | null = null;
  private readonly request: ScanRows = new ScanRows();

  constructor() {
    this.request.table = numberOf<T>();
    this.request.limit = u32.MAX_VALUE;
  }

  /** Keeps the rows whose keys have the same first fields as key. */
  prefix(key: Fields<T>, fields: u32): Scan<T> {
    this.like = fields > 0 ? (key as T) : null;
    this.request.fields = fields;
    this.request.startsWith = false;
    return this;
  }

  /** Keeps the rows whose keys are like key, except that their last field, a string, may go on. */
  startsWith(key: Fields<T>): Scan<T> {
    this.like = key as T;
    this.request.startsWith = true;
    return this;
  }

  /** Starts with the row that follows key, which need not be in the table. */
  after(key: Fields<T>): Scan<T> {
    this.start = key as T;
    this.request.after = true;
    return this;
  }

  /** Walks from the greatest key down. */
  reverse(): Scan<T> {
    this.request.reverse = true;
    return this;
  }

  /** Stops after this many rows. */
  limit(rows: u32): Scan<T> {
    this.request.limit = rows;
    return this;
  }

  /** Returns copies of the rows, which last until the batch ends. */
  rows(): T[] {
    const like = this.like;
    const start = this.start;
    ModhostPacking.size = 0;
    if (like) like.__packKey();
    if (start) start.__packKey();
    this.request.keys = u32(ModhostPacking.start);
    this.request.keyBytes = u32(ModhostPacking.size);
    this.request.__copyTo(changetype<usize>(Outbox.request<ScanRows>(Kind.ScanRows)));
    const rows: T[] = [];
    for (const end = askPacked(); ModhostPacking.unread < end; ) {
      const row = instantiate<T>();
      row.__unpackKey();
      row.__unpackRow();
      rows.push(row);
    }
    return rows;
  }
}
