// A thin layer over wasmtime's C API. wasmtime-go's own calls look up types and
// box every value; these use the unchecked calls, and cross from Go once.
#include <stddef.h>
#include <stdint.h>

enum { SHIM_HOST_WORDS = 9, SHIM_MAX_FRAMES = 32, SHIM_NO_CODE = -1 };

// Why something failed. The caller deletes it.
typedef struct {
  char *message;
  int code; // a wasmtime trap code, or SHIM_NO_CODE
  size_t frame_count;
  uint32_t frames[SHIM_MAX_FRAMES];
} shim_failure;

typedef struct {
  size_t size;
  uint8_t *data;
} shim_bytes;

typedef struct shim_guest shim_guest;

// The results of entering a guest. They are returned by value, so that no Go pointer crosses.
typedef struct {
  uint64_t words[3];
  shim_failure *failure;
} shim_results;

size_t shim_thread_stack(void);
void *shim_engine_new(size_t stack_bytes);
void shim_release_free_memory(void);
shim_failure *shim_module_new(void *engine, const uint8_t *bytes, size_t size, int compiled, void **module);
shim_failure *shim_module_serialize(void *module, shim_bytes *out);
shim_failure *shim_guest_new(void *engine, void *module, uintptr_t handle, shim_guest **guest);
shim_results shim_guest_enter(shim_guest *guest, uint64_t entry, uint64_t arg, uint64_t state);
shim_bytes shim_guest_memory(shim_guest *guest);
void shim_guest_delete(shim_guest *guest);
void shim_failure_delete(shim_failure *failure);

void wasmtime_module_delete(void *module);
void wasm_byte_vec_delete(shim_bytes *bytes);
