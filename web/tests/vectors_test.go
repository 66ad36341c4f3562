package tests_test

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

var vectorsFile = flag.String("vectors", "", "keep the test vectors in this file")

// vectors are frames, and what a client must make of them. A mirror is described by lines of text; see describe.
type vectors struct {
	// Probes are the places of terrain that a description has.
	Probes []terrain.Pos
	// Steps are one connection's frames, in order.
	Steps []step
	// Mutants are damaged frames, each for a mirror that has taken in the first After steps, less their terrain.
	Mutants []step
	// Messages are the frames that a client must make, in order, once it has taken in every step.
	Messages []message
}

type step struct {
	After   int `json:",omitempty"`
	Frame   []byte
	Refused bool     `json:",omitempty"`
	Heard   []string `json:",omitempty"`
	Mirror  []string `json:",omitempty"`
}

type message struct {
	Name   string
	Fields map[string][]string
	Frame  []byte
}

func TestTheJavaScriptClientAgreesWithTheGoClient(t *testing.T) {
	testkit.OnlyExercises(t, "node")
	frames, sent := record(t)
	v := vectors{Probes: probes}
	var m listener
	for _, frame := range frames {
		v.Steps = append(v.Steps, m.take(frame))
	}
	if refused := slices.IndexFunc(v.Steps, func(s step) bool { return s.Refused }); refused != len(frames)-1 {
		t.Fatalf("the Go client refused frame %d of %d, and only the last is a Goodbye", refused, len(frames))
	}
	for _, value := range sent {
		frame, _, err := m.Message("Sample", value)
		testkit.Must(t, err)
		v.Messages = append(v.Messages, message{"Sample", fieldsOf(&m.Mirror, m.Catalog.Type("Sample"), readBack(t, m.Catalog, frame)), frame})
	}
	v.Mutants = mutate(t, frames)
	demandCoverage(t, v)

	text, err := json.Marshal(v)
	testkit.Must(t, err)
	file := cmp.Or(*vectorsFile, filepath.Join(t.TempDir(), "vectors.json"))
	testkit.Write(t, file, string(text))
	output, err := exec.CommandContext(t.Context(), "node", "../testdata/vectors.mjs", file).CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Error(err)
	}
}

// readBack returns a message's row as the server would have it.
func readBack(t *testing.T, catalog *wire.Catalog, frame []byte) []byte {
	m, err := wire.ReadMessage(frame[wire.HeaderSize:], func(uint64) *wire.Catalog { return catalog })
	testkit.Must(t, err)
	row := make([]byte, m.Parts[0].Schema.Size)
	m.Parts[0].Fill(row, m.Values)
	return row
}

func demandCoverage(t *testing.T, v vectors) {
	seen := map[string]bool{}
	for _, s := range v.Steps {
		seen[wire.ID(s.Frame[0]).String()], seen[wire.Codec(s.Frame[1]).String()] = true, true
		for _, line := range s.Heard {
			seen[strings.Fields(line)[0]] = true
		}
	}
	for _, s := range v.Mutants {
		seen[fmt.Sprint("refused=", s.Refused)] = true
	}
	for want := range strings.FieldsSeq(`Goodbye Schemas Texts ViewRadius SetClientId SetChunk UnloadChunk ServerSetBlock ServerSetBlocks ServerSetFluid ServerSetFluids
		EntityUpdates Events EffectsRecord none deflate-raw spawned changed removed add change cycle remove event refused=true refused=false`) {
		if !seen[want] {
			t.Errorf("the vectors have no %s", want)
		}
	}
}

func isTerrain(frame []byte) bool {
	return wire.ID(frame[0]) >= wire.IDSetChunk && wire.ID(frame[0]) <= wire.IDServerSetFluids
}

// mutate cuts every packet short and pads it, and flips bits in those that are made of bits.
func mutate(t *testing.T, frames [][]byte) (mutants []step) {
	random := rand.New(rand.NewPCG(1, 2))
	tried := map[wire.ID]int{}
	for i, frame := range frames[:len(frames)-1] {
		id, payload, err := wire.ReadFrame(frame)
		testkit.Must(t, err)
		if tried[id]++; id == wire.IDEffectsRecord || tried[id] > 10 || isTerrain(frame) && tried[id] > 1 {
			continue
		}
		raw := wire.AppendFrame(nil, id, payload, wire.Raw)
		damaged := [][]byte{raw[:1], raw[:len(raw)-1], append(slices.Clone(raw), 1), append([]byte{raw[0], 9}, payload...), frame[:len(frame)/2]}
		for n := 0; n < 12 && (id == wire.IDEntityUpdates || id == wire.IDEvents); n++ {
			flipped := slices.Clone(raw)
			flipped[wire.HeaderSize+random.IntN(len(payload))] ^= 1 << random.IntN(8)
			damaged = append(damaged, flipped)
		}
		for _, bad := range damaged {
			var m listener
			for _, earlier := range slices.DeleteFunc(slices.Clone(frames[:i]), isTerrain) {
				testkit.Must(t, m.Apply(earlier))
			}
			mutant := m.take(bad)
			mutant.After, mutant.Heard = i, nil
			mutants = append(mutants, mutant)
		}
	}
	bomb := wire.AppendFrame(nil, 200, make([]byte, wire.MaxServerPayload+1), wire.Deflate)
	unknown := []byte{200, 0, 1, 2, 3}
	return append(mutants, step{After: 4, Frame: bomb, Refused: true}, step{After: 4, Frame: unknown})
}

