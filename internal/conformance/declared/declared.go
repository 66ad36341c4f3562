// Package declared asks a module for its declarations, and returns them as it gave
// them. It is for modules that have loaded, so it leaves checking to package guest.
package declared

import (
	"encoding/binary"
	"errors"
	"iter"
	"strings"
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/schema"
)

// Module is what a module declares.
type Module struct {
	// Types and Filters are indexed by the module's numbers, so each starts with a placeholder.
	Types   []Type
	Filters []abi.DeclareFilter
	Systems []System
	Assets  []Asset
	// Tables has no placeholder.
	Tables []*Table
}

// Type is a declared type. Its Schema has not been checked.
type Type struct {
	abi.DeclareType
	Schema schema.Schema
	// Formerly maps a field's name, or "" for the type's, to the one that it had before.
	Formerly map[string]string
	Discards []string
}

// System is a declared system.
type System struct {
	abi.DeclareSystem
	Name   string
	Access []abi.DeclareAccess
	Tables []abi.DeclareTableAccess
}

// Asset is one that the module names.
type Asset struct{ Kind, ID string }

// Read starts an instance of the module, away from any world.
func Read(wasm []byte, options game.Options, limits game.Limits) (*Module, error) {
	box, err := sandbox.New(options.Engine, sandbox.Config{
		Imports: []sandbox.Import{
			{Module: abi.ImportModule, Name: abi.ImportSubmit, Params: 2},
			{Module: abi.ImportModule, Name: abi.ImportLookup, Params: 6, Results: 1},
		},
		Entries: []string{abi.ExportDeclare}, MemoryBytes: limits.MemoryBytes, CacheDir: options.CacheDir,
	})
	if err != nil {
		return nil, err
	}
	defer box.Close()
	module, err := box.Load(wasm)
	if err != nil {
		return nil, err
	}
	r, budget := &reader{Module: Module{Types: make([]Type, 1), Filters: make([]abi.DeclareFilter, 1)}}, sandbox.Budget{Fuel: limits.Fuel}
	instance, err := module.Instantiate(r, options.Seed, budget)
	if err != nil {
		return nil, err
	}
	defer instance.Close()
	_, _, err = instance.Call(0, 0, budget)
	return &r.Module, err
}

const headerSize = uint32(unsafe.Sizeof(abi.Header{}))

// Records yields the kind of each whole record in a stream, and what follows its header.
func Records(stream []byte) iter.Seq2[abi.Kind, []byte] {
	return func(yield func(abi.Kind, []byte) bool) {
		for len(stream) >= int(headerSize) {
			kind, size := binary.LittleEndian.Uint32(stream), binary.LittleEndian.Uint32(stream[4:])
			if size < headerSize || uint64(size) > uint64(len(stream)) || !yield(abi.Kind(kind), stream[headerSize:size]) {
				return
			}
			stream = stream[min(len(stream), (int(size)+abi.RecordAlignment-1)&^(abi.RecordAlignment-1)):]
		}
	}
}

type reader struct {
	Module
	// table is the latest, unless a type has followed it. Lists go to shape, and fields to fields.
	table  *Table
	shape  *schema.Shape
	fields *schema.Schema
}

func (r *reader) Log(string) {}

// Call serves submit. Whatever in it panics on a bad record, the sandbox turns into an error.
func (r *reader) Call(in *sandbox.Instance, importIndex int, args []uint32) (uint32, error) {
	if importIndex != 0 {
		return 0, errors.New("made a look-up outside a system")
	}
	for kind, content := range Records(in.Memory()[args[0]:][:args[1]]) {
		r.add(kind, content)
	}
	return 0, nil
}

func (r *reader) add(kind abi.Kind, content []byte) {
	latest := r.latestType()
	switch kind {
	case abi.KindDeclareType:
		body, name := split[abi.DeclareType](content)
		r.Types = append(r.Types, Type{DeclareType: body, Schema: schema.Schema{Name: name, Size: int(body.Size)}, Formerly: map[string]string{}})
		r.table, r.fields = nil, &r.Types[len(r.Types)-1].Schema
	case abi.KindDeclareField:
		f, name := split[abi.DeclareField](content)
		r.fields.Fields = append(r.fields.Fields,
			schema.Field{Name: name, Kind: f.Kind, Offset: int(f.Offset), Count: int(f.Count), AssetKind: assetKind(f.AssetKind.String())})
	case abi.KindDeclareDefault:
		latest.Schema.Default = append([]byte{}, content...)
	case abi.KindDeclareRename:
		body, name := split[abi.DeclareRename](content)
		latest.Formerly[name] = body.Former.String()
	case abi.KindDeclareHandling:
		h, _ := split[abi.DeclareHandling](content)
		latest.Schema.Handling = schema.Handling{Audience: schema.Audience(h.Audience), FromClients: h.FromClients, Unsaved: h.Unsaved}
	case abi.KindDeclareWire:
		w, name := split[abi.DeclareWire](content)
		_ = latest.Schema.SetWire(name, schema.Wire{Precision: w.Precision, Secrecy: schema.Secrecy(w.Secrecy)}) // it has loaded
	case abi.KindDeclareDiscard:
		latest.Discards = append(latest.Discards, string(content))
	case abi.KindDeclareAsset:
		body, id := split[abi.DeclareAsset](content)
		r.Assets = append(r.Assets, Asset{assetKind(body.Kind.String()), id})
	case abi.KindDeclareFilter:
		body, _ := split[abi.DeclareFilter](content)
		r.Filters = append(r.Filters, body)
	case abi.KindDeclareSystem:
		body, name := split[abi.DeclareSystem](content)
		r.Systems = append(r.Systems, System{DeclareSystem: body, Name: name})
	case abi.KindDeclareAccess:
		body, _ := split[abi.DeclareAccess](content)
		system := &r.Systems[len(r.Systems)-1]
		system.Access = append(system.Access, body)
	default:
		r.addTablePart(kind, content)
	}
}

func assetKind(declared string) string { return strings.TrimPrefix(declared, abi.HostPrefix) }

// split parts a record's content into its body, made harmless, and its tail.
func split[Body any](content []byte) (body Body, tail string) {
	size := copy(schema.Bytes(&body), content)
	if layout, err := schema.Of("Body", *new(Body)); err == nil {
		layout.Sanitize(schema.Bytes(&body))
	}
	return body, string(content[size:])
}
