package conformance_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/conformance/declared"
	"github.com/modhost/modhost/internal/conformance/suite"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/schema"
)

func TestTheSuiteUsesEveryShapeOfRecordAndBuiltInType(t *testing.T) {
	records, builtins := usedRecords(t), usedBuiltins(t)
	covered, needed := map[string]bool{}, map[string]string{}
	note := func(name string, used bool, shapes []string) {
		for _, shape := range shapes {
			covered[shape], needed[shape] = covered[shape] || used, name
		}
	}
	for _, r := range abi.Records() {
		note(r.Body.Name(), records[r.Kind], recordShapes(r))
	}
	for _, b := range abi.Builtins() {
		note(b.Type.Name(), builtins[abi.HostPrefix+b.Type.Name()], builtinShapes(b))
	}
	for shape, example := range needed {
		if !covered[shape] {
			t.Errorf("no part uses %s, as %s does; add one to docs/sdk-conformance.md and to each language's version", shape, example)
		}
	}
}

func usedRecords(t *testing.T) map[abi.Kind]bool {
	wasm, used := build(t, "go"), map[abi.Kind]bool{}
	_, err := suite.Run(wasm, []sandbox.Engine{suite.Tap(sandbox.Wazero(), wasm, func(kind abi.Kind, _ []byte) bool {
		used[kind] = true
		return false
	})}, cacheDir())
	testkit.Must(t, err)
	return used
}

func usedBuiltins(t *testing.T) map[string]bool {
	module := declarations(t, "go")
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
	return used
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
	module, used := declarations(t, "go"), map[any]bool{}
	for _, typ := range module.Types[1:] {
		used[typ.Role], used[typ.Schema.Audience] = true, true
		for _, field := range typ.Schema.Fields {
			used[field.Kind], used[field.Secrecy] = true, true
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
		upTo(schema.ToNobody, schema.ToViewers), upTo(schema.NotSecret, schema.ServerOnly),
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

func declarations(t *testing.T, folder string) *declared.Module {
	t.Helper()
	module, err := declared.Read(build(t, folder), game.Options{Engine: sandbox.Wazero(), CacheDir: cacheDir()}, game.DefaultConfig().Limits)
	testkit.Must(t, err)
	return module
}
