package integration_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/wat"
)

type energy struct{ Value, Max float32 }

var core = watMod{name: "core", declarations: [][]byte{
	declareType("Energy", abi.DeclareType{}, energy{Max: 100}), declareType("Locked", abi.DeclareType{ReadOnly: true}, energy{}),
	named(abi.DeclareSystem{}, "drain"),
}}

func declaring(declarations ...[]byte) watMod {
	return watMod{dependencies: []string{"test:core"}, declarations: declarations}
}

func TestLoadErrorsSayWhereWhatAndWhatToDo(t *testing.T) {
	edited := func(from, to string) watMod {
		return watMod{wasm: wat.Compile(t, strings.ReplaceAll(honest.source(), from, to))}
	}
	whole := wat.Compile(t, honest.source())
	costly := fmt.Sprintf(`(func (local %s) %s %s)`, strings.Repeat("i32 ", 2000), strings.Repeat("(block (br_if 0 (local.get 0)))", 3000),
		repeated(2000, func(i int) []byte { return fmt.Appendf(nil, "(drop (local.get %d))", i) }))
	stranger := declaring(component[energy]("test:core/Energy"))
	stranger.dependencies = nil
	doubling := [][]byte{record(abi.DeclareFilter{Op: abi.FilterOpNot})}
	for i := range uint32(40) {
		doubling = append(doubling, record(abi.DeclareFilter{Op: abi.FilterOpAnd, A: i + 1, B: i + 1}))
	}
	var manyTypes [][]byte
	for i := range 257 {
		manyTypes = append(manyTypes, named(abi.DeclareType{}, fmt.Sprint("T", i)))
	}

	cases := map[string]struct {
		mod   watMod
		wants []string
	}{
		"truncated":        {watMod{wasm: whole[:len(whole)/2]}, []string{"truncated"}},
		"empty":            {watMod{wasm: []byte{}}, []string{"empty"}},
		"component":        {watMod{wasm: []byte("\x00asm\x0d\x00\x01\x00")}, []string{"Component Model"}},
		"costly":           {watMod{fields: costly}, []string{"too costly to compile"}},
		"unknown import":   {edited(`"proc_exit"`, `"launch_missiles"`), []string{"launch_missiles"}},
		"newer ABI":        {edited("modhost_v1_", "modhost_v2_"), []string{"ABI version 2", "upgrade modhost"}},
		"older ABI":        {edited("modhost_v1_", "modhost_v0_"), []string{"ABI version 0", "rebuild the mod"}},
		"no mod":           {edited("modhost_v1_", "other_"), []string{"not a modhost mod", "SDK"}},
		"endless start":    {watMod{fields: `(func $begin ` + forever + `) (start $begin)`}, []string{"while starting, it ran out of fuel (in begin)"}},
		"endless init":     {watMod{fields: `(func $init (export "_initialize") ` + forever + `)`}, []string{"while starting, it ran out of fuel"}},
		"garbage":          {declaring([]byte("garbage garbage ")), []string{"unknown kind"}},
		"stray field":      {declaring(named(abi.DeclareField{}, "X")), []string{"no type comes before it"}},
		"unknown type":     {declaring(named(abi.DeclareSystem{}, "s"), column(4, false)), []string{"type number 4 has not been declared"}},
		"escape in a name": {declaring(named(abi.DeclareSystem{}, "a\x1b[2J")), []string{"printable"}},
		"twice":            {declaring(component[energy]("A"), component[energy]("A")), []string{"declared twice"}},
		"too many types":   {declaring(manyTypes...), []string{"more than 256 types"}},
		"huge filter":      {declaring(doubling...), []string{"more than 256 steps"}},
		"missing field": {declaring(component[struct{ Min float32 }]("test:core/Energy")),
			[]string{"test:mod", "test:core", `no field "Min"; it has Value, Max`}},
		"retyped field":  {declaring(component[struct{ Max int32 }]("test:core/Energy")), []string{"test:mod", `"Max" of test:core/Energy is float32, not int32`}},
		"misspelt type":  {declaring(component[energy]("test:core/Enrgy")), []string{`did you mean "test:core/Energy"?`}},
		"no dependency":  {stranger, []string{"does not depend on test:core; add that mod to Dependencies"}},
		"read-only":      {declaring(component[energy]("test:core/Locked"), named(abi.DeclareSystem{}, "s"), column(1, true)), []string{"read-only"}},
		"missing effect": {declaring(named(abi.DeclareAsset{Kind: text("Effect")}, "Poisen")), []string{`did you mean "Poison"?`}},
		"cycle": {
			declaring(named(abi.DeclareSystem{}, "s"),
				named(abi.DeclareOrder{Relation: abi.RelationBefore}, "test:core/drain"), named(abi.DeclareOrder{Relation: abi.RelationAfter}, "test:core/drain")),
			[]string{`"test:mod/s" before "test:core/drain" before "test:mod/s"`},
		},
	}
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) {
				c.mod.name = "mod"
				dir := writeMods(t, smallBudgets, core, c.mod)
				_, err := tryOpen(t, dir, host.Options{Engine: engine})
				expectError(t, err, c.wants...)
				if problems, _ := errors.AsType[host.Problems](err); len(problems) != 1 || problems[0].File != filepath.Join(dir, "mod", "mod.wasm") {
					t.Errorf("want one problem in the mod's Wasm, got %v", err)
				}
			})
		}
	})
}

