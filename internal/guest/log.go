package guest

import (
	"log/slog"
	"sync/atomic"

	"golang.org/x/time/rate"
)

// The rate at which one mod's output reaches the log.
const (
	linesPerSecond = 50
	lineBurst      = 500
)

type modLog struct {
	logger  *slog.Logger
	limiter *rate.Limiter
	dropped atomic.Int64
}

func newModLog(logger *slog.Logger, mod string) *modLog {
	return &modLog{logger: logger.With("mod", mod), limiter: rate.NewLimiter(linesPerSecond, lineBurst)}
}

func (l *modLog) line(text string) {
	if !l.limiter.Allow() {
		l.dropped.Add(1)
		return
	}
	l.flush()
	l.logger.Info(text)
}

func (l *modLog) flush() {
	if dropped := l.dropped.Swap(0); dropped > 0 {
		l.logger.Warn("the mod logs too fast, so lines were dropped", "dropped", dropped)
	}
}
