package command_test

import (
	"encoding/json"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/schema"
)

type every struct {
	Small  int8
	Big    uint64
	Signed int64
	Ratio  float32
	Flag   bool
	Mode   uint8
	Who    abi.PlayerID
	Target abi.Entity
	Effect abi.EffectID
	At     abi.BlockPos
	Word   schema.Text[[8]byte]
	List   [2]int32
}

// compile takes files by their mod and name, such as "a/pay". The mod c depends on a.
func compile(t testing.TB, files map[string]string) (*command.Table, command.Caller, *problem.List) {
	dir, problems := t.TempDir(), &problem.List{}
	for mod, more := range map[string]string{"a": "", "b": "", "c": `, "Dependencies": {"test:a": "*"}`} {
		testkit.Write(t, filepath.Join(dir, mod, "manifest.json"), `{"Group": "test", "Name": "`+mod+`", "Version": "1.0.0"`+more+`}`)
	}
	for name, text := range files {
		testkit.Write(t, filepath.Join(dir, name[:1], pack.CommandsFolder, name[2:]+".json"), text)
	}
	mods, err := pack.Find(dir, pack.Options{}, problems)
	testkit.Must(t, err)
	assets := pack.ReadAssets(mods, problems)
	table := command.Compile(assets, func(name string, author *pack.Mod) (*schema.Schema, error) {
		layout, err := schema.Of(name, every{Small: 7})
		switch layout.FromClients = name == "Open"; {
		case author == assets.Mods[0]:
			return nil, nil
		case name != "E" && name != "Open":
			return nil, errors.New("no such event")
		}
		return layout, err
	}, nil, problems)
	return table, command.Caller{May: func(c *command.Command) bool { return c.Permission != "secret" }, Names: command.Names{
		Assets: assets, Online: slices.Values([]string{"Ann Lee"}),
		Player: func(word string) (abi.PlayerID, schema.Entity, bool) {
			return 5, map[string]schema.Entity{"Ann Lee": 9}[word], word == "Ann Lee" || word == "Bob"
		},
	}}, problems
}

func with(arguments string) string { return `{"Event": "E", "Arguments": [` + arguments + `]}` }

var examples = map[string]string{
	"a/n":    with(`{"Field": "Small"}, {"Field": "Big", "Optional": true}, {"Field": "Signed", "Optional": true}`),
	"a/f":    with(`{"Field": "Ratio", "Min": 0.1}, {"Field": "Flag", "Optional": true}`),
	"a/p":    with(`{"Field": "Who"}, {"Field": "Target"}`),
	"a/e":    with(`{"Field": "Effect"}, {"Field": "At", "Optional": true}`),
	"a/w":    with(`{"Field": "Word"}`),
	"a/r":    with(`{"Field": "Mode", "Choices": ["easy", "Hard"]}, {"Field": "Word", "Rest": true}`),
	"a/hush": `{"Event": "E", "Arguments": [], "Permission": "secret"}`,
	"a/land": `{"Aliases": ["plot"], "Subcommands": {"claim": {"Event": "E", "Arguments": [], "Fields": {"Mode": 2}, "Aliases": ["c"]},
		"seize": {"Event": "E", "Arguments": [], "Permission": "secret"}}}`,
}

