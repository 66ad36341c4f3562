package game

import (
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
)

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
	}
	if err == nil && s.store != nil && s.store.Version > 0 {
		s.past, err = readHeader(s.store.Contents, s.store.Reader)
	}
	if err != nil || s.past == nil {
		if g.options.RandomSeed && g.options.Seed == 0 {
			_, _ = rand.Read(schema.Bytes(&g.options.Seed)) // it never fails
		}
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
			return Refusal(s.path, inPart(part.Name, err))
		}
	}
	if len(g.Migrations) == 0 {
		return nil
	}
	_, err := s.backUp(save.Upgrade, nil)
	return err
}

// inPart treats a value that a part cannot read as damage.
func inPart(name string, err error) error {
	if err == nil || errors.Is(err, save.ErrDamaged) || errors.Is(err, save.ErrNewer) {
		return err
	}
	return save.Damaged("in its part %q: %w", name, err)
}
