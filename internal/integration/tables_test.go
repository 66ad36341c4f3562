package integration_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/schema"
)

type (
	stack struct {
		Item  schema.Text[[8]byte]
		Count int16
	}
	locker struct {
		Coins  int32
		Label  string
		Stacks []stack
	}
	wallet struct{ Coins int32 }
)

func packer[T any](defaults T) *schema.Packer[T] {
	p, err := schema.NewPacker("T", defaults)
	if err != nil {
		panic(err)
	}
	return p
}

func declareShape(s *schema.Shape) (data []byte) {
	fields := func(s *schema.Schema) {
		for _, f := range s.Fields {
			data = append(data, named(abi.DeclareField{Offset: uint32(f.Offset), Count: uint32(f.Count), Kind: f.Kind}, f.Name)...)
		}
	}
	fields(s.Fixed)
	for _, list := range s.Lists {
		element := &schema.Schema{}
		if list.Element != nil {
			element = list.Element
		}
		data = append(data, named(abi.DeclareList{Offset: uint32(list.Offset), Size: uint32(element.Size)}, list.Name)...)
		fields(element)
	}
	return data
}

func declareTable[K, V any](name string, readOnly bool, defaults V) []byte {
	key, row := packer(*new(K)).Shape, packer(defaults).Shape
	return slices.Concat(named(abi.DeclareTable{Size: uint32(row.Fixed.Size), ReadOnly: readOnly}, name), declareShape(row),
		record(abi.DeclareDefault{}, row.Fixed.Default...), record(abi.DeclareKey{Size: uint32(key.Fixed.Size)}), declareShape(key))
}

func putRow[K, V any](key K, row V) []byte {
	return record(abi.PutRow{Table: 1}, packer(*new(V)).Append(packer(*new(K)).Append(nil, &key), &row)...)
}

// tableMod gives its commands once, from a system with this access to its first table.
func tableMod(name string, table []byte, access abi.DeclareTableAccess, commands ...[]byte) watMod {
	access.Table = 1
	m := watMod{name: name, data: slices.Concat(commands...), run: "(call $submit_data)",
		declarations: [][]byte{table, named(abi.DeclareSystem{Trigger: abi.TriggerStartup}, "fill"), record(access)}}
	if name != "owner" {
		m.dependencies = []string{"test:owner"}
	}
	return m
}

var (
	writing = abi.DeclareTableAccess{Write: true}
	lockers = declareTable[string]("Lockers", false, locker{Coins: 3})
	annsRow = putRow("ann", locker{1, "Ann's", []stack{{schema.TextOf[[8]byte]("axe"), 2}}})
)

const annsRows = "ann=map[Coins:1 Label:Ann's Stacks:[map[Count:2 Item:axe]]]"

// expectRows spells the rows of every table, declared or not.
func (s *server) expectRows(want ...string) {
	s.t.Helper()
	var got []string
	for _, table := range s.World().Tables() {
		for key, row := range table.Store().All {
			got = append(got, fmt.Sprint(game.KeyValues(table.Layout(), key, jsonc.Names{}), "=", game.RowValues(table.Layout(), row, jsonc.Names{})))
		}
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the rows are %q, want %q; the faults are %v", got, want, s.Faults())
	}
}

func TestAPutLeavesTheFieldsThatTheModDidNotDeclare(t *testing.T) {
	for _, batch := range []bool{false, true} {
		s := open(t, writeMods(t, "", tableMod("owner", lockers, writing, annsRow),
			tableMod("guest", declareTable[string]("test:owner/Lockers", false, struct{ Label string }{}), abi.DeclareTableAccess{Write: true, Batch: batch},
				putRow("ann", "Mine"), putRow("bob", "New"))), host.Options{})
		s.step(1)
		s.expectRows(strings.Replace(annsRows, "Ann's", "Mine", 1), "bob=map[Coins:3 Label:New Stacks:[]]")
	}
}

