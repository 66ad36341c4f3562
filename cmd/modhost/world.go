package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	store "github.com/modhost/modhost/internal/save"
)

type worldCommand struct {
	Inspect  inspectCommand  `cmd:"" help:"Check a save, and say what it holds and which backups it has."`
	Export   exportCommand   `cmd:"" help:"Print all that a save holds, as JSON."`
	Restore  restoreCommand  `cmd:"" help:"Bring back a backup. The save that it replaces is kept."`
	Purge    purgeCommand    `cmd:"" help:"Drop for good the data that a save keeps for a mod that has been removed."`
	Rehearse rehearseCommand `cmd:"" help:"Load a copy of a save with these mods, and list what would change."`
}

// saveFlag is embedded in every command that needs a save.
type saveFlag struct {
	Save string `placeholder:"PATH" default:"world" help:"The world's folder. The default is world."`
}

func (f saveFlag) look(c *console) (*game.SaveView, error) {
	c.begin("reading the save")
	view, err := game.LookAt(f.Save)
	if errors.Is(err, store.ErrMissing) {
		err = wrongCallf("%w; %s", err, f.whereElse())
	}
	return view, err
}

// whereElse says what to do about a folder that has no save.
func (f saveFlag) whereElse() string {
	hasWorld := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, store.FileName))
		return err == nil
	}
	if hasWorld(f.Save) {
		return "no host has saved it yet; if one is running, `modhost ctl save` does so at once"
	}
	var worlds []string
	entries, _ := os.ReadDir(f.Save) // there may be no such folder
	for _, entry := range entries {
		if dir := filepath.Join(f.Save, entry.Name()); hasWorld(dir) {
			worlds = append(worlds, dir)
		}
	}
	if len(worlds) > 0 {
		return "it holds named worlds, so choose one with --save: " + strings.Join(worlds, ", ")
	}
	return "name its folder with --save"
}

// load loads the save with the mods, or with throwaway, a copy of it.
func (f saveFlag) load(c *console, flags worldFlags, throwaway bool, onFault func(host.Fault)) (*game.Game, error) {
	options, err := flags.gameOptions(c)
	if err != nil {
		return nil, err
	}
	view, err := f.look(c)
	if err != nil {
		return nil, err
	}
	if err := view.Close(); err != nil {
		return nil, err
	}
	if options.OnFault, options.StartFrom = onFault, f.Save; !throwaway {
		options.Save = f.Save
	}
	c.begin("loading")
	return game.LoadSound(flags.Dir, options)
}

type inspectCommand struct{ saveFlag }

func (i *inspectCommand) Run(c *console) error {
	// The backups matter most when the save is refused.
	backups, _ := store.Backups(i.Save)
	out := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	defer out.Flush()
	defer func() {
		for _, b := range backups {
			fmt.Fprintf(out, "Backup\t%s\n", b.Name)
		}
	}()
	view, err := i.look(c)
	if err != nil {
		return err
	}
	defer view.Close()
	s, err := view.Summary()
	if err != nil {
		return err
	}
	c.setResult(struct {
		*game.SaveSummary
		Backups []store.Backup
	}{s, backups})
	fmt.Fprintf(out, "Saved\t%s, version %d, format %d\n", s.Time.Format(time.RFC3339), s.Version, s.Format)
	fmt.Fprintf(out, "Tick\t%d, at %d a second\nSeed\t%d\n", s.Tick, s.TickRate, s.Seed)
	for _, part := range slices.Sorted(maps.Keys(s.Counts)) {
		var counts []string
		for _, name := range slices.Sorted(maps.Keys(s.Counts[part])) {
			counts = append(counts, fmt.Sprintf("%s %d", name, s.Counts[part][name]))
		}
		fmt.Fprintf(out, "Part\t%s, %d bytes: %s\n", part, s.Bytes[part], strings.Join(counts, ", "))
	}
	for _, m := range s.Mods {
		fmt.Fprintf(out, "Mod\t%s %s%s%s\n", printable(m.ID), printable(m.Version), when(m.Absent, ", absent"), when(m.Quarantined, ", quarantined"))
	}
	for _, t := range s.Types {
		fmt.Fprintf(out, "Type\t%s, %s: %d\n", printable(t.Name), t.Role, t.Values)
	}
	return nil
}

