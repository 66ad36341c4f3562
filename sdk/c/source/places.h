// ---- Places

/// How many blocks a column of terrain spans on X, and on Z.
#define MH_COLUMN_WIDTH 32

MH_INLINE_ int32_t mh_floor_(float v) {
    if (v >= -0x1p31F && v < 0x1p31F) {
        return (int32_t)__builtin_floorf(v);
    }
    return v < 0 ? -0x7fffffff - 1 : 0x7fffffff;
}

/// The place that a position is in.
MH_INLINE_ MhBlockPos mh_block_at(MhPosition p) {
    return (MhBlockPos){mh_floor_(p.x), mh_floor_(p.y), mh_floor_(p.z)};
}

/// The column that holds a place. Unlike dividing, it is right west and north of the origin too.
MH_INLINE_ MhColumnPos mh_column_of(MhBlockPos at) {
    return (MhColumnPos){at.x >> 5, at.z >> 5};
}

/// A column's place with the least X and Z, at Y = 0.
MH_INLINE_ MhBlockPos mh_corner_of(MhColumnPos column) {
    return (MhBlockPos){column.x * MH_COLUMN_WIDTH, 0, column.z * MH_COLUMN_WIDTH};
}
