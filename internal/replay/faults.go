package replay

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/sandbox"
)

const (
	// FaultFiles is how many a folder keeps. Those of the mod that has the most go first.
	FaultFiles  = 20
	faultSuffix = ".fault"

	// A capture holds the tick, so there are few: captureBurst at once, and then one each captureEvery.
	captureBurst = 5
	captureEvery = 10 * time.Second

	// The most that a fault file may ask for, which is the most that a host can be configured to give.
	maxFuel   = 1e15
	maxMemory = 2 << 30
)

var (
	unfitForName = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	numbers      = regexp.MustCompile(`[0-9]+`)
)

// Keeper writes fault files in a folder. It is a [guest.Keeper].
type Keeper struct {
	dir     string
	logger  *slog.Logger
	limiter *rate.Limiter

	lock sync.Mutex
	// files holds the one for each place where a mod has faulted.
	files map[string]string
	// waiting counts the captures that have been named, and not yet written and tried.
	waiting int

	// writing and trying are each held for one capture at a time.
	writing, trying sync.Mutex
	work            sync.WaitGroup
}

// NewKeeper makes the folder only once there is a fault.
func NewKeeper(dir string, logger *slog.Logger) *Keeper {
	return &Keeper{dir: dir, logger: logger, limiter: rate.NewLimiter(rate.Every(captureEvery), captureBurst), files: map[string]string{}}
}

// Name implements [guest.Keeper]. Faults that differ only in their numbers share a file.
func (k *Keeper) Name(f guest.Fault, code string) (file string, fresh bool) {
	place := fmt.Sprint(code, f.Mod, f.System, numbers.ReplaceAllString(f.Error, ""), f.Stack[:min(len(f.Stack), 1)])
	if f.Stack != nil && strings.HasPrefix(f.Error, "ran ") {
		place = fmt.Sprint(code, f.Mod, f.System, f.Error) // a budget runs out anywhere
	}
	k.lock.Lock()
	defer k.lock.Unlock()
	if file = k.files[place]; file != "" || k.waiting >= captureBurst || !k.limiter.Allow() {
		return file, false
	}
	part := func(text string) string { return unfitForName.ReplaceAllString(text[:min(len(text), 60)], "_") }
	stem := filepath.Join(k.dir, fmt.Sprintf("%s-%s-%d", part(f.Mod), part(f.System), f.Tick))
	file = stem + faultSuffix
	for n := 2; k.taken(file); n++ {
		file = fmt.Sprint(stem, "-", n, faultSuffix)
	}
	k.files[place] = file
	k.waiting++
	return file, true
}

func (k *Keeper) taken(file string) bool {
	_, err := os.Lstat(file)
	return err == nil || slices.Contains(slices.Collect(maps.Values(k.files)), file)
}

func (k *Keeper) forget(file string) {
	k.lock.Lock()
	defer k.lock.Unlock()
	maps.DeleteFunc(k.files, func(_, other string) bool { return other == file })
}

// Keep implements [guest.Keeper].
func (k *Keeper) Keep(file string, c *guest.Capture, recurs func() bool) {
	if c == nil {
		k.forget(file)
	}
	k.work.Go(func() {
		if c != nil {
			k.store(file, c, recurs)
		}
		k.lock.Lock()
		defer k.lock.Unlock()
		k.waiting--
	})
}

func (k *Keeper) store(file string, c *guest.Capture, recurs func() bool) {
	if err := k.write(file, c); err != nil {
		k.forget(file)
		k.logger.Error("cannot write the fault file", "file", file, "error", jsonc.Cause(err).Error())
		return
	}
	k.trying.Lock()
	defer k.trying.Unlock()
	if !recurs() {
		k.logger.Warn("the fault did not recur from its file; it may depend on a busy machine, on what the mod kept in its memory, or on more data than a file holds", "file", file)
	}
}

func (k *Keeper) write(path string, c *guest.Capture) error {
	k.writing.Lock()
	defer k.writing.Unlock()
	var content pieces
	_, err := content.add(c, nil)
	if err = cmp.Or(err, os.MkdirAll(k.dir, 0o700)); err != nil {
		return err
	}
	k.makeRoom()
	file, err := create(path, faultKind)
	if err != nil {
		return err
	}
	if err = errors.Join(content.writeTo(file), file.Close()); err != nil {
		_ = os.Remove(path) // half a file is of no use
	}
	return err
}

// makeRoom removes the oldest files of the mods that have most, so that one mod's faults do not push out another's.
func (k *Keeper) makeRoom() {
	entries, _ := os.ReadDir(k.dir) // writing reports what is wrong with it
	var files []os.FileInfo
	counts := map[string]int{}
	modOf := func(f os.FileInfo) string { mod, _, _ := strings.Cut(f.Name(), "-"); return mod }
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), faultSuffix) {
			files = append(files, info)
			counts[modOf(info)]++
		}
	}
	for ; len(files) >= FaultFiles; files = files[1:] {
		slices.SortFunc(files, func(a, b os.FileInfo) int {
			return cmp.Or(counts[modOf(b)]-counts[modOf(a)], a.ModTime().Compare(b.ModTime()))
		})
		counts[modOf(files[0])]--
		oldest := filepath.Join(k.dir, files[0].Name())
		k.forget(oldest)
		_ = os.Remove(oldest) // the next capture tries again
	}
}

// Wait returns once every capture has been written and tried.
func (k *Keeper) Wait() { k.work.Wait() }

// IsFault reports whether a file is a fault file, and not a recording.
func IsFault(path string) (bool, error) {
	file, err := open(path)
	if err != nil {
		return false, err
	}
	return file.kind == faultKind, file.Close()
}

// FaultResult tells how the call in a fault file went.
type FaultResult struct {
	// Recorded is the fault that left the file, and Fault is this time's, or nil.
	Recorded guest.Fault
	Fault    *guest.Fault
	// SameCode says that the mod's Wasm is that which faulted.
	SameCode bool
	// Unanswered counts the keys that the mod looked up and the file has no answer for. It found nothing for them.
	Unanswered int
	// Cut says that the file stops short of the fault.
	Cut bool
}

// RunFault runs the call in a fault file on its mod, which is dir or is in it. The mod's output goes to log.
func RunFault(path, dir string, engine sandbox.Engine, cacheDir string, log func(line string)) (*FaultResult, error) {
	c, err := readCapture(path)
	if err != nil {
		return nil, err
	}
	var problems problem.List
	mods, err := pack.List(dir, &problems)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(mods, func(m *pack.Mod) bool { return m.ID == c.Fault.Mod && m.Manifest.Wasm != "" })
	if i < 0 {
		return nil, cmp.Or(problems.Err(), fmt.Errorf("%s is a fault of %q, and %s has no such mod with Wasm", path, c.Fault.Mod, dir))
	}
	wasm := mods[i].ReadWasm(&problems)
	if wasm == nil {
		return nil, problems.Err()
	}
	repeated, err := c.Repeat(engine, cacheDir, wasm, log)
	if err != nil {
		return nil, fmt.Errorf("cannot run %s on %s: %w", path, mods[i].Dir, err)
	}
	return &FaultResult{c.Fault, repeated.Fault, blobName(wasm) == c.Code, repeated.Unanswered, c.Cut}, nil
}

func readCapture(path string) (*guest.Capture, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	c := &guest.Capture{}
	if _, err = file.next(c); err != nil || file.kind != faultKind || len(c.Batches) == 0 || c.Fuel > maxFuel || c.MemoryBytes > maxMemory {
		return nil, fmt.Errorf("%s: %w", path, errDamaged)
	}
	return c, nil
}
