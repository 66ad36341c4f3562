// Package luajit runs a script on LuaJIT, with a C API for positions and
// velocities. It opens the library at run time, so it builds without it.
package luajit
