// The part of wasmtime 44's C API that the shim uses. cgo cannot include a
// header from another Go module, so it is declared here. Check it against
// wasmtime-go's build/include when moving to another major version.
#include <stdbool.h>

#include "shim.h"

typedef union {
  int32_t i32;
  int64_t i64;
  uint8_t v128[16];
} raw_value;

typedef struct {
  size_t size;
  void **data;
} pointer_vec;

// wasmtime_func_t, wasmtime_memory_t and wasmtime_instance_t are plain values that fit in this.
typedef struct {
  uint64_t opaque[3];
} store_item;

typedef struct {
  uint8_t kind;
  store_item of;
} extern_item;

enum { EXTERN_FUNC = 0, KIND_I32 = 0, KIND_I64 = 1 };

typedef void *(*unchecked_callback)(void *env, void *caller, raw_value *values, size_t count);

void *wasm_config_new(void);
void wasmtime_config_max_wasm_stack_set(void *config, size_t bytes);
void *wasm_engine_new_with_config(void *config);

void *wasmtime_module_new(void *engine, const uint8_t *wasm, size_t size, void **module);
void *wasmtime_module_deserialize(void *engine, const uint8_t *bytes, size_t size, void **module);
void *wasmtime_module_serialize(void *module, shim_bytes *out);

void *wasmtime_store_new(void *engine, void *data, void (*finalizer)(void *));
void *wasmtime_store_context(void *store);
void wasmtime_store_delete(void *store);

void *wasm_valtype_new(uint8_t kind);
void wasm_valtype_vec_new_uninitialized(pointer_vec *out, size_t size);
void *wasm_functype_new(pointer_vec *params, pointer_vec *results);
void wasm_functype_delete(void *type);
void wasmtime_func_new_unchecked(void *context, const void *type, unchecked_callback callback, void *env,
                                 void (*finalizer)(void *), store_item *func);
void *wasmtime_func_call_unchecked(void *context, const store_item *func, raw_value *values, size_t count, void **trap);

void *wasmtime_instance_new(void *context, const void *module, const extern_item *imports, size_t count,
                            store_item *instance, void **trap);
bool wasmtime_instance_export_get(void *context, const store_item *instance, const char *name, size_t size,
                                  extern_item *item);
uint8_t *wasmtime_memory_data(const void *context, const store_item *memory);
size_t wasmtime_memory_data_size(const void *context, const store_item *memory);

void wasmtime_error_message(const void *error, shim_bytes *message);
void wasmtime_error_delete(void *error);
void wasm_trap_message(const void *trap, shim_bytes *message);
bool wasmtime_trap_code(const void *trap, uint8_t *code);
void wasm_trap_trace(const void *trap, pointer_vec *frames);
void wasm_trap_delete(void *trap);
uint32_t wasm_frame_func_index(const void *frame);
void wasm_frame_vec_delete(pointer_vec *frames);
