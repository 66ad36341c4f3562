package integration_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/schema"
)

// input is a resource that the mod submits as commands, or asks as a look-up whose keys follow the request.
type input struct {
	Length uint32
	Lookup uint32
	Data   [1024]uint8
}

// sampleRecords has a plausible record of every kind in the class.
func sampleRecords(class abi.Class) (samples [][]byte) {
	fillers := []any{firstEntity, poison, fire, abi.StatID(effects.Health), uint32(1), float32(5), 2.5, text("Effect")}
	for _, r := range abi.Records() {
		if r.Class != class {
			continue
		}
		body := reflect.New(r.Body)
		for _, field := range body.Elem().Fields() {
			if i := slices.IndexFunc(fillers, func(f any) bool { return reflect.TypeOf(f) == field.Type() }); i >= 0 {
				field.Set(reflect.ValueOf(fillers[i]))
			}
		}
		samples = append(samples, rawRecord(uint32(r.Kind), unsafe.Slice((*byte)(body.UnsafePointer()), r.Body.Size())))
	}
	return samples
}

// expectNoHostPanic fails for the fault that the sandbox makes of a panic in the host's own code.
func expectNoHostPanic(t *testing.T, message string) {
	if strings.Contains(message, "panic") || strings.Contains(message, "runtime error") {
		t.Fatal(message)
	}
}

func FuzzCommandsAndLookups(f *testing.F) {
	type pet struct {
		Owner schema.Entity
		Name  schema.Text[[8]byte]
	}
	for _, command := range sampleRecords(abi.Command) {
		f.Add(command, false, false)
	}
	for _, request := range sampleRecords(abi.Lookup) {
		f.Add(request, true, false)
	}
	f.Add(slices.Concat(record(abi.Spawn{}), valued(abi.Put{Entity: schema.ProvisionalBit, Type: 1}, float32(1)),
		record(abi.Clone{Source: schema.ProvisionalBit}), valued(abi.Add{Entity: schema.ProvisionalBit + 1, Type: 2}, pet{Owner: schema.ProvisionalBit}),
		valued(abi.Send{Type: 3, Delay: 1}, pet{}), record(abi.Add{Entity: schema.ProvisionalBit, Type: 5})), false, true)

	system := func(serial bool, name string) []byte {
		return slices.Concat(named(abi.DeclareSystem{Serial: serial, Spatial: true, Every: 1}, name),
			record(abi.DeclareAccess{Type: 4, Use: abi.UseResource}), record(abi.DeclareAccess{Type: 1, Use: abi.UseLookup}))
	}
	var in ecs.Resource[input]
	var faults []host.Fault
	servers := map[bool]*server{}
	for _, serial := range []bool{false, true} {
		servers[serial] = open(f, writeMods(f, `{"Limits": {"Faults": 1000000, "FaultSeconds": 0.1, "Entities": 200, "StorageBytes": 100000}}`, watMod{
			name: "fuzzed",
			declarations: [][]byte{
				component[struct{ Y float32 }]("host/Position"), component[pet]("Pet"), declareType("Call", abi.DeclareType{Role: abi.RoleEvent}, pet{}),
				declareType("host/Input", abi.DeclareType{Role: abi.RoleResource}, input{}), component[abi.Living]("host/Living"),
				record(abi.DeclareFilter{A: 2}), record(abi.DeclareBundle{}), valued(abi.DeclareBundleValue{Type: 2}, pet{}), system(serial, "play"),
			},
			run: `(local.set $i (i32.add (local.get $slot0) (i32.const 8)))
				(if (i32.load offset=4 (local.get $slot0))
				  (then (drop (call $lookup (local.get $i) (i32.add (local.get $i) (i32.load offset=4 (local.get $i))) (i32.const 1) (i32.const 40000) (i32.const 41000) (i32.const 9))))
				  (else (call $submit (local.get $i) (i32.load (local.get $slot0)))))`,
		}), host.Options{
			OnFault: func(fault host.Fault) { faults = append(faults, fault) },
			Setup:   func(h *host.Host) error { ecs.NewResource[input](h.World(), "Input"); return nil },
		})
	}
	f.Fuzz(func(t *testing.T, data []byte, lookup, serial bool) {
		s := servers[serial]
		if s.World().Len() == 0 {
			s.World().Spawn(s.Living.Value(abi.Living{}), s.Position.Value(abi.Position{}))
		}
		value := input{}
		if value.Length = uint32(copy(value.Data[:], data)); lookup {
			value.Lookup = 1
		}
		in, _ = ecs.ResourceOf[input](s.World(), "Input")
		s.World().Set(in.Value(value))
		faults = nil
		entities := s.World().Len()
		s.Step()
		if err := s.World().Check(); err != nil {
			t.Fatal(err)
		}
		for _, fault := range faults {
			expectNoHostPanic(t, fault.Error)
			if s.World().Len() != entities {
				t.Fatalf("a run that faulted changed the world: %v", fault)
			}
		}
	})
}

func FuzzDeclarations(f *testing.F) {
	f.Add(slices.Concat(honest.declarations...))
	f.Add(slices.Concat(criminal(crime{}).declarations[0], record(abi.DeclareFilter{A: 1}), record(abi.DeclareBundle{}),
		valued(abi.DeclareBundleValue{Type: 1}, abi.Position{}), named(abi.DeclareGroup{}, "g"),
		named(abi.DeclareSystem{Trigger: abi.TriggerObserve, Subject: 1, Filter: 1}, "o"), named(abi.DeclareOrder{}, "g"), column(1, true),
		named(abi.DeclareSystem{Trigger: abi.TriggerCondition}, "c"), named(abi.DeclareType{Role: abi.RoleAsset}, "Loot"), named(abi.DeclareFolder{}, "Server/Loot")))
	f.Fuzz(func(t *testing.T, declarations []byte) {
		s, err := tryOpen(t, writeMods(t, smallBudgets, watMod{name: "fuzzed", declarations: [][]byte{declarations[:min(len(declarations), 30000)]}}), host.Options{})
		if err != nil {
			if _, ok := errors.AsType[host.Problems](err); !ok {
				t.Fatal(err)
			}
			expectNoHostPanic(t, err.Error())
			return
		}
		s.World().Spawn(s.Living.Value(abi.Living{}), s.Position.Value(abi.Position{}), s.Velocity.Value(abi.Velocity{}))
		s.step(2)
	})
}
