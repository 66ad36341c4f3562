package save

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// Why a backup is taken. Each reason keeps its own newest few, so that routine ones never push out that from before an upgrade.
const (
	Daily     = "daily"
	Upgrade   = "upgrade"
	Purge     = "purge"
	Restoring = "restore"

	keptBackups = 3
)

// Backup is a file that holds an earlier version of a save.
type Backup struct {
	// Name is its number, its time in UTC and its reason. Numbers rise even if the clock is set back.
	Name, Reason string
	Time         time.Time
	Path         string

	number int
}

const backupTime = "2006-01-02-150405"

var backupName = regexp.MustCompile(`^([0-9]{1,9})_([0-9-]{17})_([a-z]+)\.db$`)

// Backups lists those in a save's folder, oldest first.
func Backups(dir string) ([]Backup, error) {
	backups := []Backup{}
	entries, err := os.ReadDir(filepath.Join(dir, backupsName))
	for _, entry := range entries {
		if match := backupName.FindStringSubmatch(entry.Name()); match != nil {
			b := Backup{Name: entry.Name(), Reason: match[3], Path: filepath.Join(dir, backupsName, entry.Name())}
			b.number, _ = strconv.Atoi(match[1])
			b.Time, _ = time.Parse(backupTime, match[2])
			backups = append(backups, b)
		}
	}
	slices.SortFunc(backups, func(a, b Backup) int { return a.number - b.number })
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return backups, err
}

// BackUp keeps the last committed version, and returns where. It takes none of a copy or a new world,
// no second one of the same version for the same reason, and no daily one within a day of the last.
//
// Once the backup is safe it calls change, unless that is nil. If change returns false the backup
// is dropped again, so that attempts which come to nothing push no older one out.
func (s *Store) BackUp(reason string, change func() bool) (path string, err error) {
	all, err := Backups(s.dir)
	if err != nil {
		return "", err
	}
	if alike := withReason(all, reason); len(alike) > 0 {
		if last := alike[len(alike)-1]; reason == Daily && time.Since(last.Time).Abs() < 24*time.Hour || s.isIn(last.Path) {
			path = last.Path
		}
	}
	fresh := path == "" && !s.scratch && s.Version > 0
	if fresh {
		if path, err = addBackup(s.dir, reason, s.copyIfSound); err != nil {
			return "", err
		}
	}
	if change != nil && !change() && fresh {
		return "", os.Remove(path)
	}
	prune(s.dir, reason)
	return path, nil
}

// copyIfSound keeps damage that has come about since the save was opened from pushing out the good backups.
func (s *Store) copyIfSound(path string) error {
	if err := vacuumInto(s.db, path); err != nil {
		return blame(err)
	}
	view, err := Look(path)
	if err != nil {
		return err
	}
	return view.Close()
}

// prune leaves what it cannot remove for the next time.
func prune(dir, reason string) {
	all, _ := Backups(dir)
	alike := withReason(all, reason)
	for _, old := range alike[:max(0, len(alike)-keptBackups)] {
		_ = os.Remove(old.Path)
	}
}

func (s *Store) isIn(backup string) bool {
	view, err := Look(backup)
	if err != nil {
		return false
	}
	defer view.Close()
	return view.Version == s.Version && view.digest == s.digest
}

func withReason(all []Backup, reason string) []Backup {
	return slices.DeleteFunc(slices.Clone(all), func(b Backup) bool { return b.Reason != reason })
}

func addBackup(dir, reason string, write func(path string) error) (path string, err error) {
	all, err := Backups(dir)
	if err == nil {
		err = os.MkdirAll(filepath.Join(dir, backupsName), 0o777)
	}
	if err != nil {
		return "", err
	}
	number := 1
	if len(all) > 0 {
		number += all[len(all)-1].number
	}
	// One name for all that are being written, so that kills cannot pile up halves of backups.
	next := filepath.Join(dir, backupsName, "next")
	path = filepath.Join(dir, backupsName, fmt.Sprintf("%04d_%s_%s.db", number, time.Now().UTC().Format(backupTime), reason))
	if err = replaceFile(next, true, write); err == nil {
		err = renameForGood(next, path)
	}
	return path, err
}

// Restore makes a backup, or any other save's file, the save in a folder. It returns where it has put the
// save that was there, if there was one: among the backups, or if that was refused, in a folder of its own.
func Restore(dir, backup string) (former string, err error) {
	unlock, err := lock(dir)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	file := filepath.Join(dir, FileName)
	staged := file + ".restored"
	if err := copyOf(backup, staged, true); err != nil {
		return "", fmt.Errorf("%s: %w", backup, err)
	}
	defer os.Remove(staged)
	former, err = addBackup(dir, Restoring, func(path string) error { return copyOf(file, path, false) })
	switch {
	case errors.Is(err, ErrDamaged), errors.Is(err, ErrNewer):
		former, err = setAside(dir)
	case errors.Is(err, ErrMissing):
		former, err = "", eachFile(file, os.Remove)
	case err == nil:
		err = eachFile(file, os.Remove)
	}
	if err != nil {
		return "", err
	}
	defer prune(dir, Restoring)
	return former, renameForGood(staged, file)
}

func setAside(dir string) (string, error) {
	aside, err := os.MkdirTemp(dir, "refused-"+time.Now().UTC().Format(backupTime)+"-")
	if err != nil {
		return "", err
	}
	return aside, eachFile(filepath.Join(dir, FileName), func(path string) error { return os.Rename(path, filepath.Join(aside, filepath.Base(path))) })
}

// eachFile goes through a database and then its logs, which must never meet another database.
func eachFile(database string, do func(path string) error) error {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := do(database + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
