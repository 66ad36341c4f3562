//go:build cgo && unix

#include <dlfcn.h>
#include <stddef.h>

// The part of Lua 5.1's API that is used here: result, name, further parameters.
#define API(X) \
	X(void, luaL_openlibs) \
	X(int, luaL_loadstring, const char *) \
	X(int, luaL_error, const char *, ...) \
	X(ptrdiff_t, luaL_checkinteger, int) \
	X(double, luaL_checknumber, int) \
	X(void, lua_pushnumber, double) \
	X(void, lua_pushlightuserdata, void *) \
	X(void, lua_pushcclosure, int (*)(void *), int) \
	X(void, lua_getfield, int, const char *) \
	X(void, lua_setfield, int, const char *) \
	X(int, lua_pcall, int, int, int) \
	X(const char *, lua_tolstring, int, size_t *) \
	X(void, lua_close)

#define DECLARE(result, name, ...) static result (*name)(void *state, ##__VA_ARGS__);
#define FIND(result, name, ...) if (!(name = dlsym(library, #name))) return 0;

API(DECLARE)
static void *(*luaL_newstate)(void);

enum { GLOBALS = -10002 };

static void *library;

// LuaJIT can compile only into free addresses near its library. Opened before
// Go and the engines reserve theirs, it has them, as it would if it were linked.
__attribute__((constructor)) static void open_library(void) {
	library = dlopen("libluajit-5.1.so.2", RTLD_NOW);
	if (!library) library = dlopen("libluajit-5.1.2.dylib", RTLD_NOW);
}

int bridge_load(void) {
	if (!library) return 0;
	API(FIND)
	FIND(void *, luaL_newstate)
	return 1;
}

// The columns of the call in progress.
static float *positions, *velocities;
static size_t count;

static float *row(void *state, float *column) {
	size_t i = luaL_checkinteger(state, 1);
	if (i >= count) luaL_error(state, "no such entity");
	return column + 3 * i;
}

static int push(void *state, const float *v) {
	for (int axis = 0; axis < 3; axis++) lua_pushnumber(state, v[axis]);
	return 3;
}

static int get_position(void *state) { return push(state, row(state, positions)); }
static int get_velocity(void *state) { return push(state, row(state, velocities)); }

static int set_position(void *state) {
	float *v = row(state, positions);
	for (int axis = 0; axis < 3; axis++) v[axis] = luaL_checknumber(state, 2 + axis);
	return 0;
}

static void expose(void *state, const char *name, int (*function)(void *)) {
	lua_pushcclosure(state, function, 0);
	lua_setfield(state, GLOBALS, name);
}

static const char *message(void *state, int failed) { return failed ? lua_tolstring(state, -1, NULL) : NULL; }

void *bridge_new(void) { return luaL_newstate(); }
void bridge_close(void *state) { lua_close(state); }

const char *bridge_run(void *state, const char *script) {
	luaL_openlibs(state);
	expose(state, "get_position", get_position);
	expose(state, "get_velocity", get_velocity);
	expose(state, "set_position", set_position);
	return message(state, luaL_loadstring(state, script) || lua_pcall(state, 0, 0, 0));
}

const char *bridge_move(void *state, float *p, float *v, size_t n, float delta) {
	positions = p, velocities = v, count = n;
	lua_getfield(state, GLOBALS, "move");
	lua_pushnumber(state, n);
	lua_pushnumber(state, delta);
	lua_pushlightuserdata(state, p);
	lua_pushlightuserdata(state, v);
	int failed = lua_pcall(state, 4, 0, 0);
	positions = velocities = NULL, count = 0;
	return message(state, failed);
}
