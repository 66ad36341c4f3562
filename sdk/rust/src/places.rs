//! From positions to blocks, and from blocks to columns.

use crate::Position;
use crate::builtin::{BlockPos, ColumnPos};

impl Position {
    /// The place that it is in.
    #[inline]
    pub fn block(self) -> BlockPos {
        let [x, y, z] = [self.x, self.y, self.z].map(|v| v.floor() as i32);
        BlockPos { x, y, z }
    }
}

impl BlockPos {
    /// The column that holds it. Unlike dividing, this is right west and north of the origin too.
    #[inline]
    pub const fn column(self) -> ColumnPos {
        let (x, z) = (self.x >> 5, self.z >> 5);
        ColumnPos { x, z }
    }
}

impl ColumnPos {
    /// How many blocks a column spans on X, and on Z.
    pub const WIDTH: i32 = 32;

    /// Its place with the least X and Z, at Y = 0.
    #[inline]
    pub const fn corner(self) -> BlockPos {
        let (x, z) = (self.x << 5, self.z << 5);
        BlockPos { x, y: 0, z }
    }
}
