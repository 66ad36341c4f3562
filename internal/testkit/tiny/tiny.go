// Package tiny assembles the smallest of mods, for examples that have no time for a compiler.
package tiny

import (
	"encoding/binary"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

// What a system may do, in Wasm's instructions.
const (
	Nothing = ""
	Forever = "\x03\x40\x0c\x00\x0b" // loop, br 0, end
)

// Mod returns a module that declares one system, which runs these instructions on each tick.
func Mod(system, instructions string) []byte {
	const zero, end = "\x41\x00", "\x0b"
	body := string(schema.Bytes(&abi.DeclareSystem{})) + system
	header := abi.Header{Kind: uint32(abi.KindDeclareSystem), Size: uint32(binary.Size(abi.Header{}) + len(body))}
	record := string(schema.Bytes(&header)) + body
	// The size is a signed number in two bytes.
	size := schema.Padded(len(record))
	submit := zero + string([]byte{0x41, byte(size) | 0x80, byte(size >> 7)}) + "\x10\x00"
	function := func(code string) string { return sized("\x00" + code + end) }
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		section(1, "\x60\x02\x7f\x7f\x00", "\x60\x01\x7f\x01\x7f"), // types: (i32, i32), and (i32) -> i32
		section(2, sized(abi.ImportModule)+sized(abi.ImportSubmit)+"\x00\x00"),
		section(3, "\x01", "\x01", "\x01"),
		section(5, "\x00\x01"), // one page of memory
		section(7, sized("memory")+"\x02\x00", sized(abi.ExportDeclare)+"\x00\x01", sized(abi.ExportReserve)+"\x00\x02", sized(abi.ExportRun)+"\x00\x03"),
		section(10, function(submit+zero), function("\x41\x80\x20"), function(instructions+zero)), // the buffer is at 4,096
		section(11, "\x00"+zero+end+sized(record)),
	)
}

func sized(s string) string { return string(binary.AppendUvarint(nil, uint64(len(s)))) + s }

func section(id byte, items ...string) []byte {
	content := []byte{byte(len(items))}
	for _, item := range items {
		content = append(content, item...)
	}
	return append([]byte{id}, sized(string(content))...)
}