func TestLines(t *testing.T) {
	table, caller, problems := compile(t, examples)
	testkit.Must(t, problems.Err())
	text := schema.TextOf[[8]byte]
	for line, want := range map[string]every{
		"N  -128 ": {Small: -128},
		"n +1.0 18446744073709551615 -9223372036854775808": {Small: 1, Big: math.MaxUint64, Signed: math.MinInt64},
		"n 010":                {Small: 10},
		"f .1 YES":             {Small: 7, Ratio: 0.1, Flag: true},
		`p Bob "Ann Lee"`:      {Small: 7, Who: 5, Target: 9},
		"e poison 1 -2 3":      {Small: 7, Effect: abi.EffectID(schema.AssetOf("Poison")), At: abi.BlockPos{X: 1, Y: -2, Z: 3}},
		`w "a \"b\\"`:          {Small: 7, Word: text(`a "b\`)},
		`r hard "a  b`:         {Small: 7, Mode: 1, Word: text(`"a  b`)},
		"plot C":               {Small: 7, Mode: 2},
		"test:a:land    claim": {Small: 7, Mode: 2},
	} {
		var got every
		_, row, mistake := table.Parse(line, caller)
		if copy(schema.Bytes(&got), row); mistake != nil || got != want {
			t.Errorf("%s: got %+v, %+v", line, got, mistake)
		}
	}
	for line, want := range map[string]string{
		"": "unknown", "lnd": "unknown /land", "hus": "unknown", "hush": "forbidden", "land seize": "forbidden", "land": "incomplete", "land clam": "incomplete claim",
		"land seiz": "incomplete", "n": "missing", "n 128": "large", "n -129": "small", "n 1 -1": "small", "n 1 18446744073709551616": "large",
		"n 1.5": "whole", "n 0x10": "whole", "n 1/1": "whole", "n 1 2 3 4": "extra", "f NaN": "number", "f Inf": "number", "f 1e39": "number", "f 0.09": "small",
		"f " + strings.Repeat("9", 39): "large", "f 1 maybe": "truth", "p AnnLee x": "player Ann Lee", "p Bob Bob": "offline", "e Poisn": "asset Poison",
		"e Poison 1 2": "missing", `w "a`: "quote", "w ééééé": "long", "r hart x": "choice Hard",
	} {
		if _, _, m := table.Parse(line, caller); m == nil || strings.TrimSpace(m.Phrase+" "+m.Suggestion) != want {
			t.Errorf("%s: got %+v, want %s", line, m, want)
		}
	}
}

func TestMistakesInFiles(t *testing.T) {
	for text, want := range map[string]string{
		`{}`:                                       `needs an "Event"`,
		`{"Evnt": "E"}`:                            `did you mean "Event"?`,
		"{\n\"Event\": \"X\"}":                     "x.json:2: no such event",
		`{"Event": "E"}`:                           "an array cannot be typed",
		`{"Event": "Open"}`:                        "do without the permission",
		`{"Aliases": ["a b"]}`:                     "cannot name a command",
		`{"Permission": "a.*"}`:                    "Permission must be",
		`{"Subcommands": {"a": null}}`:             `needs an "Event"`,
		with("{},\n{\"Field\": \"Flg\"}"):          `x.json:2: the argument "Flg": E has no such field; did you mean "Flag"?`,
		with(`{"Field": "Big"}, {"Field": "big"}`): "listed twice",
		with(`{"Field": "Big", "Optional": true}, {"Field": "Flag"}`): "which is optional",
		with(`{"Field": "Word", "Rest": true}, {"Field": "Flag"}`):    "put that last",
		with(`{"Field": "Big", "Rest": true}`):                        "only a text",
		with(`{"Field": "Word", "Min": 1}`):                           "only a number",
		with(`{"Field": "Small", "Min": 200}`):                        "no int8 lies between",
		with(`{"Field": "Word", "Choices": ["a", "A"]}`):              "given twice",
		with(`{"Field": "Effect", "Choices": ["Poisn"]}`):             `did you mean "Poison"?`,
		`{"Subcommands": {"a": {"Aliases": ["b"]}, "b": {}}}`:         "names two subcommands",
	} {
		if _, _, problems := compile(t, map[string]string{"a/x": text}); problems.Err() == nil || !strings.Contains(problems.Err().Error(), want) {
			t.Errorf("%s: got %v, want %q", text, problems.Err(), want)
		}
	}
}

func TestClashingNames(t *testing.T) {
	plain := with("")
	table, caller, problems := compile(t, map[string]string{
		"a/home": plain, "b/home": plain, "a/warp": plain, "c/warp": plain, "a/ban": plain, "b/tp": plain, "a/go": `{"Event": "E", "Arguments": [], "Aliases": ["tp"]}`,
	})
	testkit.Must(t, problems.Err())
	for line, want := range map[string]string{"home": "a.home", "test:b:home": "b.home", "warp": "c.warp", "test:a:warp": "", "ban": "", "test:a:ban": "a.ban", "tp": "b.tp"} {
		if cmd, _, _ := table.Parse(line, caller); (cmd == nil) != (want == "") || cmd != nil && cmd.Permission != want {
			t.Errorf("/%s reaches %+v, want %q", line, cmd, want)
		}
	}
	if warnings := problems.Warnings(); len(warnings) != 3 || !strings.Contains(warnings[2].Message, "/home belongs to test:a, so this command is typed as /test:b:home") {
		t.Errorf("the warnings are %v", warnings)
	}
}

func FuzzParse(f *testing.F) {
	table, caller, _ := compile(f, examples)
	for _, line := range []string{"n -1 2 3", "f 0.5 on", `p Bob "Ann Lee"`, "e burn 1 2 3", `w "a\"b"`, "r easy a b", "plot claim", "land seize"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		cmd, row, mistake := table.Parse(line, caller)
		if mistake != nil {
			if cmd != nil || !caller.Assets.Languages.Has("chat."+mistake.Phrase) || slices.ContainsFunc(mistake.Usage, func(c *command.Command) bool { return !caller.May(c) }) {
				t.Errorf("a mistake with a command, no phrase or a forbidden usage: %+v", mistake)
			}
			return
		}
		var got every
		copy(schema.Bytes(&got), row)
		finite := !math.IsNaN(float64(got.Ratio)) && !math.IsInf(float64(got.Ratio), 0)
		if !caller.May(cmd) || len(row) != cmd.Event.Size || !finite || cmd.Path == "f" && got.Ratio < 0.1 || got.Mode > 2 {
			values, _ := json.Marshal(jsonc.RowValues(cmd.Event, row, jsonc.Names{}))
			t.Errorf("/%s got through with %s", cmd.Path, values)
		}
	})
}
