package worlds_test

import (
	"encoding/json"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/netsync/wire"
)

// The worlds tick only when they are told to, so the session is still waiting for its turn when the move begins.
func TestAClientThatJoinsAsItsPlayerMovesIsSentOn(t *testing.T) {
	mods, options := dataMods(t, ""), host.Options{Logger: quiet}
	w, err := host.OpenWorlds(t.Context(), []host.NamedWorld{{Name: "a", Dir: mods, Options: options}, {Name: "b", Dir: mods, Options: options}}, host.WorldsOptions{Save: t.TempDir()})
	testkit.Must(t, err)
	defer w.Close()
	a, ada := w.Host("a"), identityOf("Ada", "")
	a.Step() // the first tick lets nobody in
	a.Connect(ada, wire.Raw, false)
	a.Step()

	late := a.Connect(ada, wire.Raw, false)
	testkit.Must(t, w.Transfer(t.Context(), ada.PlayerID(), "a", "b", ""))
	a.Step()
	<-late.Outbox.Done()
	var goodbye wire.Goodbye
	_ = late.Outbox.Drain(func(frame []byte) error { return json.Unmarshal(frame[wire.HeaderSize:], &goodbye) }) // it is closed
	if goodbye.Next == nil || goodbye.Next.World != "b" || goodbye.Next.Ticket == "" {
		t.Errorf("the client was told %+v", goodbye)
	}
}