func TestTablesThatDoNotLink(t *testing.T) {
	const theirs = "test:owner/Lockers"
	type counts struct{ Stacks []struct{ Count int16 } }
	for want, table := range map[string][]byte{
		`did you mean "test:owner/Lockers"`:                       declareTable[string]("test:owner/Locker", false, wallet{}),
		"is (Value string), not (Value int8)":                     declareTable[int8](theirs, false, wallet{}),
		`field "Coins" of test:owner/Lockers is int32, not int64`: declareTable[string](theirs, false, struct{ Coins int64 }{}),
		`has no field "Label" that is a list`:                     declareTable[string](theirs, false, struct{ Label []uint8 }{}),
		`without every field of the elements of "Stacks"`:         declareTable[string](theirs, false, counts{}),
		"its owner has made read-only":                            declareTable[string]("test:owner/Sealed", false, wallet{}),
		"does not depend on other:mod":                            declareTable[string]("other:mod/Lockers", false, wallet{}),
		"is a float; round it":                                    declareTable[float32]("Own", false, wallet{}),
		"has no key":                                              named(abi.DeclareTable{}, "Own"),
		"never sent to clients":                                   slices.Concat(lockers, record(abi.DeclareHandling{Audience: abi.AudienceViewers})),
		"is declared twice":                                       slices.Concat(lockers, component[wallet]("Lockers")),
	} {
		owner := tableMod("owner", slices.Concat(lockers, declareTable[string]("Sealed", true, wallet{})), writing)
		_, err := tryOpen(t, writeMods(t, "", owner, tableMod("guest", table, writing)), host.Options{})
		expectError(t, err, want)
	}
}

func TestAFaultDropsEveryWriteToATable(t *testing.T) {
	var many []byte
	for i := range 100 {
		many = append(many, putRow(fmt.Sprint(i), locker{})...)
	}
	for want, command := range map[string][]byte{
		"has broken UTF-8":                putRow("bob", locker{Label: "\xff"}),
		"ends too soon":                   putRow("bob", wallet{}),
		"a table that it never declared":  record(abi.PutRow{Table: 1 << 32}),
		"which the system did not declar": record(abi.DeleteRow{Table: 2}),
		"past 5000 bytes":                 many,
	} {
		mod := tableMod("owner", slices.Concat(lockers, declareTable[string]("Other", false, wallet{})), writing, annsRow, command)
		s := open(t, writeMods(t, `{"Limits": {"StorageBytes": 5000}}`, mod), host.Options{})
		s.step(1)
		s.expectRows()
		s.expectLogged(want)
	}
	s := open(t, writeMods(t, "", tableMod("owner", lockers, abi.DeclareTableAccess{}, annsRow)), host.Options{})
	s.step(1)
	s.expectLogged("which the system only reads")
}

func TestTablesOutlastSavesAbsencesAndChanges(t *testing.T) {
	world := t.TempDir()
	s := open(t, writeMods(t, "", tableMod("owner", lockers, writing, annsRow)), host.Options{Save: world})
	s.step(1)
	hash := s.World().Hash()
	for range 2 {
		if s = s.resume(t, world, ""); s.World().Hash() != hash {
			t.Error("the hash has changed")
		}
	}
	testkit.Must(t, s.SaveAndClose())
	poorer := declareTable[string]("Lockers", false, struct{ Coins int64 }{})
	_, err := tryOpen(t, writeMods(t, "", tableMod("owner", poorer, writing)), host.Options{Save: world})
	expectError(t, err, `field "Label" of test:owner/Lockers is gone`, `"Stacks"`)

	view, err := game.LookAt(world)
	testkit.Must(t, err)
	var export bytes.Buffer
	testkit.Must(t, view.Export(&export))
	view.Close()
	if !strings.Contains(export.String(), `"Stacks":[{"Count":2,"Item":"axe"}]},"Key":"ann","Table":"test:owner/Lockers"`) {
		t.Errorf("the export is %s", &export)
	}

	dir := writeMods(t, "")
	s = open(t, dir, host.Options{Save: world})
	expectError(t, s.reload(t, dir, "", tableMod("owner", poorer, writing)), `field "Label" of test:owner/Lockers is gone`)
	s.expectRows(annsRows)
	s.mustReload(t, dir, "", tableMod("owner", slices.Concat(declareTable[string]("Safes", false, struct{ Gold int64 }{}),
		rename("Lockers", ""), rename("Coins", "Gold"), named(abi.DeclareDiscard{}, "Label"), named(abi.DeclareDiscard{}, "Stacks")), writing))
	s = s.resume(t, world, "", tableMod("owner", declareTable[string]("Safes", false, struct{ Gold, Gems int64 }{Gems: 9}), writing))
	s.expectRows("ann=map[Gems:9 Gold:1]")
	testkit.Must(t, s.SaveAndClose())

	g, err := game.LoadSound(t.TempDir(), game.Options{Engine: host.Wazero(), Logger: slog.New(slog.DiscardHandler), Save: world})
	testkit.Must(t, err)
	purged, err := g.Purge("test:owner", false)
	if g.Close(); err != nil || !slices.Contains(purged.Dropped, "rows of test:owner/Safes: 1") {
		t.Errorf("purged %q: %v", purged.Dropped, err)
	}
	open(t, t.TempDir(), host.Options{Save: world}).expectRows()
}