func TestEveryBrokenModIsReportedButNotThoseThatOnlyNeedOne(t *testing.T) {
	dependent := declaring(component[energy]("test:core/Energy"))
	dependent.name = "dependent"
	_, err := tryOpen(t, writeMods(t, "", watMod{name: "core", wasm: []byte("a")}, watMod{name: "other", wasm: []byte("b")}, dependent), host.Options{})
	problems, _ := errors.AsType[host.Problems](err)
	var mods []string
	for _, p := range problems {
		mods = append(mods, filepath.Base(filepath.Dir(p.File)))
	}
	if !slices.Equal(mods, []string{"core", "other"}) {
		t.Errorf("got %v", err)
	}
}

func TestTheConfigurationFile(t *testing.T) {
	type settings struct{ Speed, Drag float32 }
	tuned := watMod{name: "tuned", declarations: [][]byte{declareType("Tuning", abi.DeclareType{Role: abi.RoleSettings}, settings{1, 2})}}
	s := open(t, writeMods(t, "\xef\xbb\xbf{\r\n// faster\r\n\"settings\": {\"test:tuned\": {\"speed\": 5},},}", tuned), host.Options{})
	if tuning, err := ecs.ResourceOf[settings](s.World(), "test:tuned/Tuning"); err != nil || tuning.Of(s.World()) != (settings{5, 2}) {
		t.Errorf("the settings are wrong (%v)", err)
	}
	for config, want := range map[string]string{
		`{"TickRate": 0}`:                                  "modhost.json:1: TickRate must be from 1 to 1000",
		"{\n\"Limits\": {\n\"Fuel\": -1}}":                 "modhost.json:3: the limit Fuel must be above 0",
		`{"Limits": {"MemoryBytes": 256}}`:                 "modhost.json:1: the limit MemoryBytes must be above 65535",
		`{"Limits": {"Feul": 1}}`:                          `did you mean "Fuel"?`,
		`{"Players": 20}`:                                  `did you mean to put it inside "Network"?`,
		`{"Settings": {"test:tuned": {"Sped": 1}}}`:        `did you mean "Speed"?`,
		`{"Settings": {"test:tuned": {"Speed": "quick"}}}`: "quick",
	} {
		_, err := tryOpen(t, writeMods(t, config, tuned), host.Options{})
		expectError(t, err, want)
	}
}

func TestTheManualsConfiguration(t *testing.T) {
	type settings struct{ Speed float32 }
	acme := func(name string, declarations ...[]byte) watMod {
		manifest := fmt.Sprintf(`{"Group": "acme", "Name": %q, "Version": "1.0.0", "Wasm": "mod.wasm"}`, name)
		return watMod{name: name, declarations: declarations, files: map[string]string{"manifest.json": manifest}}
	}
	dir := writeMods(t, "", acme("core", declareType("Tuning", abi.DeclareType{Role: abi.RoleSettings}, settings{})), acme("storm", []byte("garbage!")))
	s := open(t, dir, host.Options{ConfigFile: "testdata/modhost.json"})
	if s.expectFields(ecs.Nobody, "acme:core/Tuning", "map[Speed:5]"); s.World().TickRate() != 20 {
		t.Errorf("the tick rate is %d", s.World().TickRate())
	}
}
