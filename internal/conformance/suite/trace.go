package suite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"slices"

	"github.com/modhost/modhost/internal/conformance/declared"
	"github.com/modhost/modhost/internal/conformance/state"
	"github.com/modhost/modhost/internal/game"
)

// trace is all that a module did, a tick at a time. The changes of tick 0 are its declarations.
type trace [ticks + 1]struct {
	hash string
	// changes are by part. What belongs to none is under "".
	changes map[string][]state.Change
}

func record(wasm []byte, options game.Options) (*trace, error) {
	dir, err := os.MkdirTemp("", "modhost-conform-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := unpack(dir, wasm); err != nil {
		return nil, err
	}
	w, err := load(dir, wasm, options)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if w.module, err = declared.Read(wasm, options, w.Config.Limits); err != nil {
		return nil, err
	}
	t := &trace{{hash: w.Hash(), changes: w.byPart(w.describe(w.module))}}
	for tick := 1; tick <= ticks; tick++ {
		t[tick].changes = w.byPart(w.step(tick))
		t[tick].hash = w.Hash()
	}
	return t, nil
}

func (w *world) byPart(changes []state.Change) map[string][]state.Change {
	sorted := map[string][]state.Change{}
	for _, c := range changes {
		c.Type, c.System = state.Local(c.Type), state.Local(c.System)
		owner := partNamed(c.Type)
		if c.Type == faultType {
			owner = partNamed(c.Field)
		} else if c.Entity != 0 {
			owner = cmp.Or(w.partOf[c.Entity], spawningPart)
		}
		if partNamed(c.System) != owner {
			c.System = "" // the host did it, and this system merely landed next
		}
		sorted[owner] = append(sorted[owner], c)
	}
	return sorted
}

// partNamed returns the part that has a type or system of this name, or "".
func partNamed(name string) string {
	if i := slices.IndexFunc(parts, func(p part) bool { return slices.Contains(p.names, name) }); i >= 0 {
		return parts[i].name
	}
	return ""
}

// line is one of the file of expected values: a tick's hash, or a change in it.
type line struct {
	Tick int
	Hash string `json:",omitempty"`
	Part string `json:",omitempty"`
	*state.Change
}

func (t *trace) marshal() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	for tick, step := range t {
		lines := []line{{Tick: tick, Hash: step.hash}}
		for _, p := range parts {
			for _, c := range step.changes[p.name] {
				lines = append(lines, line{Tick: tick, Part: p.name, Change: &c})
			}
		}
		for _, l := range lines {
			if err := encoder.Encode(l); err != nil {
				return nil, err
			}
		}
	}
	return out.Bytes(), nil
}

func unmarshal(text []byte) (*trace, error) {
	var t trace
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var l line
		if err := decoder.Decode(&l); err != nil {
			return nil, err
		}
		if step := &t[l.Tick]; l.Change == nil {
			step.hash, step.changes = l.Hash, map[string][]state.Change{}
		} else {
			step.changes[l.Part] = append(step.changes[l.Part], *l.Change)
		}
	}
	return &t, nil
}