type countingWriter struct {
	save.Memory
	puts int
}

func (w *countingWriter) Put(key string, value []byte) error {
	w.puts++
	return w.Memory.Put(key, value)
}

func TestASaveWritesOnlyThePagesThatChangedAndRefusesDamage(t *testing.T) {
	part := game.Parts()[slices.IndexFunc(game.Parts(), func(p game.Part) bool { return p.Name == "tables" })]
	load := func() (g *game.Game, table ecs.Table[int32, locker]) {
		g, err := game.LoadSound(t.TempDir(), game.Options{Engine: host.Wazero(), Logger: slog.New(slog.DiscardHandler), BeforeMods: func(g *game.Game) error {
			table = ecs.NewTable[int32, locker](g.World, "Lockers")
			return nil
		}})
		testkit.Must(t, err)
		t.Cleanup(g.Close)
		return g, table
	}
	g, table := load()
	for i := range int32(20000) {
		testkit.Must(t, table.Put(nil, 2*i, locker{Coins: i, Label: "a label of some length"}))
	}
	w := &countingWriter{Memory: save.Memory{}}
	puts := func(committed bool) int {
		capture := part.Capture(g)
		testkit.Must(t, table.Put(nil, 0, locker{Label: "this follows the first"}))
		w.puts = 0
		if committed {
			testkit.Must(t, capture.Write(w))
		}
		capture.Done(committed)
		return w.puts
	}
	pages := puts(true)
	testkit.Must(t, table.Put(nil, 20001, locker{}))
	if failed, next, idle := puts(false), puts(true), puts(true); pages < 15 || failed+next > 4 || idle != 1 || len(w.Memory) > pages+1 {
		t.Errorf("the saves put %d, %d and %d values, and left %d", pages, next, idle, len(w.Memory))
	}
	loaded, _ := load()
	if err := part.Load(loaded, w); err != nil || loaded.World.Hash() != g.World.Hash() {
		t.Errorf("the loaded world differs: %v", err)
	}
	for key, value := range w.Memory {
		if w.Memory[key] = value[:len(value)-1]; part.Load(loaded, w) == nil {
			t.Errorf("%s was cut short, and loaded", key)
		}
		if w.Memory[key] = value; testing.Short() {
			break
		}
	}
}

