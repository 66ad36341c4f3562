package transfer

import (
	"context"
	"errors"
	"sync"

	"github.com/modhost/modhost/abi"
)

// turns is a lock for each player.
type turns struct{ held sync.Map }

// try returns how to end the turn, or if another has it, a channel that is closed when they do.
func (t *turns) try(id abi.PlayerID) (end func(), ended <-chan struct{}) {
	mine := make(chan struct{})
	if other, taken := t.held.LoadOrStore(id, mine); taken {
		return nil, other.(chan struct{})
	}
	return func() { t.held.Delete(id); close(mine) }, nil
}

func (t *turns) take(ctx context.Context, id abi.PlayerID) (end func(), err error) {
	for {
		end, ended := t.try(id)
		if end != nil {
			return end, nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return nil, errors.New("the player is busy moving")
		}
	}
}

func (t *turns) taken(id abi.PlayerID) bool {
	_, taken := t.held.Load(id)
	return taken
}

// await waits for the present turn to end, if there is one, or for ctx to.
func (t *turns) await(ctx context.Context, id abi.PlayerID) {
	if ended, taken := t.held.Load(id); taken {
		select {
		case <-ended.(chan struct{}):
		case <-ctx.Done():
		}
	}
}

// awaitAll waits for the turns that have begun to end, or for ctx to.
func (t *turns) awaitAll(ctx context.Context) {
	for id := range t.held.Range {
		t.await(ctx, id.(abi.PlayerID))
	}
}
