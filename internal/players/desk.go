package players

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// So that no crowd at the door, and no one client, makes a tick long.
const (
	joinsPerTick    = 16
	messagesPerTick = 16
)

// Rules are what a desk holds sessions to. A reload may change them.
type Rules struct {
	// Players is the most that may be online.
	Players           int
	MessagesPerSecond float64
	// Catalog is what clients write their messages by.
	Catalog *wire.Catalog
	// Exists reports whether a message may name this asset in a field of this kind.
	Exists func(kind string, asset schema.Asset) bool

	// former is the catalog before, for messages that were on their way during a reload.
	former *wire.Catalog
}

// Desk turns sessions into a roster's input.
type Desk struct {
	// Recheck, unless it is nil, is asked off the tick about a player who began to move to another
	// world while their session was waiting. It returns nil if they are here after all.
	Recheck func(Identity) error

	roster *Roster
	rules  atomic.Pointer[Rules]

	lock     sync.Mutex
	arriving []*Session

	sessions []*Session
	byPlayer map[abi.PlayerID]*Session
	resumed  bool
	joins    int64
}

// NewDesk returns a desk, which needs [Desk.SetRules] before anyone connects.
func NewDesk(roster *Roster) *Desk {
	d := &Desk{roster: roster, byPlayer: map[abi.PlayerID]*Session{}}
	roster.onGone, roster.kick = d.dismiss, d.Kick
	return d
}

// SetRules is for use between ticks.
func (d *Desk) SetRules(rules Rules) {
	if before := d.rules.Load(); before != nil {
		rules.former = before.Catalog
	}
	d.rules.Store(&rules)
	for _, s := range d.sessions {
		s.limiter.SetLimit(rate.Limit(rules.MessagesPerSecond))
		s.limiter.SetBurst(rules.burst())
	}
}

func (r *Rules) burst() int { return max(1, int(burstSeconds*r.MessagesPerSecond)) }

func (d *Desk) catalog(version uint64) *wire.Catalog {
	rules := d.rules.Load()
	for _, c := range [...]*wire.Catalog{rules.Catalog, rules.former} {
		if c != nil && uint64(c.Version) == version {
			return c
		}
	}
	return nil
}

func (d *Desk) newSession(codec wire.Codec, predicts bool) *Session {
	rules := d.rules.Load()
	return &Session{
		Outbox: netsync.NewOutbox(codec), desk: d, predicts: predicts,
		limiter: rate.NewLimiter(rate.Limit(rules.MessagesPerSecond), rules.burst()), messages: make(chan wire.Message, waitingMessages),
	}
}

// Connect lets a player join on one of the next ticks. It may be called on any goroutine.
func (d *Desk) Connect(who Identity, codec wire.Codec, predicts bool) *Session {
	s := d.newSession(codec, predicts)
	var err error
	if s.who, err = who.Clean(); err != nil {
		s.Outbox.Close(err.Error())
		return s
	}
	d.enqueue(s)
	return s
}

func (d *Desk) enqueue(s *Session) {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.arriving = append(slices.DeleteFunc(d.arriving, (*Session).abandoned), s)
}

func (s *Session) abandoned() bool { return s.closed.Load() && len(s.messages) == 0 }

// TakeInput applies what the sessions have done since the last tick.
func (d *Desk) TakeInput() {
	if !d.resumed {
		d.resumed = true
		d.leaveUnconnected()
	}
	d.admitArrivals()
	for _, s := range d.sessions {
		// A message may get its own sender kicked.
		for i := 0; i < messagesPerTick && !s.kicked && len(s.messages) > 0; i++ {
			d.deliver(s, <-s.messages)
		}
		if _, ended := s.Outbox.Closed(); s.kicked || s.abandoned() || ended && len(s.messages) == 0 {
			_ = d.roster.Apply(Input{Action: Leave, Player: s.who.PlayerID()}) // they are online while they have a session
		}
	}
}

// leaveUnconnected is for those who were online when the world was saved.
func (d *Desk) leaveUnconnected() {
	for p := range d.roster.Online {
		if p.Remote {
			_ = d.roster.Apply(Input{Action: Leave, Player: p.PlayerID()}) // they are online
		}
	}
}

