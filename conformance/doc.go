// Package conformance holds the mod of docs/sdk-conformance.md, a folder for each
// language, and the tests that build each one and run the suite on it.
package conformance
