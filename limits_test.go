package modhost_test

import (
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"log/slog"
	"math"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/testkit"
)

var (
	quantity = regexp.MustCompile(`10([⁰¹²³⁴⁵⁶⁷⁸⁹]+)|(\d+(?:,\d{3})*)(?: ([KMGT])iB)?`)
	lowered  = strings.NewReplacer("⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
)

// quantities reads each number of a text, such as 1,024, 4 MiB or 10¹².
func quantities(text string) (numbers []float64) {
	for _, match := range quantity.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.ParseFloat(strings.ReplaceAll(match[2], ",", ""), 64)
		if match[1] != "" {
			n, _ = strconv.ParseFloat("1e"+lowered.Replace(match[1]), 64)
		} else if match[3] != "" {
			n *= math.Pow(1024, float64(1+strings.Index("KMGT", match[3])))
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// cellsAfter returns the other cells of the row of a page that starts with this one.
func cellsAfter(t *testing.T, page, first string) []string {
	t.Helper()
	_, rest, found := strings.Cut(read(t, page), "\n| "+first+" | ")
	if !found {
		t.Fatalf("%s has no row %s", page, first)
	}
	row, _, _ := strings.Cut(rest, "\n")
	return strings.Split(row, " | ")
}

func TestTheManualHasEachSettingsDefaultAndCeiling(t *testing.T) {
	defaults := game.DefaultConfig()
	for _, part := range []struct {
		page, section string
		defaults      any
	}{
		{"docs/running.md", "", defaults},
		{"docs/limits.md", "Limits", defaults.Limits},
		{"docs/limits.md", "Network", defaults.Network.NetworkLimits},
		{"docs/limits.md", "Chat", defaults.Chat.Limits},
	} {
		for field, value := range reflect.ValueOf(part.defaults).Fields() {
			if !value.CanConvert(reflect.TypeFor[float64]()) {
				continue
			}
			cells := cellsAfter(t, part.page, "`"+field.Name+"`")
			if want := value.Convert(reflect.TypeFor[float64]()).Float(); !slices.Equal(quantities(cells[0]), []float64{want}) {
				t.Errorf("%s: the default of %s is %.0f, not %s", part.page, field.Name, want, cells[0])
			}
			if part.section == "" {
				continue
			}
			most := int64(quantities(cells[1])[0])
			if at, past := loadWith(t, part.section, field.Name, most), loadWith(t, part.section, field.Name, most+1); at != nil || past == nil {
				t.Errorf("%s: %s is not the ceiling of %s, which gives %v, and one more %v", part.page, cells[1], field.Name, at, past)
			}
		}
	}
}

func loadWith(t *testing.T, section, key string, value int64) error {
	dir := t.TempDir()
	config, err := json.Marshal(map[string]map[string]int64{section: {key: value}})
	testkit.Must(t, err)
	testkit.Write(t, filepath.Join(dir, game.ConfigName), string(config))
	h, err := host.Open(dir, host.Options{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		h.Close()
	}
	return err
}

// fixedLimits maps a row of docs/limits.md to a package, and the constants there whose values the row must have.
var fixedLimits = map[string]string{
	"A client's frame":                   "netsync/wire MaxClientPayload",
	"Read from one client in a second":   "internal/gate readRate",
	"A player's name":                    "internal/players maxName",
	"Players that a world remembers":     "internal/players maxAccounts",
	"Events for clients":                 "netsync MaxEvents leastEventBudget",
	"A reply to a command":               "internal/chat maxReplyBytes maxReplyLines",
	"A type":                             "schema MaxSize MaxFields",
	"A table's key; its row":             "tables MaxKeyBytes MaxRowBytes",
	"Rounds of events that cause events": "ecs MaxChain",
	"A box of terrain":                   "internal/land MaxBox",
	"A ray":                              "terrain MaxRay",
	"A mod's log":                        "internal/guest linesPerSecond lineBurst",
	"A line of the log":                  "internal/sandbox maxLineBytes",
	"Stats and amounts":                  "effects MaxValue",
	"Duration, delay, interval":          "effects MaxSeconds",
	"Cooldown":                           "effects MaxCooldown",
	"Regeneration, over all stats":       "effects maxRegenLoad",
	"On one entity":                      "effects MaxInstances MaxModifiers MaxTags MaxPendingCycles",
	"A JSON or language file":            "internal/jsonc MaxSize",
	"An id":                              "internal/pack maxIDLength",
	"A zip":                              "internal/archive MaxEntries maxPathLength maxSize",
	"A scenario":                         "internal/scenario MaxSteps maxTicks",
	"The file":                           "internal/meter maxModuleBytes maxCodeBytes",
	"Functions, exports, segments":       "internal/meter maxItems",
	"Types, globals, imports, tables":    "internal/meter maxTypes maxGlobals maxImports maxTables",
	"Elements in all segments":           "internal/meter maxElements",
	"One function":                       "internal/meter maxFunctionBytes maxLocals maxParams maxResults maxLoopDepth",
	"Steps for the module":               "internal/meter maxModuleCost maxHeavyCost",

	"Players let in, and messages of one player taken, in a tick":    "internal/players joinsPerTick messagesPerTick",
	"Values in a type for clients, where 8 bytes of text are one":    "netsync/wire MaxCells",
	"Events that wait for one client to get their entity":            "netsync maxHeldBytes",
	"Components and blocks shown to one player":                      "netsync MaxDisguiseBytes MaxShownBlocks",
	"Entities that others see in one column of chunks":               "netsync mostInCell",
	"A player who moves to another world":                            "internal/transfer maxBytes",
	"Names of worlds in a cluster, stopped ones included":            "internal/travel MaxWorlds",
	"A system's columns; a filter's steps; a condition's parameters": "internal/guest maxFilterSteps maxParameterBytes",
	"Elements in an instance's Wasm tables":                          "internal/sandbox maxTableElements",
	"Magnitude, guard charges, movement multipliers":                 "effects MaxFactor",
	"Entries in one list or map of a file":                           "effects maxEntries maxCustomUses maxCauseChain",
	"Values in a JSON file, and their nesting":                       "internal/jsonc MaxValues maxDepth",
	"What all the assets of one kind inherit":                        "internal/pack MaxInherited",
	"A text command's subcommands, aliases or arguments":             "internal/command maxParts",
	"Files of a zip that unpack to over 50 times their size":         "internal/archive RatioAllowance",
}

func TestTheManualHasTheFixedLimitsOfTheCode(t *testing.T) {
	constants := map[string]map[string]float64{}
	for row, source := range fixedLimits {
		dir, names, _ := strings.Cut(source, " ")
		if constants[dir] == nil {
			constants[dir] = constantsOf(t, dir)
		}
		stated := cellsAfter(t, "docs/limits.md", row)[0]
		for name := range strings.FieldsSeq(names) {
			if value, found := constants[dir][strings.ToLower(name)]; !found {
				t.Errorf("%s has no constant %s that is made of plain numbers", dir, name)
			} else if !slices.Contains(quantities(stated), value) {
				t.Errorf("docs/limits.md says %q of %q, but %s is %.0f", stated, row, name, value)
			}
		}
	}
}

// constantsOf reads the source, since most limits are not exported. Its keys are in lower case.
func constantsOf(t *testing.T, dir string) map[string]float64 {
	values, files := map[string]float64{}, token.NewFileSet()
	paths, _ := filepath.Glob(dir + "/*.go")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		testkit.Must(t, err)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok {
				for i, value := range spec.Values {
					if result, err := types.Eval(files, nil, token.NoPos, types.ExprString(value)); err == nil && result.Value != nil {
						values[strings.ToLower(spec.Names[i].Name)], _ = constant.Float64Val(constant.ToFloat(result.Value))
					}
				}
			}
		}
	}
	return values
}
