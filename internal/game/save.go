package game

import (
	"errors"
	"fmt"
	"slices"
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

// ErrThrowaway is why a world with no save cannot be saved.
var ErrThrowaway = errors.New("this world has no save")

// Save writes the world to its save, in one transaction. After an error, the save is as it was.
func (s *Saves) Save(betweenTicks func(func())) (Saved, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	return s.save(betweenTicks)
}

func (s *Saves) save(betweenTicks func(func())) (Saved, error) {
	if s.store == nil {
		return Saved{}, ErrThrowaway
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
		_ = catchUp.Apply(g, struct{}{}) // it never fails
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

// openSave comes before the world is made, as the save decides its seed.
func (g *Game) openSave() (err error) {
	s := &Saves{game: g, mods: map[string]ModRecord{}}
	switch g.Saves = s; {
	case g.options.Save != "":
		s.path = g.options.Save
		s.store, err = save.Open(s.path)
	case g.options.StartFrom != "":
		s.path = g.options.StartFrom
		s.store, err = save.OpenCopy(s.path)
	default:
		return nil
	}
	if err == nil && s.store.Version > 0 {
		s.past, err = readHeader(s.store.Contents, s.store.Reader)
	}
	if err != nil || s.past == nil {
		return Refusal(s.path, err)
	}
	if seed := g.options.Seed; seed != 0 && seed != s.past.Seed {
		return fmt.Errorf("%s: this world has the seed %d, not %d; leave the seed out to go on with it, or save a new world elsewhere", s.path, s.past.Seed, seed)
	}
	g.options.Seed = s.past.Seed
	return nil
}

// Refusal says which save an error is about, and what to do. It returns nil for nil.
func Refusal(path string, err error) error {
	advice := ""
	switch {
	case err == nil:
		return nil
	case errors.Is(err, save.ErrDamaged):
		advice = "; it is left as it is, and `modhost world restore` brings back a backup"
	case errors.Is(err, save.ErrNewer):
		advice = "; upgrade modhost, or bring back a backup with `modhost world restore`"
	case errors.Is(err, save.ErrInUse):
		advice = "; stop that one first, or save elsewhere"
	}
	return fmt.Errorf("%s: %w%s", path, err, advice)
}

// resume starts the effects and the terrain, and loads the save if there is one.
func (g *Game) resume() error {
	s := g.Saves
	s.noteMods(g.describeMods())
	if s.past == nil {
		if err := g.start(); err != nil || s.store == nil {
			return err
		}
	}
	for _, part := range Parts() {
		if err := part.Load(g, s.store.Reader(part.Name)); err != nil || g.problems.Failed() {
			return Refusal(s.path, inPart(part, err))
		}
	}
	if len(g.Migrations) == 0 {
		return nil
	}
	_, err := s.backUp(save.Upgrade, nil)
	return err
}

// inPart treats a value that a part cannot read as damage.
func inPart(part Part, err error) error {
	if err == nil || errors.Is(err, save.ErrDamaged) || errors.Is(err, save.ErrNewer) {
		return err
	}
	return save.Damaged("in its part %q: %w", part.Name, err)
}

// Resumed reports whether the world goes on from a save.
func (s *Saves) Resumed() bool { return s.past != nil }

// Seed returns the world's seed, which is that of its save.
func (g *Game) Seed() uint64 { return g.options.Seed }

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

func knownPart(name string) bool {
	return slices.ContainsFunc(Parts(), func(p Part) bool { return p.Name == name })
}
