// Package integration tests package host with real Wasm on both engines. The
// tests live apart so that embedders, who import host, never download wasmtime.
package integration