func (d *Desk) admitArrivals() {
	var batch [joinsPerTick]*Session
	d.lock.Lock()
	count := copy(batch[:], d.arriving)
	d.arriving = slices.Delete(d.arriving, 0, count)
	d.lock.Unlock()
	for _, s := range batch[:count] {
		if s.abandoned() || d.recheckIfAway(s) {
			continue
		}
		if err := d.admit(s); err != nil {
			s.Outbox.Close(err.Error())
		}
	}
}

func (d *Desk) admit(s *Session) error {
	r, id := d.roster, s.who.PlayerID()
	if r.Admit != nil {
		if err := r.Admit(s.who); err != nil {
			return err
		}
	}
	if d.byPlayer[id] == nil && len(d.sessions) >= d.rules.Load().Players {
		return errors.New("the server is full; try again later")
	}
	if err := r.apply(Input{Action: Join, Who: s.who, Remote: true}, s.Outbox); err != nil {
		return err
	}
	d.dismiss(id, "you have joined from somewhere else")
	s.viewer = r.sync.Viewer(r.byID[id].Entity)
	s.viewer.Predicts = s.predicts
	d.sessions, d.byPlayer[id] = append(d.sessions, s), s
	d.joins++
	r.logger.Info("joined", "player", s.who.Name, "online", len(d.sessions))
	return nil
}

// Joins counts the sessions that have been let in.
func (d *Desk) Joins() int64 { return d.joins }

// Kick ends a player's session, if they have one, and tells them why. They leave on the next tick.
func (d *Desk) Kick(id abi.PlayerID, reason string) bool {
	s := d.byPlayer[id]
	if s != nil {
		s.Outbox.Close(reason)
		for s.kicked = true; len(s.messages) > 0; { // so that Receive is not left waiting
			<-s.messages
		}
	}
	return s != nil
}

// Outbox returns that of a player's session, or nil.
func (d *Desk) Outbox(id abi.PlayerID) *netsync.Outbox {
	if s := d.byPlayer[id]; s != nil {
		return s.Outbox
	}
	return nil
}

func (d *Desk) dismiss(id abi.PlayerID, reason string) {
	s := d.byPlayer[id]
	if s == nil {
		return
	}
	if _, ended := s.Outbox.Closed(); !ended && s.closed.Load() {
		reason = "the connection was closed"
	}
	s.Outbox.Close(reason)
	reason, _ = s.Outbox.Closed()
	delete(d.byPlayer, id)
	d.sessions = slices.DeleteFunc(d.sessions, func(other *Session) bool { return other == s })
	d.roster.logger.Info("left", "player", s.who.Name, "why", reason, "online", len(d.sessions))
}

// deliver drops a message that no longer fits the mods, or that names an asset which does not exist.
func (d *Desk) deliver(s *Session, m wire.Message) {
	s.viewer.Acknowledge(m.Sequence)
	if len(m.Parts) == 0 {
		return
	}
	sent := m.Parts[0]
	typ := d.roster.world.Type(sent.Schema.Name)
	if typ == nil || typ.Schema() == nil || d.roster.world.Now() < s.muted[typ.Name()].until || !slices.Equal(typ.Schema().Fields, sent.Schema.Fields) {
		return
	}
	if r := d.roster; r.Screen != nil && !r.Screen(*r.byID[s.who.PlayerID()], typ) {
		return
	}
	for _, i := range sent.EntityCells {
		m.Values[i] = int64(s.viewer.Resolve(uint64(m.Values[i])))
	}
	row := slices.Clone(typ.Schema().Default)
	if sent.Fill(row, m.Values); d.AssetsExist(sent.Schema, row) {
		_ = d.roster.Apply(Input{Action: Message, Player: s.who.PlayerID(), Event: typ.Name(), Value: row}) // it fails only after a reload or a kick
	}
}

// AssetsExist reports whether a message names only assets and players that do.
func (d *Desk) AssetsExist(s *schema.Schema, row []byte) bool {
	for _, f := range s.Fields {
		for bytes := f.In(row); f.Kind == schema.KindAsset && len(bytes) > 0; bytes = bytes[f.Kind.Size():] {
			if asset := schema.Asset(binary.LittleEndian.Uint64(bytes)); asset != 0 && !d.rules.Load().Exists(f.AssetKind, asset) {
				return false
			}
		}
	}
	return true
}
