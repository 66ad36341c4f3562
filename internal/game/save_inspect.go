package game

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
)

// SaveSummary describes a save.
type SaveSummary struct {
	// Version counts the world's saves.
	Format   int
	Version  int64
	Time     time.Time
	Tick     uint64
	TickRate int
	Seed     uint64
	Mods     []SavedMod
	// Types lists those of which there are values, Counts what each part holds, and Bytes what that takes.
	Types  []SavedType
	Counts map[string]map[string]int
	Bytes  map[string]int64
}

// SavedMod is a mod that a saved world has, or once had.
type SavedMod struct {
	ID, Version         string
	Absent, Quarantined bool
}

// SavedType is a component, event or resource in a save. Fields are such as "Home.X float32".
type SavedType struct {
	Name, Role string
	Values     int
	Fields     []string
}

// SaveView reads a save without any mod, and while a host may be running on it.
type SaveView struct {
	*save.View
	path   string
	header *header
}

// LookAt opens a save's folder or file, and checks it.
func LookAt(path string) (*SaveView, error) {
	view, err := save.Look(path)
	if err != nil {
		return nil, Refusal(path, err)
	}
	v := &SaveView{View: view, path: path}
	if err = save.ErrMissing; view.Version > 0 {
		v.header, err = readHeader(view.Contents, view.Reader)
	}
	if err != nil {
		_ = view.Close() // it wrote nothing
		return nil, Refusal(path, err)
	}
	return v, nil
}

// Summary reads all of the save.
func (v *SaveView) Summary() (*SaveSummary, error) {
	h := v.header
	s := &SaveSummary{
		Format: v.Format, Version: v.Version, Time: h.Time, Tick: h.Tick, TickRate: h.TickRate, Seed: h.Seed,
		Mods: []SavedMod{}, Types: []SavedType{}, Counts: map[string]map[string]int{}, Bytes: v.Parts,
	}
	image, err := readImage(v.Reader(entitiesPartName))
	if err != nil {
		return nil, Refusal(v.path, err)
	}
	for _, id := range slices.Sorted(maps.Keys(h.Mods)) {
		s.Mods = append(s.Mods, SavedMod{id, h.Mods[id].Version, h.Mods[id].Absent, slices.Contains(image.Disabled(), id)})
	}
	for _, t := range image.Types() {
		described := SavedType{Name: t.Name, Role: t.Role.String(), Values: t.Count, Fields: []string{}}
		for i := 0; t.Schema != nil && i < len(t.Schema.Fields); i++ {
			described.Fields = append(described.Fields, t.Schema.Fields[i].Name+" "+t.Schema.Fields[i].TypeName())
		}
		if t.Count > 0 {
			s.Types = append(s.Types, described)
		}
	}
	for _, part := range Parts() {
		if part.Count == nil {
			continue
		}
		if s.Counts[part.Name], err = part.Count(v.Reader(part.Name)); err != nil {
			return nil, Refusal(v.path, inPart(part.Name, err))
		}
	}
	return s, nil
}

// Export writes the save as one JSON object: its Summary, and under Parts, a list of records for each, one to a line.
func (v *SaveView) Export(to io.Writer) error {
	summary, err := v.Summary()
	if err != nil {
		return err
	}
	names, err := readNames(v.Reader(headerPartName))
	if err != nil {
		return Refusal(v.path, err)
	}
	// The buffer keeps its first error, which Flush returns.
	out, separator := bufio.NewWriter(to), `{"Summary": `
	var unwritten error
	emit := func(record any) error {
		var data []byte
		if data, unwritten = json.Marshal(record); unwritten == nil {
			_, unwritten = fmt.Fprintf(out, "%s%s", separator, data)
		}
		separator = ",\n"
		return unwritten
	}
	if err := emit(summary); err != nil {
		return err
	}
	opening := ",\n\"Parts\": {\n"
	for _, part := range Parts() {
		if part.Export == nil {
			continue
		}
		fmt.Fprintf(out, "%s%q: [", opening, part.Name)
		opening, separator = "],\n", "\n"
		err := part.Export(v.Reader(part.Name), func(asset schema.Asset) string { return names[asset] }, emit)
		if err != nil {
			return cmp.Or(unwritten, Refusal(v.path, inPart(part.Name, err)))
		}
	}
	fmt.Fprint(out, "]}}\n")
	return out.Flush()
}
