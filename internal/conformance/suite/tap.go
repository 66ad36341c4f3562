package suite

import (
	"bytes"
	"encoding/binary"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/conformance/declared"
	"github.com/modhost/modhost/internal/meter"
	"github.com/modhost/modhost/internal/sandbox"
)

// Tap returns an engine for one module, which shows see each record that the module
// hands over. The host never gets the commands for which see returns true.
func Tap(engine sandbox.Engine, wasm []byte, see func(kind abi.Kind, content []byte) (taken bool)) sandbox.Engine {
	module, err := meter.Parse(wasm)
	if err != nil {
		return engine // loading will say what is wrong
	}
	return &tap{engine, module.Imports, see}
}

type tap struct {
	sandbox.Engine
	imports []meter.Import
	see     func(abi.Kind, []byte) bool
}

type tappedCode struct {
	sandbox.Code
	*tap
}

func (p *tap) Compile(wasm []byte, dir string) (sandbox.Code, error) {
	code, err := p.Engine.Compile(wasm, dir)
	return tappedCode{code, p}, err
}

// Where a call to the host has an import's first two arguments.
const addressWord, lengthWord = 3, 4

func (c tappedCode) Instantiate(host func([]uint64)) (guest sandbox.Guest, err error) {
	guest, err = c.Code.Instantiate(func(words []uint64) {
		if op := uint32(words[0]); op >= meter.OpImport {
			memory := guest.Memory()
			memory = memory[min(int(uint32(words[addressWord])), len(memory)):]
			switch length := int(uint32(words[lengthWord])); c.imports[op-meter.OpImport].Name {
			case abi.ImportLookup:
				for kind, content := range declared.Records(memory) {
					c.see(kind, content)
					break
				}
			case abi.ImportSubmit:
				if kept, took := c.sift(memory[:min(length, len(memory))]); took {
					defer copy(memory, bytes.Clone(memory[:len(kept)]))
					words[lengthWord] = uint64(copy(memory, kept))
				}
			}
		}
		host(words)
	})
	return guest, err
}

// sift returns the stream without the records that are taken. What is no whole record stays, for the host to refuse.
func (p *tap) sift(stream []byte) (kept []byte, took bool) {
	for kind, content := range declared.Records(stream) {
		size := min(len(stream), (int(binary.LittleEndian.Uint32(stream[4:]))+abi.RecordAlignment-1)&^(abi.RecordAlignment-1))
		if p.see(kind, content) {
			took = true
		} else {
			kept = append(kept, stream[:size]...)
		}
		stream = stream[size:]
	}
	return append(kept, stream...), took
}
