package bindgen_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/wat"
	"github.com/modhost/modhost/schema"
)

// The dependencies have no SDK, which would keep them to polite names.

// hostile is an attempt to leave a string or a comment in any of the languages. A type's name has no slash.
const hostile = "x\" ` \\u000a \u2028\u202e ${a} {%s} \\"

type field struct {
	name, assetKind string
	kind            schema.Kind
	// value is the default: a number, a bool, or a slice of them.
	value any
}

func record[Body any](kind abi.Kind, body Body, tail string) []byte {
	content := slices.Concat(schema.Bytes(&body), []byte(tail))
	header := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(kind)), uint32(8+len(content)))
	return slices.Concat(header, content, make([]byte, -len(content)&7))
}

// declare gives each field eight bytes or more, a layout that no binding has.
func declare(name string, how abi.DeclareType, fields ...field) []byte {
	records, row := layOut(fields...)
	how.Size = uint32(len(row))
	return slices.Concat(record(abi.KindDeclareType, how, name), records, record(abi.KindDeclareDefault, abi.DeclareDefault{}, string(row)))
}

func layOut(fields ...field) (records, row []byte) {
	for _, f := range fields {
		data, _ := binary.Append(nil, binary.LittleEndian, f.value)
		records = append(records, record(abi.KindDeclareField, abi.DeclareField{
			Offset: uint32(len(row)), Count: uint32(len(data) / f.kind.Size()), Kind: f.kind, AssetKind: schema.TextOf[[128]byte](f.assetKind),
		}, f.name)...)
		row = slices.Concat(row, data, make([]byte, -len(data)&7))
	}
	return records, row
}

func list(name string, offset uint32, element ...field) []byte {
	records, row := layOut(element...)
	return slices.Concat(record(abi.KindDeclareList, abi.DeclareList{Offset: offset, Size: uint32(len(row))}, name), records)
}

// table declares the row's fields and lists, and then the key's.
func table(name string, row []field, lists []byte, key []field, keyLists []byte) []byte {
	rowRecords, defaults := layOut(row...)
	keyRecords, zeros := layOut(key...)
	return slices.Concat(record(abi.KindDeclareTable, abi.DeclareTable{Size: uint32(len(defaults))}, name), rowRecords,
		record(abi.KindDeclareDefault, abi.DeclareDefault{}, string(defaults)), lists,
		record(abi.KindDeclareKey, abi.DeclareKey{Size: uint32(len(zeros))}, ""), keyRecords, keyLists)
}

var stores = slices.Concat(
	table("Shops", []field{number("Coins", 7), text("Motto", "hi", 8), float("Scales", 1, 2), float("Home.X", 1), float("Home.Y", 2), float("Home.Z", 3)},
		slices.Concat(list("Town", 0), list("Stock", 0, asset("Loot", "Loot", ""), number("Count", 0)), list("Bytes", 0, field{"Value", "", schema.KindUint8, uint8(0)}),
			list("Owner.Note", 0), list("Strays", 0, asset("Lost", "other:mod/Kind", ""))),
		[]field{number("Street", 0)}, list("Town", 8)),
	table("Visitors", nil, nil, []field{asset("Value", "Player", "")}, nil),
	table("Names", []field{number("Value", 0)}, nil, nil, list("Value", 0)),
	table("Unkeyed", nil, nil, []field{number("2x", 0)}, nil),
)

func number(name string, value uint32) field { return field{name, "", schema.KindUint32, value} }
func float(name string, value ...float32) field {
	return field{name, "", schema.KindFloat32, value}
}
func asset(name, kind, id string) field {
	return field{name, kind, schema.KindAsset, schema.AssetOf(id)}
}
func text(name, value string, size int) field {
	return field{name, "", schema.KindText, []byte(value + strings.Repeat("\x00", size-len(value)))}
}

