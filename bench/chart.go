package main

import (
	"cmp"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
)

// The chart has a row for each figure, on a logarithmic axis, as peers are up to hundreds of times slower.
const (
	chartLeft, chartWidth = 190, 520
	chartTop, rowHeight   = 40, 22
)

var chartPage = template.Must(template.New("").Parse(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {{.Height}}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="22" font-weight="bold">{{.Workload}}, size {{.Size}}: {{.Unit}} on a logarithmic scale. Left is faster; modhost is blue.</text>
{{range .Marks}}<path d="M{{.X}} 34V{{$.Bottom}}" stroke="#ddd"/><text x="{{.X}}" y="{{$.Bottom}}" dy="16" text-anchor="middle" fill="#666">{{.Value}}</text>
{{end}}{{range .Rows}}<g transform="translate(0 {{.Y}})" fill="{{.Colour}}"><text x="180" y="4" text-anchor="end">{{.Name}}</text><path d="M190 0H{{.X}}" stroke="#bbb" stroke-dasharray="1 3"/><circle cx="{{.X}}" r="5"/><text x="{{.X}}" dx="9" y="4">{{.Value}}</text></g>
{{end}}</svg>
`))

type chartPoint struct {
	Name, Value, Colour string
	X, Y                int
}

// drawChart writes the figures of the last workload as SVG.
func drawChart(figures []figure, out io.Writer) error {
	last := figures[len(figures)-1]
	figures = slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return f.Workload != last.Workload || f.Unit != last.Unit || f.Value <= 0 })
	slices.SortStableFunc(figures, func(a, b figure) int { return cmp.Compare(a.Value, b.Value) })
	low, high := 0.0, 1.0
	if len(figures) > 0 {
		low, high = math.Ceil(math.Log10(figures[0].Value))-1, math.Log10(figures[len(figures)-1].Value)
	}
	x := func(value float64) int { return chartLeft + int(chartWidth*(math.Log10(value)-low)/(high-low)) }
	var marks, rows []chartPoint
	for power := low; power <= high; power++ {
		marks = append(marks, chartPoint{Value: strconv.FormatFloat(math.Pow10(int(power)), 'f', -1, 64), X: x(math.Pow10(int(power)))})
	}
	for i, f := range figures {
		colour := "#555"
		if f.subject.role == ours {
			colour = "#0b62c4"
		}
		rows = append(rows, chartPoint{f.Subject, rounded(f.Value), colour, x(f.Value), chartTop + rowHeight*i + rowHeight/2})
	}
	bottom := chartTop + rowHeight*len(rows)
	return chartPage.Execute(out, map[string]any{
		"Workload": last.Workload, "Size": last.Size, "Unit": last.Unit, "Marks": marks, "Rows": rows, "Bottom": bottom, "Height": bottom + rowHeight + 4,
	})
}
