package sandbox

import (
	"crypto/sha256"
	"sync"
)

// Share returns an engine on which runtimes that load the same module use one copy of its native code.
func Share(engine Engine) Engine {
	return &sharingEngine{Engine: engine, codes: map[[sha256.Size]byte]*sharedCode{}}
}

type sharingEngine struct {
	Engine
	mu    sync.Mutex
	codes map[[sha256.Size]byte]*sharedCode
}

type sharedCode struct {
	Code
	engine  *sharingEngine
	key     [sha256.Size]byte
	compile sync.Once
	err     error
	users   int // guarded by engine.mu
}

func (e *sharingEngine) Compile(wasm []byte, dir string) (Code, error) {
	key := sha256.Sum256(wasm)
	e.mu.Lock()
	c := e.codes[key]
	if c == nil {
		c = &sharedCode{engine: e, key: key}
		e.codes[key] = c
	}
	c.users++
	e.mu.Unlock()
	if c.compile.Do(func() { c.Code, c.err = e.Engine.Compile(wasm, dir) }); c.err != nil {
		c.Close()
		return nil, c.err
	}
	return c, nil
}

func (c *sharedCode) Close() {
	c.engine.mu.Lock()
	defer c.engine.mu.Unlock()
	if c.users--; c.users > 0 {
		return
	}
	if delete(c.engine.codes, c.key); c.err == nil {
		c.Code.Close()
	}
}
