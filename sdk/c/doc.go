// Package c holds the tests of the C SDK, which is the one header modhost.h.
// That file is generated, partly from the folder source. See docs/c-mods.md.
package c
