// Package clients tests real mods with real clients, over sockets and on both engines.
package clients
