// ---- Vectors

/// Converts between structs of x, y and z, as in mh_vec3_as(MhVec3, position[i]).
#define mh_vec3_as(T, ...)                              \
    __extension__({                                     \
        __typeof__(__VA_ARGS__) mh_from_ = __VA_ARGS__; \
        (T){mh_from_.x, mh_from_.y, mh_from_.z};        \
    })

/// v + w.
MH_INLINE_ MhVec3 mh_vec3_add(MhVec3 v, MhVec3 w) {
    return (MhVec3){v.x + w.x, v.y + w.y, v.z + w.z};
}

/// v - w.
MH_INLINE_ MhVec3 mh_vec3_sub(MhVec3 v, MhVec3 w) {
    return (MhVec3){v.x - w.x, v.y - w.y, v.z - w.z};
}

/// v * factor.
MH_INLINE_ MhVec3 mh_vec3_scale(MhVec3 v, float factor) {
    return (MhVec3){v.x * factor, v.y * factor, v.z * factor};
}

/// The dot product.
MH_INLINE_ float mh_vec3_dot(MhVec3 v, MhVec3 w) {
    return v.x * w.x + v.y * w.y + v.z * w.z;
}

/// The cross product.
MH_INLINE_ MhVec3 mh_vec3_cross(MhVec3 v, MhVec3 w) {
    return (MhVec3){v.y * w.z - v.z * w.y, v.z * w.x - v.x * w.z, v.x * w.y - v.y * w.x};
}

/// The distance from the origin.
MH_INLINE_ float mh_vec3_length(MhVec3 v) {
    return __builtin_sqrtf(mh_vec3_dot(v, v));
}

/// v stretched or shrunk to a length. The zero vector stays zero.
MH_INLINE_ MhVec3 mh_vec3_with_length(MhVec3 v, float length) {
    float now = mh_vec3_length(v);
    return now == 0 ? (MhVec3){0, 0, 0} : mh_vec3_scale(v, length / now);
}

/// Adds velocity * factor to each of `rows` positions, with SIMD. It gives the same bits as the plain loop.
MH_INLINE_ void
mh_add_scaled(MhPosition *__restrict positions, const MhVelocity *__restrict velocities, uint32_t rows, float factor) {
    // The compiler vectorises a loop over floats well, and one over structs badly.
    float *to = (float *)positions;
    const float *by = (const float *)velocities;
#pragma clang loop interleave_count(4)
    for (uint32_t i = 0; i < 3 * rows; i++) {
        to[i] += by[i] * factor;
    }
}
