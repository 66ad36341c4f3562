import { BlockPos, ColumnPos, Position } from "./abi_gen";

/** How many blocks a column of terrain spans on X, and on Z. */
export const COLUMN_WIDTH: i32 = 32;

/** Returns the place that a position is in. */
export function blockAt(p: Position): BlockPos {
  return { x: i32(floor<f32>(p.x)), y: i32(floor<f32>(p.y)), z: i32(floor<f32>(p.z)) };
}

/** Returns the column that holds a place. Unlike dividing, it is right west and north of the origin too. */
export function columnOf(at: BlockPos): ColumnPos {
  return { x: at.x >> 5, z: at.z >> 5 };
}

/** Returns a column's place with the least X and Z, at Y = 0. */
export function cornerOf(column: ColumnPos): BlockPos {
  return { x: column.x * COLUMN_WIDTH, y: 0, z: column.z * COLUMN_WIDTH };
}
