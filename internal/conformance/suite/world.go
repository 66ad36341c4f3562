package suite

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/conformance/declared"
	"github.com/modhost/modhost/internal/conformance/state"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

const (
	ticks     = 12
	batchRows = 4
	seed      = 0x5eed

	// Faults and the log are recorded as if they were resources with these names.
	faultType = "Fault"
	logType   = "Log"
	// plannedPanic is the message with which the part "faults" panics.
	plannedPanic = "on purpose"
)

//go:embed data
var data embed.FS

// world is the game in which the suite runs a module.
type world struct {
	*game.Game
	mod      *pack.Mod
	recorder *state.Recorder
	own      map[string][]ecs.Entity
	partOf   map[ecs.Entity]string
	module   *declared.Module
	// sent counts the commands for players.
	sent int
	// heard holds this tick's faults and log lines.
	heard []state.Change
}

// unpack writes the suite's mods directory, with the module in it.
func unpack(dir string, wasm []byte) error {
	files, err := fs.Sub(data, "data")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "conformance", "mod.wasm"), wasm, 0o600)
}

func load(dir string, wasm []byte, options game.Options) (*world, error) {
	w := &world{own: map[string][]ecs.Entity{}, partOf: map[ecs.Entity]string{}}
	options.Engine = Tap(options.Engine, wasm, w.takeSent)
	options.Seed, options.BatchRows, options.Workers = seed, batchRows, 1
	options.Logger, options.OnFault, options.AfterMods = slog.New(logHandler{slog.DiscardHandler, w}), w.hearFault, standInConditions
	options.BeforeMods = func(g *game.Game) error {
		ecs.NewComponent[gauge](g.World, "modhost:fixture/Gauge")
		return nil
	}
	options.OnLanded = func(system string) {
		if w.recorder != nil {
			w.recorder.Landed(system)
		}
	}
	var problems problem.List
	var err error
	if w.Game, err = game.Load(dir, options, &problems); err != nil {
		return nil, err
	}
	if problems.Failed() {
		w.Close()
		return nil, fmt.Errorf("the mod does not load:\n%s", strings.ReplaceAll(problems.Err().Error(), dir+string(filepath.Separator), ""))
	}
	w.mod = w.Mods[slices.IndexFunc(w.Mods, func(m *pack.Mod) bool { return m.ID == "modhost:conformance" })]
	w.populate()
	w.standInPlayers()
	w.standInTerrain()
	w.recorder = state.NewRecorder(w.Game)
	return w, nil
}

// standInConditions lets the suite's effects load for a mod that lacks the part "conditions".
func standInConditions(g *game.Game) error {
	params, err := schema.Of("Charged", struct{ AtLeast, Below uint32 }{})
	for _, id := range []string{"Charged", "OddTick"} {
		if _, declared := g.Conditions[id]; !declared {
			g.Conditions[id] = pack.Condition{Params: params, Judge: func([]schema.Entity, [][]byte, []bool) effects.Judgement { return effects.Faulted }}
		}
	}
	return err
}

// standInTerrain answers without a generator, whose changes would change the expected values.
func (w *world) standInTerrain() {
	guest.HandleOne(w.Runtime, func(_ *guest.Call, _ *abi.SurfaceAt, keys []abi.BlockPos, counts []uint32, rows []int32) error {
		return guest.Each(keys, counts, rows, func(at abi.BlockPos) (int32, bool) { return at.X + 10*at.Y + 100*at.Z, at.X >= 0 })
	})
}

func (w *world) populate() {
	for _, p := range parts {
		for range p.entities {
			e := w.World.Spawn()
			w.own[p.name], w.partOf[e] = append(w.own[p.name], e), p.name
		}
		for i, components := range p.entities {
			for _, c := range parse("{" + components + "}").Children {
				if value, ok := w.value(ecs.RoleComponent, c.Key, c, w.own[p.name]); ok {
					_ = w.World.Put(w.own[p.name][i], value) // the entity is new
				}
			}
		}
	}
}

func parse(text string) *jsonc.Node { return jsonc.Parse("suite", []byte(text), &problem.List{}) }

// value reports false if the mod lacks the type or a field, which the check of its declarations tells.
func (w *world) value(role ecs.Role, name string, fields *jsonc.Node, own []ecs.Entity) (ecs.Value, bool) {
	typ, err := w.FindType(name, role, w.mod)
	if err != nil {
		return ecs.Value{}, false
	}
	return game.Decode(&jsonc.Decoder{Problems: &problem.List{}, Asset: w.Assets.Resolve, Entity: func(index string) (ecs.Entity, error) {
		i, err := strconv.Atoi(index)
		return own[i], err
	}}, typ, fields)
}

func (w *world) send(event string, to ecs.Entity, fields string) {
	if value, ok := w.value(ecs.RoleEvent, event, parse(fields), nil); ok {
		w.World.Send(to, value)
	}
}

func (w *world) apply(target, caster ecs.Entity, ids ...string) error {
	for _, id := range ids {
		if _, err := w.Living.Engine.Apply(effects.Application{Target: target, Caster: caster, Effect: schema.AssetOf(id)}); err != nil {
			return err
		}
	}
	return nil
}

// step runs a tick, and returns what changed. Faults come first, as they explain the rest.
func (w *world) step(tick int) []state.Change {
	w.heard = nil
	w.Runtime.RenewBudgets()
	for _, p := range parts {
		if p.script == nil {
			continue
		}
		// Only a part that has gone wrong, say by killing its entity, can make its script fail.
		if err := p.script(w, tick, w.own[p.name]); err != nil {
			w.hear(state.Change{Key: state.Key{Type: faultType, Field: p.names[0]}, Value: err.Error()})
		}
	}
	w.Living.Settle()
	w.recorder.Landed("")
	w.Step()
	w.recorder.Landed("")
	return append(w.heard, w.recorder.Take()...)
}

func (w *world) hear(c state.Change) {
	if c.Was = "none"; !slices.Contains(w.heard, c) {
		w.heard = append(w.heard, c)
	}
}

func (w *world) hearFault(f guest.Fault) {
	what := f.Error
	if strings.Contains(what, plannedPanic) {
		what = "a panic with the message " + strconv.Quote(plannedPanic) // the rest differs by language
	}
	w.hear(state.Change{Key: state.Key{Type: faultType, Field: f.System}, System: f.System, Value: what})
}

// logHandler hears the one line that the mod must log. Others are left for debugging.
type logHandler struct {
	slog.Handler
	w *world
}

func (h logHandler) Enabled(context.Context, slog.Level) bool { return true }
func (h logHandler) WithAttrs([]slog.Attr) slog.Handler       { return h }

func (h logHandler) Handle(_ context.Context, r slog.Record) error {
	if r.Message == "conformance begins" {
		h.w.hear(state.Change{Key: state.Key{Type: logType}, System: "begin", Value: strconv.Quote(r.Message)})
	}
	return nil
}
