package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/modhost/modhost/internal/inspector"
	"github.com/modhost/modhost/internal/problem"
)

// page lines up rows. All that it is given stays text: it can neither steer the terminal nor forge a row.
type page struct{ *tabwriter.Writer }

func newPage(to io.Writer) *page { return &page{tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)} }

func (p *page) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = problem.Printable(fmt.Sprint(cell))
	}
	fmt.Fprintln(p, strings.TrimRight(strings.Join(texts, "\t"), "\t"))
}

// block prints a text that may have several lines.
func (p *page) block(indent, text string) {
	for line := range strings.Lines(text) {
		p.row(indent + strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    "))
	}
}

func onlyIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func number(value float64) string  { return strconv.FormatFloat(value, 'g', 6, 64) }
func rounded(value float64) string { return fmt.Sprintf("%.0f", value) }
func millis(value float64) string  { return fmt.Sprintf("%.3f", value) }
func kibibytes(bytes int64) int64  { return (bytes + 1023) / 1024 }

func printStatus(p *page, s inspector.Status) {
	if !s.Running {
		p.row("no world is running; `modhost ctl problems` says why")
		return
	}
	p.row("state", cmp.Or(onlyIf(s.Paused, "paused"), "running")+onlyIf(s.SavesFailing, ", and SAVES ARE FAILING"))
	p.row("tick", fmt.Sprintf("%d, at %d a second", s.Tick, s.TickRate))
	p.row("entities", s.Entities)
	p.row("effects", s.Effects)
	p.row("players", s.Players)
	p.row("mods", strings.Join(s.Mods, ", "))
	p.row("faults", s.Faults)
	if len(s.Quarantined) > 0 {
		p.row("quarantined", strings.Join(s.Quarantined, ", "))
	}
	if s.Errors > 0 {
		p.row("errors", fmt.Sprintf("%d, so the old mods keep running", s.Errors))
	}
}

func printLag(p *page, lag inspector.Lag) {
	p.row(fmt.Sprintf("Means of %d ticks, each with a budget of %.1f ms", lag.Ticks, lag.BudgetMs))
	p.row()
	p.row("MOD", "MEAN MS", "MOST MS", "FUEL", "MEMORY KIB", "STORED KIB")
	for _, m := range lag.Mods {
		p.row(m.Mod+onlyIf(m.Quarantined, " (quarantined)"), millis(m.MeanMs), millis(m.MostMs), rounded(m.Fuel), kibibytes(m.MemoryBytes), kibibytes(m.StorageBytes))
	}
	p.row()
	p.row("STAGE", "SYSTEM", "MEAN MS", "MOST MS", "FUEL", "COMMAND BYTES")
	for _, s := range lag.Systems {
		p.row(onlyIf(s.Stage > 0, strconv.Itoa(s.Stage)), s.Name+onlyIf(s.On != "", " on "+s.On), millis(s.MeanMs), millis(s.MostMs), rounded(s.Fuel), rounded(s.CommandBytes))
	}
}

func printNetwork(p *page, n inspector.Network) {
	p.row(fmt.Sprintf("%d online, who are sent %.0f bytes a second", len(n.Players), n.Rate))
	p.row()
	p.row("PLAYER", "ENTITY", "BYTES/S", "SENT KIB")
	for _, player := range n.Players {
		p.row(player.Name, player.Entity, rounded(player.Rate), kibibytes(player.Sent))
	}
	p.row()
	p.row("COMPONENT OR EVENT", "BYTES/S")
	for _, t := range n.Types {
		p.row(t.Name, rounded(t.Rate))
	}
}

func printProblems(p *page, report inspector.ProblemReport) {
	p.block("", report.Output)
	for _, e := range report.Errors {
		p.row(describe(e))
	}
	for _, f := range report.Faults {
		stack := f.Stack
		f.Stack, f.File = nil, ""
		p.row(f)
		for _, frame := range stack {
			p.row("    at " + frame)
		}
	}
	p.row(fmt.Sprintf("%d errors, %d faults", len(report.Errors), report.TotalFaults) + onlyIf(len(report.Quarantined) > 0, "; quarantined: "+strings.Join(report.Quarantined, ", ")))
}

func printCatalog(p *page, c inspector.Catalog) {
	p.row("components", strings.Join(c.Components, " "))
	p.row("prefabs", strings.Join(c.Prefabs, " "))
	p.row("effects", strings.Join(c.Effects, " "))
	p.row("tags", strings.Join(c.Tags, " "))
}

func printLogs(p *page, logs inspector.Logs) {
	for _, line := range logs.Lines {
		first, rest, _ := strings.Cut(line.Text, "\n")
		p.row(fmt.Sprintf("%s %-5s [%s] %s", line.Time.Local().Format(time.TimeOnly), line.Level, line.Source, first))
		p.block("  ", rest)
	}
}

func printFound(p *page, found inspector.Found) {
	p.row("ENTITY", "NAME", "POSITION", "EFFECTS", "COMPONENTS")
	for _, s := range found.Entities {
		at := ""
		if s.Position != nil {
			at = fmt.Sprintf("%.1f %.1f %.1f", s.Position.X, s.Position.Y, s.Position.Z)
		}
		p.row(s.Entity, cmp.Or(s.Name, s.Model), at, strings.Join(s.Under, " "), strings.Join(s.Has, " "))
	}
	p.row(fmt.Sprintf("%d of %d", len(found.Entities), found.Total))
}

func printEntity(p *page, e inspector.Entity) {
	p.row(strings.TrimSpace(e.Entity + " " + cmp.Or(e.Name, e.Model) + onlyIf(e.Dead, " (dead)")))
	for _, c := range e.Components {
		p.row(c.Name)
		for _, f := range c.Fields {
			p.row("  "+f.Name, f.Value, f.Type)
		}
	}
	for _, effect := range e.Effects {
		left := "no end"
		if effect.SecondsLeft != nil {
			left = fmt.Sprintf("%.1f s left", *effect.SecondsLeft)
		}
		p.row(fmt.Sprintf("Effect %s: %d stacks, magnitude %s, %s", effect.ID, effect.Stacks, number(effect.Magnitude), left) +
			onlyIf(effect.Charges > 0, ", "+number(effect.Charges)+" charges") + onlyIf(effect.Caster != "", ", cast by "+effect.Caster) + onlyIf(effect.Suspended, ", suspended"))
	}
	for _, stat := range e.Stats {
		p.block("", stat.Why)
	}
	if len(e.Tags) > 0 {
		p.row("Tags: " + strings.Join(e.Tags, ", "))
	}
}
