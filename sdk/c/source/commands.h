// ---- Commands. They land when the stage ends; one for an entity that has gone does nothing.

#define MH_COMMAND_(t, kind, body) mh_record_(t, kind, &(body), MH_SIZE_(__typeof__(body)), "", 0)

// Add, Put and Remove are laid out as Send is, with padding for its delay.
MH_INLINE_ __attribute__((always_inline)) void
mh_typed_(MhTick *t, uint32_t kind, MhEntity entity, uint32_t type, uint32_t delay, const void *value, size_t size) {
    MhRawSend body = {entity, type, delay};
    mh_record_(t, kind, &body, sizeof body, value, size);
}

MH_INLINE_ MhEntity mh_spawn_(MhTick *t, MhBundle bundle, bool load) {
    MhRawSpawn body = {bundle, load};
    MH_COMMAND_(t, MH_KIND_SPAWN_, body);
    return (MhEntity)t->next_spawn_++;
}

MH_INLINE_ MhEntity mh_clone_(MhTick *t, MhEntity source, bool load) {
    MhRawClone body = {source, load};
    MH_COMMAND_(t, MH_KIND_CLONE_, body);
    return (MhEntity)t->next_spawn_++;
}

/// Makes an entity with a bundle's components. The handle is provisional: it works at once in
/// commands and in entity fields, and is replaced when the spawn lands.
MH_INLINE_ MhEntity mh_spawn(MhTick *t, MhBundle bundle) {
    return mh_spawn_(t, bundle, false);
}

/// mh_spawn for an entity that comes back from storage: observers are told MH_REASON_LOAD.
MH_INLINE_ MhEntity mh_load(MhTick *t, MhBundle bundle) {
    return mh_spawn_(t, bundle, true);
}

/// Spawns a copy of those of an entity's components that this mod may write.
MH_INLINE_ MhEntity mh_clone(MhTick *t, MhEntity source) {
    return mh_clone_(t, source, false);
}

/// mh_clone, but observers are told MH_REASON_LOAD.
MH_INLINE_ MhEntity mh_load_clone(MhTick *t, MhEntity source) {
    return mh_clone_(t, source, true);
}

/// mh_spawn with the components, stats and tags of a prefab.
MH_INLINE_ MhEntity mh_spawn_prefab(MhTick *t, MhPrefabId prefab) {
    MhRawSpawnPrefab body = {prefab};
    MH_COMMAND_(t, MH_KIND_SPAWN_PREFAB_, body);
    return (MhEntity)t->next_spawn_++;
}

/// Removes an entity.
MH_INLINE_ void mh_despawn(MhTick *t, MhEntity entity) {
    MhRawDespawn body = {entity, false};
    MH_COMMAND_(t, MH_KIND_DESPAWN_, body);
}

/// mh_despawn for an entity that leaves for storage: observers are told MH_REASON_UNLOAD.
MH_INLINE_ void mh_unload(MhTick *t, MhEntity entity) {
    MhRawDespawn body = {entity, true};
    MH_COMMAND_(t, MH_KIND_DESPAWN_, body);
}

/// mh_add with the default that the owner of the component T gave it.
#define mh_add_default(t, entity, T) mh_typed_(t, MH_KIND_ADD_, entity, mh_component_((T *)0), 0, "", 0)

/// Takes the component T from an entity.
#define mh_remove(t, entity, T) mh_typed_(t, MH_KIND_REMOVE_, entity, mh_component_((T *)0), 0, "", 0)
