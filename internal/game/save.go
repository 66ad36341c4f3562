package game

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/save"
)

// Saves saves one world, through all of its reloads. Its methods may be called from any goroutine, but not
// between ticks: they take a betweenTicks that runs its function while no tick does, and is never kept long.
type Saves struct {
	game *Game
	// path is as the user gave it, and store is nil if it is "".
	path  string
	store *save.Store
	// busy is held from a capture until its parts have heard the outcome, and while a reload is swapped in.
	busy sync.Mutex

	// past is the header of the save that the world resumed, or nil.
	past  *header
	mods  map[string]ModRecord
	image ecs.Image
	// tables is what the save holds of them.
	tables []savedTable
}

// AtOnce is the betweenTicks of a world that nothing else is stepping.
func AtOnce(work func()) { work() }

// Saved tells of a save that has been written.
type Saved struct {
	Tick uint64
	// Pause is how long it held the tick, and Took how long it took in all.
	Pause, Took time.Duration
	// Bytes is the size of the world's save. It is 0 for a copy.
	Bytes int64
}

var errThrowaway = errors.New("this world has no save")

// Save writes the world to its save, in one transaction. After an error, the save is as it was.
func (s *Saves) Save(betweenTicks func(func())) (Saved, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	return s.save(betweenTicks)
}

func (s *Saves) save(betweenTicks func(func())) (Saved, error) {
	if s.store == nil {
		return Saved{}, errThrowaway
	}
	saved, err := s.write(betweenTicks, s.store.Commit, true)
	if err != nil {
		return saved, fmt.Errorf("%s: the world was not saved: %w; the last good save is untouched", s.path, err)
	}
	saved.Bytes = s.store.Bytes()
	return saved, nil
}

// Copy writes the whole world to a file, whether it has a save or not. [Options.StartFrom] goes on from one.
func (s *Saves) Copy(betweenTicks func(func()), file string) (Saved, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	return s.write(betweenTicks, func(writes []save.Write) error { return save.WriteCopy(file, s.store, writes) }, false)
}

// BackUp is [save.Store.BackUp].
func (s *Saves) BackUp(reason string) (path string, err error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	return s.backUp(reason, nil)
}

func (s *Saves) backUp(reason string, change func() bool) (path string, err error) {
	if path, err = s.store.BackUp(reason, change); err != nil {
		return "", fmt.Errorf("%s: the save cannot be backed up: %w", s.path, err)
	}
	return path, nil
}

func (s *Saves) write(betweenTicks func(func()), commit func([]save.Write) error, lasting bool) (saved Saved, err error) {
	began := time.Now()
	hold := func(work func()) {
		betweenTicks(func() {
			held := time.Now()
			work()
			saved.Pause += time.Since(held)
		})
	}
	var captures []save.Capture
	var writes []save.Write
	hold(func() {
		g := s.game
		// The next tick would start by delivering what is waiting, so doing it now changes nothing.
		_ = catchUpEarly.Apply(g, struct{}{}) // it never fails
		saved.Tick = g.World.Now()
		for _, part := range Parts() {
			c := part.Capture(g)
			captures, writes = append(captures, c), append(writes, save.Write{Part: part.Name, Incremental: part.Incremental, Values: c.Write})
		}
	})
	if captures == nil {
		return saved, errors.New("a panic has left it in the middle of a change")
	}
	err = commit(writes)
	hold(func() {
		for _, c := range captures {
			if c.Done != nil {
				c.Done(lasting && err == nil)
			}
		}
	})
	saved.Took = time.Since(began)
	return saved, err
}

// Resumed reports whether the world goes on from a save.
func (s *Saves) Resumed() bool { return s.past != nil }

// swapIn runs the swap of a reload while no save is under way. If the mods have changed, it first saves and backs up.
func (s *Saves) swapIn(next *Game, betweenTicks func(func()), swap func()) error {
	s.busy.Lock()
	defer s.busy.Unlock()
	loaded := next.describeMods()
	attempt := func() (done bool) {
		betweenTicks(swap)
		if done = !next.problems.Failed(); done {
			s.noteMods(loaded)
		}
		return done
	}
	if s.store == nil || len(describeModChanges(s.mods, loaded)) == 0 {
		attempt()
		return nil
	}
	if _, err := s.save(betweenTicks); err != nil {
		return err
	}
	_, err := s.backUp(save.Upgrade, attempt)
	return err
}

func (s *Saves) close() {
	if s.store != nil {
		s.busy.Lock()
		defer s.busy.Unlock()
		_ = s.store.Close() // what was committed is safe whatever this says
	}
}
