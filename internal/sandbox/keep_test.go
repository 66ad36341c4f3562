package sandbox

import (
	"strings"
	"testing"
)

// twoPages is (module (memory (export "memory") 2)).
const twoPages = "\x00asm\x01\x00\x00\x00" + "\x05\x03\x01\x00\x02" + "\x07\x0a\x01\x06memory\x02\x00"

type countingEngine struct {
	Engine
	compiled, open int
}

type countedCode struct {
	Code
	engine *countingEngine
}

func (e *countingEngine) Compile(wasm []byte, dir string) (Code, error) {
	code, err := e.Engine.Compile(wasm, dir)
	e.compiled, e.open = e.compiled+1, e.open+1
	return countedCode{code, e}, err
}

func (c countedCode) Close() {
	c.engine.open--
	c.Code.Close()
}

func TestKeptCodeOutlastsItsRuntimesButNotTheirLimits(t *testing.T) {
	counter := &countingEngine{Engine: Wazero()}
	engine, free := Keep(counter)
	load := func(config Config) error {
		r, err := New(engine, config)
		if err == nil {
			defer r.Close()
			_, err = r.Load([]byte(twoPages))
		}
		return err
	}
	for range 3 {
		if err := load(Config{}); err != nil || counter.compiled != 1 || counter.open != 1 {
			t.Fatalf("%v; compiled %d times, and %d are open", err, counter.compiled, counter.open)
		}
	}
	if err := load(Config{MemoryBytes: pageBytes}); err == nil || !strings.Contains(err.Error(), "the limit is 64 KiB") {
		t.Errorf("a runtime with less memory gave %v", err)
	}
	if free(); counter.open != 0 {
		t.Errorf("%d are still open", counter.open)
	}
}
