package game

import (
	"fmt"
	"slices"

	"github.com/modhost/modhost/internal/save"
)

// Part is one kind of state that a save holds. See package save.
type Part = save.Part[*Game]

// Parts lists what a save holds, in the order of loading. Today's mods have been loaded, and the
// world holds the saved entities, migrated to today's types, by the time that any later part loads.
func Parts() []Part {
	return []Part{
		headerPart(),
		entitiesPart(),
		tablesPart(),
		effectsPart(),
		shelfPart(),
		terrainPart(),
		playersPart(),
		rightsPart(),
		clockPart(),
		travelPart(),
	}
}

// migrated lets a part say, as it loads, how the saved world had to change to fit today's mods.
// The host then logs it and backs the save up, and a rehearsal lists it.
func (g *Game) migrated(format string, args ...any) {
	g.Migrations = append(g.Migrations, fmt.Sprintf(format, args...))
}

func knownPart(name string) bool {
	return slices.ContainsFunc(Parts(), func(p Part) bool { return p.Name == name })
}
