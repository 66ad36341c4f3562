package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"text/tabwriter"
)

// figure is one subject's measurement. Its exported fields are the JSON output.
type figure struct {
	Workload, Subject string
	Size              int
	Value             float64
	Unit              string
	// Allocations counts those of a steady tick, for our subjects.
	Allocations *float64 `json:",omitempty"`

	subject subject
	perItem float64 // nanoseconds
	missing error
}

func (f *figure) fill(w workload, t *trial) {
	if t.gauge != nil {
		f.Value = median(t.samples)
		return
	}
	step := median(t.samples)
	f.Value, f.perItem = step/w.unit.nanoseconds(w.size), step/w.unit.items(w.size)
	if f.subject.role == ours {
		f.Allocations = new(median(t.allocations) / float64(max(1, w.ticks)))
	}
}

func definesP(workload, subject string) bool { return workload == "move" && subject == "go-loop" }

func printJSON(figures []figure, out, notes io.Writer) error {
	for _, f := range figures {
		if f.missing != nil {
			fmt.Fprintf(notes, "%s %s: %v\n", f.Workload, f.Subject, f.missing)
		} else if err := json.NewEncoder(out).Encode(f); err != nil {
			return err
		}
	}
	return nil
}

func printTable(figures []figure, out io.Writer) error {
	p := figures[slices.IndexFunc(figures, func(f figure) bool { return definesP(f.Workload, f.Subject) })].Value
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WORKLOAD\tSUBJECT\tSIZE\tMEDIAN\tIN P\tALLOCS/TICK\tAGAINST")
	for _, f := range figures {
		fmt.Fprintf(table, "%s\t%s\t%d\t", f.Workload, f.Subject, f.Size)
		if f.missing != nil {
			fmt.Fprintf(table, "-\t\t\t%v\n", f.missing)
			continue
		}
		inP, allocations := "", ""
		if f.perItem > 0 {
			inP = rounded(f.perItem / p)
		}
		if f.Allocations != nil {
			allocations = strconv.FormatFloat(math.Round(*f.Allocations*100)/100, 'f', -1, 64)
		}
		fmt.Fprintf(table, "%s %s\t%s\t%s\t%s\n", rounded(f.Value), f.Unit, inP, allocations, f.compare(figures))
	}
	fmt.Fprintf(table, "\nP is move's go-loop: %s ns. A figure in ms/tick is divided by its size first.\n", rounded(p))
	return table.Flush()
}

// compare says how one of our figures stands against its workload's best peer.
func (f figure) compare(figures []figure) string {
	var best *figure
	for _, other := range figures {
		rival := other.Subject == f.subject.against || f.subject.against == "" && other.subject.role == peer
		if rival && other.Workload == f.Workload && other.missing == nil && (best == nil || other.Value < best.Value) {
			best = &other
		}
	}
	if best == nil || f.subject.role != ours {
		return ""
	}
	return fmt.Sprintf("%s× as fast as %s", rounded(best.Value/f.Value), best.Subject)
}

// rounded shows at least three significant digits, with no exponent.
func rounded(value float64) string {
	if value == 0 {
		return "0"
	}
	return strconv.FormatFloat(value, 'f', max(0, 2-int(math.Floor(math.Log10(math.Abs(value))))), 64)
}
