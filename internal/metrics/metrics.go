// Package metrics tells monitoring how one served world is doing, at /metrics and /healthz. The tick
// hands its figures over, so an answer never waits for the tick. The only label is the id of a loaded mod.
package metrics

import (
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/guest"
)

// Metrics are those of one world, in a registry of their own. Call the methods that take a game between ticks.
type Metrics struct {
	Health
	registry *prometheus.Registry

	tickSeconds, saveSeconds                                   prometheus.Histogram
	skipped, sent, reloads, reloadFailures, saveFailures       prometheus.Counter
	tick, budget, entities, effects, players, paused, lastSave prometheus.Gauge
	joins                                                      prometheus.Counter
	accounts, unloaded, terrainBytes, saveBytes                prometheus.Gauge
	modSeconds, modFuel, modFaults                             *prometheus.CounterVec
	modMemory, modQuarantined                                  *prometheus.GaugeVec

	// mods follows the order of the runtime's.
	mods                  []modMetrics
	sentSoFar, joinsSoFar int64
}

type modMetrics struct {
	id                  string
	seconds, fuel       prometheus.Counter
	memory, quarantined prometheus.Gauge
}

var (
	tickBuckets = []float64{.0005, .001, .002, .004, .008, .016, .025, .033, .05, .1, .25, 1}
	saveBuckets = []float64{.01, .03, .1, .3, 1, 3, 10, 30}
)

// New returns metrics that are all 0.
func New() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	prefixed := prometheus.WrapRegistererWithPrefix("modhost_", m.registry)
	liveHeap := collectors.WithGoCollectorRuntimeMetrics(collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile(`^/gc/heap/live:bytes$`)})
	prefixed.MustRegister(collectors.NewGoCollector(liveHeap), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add, byMod := promauto.With(prefixed), []string{"mod"}
	counter := func(name, help string) prometheus.CounterOpts { return prometheus.CounterOpts{Name: name, Help: help} }
	gauge := func(name, help string) prometheus.GaugeOpts { return prometheus.GaugeOpts{Name: name, Help: help} }

	m.tickSeconds = add.NewHistogram(prometheus.HistogramOpts{Name: "tick_seconds", Help: "How long ticks take.", Buckets: tickBuckets})
	m.saveSeconds = add.NewHistogram(prometheus.HistogramOpts{Name: "save_seconds", Help: "How long saves take to reach the disk.", Buckets: saveBuckets})
	m.skipped = add.NewCounter(counter("ticks_skipped_total", "Ticks that were let go because the world could not keep up."))
	m.sent = add.NewCounter(counter("sent_bytes_total", "Bytes written to clients, after compression."))
	m.reloads = add.NewCounter(counter("reloads_total", "Reloads that took effect."))
	m.reloadFailures = add.NewCounter(counter("reload_failures_total", "Reloads that were refused."))
	m.saveFailures = add.NewCounter(counter("save_failures_total", "Saves that failed."))
	m.tick = add.NewGauge(gauge("tick", "The number of the last tick."))
	m.budget = add.NewGauge(gauge("tick_budget_seconds", "How long a tick may take at the full rate."))
	m.entities = add.NewGauge(gauge("entities", "Entities that are loaded."))
	m.effects = add.NewGauge(gauge("effects", "Effects on all entities."))
	m.players = add.NewGauge(gauge("players", "Players who are online."))
	m.joins = add.NewCounter(counter("joins_total", "Connections that were let in."))
	m.accounts = add.NewGauge(gauge("accounts", "Players whom the world knows, online or not."))
	m.unloaded = add.NewGauge(gauge("unloaded_entities", "Entities of offline players and unloaded columns."))
	m.terrainBytes = add.NewGauge(gauge("terrain_bytes", "The memory of the terrain, as the limit TerrainBytes counts it."))
	m.saveBytes = add.NewGauge(gauge("save_bytes", "The size of the save after this process last wrote it, without backups."))
	m.paused = add.NewGauge(gauge("paused", "1 while an operator has paused the world."))
	m.lastSave = add.NewGauge(gauge("last_save_timestamp_seconds", "When this process last saved the world, or 0."))
	m.modSeconds = add.NewCounterVec(counter("mod_seconds_total", "Wall-clock time in a mod's code."), byMod)
	m.modFuel = add.NewCounterVec(counter("mod_fuel_total", "Fuel that a mod's successful runs have burnt."), byMod)
	m.modFaults = add.NewCounterVec(counter("mod_faults_total", "Runs whose work was dropped. The host's own systems have no mod."), byMod)
	m.modMemory = add.NewGaugeVec(gauge("mod_memory_bytes", "The memory of a mod's largest instance."), byMod)
	m.modQuarantined = add.NewGaugeVec(gauge("mod_quarantined", "1 while a mod is quarantined."), byMod)
	return m
}

