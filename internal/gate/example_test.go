package gate_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/gate"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/netsync/wire"
)

// A gate refuses the names that its rules do not list, and knows a player by their secret.
func Example() {
	g, err := game.LoadSound("../../examples/data", game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	door := gate.New(g.Online.Desk, gate.BySecret)
	defer door.Close()
	door.SetRules(gate.Rules{Hosts: []string{"play.example.com"}})
	site := door.CheckHost(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	ctx := context.Background()
	for _, url := range []string{"http://play.example.com/", "http://other.example.com/"} {
		answer := httptest.NewRecorder()
		site.ServeHTTP(answer, httptest.NewRequestWithContext(ctx, http.MethodGet, url, nil))
		fmt.Println(url, answer.Code)
	}

	who, _ := gate.BySecret(ctx, nil, gate.Credentials{Name: "Ada", Secret: "something long and random"})
	door.Connect(ctx, who, wire.Raw, false)
	g.Step() // the first tick is left to start-up systems
	g.Step()
	ada, _ := g.Online.Roster.Named("Ada")
	fmt.Println(ada.Name, g.World.Alive(ada.Entity))
	// Output:
	// http://play.example.com/ 200
	// http://other.example.com/ 421
	// Ada true
}
