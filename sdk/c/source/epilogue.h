// A mod's own types are declared whether or not it uses them.
#undef MH_REGISTERS_
#undef MH_NOTE_USE_
#define MH_REGISTERS_ MH_ON_LOAD_
#define MH_NOTE_USE_(registrar)
