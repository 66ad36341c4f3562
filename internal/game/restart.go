package game

import (
	"os"
	"path/filepath"

	"github.com/modhost/modhost/ecs"
)

// Restart saves a throwaway world that nothing else is using, and loads that as a new process would, with the same
// options and the settings now in force, which a scenario may have changed. It closes g and returns the new game, unless there is an error.
func (g *Game) Restart() (*Game, error) {
	dir, err := os.MkdirTemp("", "modhost-restart-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	options := g.options
	options.Save, options.StartFrom = "", filepath.Join(dir, "world.db")
	if _, err := g.Saves.Copy(AtOnce, options.StartFrom); err != nil {
		return nil, err
	}
	next, err := LoadSound(g.dir, options)
	if err != nil {
		return nil, err
	}
	for _, started := range g.eachGuest {
		for _, typ := range started.Settings {
			value, _ := g.World.Bytes(ecs.Nobody, typ)
			next.World.Set(next.World.Type(typ.Name()).ValueBytes(value))
		}
	}
	g.Close()
	return next, nil
}
