package game

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/chat"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/land"
	"github.com/modhost/modhost/internal/living"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

// ConfigName is the file in a mods directory that configures the host.
const ConfigName = "modhost.json"

// Config is the host's configuration file.
type Config struct {
	TickRate       int                    `doc:"Ticks in a second."`
	SaveSeconds    float64                `doc:"How often a served world is saved."`
	RecordingBytes int64                  `doc:"The size at which a recording stops, so that it leaves the disk to saves. The world that it starts from does not count."`
	ViewRadius     int                    `doc:"The furthest that a player sees, in chunks."`
	SpawnRadius    int                    `doc:"How many chunks around the origin are always loaded."`
	Enable         []string               `doc:"Ids of mods to load although they are disabled by default."`
	Disable        []string               `doc:"Ids of mods to leave out."`
	Limits         Limits                 `doc:"What each mod may use."`
	Network        Network                `doc:"Who may connect, and what each client may use."`
	Chat           chat.Config            `doc:"Roles and their permissions, bans, and how fast players may type."`
	Settings       map[string]*jsonc.Node `doc:"The settings that mods declare: a mod's id to the fields that differ from its defaults."`
}

// Limits bound each mod, except Effects, EffectHits, AnchoredColumns and TerrainBytes, which bound the world.
type Limits struct {
	Fuel            int64   `doc:"Instructions that a mod may run in one tick, the host's work for it included."`
	DeadlineSeconds float64 `doc:"Wall-clock time that a mod may take in one tick of a served world."`
	MemoryBytes     int64   `doc:"Memory of one instance of a mod."`
	CommandBytes    int64   `doc:"Commands that a mod may give in one tick."`
	Entities        int     `doc:"Entities that a mod has spawned and that still exist."`
	Archetypes      int     `doc:"Combinations of components that a mod is the first to make."`
	StorageBytes    int64   `doc:"A mod's components on all entities, and its delayed events."`
	Types           int     `doc:"Components, events, resources and kinds of asset that a mod owns."`
	Effects         int     `doc:"Effects, modifiers, changed stats and own tags on all entities together."`
	EffectHits      int64   `doc:"Hits and stat changes that all periodic effects together make in a second. Past it, applications are refused."`
	AnchoredColumns int     `doc:"Columns of terrain that entities other than players keep loaded."`
	TerrainBytes    int64   `doc:"Memory that blocks and fluids may take before mods' edits are refused."`
	Faults          int     `doc:"A mod is quarantined once it has faulted on this many ticks within FaultSeconds."`
	FaultSeconds    float64 `doc:"How long a fault counts towards quarantine."`
}

// DefaultConfig is what holds where the file is silent.
func DefaultConfig() Config {
	return Config{TickRate: 30, SaveSeconds: 30, RecordingBytes: 4 << 30, ViewRadius: 4, SpawnRadius: 2, Network: Network{NetworkLimits: defaultNetwork}, Chat: defaultChat, Limits: Limits{
		Fuel: 500_000_000, DeadlineSeconds: 1, MemoryBytes: 256 << 20, CommandBytes: 256 << 20,
		Entities: 2_000_000, Archetypes: 4096, StorageBytes: 512 << 20, Types: 256, Effects: 20_000_000, EffectHits: 12_000_000,
		AnchoredColumns: 1024, TerrainBytes: 2 << 30, Faults: 5, FaultSeconds: 60,
	}}
}

const maxSaveSeconds = 24 * 60 * 60

// A limit must be above its floor. Below one page of memory, no module can start.
var floors = Limits{MemoryBytes: 64<<10 - 1}

// The most that a limit may be set to, so that nothing that is worked out from it overflows.
var ceilings = Limits{
	Fuel: 1e15, DeadlineSeconds: 3600, MemoryBytes: 2 << 30, CommandBytes: 4 << 30,
	Entities: effects.MaxEntities, Archetypes: 65536, StorageBytes: 1 << 40, Types: 4096, Effects: 2e9, EffectHits: 1e12,
	AnchoredColumns: 1 << 20, TerrainBytes: 1 << 40, Faults: 1e6, FaultSeconds: 1e9,
}

// ConfigSchema returns the JSON Schema of the configuration file.
func ConfigSchema() json.RawMessage {
	return jsonc.Schema[Config]("modhost configuration", jsonc.RejectUnknown)
}

func configPath(dir, file string) string { return cmp.Or(file, filepath.Join(dir, ConfigName)) }

