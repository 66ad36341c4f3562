package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// sample holds each metric by its name after "modhost_", summed over its labels.
type sample map[string]float64

func scrape(ctx context.Context, address string) (sample, error) {
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	if err != nil {
		return nil, err
	}
	series, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, slices.Collect(maps.Values(families))...)
	s := sample{}
	for _, one := range series {
		s[strings.TrimPrefix(string(one.Metric[model.MetricNameLabel]), "modhost_")] += float64(one.Value)
	}
	return s, err
}

// levels returns the values of a metric in a stretch of samples, in order of size.
// Those of a histogram are its means from each sample to the next.
func levels(samples []sample, metric string) (values []float64) {
	for i, s := range samples {
		if value, found := s[metric]; found {
			values = append(values, value)
		} else if count, sum := metric+"_count", metric+"_sum"; i > 0 && s[count] > samples[i-1][count] {
			values = append(values, (s[sum]-samples[i-1][sum])/(s[count]-samples[i-1][count]))
		}
	}
	slices.Sort(values)
	return values
}

// level is the lower quartile, which a leak raises and a slow reload does not. It is 0 for a metric that is missing.
func level(samples []sample, metric string) float64 {
	values := levels(samples, metric)
	if len(values) == 0 {
		return 0
	}
	return values[len(values)/4]
}

func printHeading(out io.Writer) {
	fmt.Fprintf(out, "%7s", "time")
	for _, g := range gauges {
		fmt.Fprintf(out, "  %s", g.title)
	}
	for _, a := range activities {
		fmt.Fprintf(out, "  %s", a.title)
	}
	fmt.Fprintln(out)
}

// printRow shows the levels in a stretch of samples, and the counts at its end.
func printRow(out io.Writer, at time.Duration, samples []sample) {
	fmt.Fprintf(out, "%7v", at.Round(time.Second))
	for _, g := range gauges {
		fmt.Fprintf(out, "  %*.4g", len(g.title), level(samples, g.metric)/g.unit)
	}
	for _, a := range activities {
		fmt.Fprintf(out, "  %*.0f", len(a.title), samples[len(samples)-1][a.metric])
	}
	fmt.Fprintln(out)
}
