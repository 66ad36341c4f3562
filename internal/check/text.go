package check

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// String gives the summary, then the warnings, then the errors, so that what matters most stays on the screen.
func (r *Report) String() string {
	var out strings.Builder
	table(&out, "Load order", r.Mods, func(i int, m Mod) []string {
		row := []string{strconv.Itoa(i + 1), m.ID, m.Version, "data"}
		if m.Wasm {
			row[3] = "wasm"
		}
		if len(m.Dependencies) > 0 {
			row = append(row, "needs "+strings.Join(m.Dependencies, ", "))
		}
		return row
	})
	table(&out, "Overrides", r.Overrides, func(_ int, o Override) []string {
		return []string{o.Kind + " " + o.ID, o.Mod + " replaces " + strings.Join(o.Replaces, ", ")}
	})
	table(&out, "Written by systems", r.Writes, func(_ int, w Write) []string {
		return []string{w.Role + " " + w.Type, strings.Join(w.Mods, ", ")}
	})
	table(&out, "Stages", r.Stages, func(i int, systems []string) []string {
		return []string{strconv.Itoa(i + 1), strings.Join(systems, ", ")}
	})
	for _, p := range r.Warnings {
		p.Message = "warning: " + p.Message
		fmt.Fprintln(&out, p)
	}
	for _, p := range r.Errors {
		fmt.Fprintln(&out, p)
	}
	fmt.Fprintf(&out, "%s, %s, %s, %s, %s: %s, %s\n", count(len(r.Mods), "mod"), count(len(r.Assets.Effects), "effect"),
		count(len(r.Assets.Stats), "stat"), count(len(r.Assets.DamageCauses), "damage cause"), count(r.Scenarios, "scenario"),
		count(len(r.Errors), "error"), count(len(r.Warnings), "warning"))
	return out.String()
}

func table[Row any](out *strings.Builder, title string, rows []Row, cells func(int, Row) []string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintln(out, title)
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for i, row := range rows {
		for _, cell := range cells(i, row) {
			if strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsGraphic(r) }) {
				cell = strconv.QuoteToGraphic(cell)
			}
			fmt.Fprint(columns, "\t", cell)
		}
		fmt.Fprintln(columns)
	}
	_ = columns.Flush() // a Builder takes everything
	fmt.Fprintln(out)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
