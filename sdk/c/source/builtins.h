// ---- The host's types, which a mod uses without defining them

// A mod declares only those that it uses. The compiler keeps a function's static variable only if
// something calls the function, and the linker gathers these variables into one list.
#ifdef __wasm__
#undef MH_REGISTERS_
#undef MH_NOTE_USE_
#define MH_REGISTERS_ MH_INLINE_
#define MH_NOTE_USE_(registrar) static MhRegistrar_ mh_use_ __attribute__((used, section("mh_used"))) = registrar;

typedef void (*MhRegistrar_)(void);
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern MH_SHARED_ MhRegistrar_ __start_mh_used[], __stop_mh_used[];

MH_ON_LOAD_ void mh_register_used_(void) {
    for (MhRegistrar_ *registrar = __start_mh_used; registrar != __stop_mh_used; registrar++) {
        (*registrar)();
    }
}
#endif
