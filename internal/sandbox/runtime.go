// Package sandbox runs untrusted WebAssembly within limits of fuel, time,
// memory and call depth, with the same results on every [Engine].
//
// A [Runtime] loads a [Module], which makes any number of [Instance] values.
// A call that goes wrong returns a [Fault] and ends its instance.
package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/modhost/modhost/internal/meter"
)

const (
	pageBytes          = 64 << 10
	defaultMemoryBytes = 256 << 20
	maxTableElements   = 1 << 18 // in all of an instance's tables
)

// An Import is a function that the Host supplies. Its parameters (up to six)
// and its result (if any) are all i32.
type Import struct {
	Module, Name    string
	Params, Results int
}

// Config says what modules may and must do.
type Config struct {
	// Imports lists what the Host supplies besides WASI.
	Imports []Import
	// Entries names the exports, each (i32) -> i32, that the host calls. All are required.
	Entries []string
	// CheckExports, if set, may refuse a module before its imports and entries are checked.
	CheckExports func(names []string) error
	// MemoryBytes bounds each instance's memory, at up to 2 GiB. Zero means 256 MiB.
	MemoryBytes int64
	// CacheDir keeps compiled code between runs, unless it is "". See DefaultCacheDir.
	CacheDir string
}

// A Runtime loads modules for one engine and Config. It is safe for concurrent use.
type Runtime struct {
	engine Engine
	config Config
	cache  cache

	mu      sync.Mutex
	modules map[*Module]bool // nil once closed
}

// ErrClosed is returned on using what has been closed.
var ErrClosed = errors.New("the sandbox is closed")

// New returns a Runtime. It fails only on a bad Config: without a usable cache
// folder, modules are compiled at every load.
func New(engine Engine, config Config) (*Runtime, error) {
	config.MemoryBytes = cmp.Or(config.MemoryBytes, defaultMemoryBytes)
	if config.MemoryBytes < pageBytes || config.MemoryBytes > meter.MaxMemoryBytes {
		return nil, fmt.Errorf("a mod's memory limit must be from %s to %s, not %d bytes",
			size(pageBytes), size(meter.MaxMemoryBytes), config.MemoryBytes)
	}
	for _, imp := range config.Imports {
		if imp.Params < 0 || imp.Params > meter.HostArgs || imp.Results < 0 || imp.Results > 1 {
			return nil, fmt.Errorf("import %s.%s may have up to %d parameters and one result", imp.Module, imp.Name, meter.HostArgs)
		}
	}
	return &Runtime{engine: engine, config: config, cache: openCache(config.CacheDir), modules: map[*Module]bool{}}, nil
}

// Close closes every module that is still open.
func (r *Runtime) Close() {
	r.mu.Lock()
	modules := slices.Collect(maps.Keys(r.modules))
	r.modules = nil
	r.mu.Unlock()
	for _, m := range modules {
		m.Close()
	}
}

// Load validates, meters and compiles a module, or takes it from the cache.
// Its errors are written for the module's author.
func (r *Runtime) Load(wasm []byte) (*Module, error) {
	m, err := r.load(wasm)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.modules == nil {
		m.code.Close()
		return nil, ErrClosed
	}
	r.modules[m] = true
	return m, nil
}

func (r *Runtime) load(wasm []byte) (*Module, error) {
	key := cacheKey(r.engine.Name(), r.config.Entries, wasm)
	if keeping, ok := r.engine.(*keepingEngine); ok {
		return keeping.load(r, key, wasm)
	}
	return r.compile(key, wasm)
}

func (r *Runtime) compile(key string, wasm []byte) (*Module, error) {
	if entry, dir, ok := r.cache.get(key); ok {
		m, err := r.link(entry.Outline)
		if err != nil {
			return nil, err
		}
		if m.code, err = r.engine.Compile(entry.Metered, dir); err == nil {
			return m, nil
		}
	}

	parsed, err := meter.Parse(wasm)
	if err != nil {
		return nil, err
	}
	m, err := r.link(parsed.Outline)
	if err != nil {
		return nil, err
	}
	metered, err := parsed.Rewrite(r.config.Entries)
	if err != nil {
		return nil, err
	}
	compile := func(dir string) (err error) {
		m.code, err = r.engine.Compile(metered, dir)
		return err
	}
	r.cache.put(key, cacheEntry{parsed.Outline, metered}, compile)
	if m.code == nil {
		if err := compile(""); err != nil {
			return nil, fmt.Errorf("%s cannot compile the module; rebuild it: %w", r.engine.Name(), err)
		}
	}
	return m, nil
}

// A Module is compiled code, ready to instantiate. It is safe for concurrent use.
type Module struct {
	runtime *Runtime
	outline meter.Outline
	imports []binding
	code    Code

	instances int // guarded by runtime.mu
}

// Close frees the code once the last instance is closed too.
func (m *Module) Close() {
	m.runtime.mu.Lock()
	defer m.runtime.mu.Unlock()
	delete(m.runtime.modules, m)
	m.freeIfUnused()
}

func (m *Module) retain() bool {
	m.runtime.mu.Lock()
	defer m.runtime.mu.Unlock()
	open := m.runtime.modules[m]
	if open {
		m.instances++
	}
	return open
}

func (m *Module) release() {
	m.runtime.mu.Lock()
	defer m.runtime.mu.Unlock()
	m.instances--
	m.freeIfUnused()
}

func (m *Module) freeIfUnused() {
	if m.instances == 0 && m.code != nil && !m.runtime.modules[m] {
		m.code.Close()
		m.code = nil
	}
}

// size spells a number of bytes that is at least a page.
func size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}