// readConfig reads the named file, or else the one in dir if there is one.
func readConfig(dir, file string, problems *problem.List) Config {
	config := DefaultConfig()
	optional := file == ""
	file = configPath(dir, file)
	if _, err := os.Lstat(file); optional && (errors.Is(err, fs.ErrNotExist) || pack.IsZip(dir)) {
		warnOfMisnamedConfig(dir, problems)
		return config
	}
	tree := jsonc.ReadFile(os.DirFS(filepath.Dir(file)), filepath.Base(file), file, problems)
	if tree == nil {
		return config
	}
	(&jsonc.Decoder{Problems: problems}).Decode(tree, &config)
	if config.TickRate < 1 || config.TickRate > effects.MaxTickRate {
		problems.Errorf(tree.Nearest("TickRate").Place, "TickRate must be from 1 to %d", effects.MaxTickRate)
		config.TickRate = DefaultConfig().TickRate
	}
	if config.SaveSeconds <= 0 || config.SaveSeconds > maxSaveSeconds {
		problems.Errorf(tree.Nearest("SaveSeconds").Place, "SaveSeconds must be above 0 and at most %d", maxSaveSeconds)
	}
	if config.RecordingBytes < 1 {
		problems.Errorf(tree.Nearest("RecordingBytes").Place, "RecordingBytes must be above 0")
	}
	if config.ViewRadius < 1 || config.ViewRadius > land.MaxRadius {
		problems.Errorf(tree.Nearest("ViewRadius").Place, "ViewRadius must be from 1 to %d", land.MaxRadius)
	}
	if config.SpawnRadius < 0 || config.SpawnRadius > land.MaxRadius {
		problems.Errorf(tree.Nearest("SpawnRadius").Place, "SpawnRadius must be from 0 to %d", land.MaxRadius)
	}
	config.Network.check(tree, problems)
	checkChat(&config.Chat, tree, problems)
	if !checkBounds("Limits", config.Limits, floors, ceilings, tree, problems) {
		config.Limits = DefaultConfig().Limits
	}
	return config
}

// warnOfMisnamedConfig points out a file that an editor has saved under nearly the right name.
func warnOfMisnamedConfig(dir string, problems *problem.List) {
	entries, _ := os.ReadDir(dir) // the search for mods reports a folder that cannot be listed
	for _, entry := range entries {
		if rest, found := strings.CutPrefix(strings.ToLower(entry.Name()), ConfigName); found && slices.Contains([]string{"", "c", "5", ".txt", ".json"}, rest) {
			problems.Warnf(problem.Place{File: filepath.Join(dir, entry.Name())}, "not read; to configure the host with it, rename it to %s", ConfigName)
		}
	}
}

// checkBounds checks each number of one section of the file.
func checkBounds[Section any](key string, l, floors, ceilings Section, tree *jsonc.Node, problems *problem.List) bool {
	ok := true
	number := func(v reflect.Value) float64 { return v.Convert(reflect.TypeFor[float64]()).Float() }
	for field, value := range reflect.ValueOf(l).Fields() {
		floor, ceiling := number(reflect.ValueOf(floors).FieldByIndex(field.Index)), number(reflect.ValueOf(ceilings).FieldByIndex(field.Index))
		if number(value) <= floor || number(value) > ceiling {
			problems.Errorf(tree.Nearest(key, field.Name).Place, "the limit %s must be above %.0f and at most %.0f", field.Name, floor, ceiling)
			ok = false
		}
	}
	return ok
}

// SaveInterval is SaveSeconds as a duration.
func (c Config) SaveInterval() time.Duration {
	return time.Duration(c.SaveSeconds * float64(time.Second))
}

// Deadline is DeadlineSeconds as a duration.
func (l Limits) Deadline() time.Duration {
	return time.Duration(l.DeadlineSeconds * float64(time.Second))
}

func (c Config) effectLimits() living.Limits {
	return living.Limits{Entries: c.Limits.Effects, Load: uint64(c.Limits.EffectHits)}
}

func (c Config) guestLimits() guest.Limits {
	l := c.Limits
	return guest.Limits{
		Limits: ecs.Limits{Entities: l.Entities, Archetypes: l.Archetypes, Bytes: l.StorageBytes, Work: l.Fuel},
		Fuel:   l.Fuel, CommandBytes: l.CommandBytes, Types: l.Types,
		Faults: l.Faults, FaultWindow: uint64(max(1, l.FaultSeconds*float64(c.TickRate))),
	}
}
