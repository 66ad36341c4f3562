package game

import (
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/travel"
	"github.com/modhost/modhost/schema"
)

// What other worlds, and the outcomes of transfers, do to this one. See [travel.Office].
var (
	FreezePlayer = travelInput("Freeze", (*travel.Office).Freeze)
	ThawPlayer   = travelInput("Thaw", (*travel.Office).Thaw)
	Depart       = travelInput("Depart", (*travel.Office).Depart)
	Arrive       = travelInput("Arrive", (*travel.Office).Arrive)
	FailTransfer = DefineInput("FailTransfer", func(g *Game, f travel.Failure) error { g.Online.Travel.Fail(f); return nil })
	HearOfWorlds = DefineInput("Worlds", func(g *Game, news travel.News) error { return g.Online.Travel.Hear(news) })
	DeliverMail  = DefineInput("Mail", func(g *Game, m travel.Mail) error { return g.Online.Travel.Deliver(m) })
)

// travelInput is for those that may run handlers, which need budgets. All between two ticks share one.
func travelInput[T any](name string, apply func(*travel.Office, T) error) Input[T] {
	return DefineInput(name, func(g *Game, value T) error {
		if g.Online.Travel.FirstSinceTick() {
			g.Runtime.RenewBudgets()
		}
		return apply(g.Online.Travel, value)
	})
}

func (g *Game) makeTravel() (err error) {
	if g.Online.Travel, err = travel.New(g.World, g.Living, g.Shelf, g.Online.Roster, g.options.Logger); err != nil {
		return err
	}
	// A world that runs alone has nowhere to send anyone. A replay has the outcome among its inputs.
	g.Online.Travel.OnTransfer = func(player abi.PlayerID, world, _ string) {
		if g.Online.Desk != nil {
			FailTransfer.Queue(g, travel.Failure{Player: player, World: world, Why: abi.ObstacleUnknownWorld}, nil)
		}
	}
	return nil
}

func travelPart() Part {
	return Part{
		Name: "travel", Incremental: true, Export: exportVisits,
		Capture: func(g *Game) save.Capture { return g.Online.Travel.Capture() },
		Load:    func(g *Game, r save.Reader) error { return g.Online.Travel.Load(r) },
		Purge: func(g *Game, mod string) ([]string, error) {
			if dropped := g.Online.Travel.Purge(mod); dropped > 0 {
				return []string{fmt.Sprint("values that players brought from other worlds: ", dropped)}, nil
			}
			return nil, nil
		},
	}
}

func exportVisits(r save.Reader, name func(schema.Asset) string, emit func(any) error) error {
	names := jsonc.Names{Asset: func(_ string, asset schema.Asset) string { return name(asset) }}
	return travel.Each(r, func(id abi.PlayerID, v travel.Visit) error {
		luggage := []any{}
		for _, value := range v.Luggage {
			luggage = append(luggage, map[string]any{"Type": value.Schema.Name, "Fields": jsonc.RowValues(value.Schema, value.Row, names)})
		}
		return emit(map[string]any{"Player": fmt.Sprintf("%016x", uint64(id)), "Epoch": v.Epoch, "Status": v.Status, "World": v.World, "Luggage": luggage})
	})
}