// Handler answers a scrape.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

// Ticked notes a tick that has just run, and how many were skipped after it.
func (m *Metrics) Ticked(g *game.Game, took time.Duration, skipped int) {
	m.Refresh(g, false)
	m.tickSeconds.Observe(took.Seconds())
	m.skipped.Add(float64(skipped))
	for i, mod := range g.Runtime.Mods() {
		m.mods[i].seconds.Add(mod.Elapsed().Seconds())
		m.mods[i].fuel.Add(float64(mod.Fuel()))
	}
}

// Refresh notes how the world stands.
func (m *Metrics) Refresh(g *game.Game, paused bool) {
	if !slices.EqualFunc(m.mods, g.Runtime.Mods(), func(known modMetrics, mod *guest.Mod) bool { return known.id == mod.ID }) {
		m.follow(g.Runtime)
	}
	sent, joins := g.Online.Sync.Sent(), g.Online.Desk.Joins()
	m.sent.Add(float64(sent - m.sentSoFar))
	m.joins.Add(float64(joins - m.joinsSoFar))
	m.sentSoFar, m.joinsSoFar = sent, joins
	m.accounts.Set(float64(g.Online.Roster.Len()))
	m.unloaded.Set(float64(g.Shelf.Len()))
	m.terrainBytes.Set(float64(g.Terrain.HeldBytes()))
	m.tick.Set(float64(g.World.Now()))
	m.budget.Set(1 / float64(g.World.TickRate()))
	m.entities.Set(float64(g.World.Len()))
	m.effects.Set(float64(g.Living.Engine.Counts().Instances))
	m.players.Set(float64(len(g.Online.Sync.Viewers())))
	m.paused.Set(oneIf(paused))
	for i, mod := range g.Runtime.Mods() {
		m.mods[i].memory.Set(float64(mod.MemoryBytes()))
		m.mods[i].quarantined.Set(oneIf(mod.Quarantined()))
	}
}

// follow gives series to the mods of a load, and takes them from those that have gone.
func (m *Metrics) follow(runtime *guest.Runtime) {
	for _, was := range m.mods {
		if !slices.ContainsFunc(runtime.Mods(), func(mod *guest.Mod) bool { return mod.ID == was.id }) {
			for _, series := range []*prometheus.MetricVec{m.modSeconds.MetricVec, m.modFuel.MetricVec, m.modFaults.MetricVec, m.modMemory.MetricVec, m.modQuarantined.MetricVec} {
				series.DeleteLabelValues(was.id)
			}
		}
	}
	m.mods = nil
	for _, mod := range runtime.Mods() {
		id := mod.ID
		m.modFaults.WithLabelValues(id)
		m.mods = append(m.mods, modMetrics{id, m.modSeconds.WithLabelValues(id), m.modFuel.WithLabelValues(id), m.modMemory.WithLabelValues(id), m.modQuarantined.WithLabelValues(id)})
	}
}

// Faulted counts a fault.
func (m *Metrics) Faulted(f guest.Fault) { m.modFaults.WithLabelValues(f.Mod).Inc() }

// Reloaded counts a reload.
func (m *Metrics) Reloaded(err error) {
	if err != nil {
		m.reloadFailures.Inc()
	} else {
		m.reloads.Inc()
	}
}

// Saved notes the outcome of a save.
func (m *Metrics) Saved(saved game.Saved, err error) {
	if m.savesFailing.Store(err != nil); err != nil {
		m.saveFailures.Inc()
		return
	}
	m.saveSeconds.Observe(saved.Took.Seconds())
	m.saveBytes.Set(float64(saved.Bytes))
	m.lastSave.SetToCurrentTime()
}

func oneIf(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
