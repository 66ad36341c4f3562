// Package watch waits for the files of mods to change.
//
// The system's notifications only say when to look. What changed comes from
// comparing contents, so it makes no difference how an editor saves, whether a
// folder arrives with files already in it, or whether notifications were lost.
package watch

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is how long files must rest before they are read, unless that takes longer than patience.
	quiet    = 100 * time.Millisecond
	patience = time.Second
)

// Watcher watches files and folders. It is not safe for concurrent use.
type Watcher struct {
	notify *fsnotify.Watcher
	roots  []string
	files  map[string]state
}

// New returns a Watcher that watches nothing yet.
func New() (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	return &Watcher{notify: notify, files: map[string]state{}}, nil
}

// Close stops watching.
func (w *Watcher) Close() { w.notify.Close() }

// Add watches a file, or a folder at any depth, from now on. In a folder it passes over
// hidden and temporary files, node_modules, and the target folder of a mod or crate.
func (w *Watcher) Add(root string) error {
	if root = filepath.Clean(root); slices.Contains(w.roots, root) {
		return nil
	}
	w.roots = append(w.roots, root)
	// Its parent tells when the root itself is replaced. One that cannot be read is no reason to stop.
	_ = w.notify.Add(filepath.Join(root, ".."))
	found := map[string]state{}
	err := w.scan(root, found)
	for file, now := range found {
		// A file that is known keeps its state, or a change that Wait has yet to report would be lost.
		if _, known := w.files[file]; !known {
			w.files[file] = now
		}
	}
	return err
}

// Wait returns, in order, the files that have been added, changed or removed
// since it last returned. It waits until there is one, or until ctx is done.
func (w *Watcher) Wait(ctx context.Context) ([]string, error) {
	for {
		if err := w.awaitRest(ctx); err != nil {
			return nil, err
		}
		found := make(map[string]state, len(w.files))
		for _, root := range w.roots {
			if err := w.scan(root, found); err != nil {
				return nil, err
			}
		}
		changed := differences(w.files, found)
		if w.files = found; len(changed) > 0 {
			return changed, nil
		}
	}
}

// awaitRest waits for a burst of notifications to end.
func (w *Watcher) awaitRest(ctx context.Context) error {
	var rested, overdue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-rested:
			return nil
		case <-overdue:
			return nil
		case <-w.notify.Errors: // notifications were lost, which is a reason to look
		case event := <-w.notify.Events:
			file := filepath.Clean(event.Name)
			if known, ok := w.files[file]; ok {
				w.files[file] = state{digest: known.digest} // read it again, even if its size and time are the same
			}
		}
		if rested = time.After(quiet); overdue == nil {
			overdue = time.After(patience)
		}
	}
}
