package integration_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit/wat"
	"github.com/modhost/modhost/schema"
)

// record encodes one ABI record, padded to where the next starts.
func record[Body any](body Body, tail ...byte) []byte {
	records := abi.Records()
	kind := records[slices.IndexFunc(records, func(r abi.Record) bool { return r.Body == reflect.TypeFor[Body]() })].Kind
	return rawRecord(uint32(kind), slices.Concat(schema.Bytes(&body), tail))
}

func rawRecord(kind uint32, content []byte) []byte {
	data := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, kind), uint32(8+len(content)))
	data = append(data, content...)
	return append(data, make([]byte, -len(data)&7)...)
}

func named[Body any](body Body, name string) []byte { return record(body, []byte(name)...) }

func valued[Body, Value any](body Body, value Value) []byte {
	return record(body, schema.Bytes(&value)...)
}

// declareType declares a type with the fields and default of a Go value.
func declareType[T any](name string, how abi.DeclareType, defaults T) []byte {
	layout, err := schema.Of(name, defaults)
	if err != nil {
		panic(err)
	}
	how.Size = uint32(layout.Size)
	data := named(how, name)
	for _, f := range layout.Fields {
		field := abi.DeclareField{Offset: uint32(f.Offset), Count: uint32(f.Count), Kind: f.Kind, AssetKind: text(f.AssetKind)}
		data = append(data, named(field, f.Name)...)
	}
	return append(data, valued(abi.DeclareDefault{}, defaults)...)
}

func component[T any](name string) []byte { return declareType(name, abi.DeclareType{}, *new(T)) }

func column(typ uint32, write bool) []byte { return record(abi.DeclareAccess{Type: typ, Write: write}) }

// watMod is a mod with no SDK. Its declarations are at address 1024, its data at
// 32768 and its batches from 65536. Run may use $frame, $rows, $first, $flags,
// $slot0, $slot1 and $i, and call $submit, $lookup, $write, $sleep and $exit.
type watMod struct {
	name                 string
	dependencies         []string
	declarations         [][]byte
	data                 []byte
	fields, reserve, run string
	files                map[string]string
	// wasm replaces the module.
	wasm []byte
}

const dataAddress = 32768

func escape(data []byte) string {
	var text strings.Builder
	for _, b := range data {
		fmt.Fprintf(&text, `\%02x`, b)
	}
	return text.String()
}

func (m watMod) source() string {
	declarations := slices.Concat(m.declarations...)
	if m.reserve == "" {
		m.reserve = "(i32.const 65536)"
	}
	return fmt.Sprintf(`(module
  (import "modhost" "submit" (func $submit (param i32 i32)))
  (import "modhost" "lookup" (func $lookup (param i32 i32 i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "poll_oneoff" (func $sleep (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 32)
  (data (i32.const 1024) "%s")
  (data (i32.const %d) "%s")
  %s
  (func $submit_data (call $submit (i32.const %[2]d) (i32.const %[5]d)))
  (func (export "modhost_v1_declare") (param i32) (result i32) (call $submit (i32.const 1024) (i32.const %d)) (i32.const 0))
  (func (export "modhost_v1_reserve") (param i32) (result i32) %s)
  (func $system (export "modhost_v1_run") (param $frame i32) (result i32)
    (local $rows i32) (local $first i32) (local $flags i32) (local $slot0 i32) (local $slot1 i32) (local $i i32)
    (local.set $rows (i32.load offset=28 (local.get $frame)))
    (local.set $first (i32.load offset=32 (local.get $frame)))
    (local.set $flags (i32.load offset=40 (local.get $frame)))
    (local.set $slot0 (i32.load offset=48 (local.get $frame)))
    (local.set $slot1 (i32.load offset=56 (local.get $frame)))
    %s
    (i32.const 0)))`, escape(declarations), dataAddress, escape(m.data), m.fields, len(m.data), len(declarations), m.reserve, m.run)
}

// eachRow repeats body with $i counting the rows.
func eachRow(body string) string {
	return `(local.set $i (i32.const 0)) (loop $row ` + body +
		` (br_if $row (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $rows))))`
}

// addToFloats adds to the float32 at the start of each row of a slot.
func addToFloats(slot, rowSize int, amount float32) string {
	address := fmt.Sprintf(`(i32.add (local.get $slot%d) (i32.mul (local.get $i) (i32.const %d)))`, slot, rowSize)
	return eachRow(fmt.Sprintf(`(f32.store %s (f32.add (f32.load %[1]s) (f32.const %g)))`, address, amount))
}

func writeMods(t testing.TB, config string, mods ...watMod) string {
	t.Helper()
	dir := t.TempDir()
	write := func(name string, data []byte) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if config != "" {
		write("modhost.json", []byte(config))
	}
	for _, m := range mods {
		required, optional := map[string]string{}, map[string]string{}
		for _, id := range m.dependencies {
			if id, ok := strings.CutSuffix(id, "?"); ok {
				optional[id] = "*"
			} else {
				required[id] = "*"
			}
		}
		manifest, _ := json.Marshal(map[string]any{
			"Group": "test", "Name": m.name, "Version": "1.0.0", "Wasm": "mod.wasm", "Dependencies": required, "OptionalDependencies": optional,
		})
		write(m.name+"/manifest.json", manifest)
		if m.wasm == nil {
			m.wasm = wat.Compile(t, m.source())
		}
		write(m.name+"/mod.wasm", m.wasm)
		for name, text := range m.files {
			write(m.name+"/"+name, []byte(text))
		}
	}
	return dir
}

type lockedBuffer struct {
	lock   sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.buffer.String()
}

// server is a host whose log is kept.
type server struct {
	*host.Host
	t   testing.TB
	log *lockedBuffer
}

func tryOpen(t testing.TB, dir string, options host.Options) (*server, error) {
	s := &server{t: t, log: &lockedBuffer{}}
	options.Logger, options.CacheDir = slog.New(slog.NewTextHandler(s.log, nil)), t.TempDir()
	var err error
	if s.Host, err = host.Open(dir, options); err == nil {
		t.Cleanup(s.Close)
	}
	return s, err
}

func open(t testing.TB, dir string, options host.Options) *server {
	t.Helper()
	s, err := tryOpen(t, dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *server) step(ticks int) {
	s.t.Helper()
	for range ticks {
		s.Step()
	}
	if err := s.World().Check(); err != nil {
		s.t.Fatal(err)
	}
}

func (s *server) expectNoFaults() {
	s.t.Helper()
	if faults := s.Faults(); len(faults) > 0 {
		s.t.Fatalf("faults: %v", faults)
	}
}

func componentOf[T any](s *server, name string) ecs.Component[T] {
	s.t.Helper()
	c, err := ecs.ComponentOf[T](s.World(), name)
	if err != nil {
		s.t.Fatal(err)
	}
	return c
}

func expectValue[T comparable](s *server, c ecs.Component[T], e ecs.Entity, want T) {
	s.t.Helper()
	if got, err := c.Of(s.World(), e); err != nil || got != want {
		s.t.Errorf("%s is %+v (%v), want %+v", c.Type().Name(), got, err, want)
	}
}

func expectError(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in: %v", want, err)
		}
	}
}

func text(s string) schema.Text[[128]byte] { return schema.TextOf[[128]byte](s) }
