package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/conformance/state"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/schema"
)

// The suite has no clients. It answers for one player itself, and records the commands that are meant for players.

// sentType is the name under which those commands are recorded.
const sentType = "Sent"

func (w *world) standInPlayers() {
	own := w.own[clientsPart]
	ann := abi.PlayerInfo{Player: abi.PlayerID(schema.AssetOf("ann")), Entity: own[0], Name: schema.TextOf[[32]byte]("Ann")}
	guest.HandleOne(w.Runtime, func(_ *guest.Call, _ *abi.ReadPlayer, keys []abi.PlayerID, counts []uint32, rows []abi.PlayerInfo) error {
		return guest.Each(keys, counts, rows, func(id abi.PlayerID) (abi.PlayerInfo, bool) { return ann, id == ann.Player })
	})
	guest.HandleOne(w.Runtime, func(_ *guest.Call, _ *abi.FindPlayer, keys []abi.PlayerName, counts []uint32, rows []abi.PlayerInfo) error {
		return guest.Each(keys, counts, rows, func(key abi.PlayerName) (abi.PlayerInfo, bool) { return ann, key.Name.String() == ann.Name.String() })
	})
	guest.HandleMany(w.Runtime, func(c *guest.Call, _ *abi.SeenBy, e *abi.Entity) error {
		guest.Answer(c, own[:slices.Index(own, *e)+1]...)
		return nil
	})
}

// takeSent records a command if it is meant for a player.
func (w *world) takeSent(kind abi.Kind, content []byte) bool {
	if w.module == nil {
		return false // the mod is still declaring itself
	}
	var text string
	switch kind {
	case abi.KindTell:
		text = spellCommand[abi.Tell](w, content)
	case abi.KindShow:
		text = spellCommand[abi.Show](w, content)
	case showBlock:
		text = spellCommand[abi.ShowBlock](w, content)
	default:
		return false
	}
	w.sent++
	w.hear(state.Change{Key: state.Key{Type: sentType, Field: fmt.Sprint(w.sent)}, Value: text})
	return true
}

var showBlock = func() abi.Kind {
	records := abi.Records()
	return records[slices.IndexFunc(records, func(r abi.Record) bool { return r.Body.Name() == "ShowBlock" })].Kind
}()

// spellCommand gives a type's name and fields in place of its number and bytes, which an SDK is free to choose.
func spellCommand[Body any](w *world, content []byte) string {
	var body Body
	tail := content[copy(schema.Bytes(&body), content):]
	layout, _ := schema.Of(strings.TrimPrefix(fmt.Sprintf("%T", body), "abi."), body) // every record is plain data
	fields := state.Fields(w.Game, layout, schema.Bytes(&body))
	var number int
	if _, err := fmt.Sscan(fields["Type"], &number); err == nil && number < len(w.module.Types) {
		view := &w.module.Types[number].Schema
		fields["Type"] = view.Name
		if len(tail) > 0 && len(tail) == view.Size && view.Check() == nil {
			fields["Type"], tail = spell(view.Name, state.Fields(w.Game, view, tail)), nil
		}
	}
	return words(spell(layout.Name, fields), flag(len(tail) > 0, fmt.Sprintf("and a tail of %d bytes", len(tail))))
}

func spell(name string, fields map[string]string) string {
	var parts []string
	for field, value := range fields {
		parts = append(parts, schema.Key(field)+": "+value)
	}
	slices.Sort(parts)
	return name + "{" + strings.Join(parts, ", ") + "}"
}