// listener is a Go client that notes what its handlers hear.
type listener struct{ client.Mirror }

func (m *listener) take(frame []byte) step {
	s := step{Frame: frame}
	hear := func(what string) func(*client.Entity) {
		return func(e *client.Entity) { s.Heard = append(s.Heard, fmt.Sprint(what, " ", uint64(e.ID))) }
	}
	m.Handlers = client.Handlers{
		Spawned: hear("spawned"), Changed: hear("changed"), Removed: hear("removed"),
		Effect: func(e *client.Entity, effect abi.EntityEffects, news client.EffectNews) {
			hear([]string{"add", "change", "cycle", "remove"}[news] + " " + assetID(&m.Mirror, schema.Asset(effect.Effect)))(e)
		},
		Event: func(target *client.Entity, event client.Value) {
			hear("event " + spell(&m.Mirror, event))(cmp.Or(target, &client.Entity{}))
		},
	}
	if m.Apply(frame) != nil {
		return step{Frame: frame, Refused: true}
	}
	s.Mirror = describe(&m.Mirror)
	return s
}

// describe has a line for the counters, one for each part of each entity, and one for each probe that has something.
func describe(m *client.Mirror) []string {
	lines := []string{fmt.Sprintf("self %d, tick %d, acknowledged %d, radius %d, %d texts", m.Welcome.ClientID, m.Tick, m.Acknowledged, m.ViewRadius, len(m.Texts))}
	for _, e := range append([]*client.Entity{m.Resources()}, m.Entities()...) {
		for value := range e.Values {
			lines = append(lines, fmt.Sprint(uint64(e.ID), " ", spell(m, value)))
		}
	}
	for i := 0; i < len(probes) && m.Terrain != nil; i++ {
		if cell, _ := m.Terrain.Cell(probes[i]); cell != (terrain.Cell{}) {
			lines = append(lines, fmt.Sprintf("probe %d: %s %d %d %s %d", i, assetID(m, cell.Block.Type), cell.Block.Filler, cell.Block.Rotation, assetID(m, cell.Fluid.Type), cell.Fluid.Level))
			if light, _ := m.Terrain.Light(probes[i]); i == litProbe {
				lines = append(lines, fmt.Sprint("light ", light))
			}
		}
	}
	return lines
}

func spell(m *client.Mirror, v client.Value) string {
	fields, words := fieldsOf(m, v.Type, v.Row()), []string{v.Type.Schema.Name}
	for _, f := range v.Type.Schema.Fields {
		words = append(words, f.Name+"="+strings.Join(fields[f.Name], ","))
	}
	return strings.Join(words, " ")
}

// fieldsOf spells each item exactly: a float as the bits of a float64, in hexadecimal.
func fieldsOf(m *client.Mirror, t *wire.Type, row []byte) map[string][]string {
	fields := map[string][]string{}
	for _, f := range t.Schema.Fields {
		bytes := row[f.Offset:][:f.Size()]
		if f.Kind == schema.KindText {
			text, _, _ := strings.Cut(string(bytes), "\x00")
			fields[f.Name] = []string{text}
			continue
		}
		for item := range slices.Chunk(bytes, f.Kind.Size()) {
			var word [8]byte
			copy(word[:], item)
			fields[f.Name] = append(fields[f.Name], spellItem(m, f.Kind, binary.LittleEndian.Uint64(word[:])))
		}
	}
	return fields
}

func spellItem(m *client.Mirror, kind schema.Kind, bits uint64) string {
	switch unused := 64 - 8*kind.Size(); kind {
	case schema.KindInt8, schema.KindInt16, schema.KindInt32, schema.KindInt64:
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10)
	case schema.KindFloat32:
		return spellItem(m, schema.KindFloat64, math.Float64bits(float64(math.Float32frombits(uint32(bits)))))
	case schema.KindFloat64:
		if math.IsNaN(math.Float64frombits(bits)) {
			return "NaN"
		}
		return strconv.FormatUint(bits, 16)
	case schema.KindAsset:
		return assetID(m, schema.Asset(bits))
	}
	return strconv.FormatUint(bits, 10)
}

func assetID(m *client.Mirror, asset schema.Asset) string {
	if asset == 0 {
		return "null"
	}
	return cmp.Or(m.Catalog.AssetID(asset), fmt.Sprintf("#%016x", uint64(asset)))
}
