// The modhost SDK. A mod declares its types with decorators and its systems at the top level of a file.
import "./glue";

export { Bundle } from "./bundle";
export { MaybeRead, MaybeWrite, Read, ReadResource, Write, WriteResource } from "./columns";
export { assetNamed } from "./declare";
export { condition, handler, observer, system } from "./declarers";
export { Filter, has, lacks } from "./filter";
export { given } from "./given";
export { log } from "./log";
export { Lookup, Spatial } from "./lookups";
export { blockAt, COLUMN_WIDTH, columnOf, cornerOf } from "./places";
export * from "./public_gen";
export { Random } from "./random";
export { addScaled, scale } from "./simd";
export { Lists, Slice, Sparse } from "./slice";
export { Checks, Events, NoParameters, Observed, Outcomes, OwnOutcomes } from "./subjects";
export { System, SystemGroup, systemGroup } from "./system";
export { BatchWriteTable, ReadTable, Scan, WriteTable } from "./tables";
export { Tick } from "./tick";
export { Asset, assetOf, copyOf, Entity, NOBODY, Ref, textOf, Vec3, vec3 } from "./values";