func FuzzRows(f *testing.F) {
	type key struct {
		Open bool
		Who  schema.Entity
		Tag  schema.Text[[8]byte]
		Name string
	}
	type row struct {
		Label  string
		Weight float32
		Pets   []struct {
			Tame bool
			Who  schema.Entity
		}
		Stacks []stack
	}
	some, full := key{Who: schema.ProvisionalBit, Name: "a"}, row{Label: "é", Stacks: make([]stack, 2)}
	full.Pets = slices.Grow(full.Pets, 1)[:1]
	packed := packer(key{}).Append(nil, &some)
	f.Add(slices.Concat(record(abi.Spawn{}), putRow(some, full), putRow(key{}, full), record(abi.DeleteRow{Table: 1}, packed...)), false)
	// The mod copies its input to where these point.
	f.Add(slices.Concat(record(abi.GetRows{Table: 1, Keys: dataAddress + 24, KeyBytes: uint32(len(packed))}), packed), true)
	f.Add(slices.Concat(record(abi.ScanRows{Table: 1, Keys: dataAddress + 32, KeyBytes: uint32(2 * len(packed)), Fields: 2, Limit: 5, After: true}), packed, packed), true)

	var in ecs.Resource[input]
	var faults []host.Fault
	s := open(f, writeMods(f, `{"Limits": {"Faults": 1000000, "FaultSeconds": 0.1, "Entities": 200, "StorageBytes": 100000}}`, watMod{
		name: "fuzzed",
		declarations: [][]byte{
			declareType("host/Input", abi.DeclareType{Role: abi.RoleResource}, input{}), declareTable[key]("Rows", false, row{}),
			named(abi.DeclareSystem{}, "play"), record(abi.DeclareAccess{Type: 1, Use: abi.UseResource}), record(abi.DeclareTableAccess{Table: 1, Write: true}),
		},
		run: `(memory.copy (i32.const 32768) (i32.add (local.get $slot0) (i32.const 8)) (i32.const 1024))
			(if (i32.load offset=4 (local.get $slot0))
			  (then (drop (call $lookup (i32.const 32768) (i32.const 0) (i32.const 1) (i32.const 40000) (i32.const 32800) (i32.const 99))))
			  (else (call $submit (i32.const 32768) (i32.load (local.get $slot0)))))`,
	}), host.Options{
		OnFault: func(fault host.Fault) { faults = append(faults, fault) },
		Setup:   func(h *host.Host) error { in = ecs.NewResource[input](h.World(), "Input"); return nil },
	})
	f.Fuzz(func(t *testing.T, data []byte, lookup bool) {
		value, table := input{}, s.World().Table("test:fuzzed/Rows")
		if value.Length = uint32(copy(value.Data[:], data)); lookup {
			value.Lookup = 1
		}
		s.World().Set(in.Value(value))
		before := table.Store().Writes()
		faults = nil
		s.Step()
		for _, fault := range faults {
			if expectNoHostPanic(t, fault.Error); table.Store().Writes() != before {
				t.Fatalf("a run that faulted changed the table: %v", fault)
			}
		}
		for key, row := range table.Store().All {
			table.Layout().MapEntities([]byte(key), slices.Clone(row), func(e schema.Entity) schema.Entity {
				if e.Provisional() {
					t.Fatalf("%q holds a provisional handle", key)
				}
				return e
			})
			if !table.Layout().Verify(key, row) {
				t.Fatalf("a save would not load the row %q: %q", key, row)
			}
		}
	})
}

func FuzzTableDeclarations(f *testing.F) {
	f.Add(lockers)
	f.Add(declareTable[stack]("Lockers", true, struct{ Stacks []int16 }{}))
	f.Fuzz(func(t *testing.T, table []byte) {
		dir := writeMods(t, smallBudgets, tableMod("owner", lockers, writing, annsRow))
		s := open(t, dir, host.Options{})
		s.step(1)
		discards := slices.Concat(named(abi.DeclareDiscard{}, "Coins"), named(abi.DeclareDiscard{}, "Label"), named(abi.DeclareDiscard{}, "Stacks"))
		if err := s.reload(t, dir, smallBudgets, tableMod("owner", slices.Concat(table[:min(len(table), 30000)], discards), writing)); err != nil {
			expectNoHostPanic(t, err.Error())
			s.expectRows(annsRows)
		}
		for _, table := range s.World().Tables() {
			for key, row := range table.Store().All {
				game.RowValues(table.Layout(), row, jsonc.Names{})
				if !table.Layout().Verify(key, row) {
					t.Fatalf("a save would not load the row %q: %q", key, row)
				}
			}
		}
	})
}
