// Package transfer moves players and events between worlds, in one process or many, by one protocol over a
// [Backbone]. docs/cluster.md describes it, with what a crash at each step leads to.
//
// Each player has one record, which says which world owns them. A read of it may be stale, so a world believes a read
// only where it can never stop being true: that the player has moved on, because epochs only rise. That a player is
// its own, it learns only from a compare-and-set that succeeds. [Courier.settle] makes every such decision.
package transfer

import (
	"context"
	"errors"
)

// Backbone is what worlds share: values that change by compare-and-set, and a way to call each other.
// Keys and addresses are words of letters, digits, - and _, joined by dots. It is safe for concurrent use.
type Backbone interface {
	// Read returns a value and its revision, which is 0 if there is none. Either may be stale.
	Read(ctx context.Context, key string) (value []byte, revision uint64, err error)
	// Swap durably stores a value if the key is at this revision, and returns one that the key has never had. After
	// [ErrConflict] or [ErrUnreachable], nothing was stored. After any other error it may have been, or may be yet.
	Swap(ctx context.Context, key string, revision uint64, value []byte) (uint64, error)
	// Keys lists those that start with a word.
	Keys(ctx context.Context, word string) ([]string, error)

	// Serve has handle answer the calls to an address, many at once, until stop is called.
	Serve(address string, handle func(request []byte) []byte) (stop func(), err error)
	// Call delivers a request at most once.
	Call(ctx context.Context, address string, request []byte) ([]byte, error)
}

// Why a [Backbone] has done nothing.
var (
	ErrConflict    = errors.New("another write came first")
	ErrUnreachable = errors.New("the broker cannot be reached")
)
