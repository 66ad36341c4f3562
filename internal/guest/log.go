package guest

import (
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// The rate at which one mod's output reaches the log, in seconds of the world's time.
const (
	linesPerSecond = 50
	lineBurst      = 500
)

type modLog struct {
	logger  *slog.Logger
	limiter *rate.Limiter
	dropped atomic.Int64
	// clock is the world's, so that which lines are kept does not depend on the machine.
	clock func() time.Time
}

func (rt *Runtime) newModLog(mod string) *modLog {
	return &modLog{
		logger: rt.config.Logger.With("mod", mod), limiter: rate.NewLimiter(linesPerSecond, lineBurst),
		clock: func() time.Time { return time.Unix(int64(rt.world.Now()/uint64(rt.world.TickRate())), 0) },
	}
}

func (l *modLog) line(text string) {
	if !l.limiter.AllowN(l.clock(), 1) {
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
