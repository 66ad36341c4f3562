package effects

import (
	"errors"
	"fmt"
)

// These arise in ordinary play. The call has changed nothing.
var (
	ErrGone       = errors.New("the entity is gone, or has no stats")
	ErrDead       = errors.New("the entity is dead")
	ErrAlive      = errors.New("the entity is not dead")
	ErrNoInstance = errors.New("the entity does not have that effect")
	ErrBacklog    = fmt.Errorf("%d inputs are waiting for the server; predict no more until it answers", MaxInputs)
	ErrFull       = fmt.Errorf("an entity holds at most %d keyed modifiers and %d own tags; remove some first", MaxModifiers, MaxTags)
)

// ErrRecord is wrapped by the error for a record or segment that is damaged, or from a newer release.
var ErrRecord = errors.New("the record of stats and effects cannot be read")

// ErrInvalid is wrapped by every error that is the caller's mistake, whatever
// the state of the world. The call has changed nothing.
var ErrInvalid = errors.New("invalid call")

// The caller's mistakes.
var (
	ErrUnknownEffect = invalid("unknown effect")
	ErrUnknownStat   = invalid("unknown stat")
	ErrUnknownCause  = invalid("unknown damage cause")
	ErrUnknownTag    = invalid("unknown tag")
	ErrAmount        = invalid("an amount must be a number from %g to %g", -MaxValue, MaxValue)
	ErrMagnitude     = invalid("a magnitude must be a number from %g to %g", -MaxFactor, MaxFactor)
	ErrDuration      = invalid("a duration must be from 0 to %g seconds", MaxSeconds)
	ErrNegative      = invalid("a count of stacks or charges must be a number, 0 or more")
	ErrChoice        = invalid("unknown removal behaviour, modifier target or calculation type")
	ErrHealthValue   = invalid("Health takes no Value modifier")
	ErrHandle        = invalid("a spawn needs a real handle whose slot is free and below %d", MaxEntities)
	ErrMidTick       = invalid("a tick or a change is in progress; do this between ticks")
	ErrClosed        = invalid("the snapshot has been encoded or closed; take another")
	ErrBusy          = invalid("a hook or condition tried to change the engine; queue the change instead")
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}
