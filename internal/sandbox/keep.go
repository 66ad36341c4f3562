package sandbox

import (
	"sync"

	"github.com/modhost/modhost/internal/meter"
)

// Keep returns an engine on which each module is compiled, or read from the cache, only once, however many runtimes
// come and go. It is for tests, which load the same mods into many short worlds. Call free once they are all closed.
func Keep(engine Engine) (kept Engine, free func()) {
	e := &keepingEngine{Engine: engine}
	return e, func() {
		for _, value := range e.modules.Range {
			if code := value.(*keptModule).code; code != nil {
				code.Close()
			}
		}
		e.modules.Clear()
	}
}

type keepingEngine struct {
	Engine
	modules sync.Map // cache key to *keptModule
}

type keptModule struct {
	mu      sync.Mutex
	outline meter.Outline
	code    Code
}

// lentCode outlasts the module that has it.
type lentCode struct{ Code }

func (lentCode) Close() {}

func (e *keepingEngine) load(r *Runtime, key string, wasm []byte) (*Module, error) {
	value, _ := e.modules.LoadOrStore(key, &keptModule{})
	kept := value.(*keptModule)
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.code == nil {
		first, err := r.compile(key, wasm)
		if err != nil {
			return nil, err
		}
		kept.outline, kept.code = first.outline, first.code
	}
	m, err := r.link(kept.outline) // each runtime has its own limits
	if err != nil {
		return nil, err
	}
	m.code = lentCode{kept.code}
	return m, nil
}
