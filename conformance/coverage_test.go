package conformance_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/conformance/declared"
	"github.com/modhost/modhost/internal/conformance/suite"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/meter"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/schema"
)

// tap is an engine that notes the kind of each record that a guest hands to the host.
type tap struct {
	sandbox.Engine
	// imports are the names of the module's imported functions, in order.
	imports []string
	seen    map[abi.Kind]bool
}

type tappedCode struct {
	sandbox.Code
	*tap
}

func (p *tap) Compile(wasm []byte, dir string) (sandbox.Code, error) {
	code, err := p.Engine.Compile(wasm, dir)
	return tappedCode{code, p}, err
}

func (c tappedCode) Instantiate(host func([]uint64)) (guest sandbox.Guest, err error) {
	guest, err = c.Code.Instantiate(func(words []uint64) {
		if op := uint32(words[0]); op >= meter.OpImport {
			c.note(c.imports[op-meter.OpImport], guest.Memory(), uint32(words[3]), uint32(words[4]))
		}
		host(words)
	})
	return guest, err
}

func (p *tap) note(function string, memory []byte, address, length uint32) {
	switch function {
	case abi.ImportSubmit:
		for kind := range declared.Records(memory[address:][:length]) {
			p.seen[kind] = true
		}
	case abi.ImportLookup:
		for kind := range declared.Records(memory[address:]) {
			p.seen[kind] = true
			break
		}
	}
}

func TestTheSuiteUsesEveryRecord(t *testing.T) {
	wasm, engine := build(t, "go"), &tap{Engine: sandbox.Wazero(), seen: map[abi.Kind]bool{}}
	parser := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer parser.Close(t.Context())
	module, err := parser.CompileModule(t.Context(), wasm)
	testkit.Must(t, err)
	for _, function := range module.ImportedFunctions() {
		_, name, _ := function.Import()
		engine.imports = append(engine.imports, name)
	}

	_, err = suite.Run(wasm, []sandbox.Engine{engine}, cacheDir())
	testkit.Must(t, err)
	for _, record := range abi.Records() {
		if !engine.seen[record.Kind] {
			t.Errorf("no part uses %s; add it to docs/sdk-conformance.md and to each language's version", record.Body.Name())
		}
	}
}

func TestTheSuiteUsesEveryBuiltInType(t *testing.T) {
	module := goDeclarations(t)
	expected, err := os.ReadFile(expectedFile)
	testkit.Must(t, err)
	used := map[string]bool{}
	for _, system := range module.Systems {
		if !bytes.Contains(expected, []byte(`"System":"`+system.Name+`"`)) {
			continue // it changed nothing, so a mistake in its types would not show
		}
		numbers := append(filtered(module, system.Filter), system.Subject)
		for _, access := range system.Access {
			numbers = append(numbers, access.Type)
		}
		for _, number := range numbers {
			used[module.Types[number].Schema.Name] = true
		}
	}
	for _, builtin := range abi.Builtins() {
		if name := abi.HostPrefix + builtin.Type.Name(); !used[name] {
			t.Errorf("no system that changes the world uses %s; add one to docs/sdk-conformance.md and to each language's version", name)
		}
	}
}

// filtered lists the types that a filter names.
func filtered(module *declared.Module, filter uint32) []uint32 {
	f := module.Filters[filter]
	switch {
	case filter == 0:
		return nil
	case f.Op == abi.FilterOpHas:
		return []uint32{f.A}
	}
	return append(filtered(module, f.A), filtered(module, f.B)...)
}

func TestTheSuiteUsesEveryKindOfDeclaration(t *testing.T) {
	module, used := goDeclarations(t), map[any]bool{}
	for _, typ := range module.Types[1:] {
		used[typ.Role] = true
		for _, field := range typ.Schema.Fields {
			used[field.Kind] = true
		}
	}
	for _, filter := range module.Filters[1:] {
		used[filter.Op] = true
	}
	for _, system := range module.Systems {
		used[system.Trigger] = true
		for _, access := range system.Access {
			used[access.Use] = true
		}
	}
	for _, value := range slices.Concat(upTo(abi.RoleComponent, abi.RoleAsset), upTo(schema.KindBool, schema.KindText),
		upTo(abi.FilterOpHas, abi.FilterOpNot), upTo(abi.TriggerTick, abi.TriggerCondition), upTo(abi.UseColumn, abi.UseChanged)) {
		if !used[value] {
			t.Errorf("no part uses the %T %[1]v", value)
		}
	}
}

func upTo[E ~uint8](first, last E) (values []any) {
	for value := first; value <= last; value++ {
		values = append(values, value)
	}
	return values
}

func goDeclarations(t *testing.T) *declared.Module {
	t.Helper()
	module, err := declared.Read(build(t, "go"), game.Options{Engine: sandbox.Wazero(), CacheDir: cacheDir()}, game.DefaultConfig().Limits)
	testkit.Must(t, err)
	return module
}
