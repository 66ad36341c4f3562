package main

import (
	"slices"
	"strings"

	"github.com/modhost/modhost/sdk/go/mod"
)

// Trust is the event of /trust, and with Trusted false, of /untrust.
type Trust struct {
	Friend  mod.PlayerID
	Trusted bool
}

type Friendship struct{ Owner, Friend mod.PlayerID }

var (
	friends = mod.NewTable[Friendship, struct{}]("Friends", mod.ReadOnly())

	sayTrusted   = mod.Phrase("claims.trusted")
	sayUntrusted = mod.Phrase("claims.untrusted")
)

func init() {
	mod.Event[Trust]("Trust", mod.ReadOnly())
	mod.Handle("trust", trust, friends.Writes())
	// With no columns, it also gets the edits that have no actor.
	mod.Handle("protect", protect, mod.FailClosed(), plots.Reads(), friends.Reads(), mod.Reads[mod.Account](), mod.Reads[Rules]())
}

func trust(t *mod.Tick, changes []Trust, q mod.Query1[mod.Read[mod.Account]]) {
	for i, owner := range q.Columns() {
		friendship, answer := Friendship{owner.Player, changes[i].Friend}, sayTrusted
		if changes[i].Trusted {
			friends.Put(t, friendship, struct{}{})
		} else {
			friends.Delete(t, friendship)
			answer = sayUntrusted
		}
		mod.Reply{ToPlayer: owner.Player, Phrase: answer, Player: friendship.Friend}.Do(t)
	}
}

// attempt is all that decides whether an edit is allowed.
type attempt struct {
	actor  mod.Entity
	source mod.Asset
	column mod.ColumnPos
}

func protect(t *mod.Tick, edits []mod.TerrainEdit, _ mod.Query0) {
	// A fill brings thousands of edits with one answer.
	var last attempt
	var allowed bool
	for i, edit := range edits {
		if a := (attempt{edit.Actor, edit.Source, edit.At.Column()}); i == 0 || a != last {
			last, allowed = a, allows(t, a)
		}
		if !allowed {
			t.Cancel(i)
		}
	}
}

func allows(t *mod.Tick, a attempt) bool {
	plot, claimed := plots.Get(t, a.column)
	if !claimed {
		return true
	}
	actor, isPlayer := mod.Get[mod.Account](t, a.actor)
	if !isPlayer || !believes(t, a.source) {
		return false
	}
	_, trusted := friends.Get(t, Friendship{plot.Owner, actor.Player})
	return trusted || actor.Player == plot.Owner || mod.HasPermission(t, a.actor, "claims.bypass")
}

func believes(t *mod.Tick, source mod.Asset) bool {
	listed := mod.ReadResource[Rules](t).Believe
	if source == 0 || listed[0].String() == "" {
		return true
	}
	id := string(mod.AssetName(t, source))
	return slices.ContainsFunc(listed[:], func(m mod.Text[[64]byte]) bool { return strings.EqualFold(m.String(), id) })
}