var bag = []field{
	number("type", 0), number("self", 0), number("func", 1), number("Default", 2), number("max_HP", math.MaxUint32), number("was", 3),
	{"Open", "", schema.KindBool, true}, {"Least", "", schema.KindInt64, int64(math.MinInt64)}, {"Small", "", schema.KindInt8, []int8{0, -3}},
	{"Friend", "", schema.KindEntity, uint64(0)}, {"Far", "", schema.KindFloat64, math.Inf(-1)}, {"Many", "", schema.KindUint8, [40]uint8{39: 1}},
	float("Odd", 1e20, 1e-45, float32(math.Copysign(0, -1)), float32(math.Inf(1))),
	float("Home.X", 1), float("Home.Y", 2), float("Home.Z", 0), float("Grid.0", 1, 2), float("Grid.1", 3, 4), float("Thin.0", 0), float("Thin.1", 7),
	number("Slots.0.Count", 1), asset("Slots.0.Item", "", ""), number("Slots.1.Count", 2), asset("Slots.1.Item", "", "Sword"),
	number("Deep.Er.Still", 9), number("Deep.Class", 8), text("Label", hostile, 64), text("Short", "abc", 5),
	asset("Curse", "Effect", "Poison"), asset("Loot", "acme:core/Loot", "Chest"), asset("Lost", "other:mod/Kind", "x"),
	asset("Held", "host/Item", ""), asset("Under", "Block", ""), asset("Keeper", "Player", ""), asset("Wet", "Fluid", ""),
	number("*/ "+hostile+" boom", 4), number("2x", 5), number("Home.X.Y", 6), number("Ragged.0", 7), float("Ragged.1", 8),
}

var toViewers = record(abi.KindDeclareHandling, abi.DeclareHandling{Audience: abi.AudienceViewers}, "")

func writeDependencies(t *testing.T, dir string) {
	writeMod(t, dir, "acme", "core", "", slices.Concat(
		declare("Loot", abi.DeclareType{Role: abi.RoleAsset}, number("Gold", 0), asset("Next", "Loot", "")),
		record(abi.KindDeclareFolder, abi.DeclareFolder{}, "Server/Loot"),
		declare("Tuning", abi.DeclareType{Role: abi.RoleSettings}, number("Step", 11)),
		declare("Clock", abi.DeclareType{Role: abi.RoleResource, ReadOnly: true}, number("Ticks", 0)),
		declare("Offer", abi.DeclareType{Role: abi.RoleEvent, Cancellable: true}, number("Price", 0)), toViewers, stores,
	))
	testkit.Write(t, filepath.Join(dir, "acme-core/Server/Loot/Chest.json"), `{"Gold": 70}`)
	writeMod(t, dir, "acme", "type", `"acme:core": "*"`, slices.Concat(declare("Bag", abi.DeclareType{}, bag...), toViewers))
	var names []byte
	for name := range strings.FieldsSeq("Marker marker_ Marker2 Self Default DefaultMarker Vec3 INFO Option Item Block Model Transform mod init 9 雪") {
		names = append(names, declare(name, abi.DeclareType{})...)
	}
	writeMod(t, dir, "evil", "core", "", slices.Concat(names, declare(hostile, abi.DeclareType{}, number("N", 1))))
}

func writeMod(t *testing.T, dir, group, name, dependencies string, declarations []byte) {
	dir = filepath.Join(dir, group+"-"+name)
	testkit.Write(t, filepath.Join(dir, "manifest.json"),
		fmt.Sprintf(`{"Group": %q, "Name": %q, "Version": "1.0.0", "Wasm": "mod.wasm", "Dependencies": {%s}}`, group, name, dependencies))
	testkit.Write(t, filepath.Join(dir, "mod.wasm"), string(wat.Compile(t, fmt.Sprintf(`(module
		(import "modhost" "submit" (func $submit (param i32 i32)))
		(memory (export "memory") 1)
		(data (i32.const 8) "%s")
		(func (export "modhost_v1_declare") (param i32) (result i32) (call $submit (i32.const 8) (i32.const %d)) (i32.const 0))
		(func (export "modhost_v1_reserve") (param i32) (result i32) (i32.const 0))
		(func (export "modhost_v1_run") (param i32) (result i32) (i32.const 0)))`,
		strings.ReplaceAll(fmt.Sprintf(" % x", declarations), " ", `\`), len(declarations)))))
}
