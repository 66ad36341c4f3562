import { DeclareAsset, DeclareResidence, Header, Kind } from "./abi_gen";
import { Arena } from "./arena";
import * as host from "./modhost";
import { Outbox } from "./outbox";
import { Plain } from "./plain";
import { encode } from "./text";
import { Asset, assetOf, Ref } from "./values";

/** The order in which declarations are submitted. Each may refer to those before it. */
export enum Section {
  Type,
  Table,
  Asset,
  Filter,
  Bundle,
  Group,
  System,
}

/** A record, and those that attach to it. They wait until the host asks, so a mod can declare in any order. */
export class Declaration {
  @lazy private static all: Declaration[] = [];
  @lazy private static counts: StaticArray<u32> = new StaticArray<u32>(Section.System + 1);
  private static closed: bool = false;

  /** What the host calls it, counting from 1 in its section. */
  readonly number: u32;
  private readonly section: Section;
  private readonly records: usize[] = [];

  /** Only types and tables bring a number, which the transform chose. */
  constructor(section: Section, number: u32 = 0) {
    this.section = section;
    this.number = number ? number : Declaration.counts[section] + 1;
    Declaration.counts[section] = this.number;
    Declaration.all.push(this);
  }

  /** Adds a record of zeros, and returns its body to fill in. */
  add<Body>(kind: Kind, tail: usize = 0, tailSize: usize = 0): Body {
    if (Declaration.closed) {
      throw new Error(
        "systems, filters, bundles and assets cannot be declared while the mod runs; move the call to the top level of its file",
      );
    }
    const size = Outbox.recordSize<Body>(tailSize);
    const at = Arena.take(size);
    memory.fill(at, 0, size);
    this.records.push(at);
    const body = Outbox.begin<Body>(at, kind, tailSize);
    memory.copy(Outbox.tailOf<Body>(body), tail, tailSize);
    return body;
  }

  addNamed<Body>(kind: Kind, name: string): Body {
    const size = encode(name);
    return this.add<Body>(kind, Arena.take(size), size);
  }

  static submitAll(): void {
    // A Read column can be written, so its reads are not constant.
    new Declaration(Section.Asset).add<DeclareResidence>(Kind.DeclareResidence);
    Declaration.closed = true;
    const all = Declaration.all.sort((a, b) => (a.section !== b.section ? a.section - b.section : a.number - b.number));
    for (let i = 0; i < all.length; i++) {
      const records = all[i].records;
      for (let j = 0; j < records.length; j++) host.submit(records[j], changetype<Header>(records[j]).size);
    }
    all.length = 0;
  }
}

export function useAsset(kind: string, id: string): Asset {
  new Declaration(Section.Asset).addNamed<DeclareAsset>(Kind.DeclareAsset, id).kind = kind;
  return assetOf(id);
}

/** Declares that the mod uses an asset of the kind T, so that a missing one is a load error. */
export function assetNamed<T>(id: string): Ref<T> {
  return useAsset(Plain.nameOf<T>(), id);
}
