package integration_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/schema"
)

type object = map[string]any

// editLine changes the JSON on a value's first line.
func editLine[T any](t *testing.T, value []byte, edit func(*T)) []byte {
	line, rest, cut := bytes.Cut(value, []byte{'\n'})
	var tree T
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	testkit.Must(t, decoder.Decode(&tree))
	edit(&tree)
	line, err := json.Marshal(tree)
	if testkit.Must(t, err); cut {
		line = append(line, '\n')
	}
	return append(line, rest...)
}

func add(to object, key string, more ...any) { to[key] = append(to[key].([]any), more...) }

// hollow is a type of the largest size that is all padding.
func hollow(name string) object {
	return object{"Name": name, "Size": schema.MaxSize, "Default": make([]byte, schema.MaxSize)}
}

// Each of these saves is small, and would take a GiB or so.
func TestACraftedSaveCannotAskForMuchMemory(t *testing.T) {
	base, err := save.OpenCopy(saveSample(t))
	testkit.Must(t, err)
	defer base.Close()
	dir, many := writeMods(t, sampleConfig, keeper()), func(n int, v any) []any { return slices.Repeat([]any{v}, n) }
	image := func(edit func(x object)) func([]byte) []byte {
		return func(value []byte) []byte { return editLine(t, value, func(x *object) { edit(*x) }) }
	}
	for name, c := range map[string]struct {
		part, prefix, want string
		craft              func(value []byte) []byte
	}{
		"empty objects": {"entities", "image", "far beyond its size", func(value []byte) []byte {
			return bytes.Replace(value, []byte(`"Fields":[`), []byte(`"Fields":[`+strings.Repeat("0,", 2_000_000)), 1)
		}},
		"schemas with no default": {"entities", "image", "is impossible", image(func(x object) {
			add(x, "Layouts", many(30_000, object{"Type": -1, "Sender": -1, "Schema": object{"Size": schema.MaxSize}})...)
		})},
		"packed values that are all padding": {"entities", "image", "more than the save holds", image(func(x object) {
			add(x, "Layouts", object{"Type": -1, "Sender": -1, "Schema": hollow("Hollow"), "Values": 100_000})
		})},
		"many types in many archetypes": {"entities", "image", "more than the save holds", image(func(x object) {
			for i := range 12_000 {
				add(x, "Tables", object{"Types": []int{len(x["Types"].([]any))}})
				add(x, "Types", object{"Name": fmt.Sprint("T", i)})
			}
		})},
		"a parcel of padding": {"shelf", "parcel/", "malformed", func([]byte) []byte {
			line, _ := json.Marshal([]any{object{"Schema": hollow("Hollow")}})
			return slices.Concat(line, binary.AppendUvarint([]byte{'\n'}, 60_000), make([]byte, 60_000+2))
		}},
		"stats of far handles": {"effects", "", "is not Living", func([]byte) []byte {
			segment := []byte{1, 30, 0}
			for index := ecs.Entity(effects.MaxEntities - 1); index > 1000; index -= 256 {
				segment = append(binary.AppendUvarint(append(segment, 0), uint64(sampleEntity+index)), 0, 2, 0, 0, 0, 0)
			}
			return segment
		}},
		"tables that share a page": {"tables", "index", "repeat more rows", func(value []byte) []byte {
			return editLine(t, value, func(index *[]object) { add((*index)[0], "Pages", many(2000, "large")...) })
		}},
		"a column of names": {"terrain", "column/", "too many types", func([]byte) []byte {
			encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
			return encoder.EncodeAll(append(binary.AppendUvarint(nil, 8e6), bytes.Repeat([]byte{1, 'a'}, 8e6)...), []byte{1})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			keys, err := base.Reader(c.part).Keys(c.prefix)
			testkit.Must(t, err)
			value, err := base.Reader(c.part).Get(keys[0])
			testkit.Must(t, err)
			file := filepath.Join(t.TempDir(), save.FileName)
			testkit.Must(t, save.WriteCopy(file, base, []save.Write{{Part: c.part, Incremental: true, Values: func(w save.Writer) error {
				if c.part == "tables" {
					_ = w.Put("large", make([]byte, 1<<20)) // the next fails too
				}
				return w.Put(keys[0], c.craft(value))
			}}}))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			// A parcel is read when its player comes, so only an export shows it at once.
			if c.part == "shelf" {
				err = export(file)
			} else {
				_, err = openSample(t, dir, host.Options{StartFrom: file})
			}
			runtime.ReadMemStats(&after)
			if expectError(t, err, c.want); after.TotalAlloc-before.TotalAlloc > 200<<20 {
				t.Errorf("it allocated %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
			}
		})
	}
}
