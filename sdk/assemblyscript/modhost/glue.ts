import {
  Audience,
  DeclareDefault,
  DeclareDiscard,
  DeclareField,
  DeclareFolder,
  DeclareHandling,
  DeclareKey,
  DeclareList,
  DeclareRename,
  DeclareTable,
  DeclareType,
  DeclareWire,
  FieldKind,
  Kind,
  Role,
  Secrecy,
} from "./abi_gen";
import { Arena } from "./arena";
import { Declaration, Section } from "./declare";
import { ModhostPacking } from "./packing";
import { Plain } from "./plain";
import { view } from "./slice";
import { writeText } from "./text";

/** What the transform's code calls. It is global, because that code stands in the mod's own files. */
@global
export class ModhostGlue {
  @inline static take(size: usize): usize {
    return Arena.take(size);
  }

  @inline static zero(at: usize, size: usize): void {
    memory.fill(at, 0, size);
  }

  @inline static copy(to: usize, from: usize, size: usize): void {
    memory.copy(to, from, size);
  }

  @inline static slice(data: usize, length: i32): usize {
    return view(data, length);
  }

  @inline static enumByte(value: i32): u8 {
    assert(u32(value) <= u32(u8.MAX_VALUE), "an enum field holds 0 to 255; use an i32 field for other values");
    return u8(value);
  }

  static readText(field: usize, capacity: usize): string {
    return String.UTF8.decodeUnsafe(field, capacity, true);
  }

  static writeText(field: usize, capacity: usize, text: string): void {
    writeText(field, capacity, text);
  }

  @inline static declareType<T>(defaults: T, name: string, role: Role, readOnly: bool, cancellable: bool): Schema {
    const schema = new Schema(
      new Declaration(Section.Type, Plain.number<T>()),
      changetype<usize>(defaults),
      Plain.size<T>(),
    );
    schema.begin(name, role, readOnly, cancellable);
    return schema;
  }

  /** The table's default row has just been packed. */
  static declareTable(number: u32, name: string, size: u32, readOnly: bool): Schema {
    const declaration = new Declaration(Section.Table, number);
    const record = declaration.addNamed<DeclareTable>(Kind.DeclareTable, name);
    record.size = size;
    record.readOnly = readOnly;
    const schema = new Schema(declaration, ModhostPacking.start, size);
    schema.finish();
    ModhostPacking.size = 0;
    return schema;
  }
}

class Schema {
  constructor(
    private readonly declaration: Declaration,
    private readonly defaults: usize,
    private readonly size: usize,
  ) {}

  begin(name: string, role: Role, readOnly: bool, cancellable: bool): void {
    const record = this.declaration.addNamed<DeclareType>(Kind.DeclareType, name);
    record.size = u32(this.size);
    record.role = role;
    record.readOnly = readOnly;
    record.cancellable = cancellable;
  }

  field(name: string, offset: u32, count: u32, kind: FieldKind, assetKind: string): void {
    const record = this.declaration.addNamed<DeclareField>(Kind.DeclareField, name);
    record.offset = offset;
    record.count = count;
    record.kind = kind;
    record.assetKind = assetKind;
  }

  list(name: string, offset: u32, size: u32): void {
    const record = this.declaration.addNamed<DeclareList>(Kind.DeclareList, name);
    record.offset = offset;
    record.size = size;
  }

  key(size: u32): void {
    this.declaration.add<DeclareKey>(Kind.DeclareKey).size = size;
  }

  finish(): void {
    this.declaration.add<DeclareDefault>(Kind.DeclareDefault, this.defaults, this.size);
  }

  rename(former: string, present: string): void {
    this.declaration.addNamed<DeclareRename>(Kind.DeclareRename, present).former = former;
  }

  discard(former: string): void {
    this.declaration.addNamed<DeclareDiscard>(Kind.DeclareDiscard, former);
  }

  handling(audience: Audience, fromClients: bool, unsaved: bool): void {
    const record = this.declaration.add<DeclareHandling>(Kind.DeclareHandling);
    record.audience = audience;
    record.fromClients = fromClients;
    record.unsaved = unsaved;
  }

  wire(field: string, precision: f64, secrecy: Secrecy): void {
    const record = this.declaration.addNamed<DeclareWire>(Kind.DeclareWire, field);
    record.precision = precision;
    record.secrecy = secrecy;
  }

  folder(path: string): void {
    this.declaration.addNamed<DeclareFolder>(Kind.DeclareFolder, path);
  }
}
