//go:build cgo && (((linux || darwin) && (amd64 || arm64)) || (windows && amd64)) && !android && !ios

#include <stdlib.h>
#include <string.h>

#if defined(__linux__)
#include <pthread.h>
#elif defined(__APPLE__)
#include <sys/resource.h>
#endif

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include "capi.h"

extern void modhostServe(uintptr_t handle, uint64_t *words);

struct shim_guest {
  void *store, *context;
  store_item enter, memory;
};

// This asks what Go asks when it starts a thread.
size_t shim_thread_stack(void) {
  size_t bytes = 2 << 20; // what Go links into a Windows program
#if defined(__linux__)
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
#elif defined(__APPLE__)
  struct rlimit limit;
  if (getrlimit(RLIMIT_STACK, &limit) == 0) bytes = limit.rlim_cur;
#endif
  return bytes;
}

#define DISABLE(feature)                                  \
  void wasmtime_config_wasm_##feature##_set(void *, bool); \
  wasmtime_config_wasm_##feature##_set(config, false)

// Left alone, glibc raises these as it sees large blocks, and then keeps up to 64 MiB for each thread that has compiled.
static void limit_free_memory(void) {
#if defined(__GLIBC__)
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}

void *shim_engine_new(size_t stack_bytes) {
  limit_free_memory();
  void *config = wasm_config_new();
  wasmtime_config_max_wasm_stack_set(config, stack_bytes);
  DISABLE(threads);
  DISABLE(tail_call);
  DISABLE(function_references);
  DISABLE(gc);
  DISABLE(relaxed_simd);
  DISABLE(multi_memory);
  DISABLE(memory64);
  DISABLE(wide_arithmetic);
  DISABLE(exceptions);
  return wasm_engine_new_with_config(config);
}

// failure consumes whichever of error and trap is set, and returns NULL if neither is.
static shim_failure *failure(void *error, void *trap) {
  if (!error && !trap) return NULL;
  shim_failure *f = calloc(1, sizeof *f);
  shim_bytes message;
  f->code = SHIM_NO_CODE;
  if (error) {
    wasmtime_error_message(error, &message);
    wasmtime_error_delete(error);
  } else {
    uint8_t code;
    pointer_vec frames;
    if (wasmtime_trap_code(trap, &code)) f->code = code;
    wasm_trap_trace(trap, &frames);
    for (; f->frame_count < frames.size && f->frame_count < SHIM_MAX_FRAMES; f->frame_count++)
      f->frames[f->frame_count] = wasm_frame_func_index(frames.data[f->frame_count]);
    wasm_frame_vec_delete(&frames);
    wasm_trap_message(trap, &message);
    wasm_trap_delete(trap);
  }
  f->message = memcpy(calloc(1, message.size + 1), message.data, message.size);
  wasm_byte_vec_delete(&message);
  return f;
}

void shim_failure_delete(shim_failure *f) {
  free(f->message);
  free(f);
}

void shim_release_free_memory(void) {
#if defined(__GLIBC__)
  malloc_trim(0);
#endif
}

shim_failure *shim_module_new(void *engine, const uint8_t *bytes, size_t size, int compiled, void **module) {
  return failure((compiled ? wasmtime_module_deserialize : wasmtime_module_new)(engine, bytes, size, module), NULL);
}

shim_failure *shim_module_serialize(void *module, shim_bytes *out) {
  return failure(wasmtime_module_serialize(module, out), NULL);
}

static void *serve(void *handle, void *caller, raw_value *values, size_t count) {
  uint64_t words[SHIM_HOST_WORDS];
  for (int i = 0; i < SHIM_HOST_WORDS; i++) words[i] = i == 1 ? (uint64_t)values[i].i64 : (uint32_t)values[i].i32;
  modhostServe((uintptr_t)handle, words);
  values[0].i64 = words[0];
  values[1].i64 = words[1];
  return NULL;
}

// host_types lists the import's parameters or results: all i32 but the second.
static pointer_vec host_types(size_t count) {
  pointer_vec types;
  wasm_valtype_vec_new_uninitialized(&types, count);
  for (size_t i = 0; i < count; i++) types.data[i] = wasm_valtype_new(i == 1 ? KIND_I64 : KIND_I32);
  return types;
}

static store_item exported(shim_guest *g, const store_item *instance, const char *name) {
  extern_item item;
  if (!wasmtime_instance_export_get(g->context, instance, name, strlen(name), &item)) abort(); // the rewrite adds both
  return item.of;
}

shim_failure *shim_guest_new(void *engine, void *module, uintptr_t handle, shim_guest **guest) {
  shim_guest *g = *guest = calloc(1, sizeof *g);
  g->store = wasmtime_store_new(engine, NULL, NULL);
  g->context = wasmtime_store_context(g->store);

  pointer_vec params = host_types(SHIM_HOST_WORDS), results = host_types(2);
  void *type = wasm_functype_new(&params, &results);
  extern_item host = {.kind = EXTERN_FUNC};
  wasmtime_func_new_unchecked(g->context, type, serve, (void *)handle, NULL, &host.of);
  wasm_functype_delete(type);

  store_item instance;
  void *trap = NULL;
  void *error = wasmtime_instance_new(g->context, module, &host, 1, &instance, &trap);
  if (!error && !trap) {
    g->enter = exported(g, &instance, "enter");
    g->memory = exported(g, &instance, "memory");
  }
  return failure(error, trap);
}

shim_results shim_guest_enter(shim_guest *g, uint64_t entry, uint64_t arg, uint64_t state) {
  raw_value values[3] = {{.i64 = entry}, {.i64 = arg}, {.i64 = state}};
  void *trap = NULL;
  void *error = wasmtime_func_call_unchecked(g->context, &g->enter, values, 3, &trap);
  return (shim_results){{(uint32_t)values[0].i32, values[1].i64, (uint32_t)values[2].i32}, failure(error, trap)};
}

shim_bytes shim_guest_memory(shim_guest *g) {
  return (shim_bytes){wasmtime_memory_data_size(g->context, &g->memory), wasmtime_memory_data(g->context, &g->memory)};
}

void shim_guest_delete(shim_guest *g) {
  wasmtime_store_delete(g->store);
  free(g);
}