// printable keeps a save from another hand from steering the terminal.
func printable(text string) string {
	quoted := fmt.Sprintf("%q", text)
	return quoted[1 : len(quoted)-1]
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

type exportCommand struct{ saveFlag }

func (e *exportCommand) Run(c *console) error {
	view, err := e.look(c)
	if err != nil {
		return err
	}
	defer view.Close()
	// Reading it all first means that an export which has begun can fail only for want of room.
	if _, err := view.Summary(); err != nil {
		return err
	}
	c.setResult(printed{})
	c.begin("exporting")
	return view.Export(c.stdout)
}

type restoreCommand struct {
	Backup string `arg:"" optional:"" help:"A backup's name, or any save's file. The default is the newest backup."`
	saveFlag
}

func (r *restoreCommand) Run(c *console) error {
	backup, err := r.choose()
	if err != nil {
		return err
	}
	c.begin("restoring")
	view, err := game.LookAt(backup)
	if err != nil {
		return err
	}
	summary, err := view.Summary()
	if err := errors.Join(err, view.Close()); err != nil {
		return err
	}
	former, err := store.Restore(r.Save, backup)
	if err != nil {
		return game.Refusal(r.Save, err)
	}
	c.setResult(struct {
		Restored, Former string
		Tick             uint64
	}{backup, former, summary.Tick})
	fmt.Fprintf(c.out, "restored %s, at tick %d\n%s", backup, summary.Tick, when(former != "", "the save that it replaced is in "+former+"\n"))
	return nil
}

// choose never picks by itself what a restore has put aside, so that restoring twice does not undo it.
func (r *restoreCommand) choose() (string, error) {
	backups, _ := store.Backups(r.Save)
	var names []string
	for _, b := range slices.Backward(backups) {
		if b.Name == r.Backup || r.Backup == "" && b.Reason != store.Restoring {
			return b.Path, nil
		}
		names = append(names, b.Name)
	}
	if _, err := os.Stat(r.Backup); err == nil {
		return filepath.Clean(r.Backup), nil
	}
	if len(names) == 0 {
		return "", wrongCallf("%s has no backup%s; name a save's file, or another folder with --save", r.Save, when(r.Backup != "", ", and there is no file "+r.Backup))
	}
	return "", wrongCallf("name a save's file, or one of the backups of %s: %s", r.Save, strings.Join(names, ", "))
}

type purgeCommand struct {
	worldFlags
	Mod     string `arg:"" help:"The id of the mod that has been removed from DIR."`
	Despawn bool   `help:"Also remove the entities that the mod spawned."`
	saveFlag
}

func (p *purgeCommand) Run(c *console) error {
	g, err := p.load(c, p.worldFlags, false, func(f host.Fault) { c.log.Error(f.String()) })
	if err != nil {
		return err
	}
	defer g.Close()
	c.begin("purging")
	purged, err := g.Purge(p.Mod, p.Despawn)
	if err != nil {
		return err
	}
	c.setResult(purged)
	for _, line := range purged.Dropped {
		fmt.Fprintln(c.out, "dropped", line)
	}
	if purged.Spawned > 0 {
		fmt.Fprintf(c.out, "kept entities that it spawned: %d; purge again with --despawn to remove them\n", purged.Spawned)
	}
	fmt.Fprintln(c.out, "the world as it was is in", purged.Backup)
	return nil
}

type rehearseCommand struct {
	worldFlags
	Ticks uint64 `placeholder:"N" default:"100" help:"How many ticks to run on the copy. The default is 100."`
	saveFlag
}

func (r *rehearseCommand) Run(c *console) error {
	faults := []host.Fault{}
	g, err := r.load(c, r.worldFlags, true, func(f host.Fault) { faults = append(faults, f) })
	if err != nil {
		return err
	}
	defer g.Close()
	ticks := uint64(0)
	c.begin("running ticks")
	for ; ticks < r.Ticks && len(faults) == 0; ticks++ {
		c.progress.count(ticks, r.Ticks)
		g.Step()
	}
	c.setResult(struct {
		Changes []string
		summary
	}{append([]string{}, g.Migrations...), summary{g.World.Now(), g.World.Len(), g.Hash(), faults}})
	for _, change := range g.Migrations {
		fmt.Fprintln(c.out, change)
	}
	for _, fault := range faults {
		fmt.Fprintln(c.out, fault)
	}
	fmt.Fprintf(c.out, "changes: %d; faults in %d ticks: %d; the save is untouched\n", len(g.Migrations), ticks, len(faults))
	if len(faults) > 0 {
		return errFailed
	}
	return nil
}
