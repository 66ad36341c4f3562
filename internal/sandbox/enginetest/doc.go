// Package enginetest holds the tests that every sandbox engine must pass. They
// live apart from the sandbox so that its importers need not fetch wasmtime.
package enginetest
