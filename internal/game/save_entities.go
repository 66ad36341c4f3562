package game

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
)

const (
	entitiesPartName = "entities"
	imageKey         = "image"
)

func entitiesPart() Part {
	return Part{Name: entitiesPartName, Capture: captureEntities, Load: loadEntities, Count: countEntities, Export: exportEntities, Purge: purgeEntities}
}

func captureEntities(g *Game) save.Capture {
	image := &g.Saves.image
	g.World.Capture(image)
	return save.Capture{Write: func(w save.Writer) error {
		return save.PutStream(w, imageKey, func(out io.Writer) error {
			_, err := image.WriteTo(out)
			return err
		})
	}}
}

func readImage(r save.Reader) (*ecs.Image, error) {
	data, err := save.GetStream(r, imageKey)
	if err != nil {
		return nil, err
	}
	image, err := ecs.ParseImage(data)
	if err != nil {
		return nil, save.Damaged("of its entities, %w", err)
	}
	return image, nil
}

// loadEntities also starts the effects engine, which would otherwise hear of each entity that comes and goes.
func loadEntities(g *Game, r save.Reader) error {
	if !g.Saves.Resumed() {
		return nil
	}
	image, err := readImage(r)
	if err != nil {
		return err
	}
	options := ecs.RestoreOptions{Renewed: g.renewed, Room: g.spareBytes()}
	for _, started := range g.eachGuest {
		options.Keep = append(options.Keep, started.Settings...)
	}
	changes, err := g.World.Restore(image, options)
	if g.reportByMod(err); err != nil {
		return nil
	}
	for _, change := range changes {
		g.migrated("%v", change)
	}
	for mod, started := range g.eachGuest {
		if started.Quarantined() {
			g.options.Logger.Warn(mod.ID + " is still quarantined: its systems do not run until a reload, or until its Wasm or the limits change")
		}
	}
	return g.start()
}

func countEntities(r save.Reader) (map[string]int, error) {
	image, err := readImage(r)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{"Entities": image.Len(), "DelayedEvents": 0}
	for range image.Delayed {
		counts["DelayedEvents"]++
	}
	return counts, nil
}

func exportEntities(r save.Reader, name func(schema.Asset) string, emit func(any) error) error {
	image, err := readImage(r)
	if err != nil {
		return err
	}
	names := jsonc.Names{Asset: func(_ string, asset schema.Asset) string { return name(asset) }}
	fields := func(d ecs.Datum) map[string]any {
		if d.Schema == nil || d.Schema.Unsaved {
			return nil
		}
		return jsonc.RowValues(d.Schema, d.Row, names)
	}
	for d := range image.Resources {
		if err := emit(map[string]any{"Resource": d.Name, "Fields": fields(d)}); err != nil {
			return err
		}
	}
	for e := range image.Entities {
		components := make(map[string]any, len(e.Components))
		for _, d := range e.Components {
			components[d.Name] = fields(d)
		}
		if err := emit(map[string]any{"Entity": e.Entity.String(), "SpawnedBy": e.Spawner, "Components": components}); err != nil {
			return err
		}
	}
	for d := range image.Delayed {
		if err := emit(map[string]any{"Event": d.Name, "Due": d.Due, "To": d.To.String(), "SentBy": d.Sender, "Fields": fields(d.Datum)}); err != nil {
			return err
		}
	}
	return nil
}

func purgeEntities(g *Game, mod string) (dropped []string, err error) {
	values, entities := g.World.Purge(mod)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		dropped = append(dropped, fmt.Sprintf("values of %s: %d", name, values[name]))
	}
	if entities > 0 {
		dropped = append(dropped, fmt.Sprint("entities that had nothing else: ", entities))
	}
	return dropped, nil
}
