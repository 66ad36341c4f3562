package host

import (
	"context"
	"errors"
	"time"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/save"
)

// Saved tells of a save. Its fields are Tick, Pause, for which it held the tick, Took and Bytes.
type Saved = game.Saved

// Why [Open] refuses a save, which it then leaves as it is.
var (
	ErrSaveDamaged = save.ErrDamaged
	ErrSaveNewer   = save.ErrNewer
	ErrSaveInUse   = save.ErrInUse
)

// Save writes the world to [Options.Save], in one transaction. After an error, the last good save remains.
// It delivers the events that are waiting, as [Host.Settle] does, and holds the tick only to copy the world:
// [Host.Run] and [Host.Step] may carry on in another goroutine. It must not be called from a system or [Host.Between].
func (h *Host) Save() (Saved, error) {
	if h.closed.Load() {
		return Saved{}, errClosed
	}
	saved, err := h.saves.Save(h.whileSound)
	if h.saving {
		h.metrics.Saved(saved, err)
	}
	return saved, err
}

// SaveCopy is like [Host.Save], but writes the whole world to one file, whether or not it has a save. See [Options.StartFrom].
func (h *Host) SaveCopy(file string) (Saved, error) {
	if h.closed.Load() {
		return Saved{}, errClosed
	}
	return h.saves.Copy(h.whileSound, file)
}

// Resumed reports whether the world goes on from a save. It is known from [Options.Setup] on.
func (h *Host) Resumed() bool { return h.saves.Resumed() }

// whileSound skips work once a panic has passed through [Host.Between], so that half a tick is never saved.
func (h *Host) whileSound(work func()) {
	h.ticking.Lock()
	defer h.ticking.Unlock()
	if !h.torn {
		work()
	}
}

// SaveAndClose is [Host.Close] for a caller that must know whether the last save was written.
func (h *Host) SaveAndClose() (err error) {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	if h.closed.Load() {
		return nil
	}
	h.gate.Close()
	_ = h.stopRecording() // a failure has been logged
	if h.saving {
		var saved Saved
		if saved, err = h.Save(); err == nil {
			h.logger.Info("saved", "tick", saved.Tick, "took", saved.Took.Round(time.Millisecond))
		}
	}
	h.Between(func() { h.closed.Store(true) }) // the inspector may be at work
	if h.keeper != nil {
		h.keeper.Wait()
	}
	h.game.Close()
	return err
}

var errClosed = errors.New("the host is closed")

func (h *Host) logMigrations() {
	for _, change := range h.game.Migrations {
		h.logger.Info("migrated", "change", change)
	}
}

func (h *Host) logResumed() {
	h.logMigrations()
	if h.Resumed() {
		h.logger.Info("resumed", "tick", h.world.Now(), "entities", h.world.Len(), "seed", h.game.Seed())
	}
}

// backupRetry is long because each try copies the whole world, and may fill the disk that saves need.
const backupRetry = 10 * time.Minute

// noticeRights asks for a save when roles, bans or the allow list have changed, so that a crash does not undo that.
func (h *Host) noticeRights(urgent chan<- struct{}) {
	if now := h.online.Chat.Ledger.Hash(); now != h.rights {
		h.rights = now
		select {
		case urgent <- struct{}{}:
		default:
		}
	}
}

// keepSaving saves at the configured interval, and when that is urgent, until ctx is done. A failure is tried again at the next.
func (h *Host) keepSaving(ctx context.Context, urgent <-chan struct{}) {
	var failing bool
	var nextBackup time.Time
	for h.saving {
		var interval time.Duration
		h.Between(func() { interval = h.game.Config.SaveInterval() })
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		case <-urgent:
		}
		saved, err := h.Save()
		if err != nil {
			failing = true
			h.logger.Error("THE WORLD IS NOT BEING SAVED", "error", err.Error())
			continue
		}
		if failing {
			h.logger.Warn("the world is being saved again")
		}
		failing = false
		h.logger.Debug("saved", "tick", saved.Tick, "pause", saved.Pause, "took", saved.Took)
		if time.Now().Before(nextBackup) {
			continue
		}
		if _, err := h.saves.BackUp(save.Daily); err != nil {
			nextBackup = time.Now().Add(backupRetry)
			h.logger.Error("THE WORLD IS NOT BEING BACKED UP", "error", err.Error())
		}
	}
}
