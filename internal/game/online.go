package game

import (
	"encoding/json"
	"errors"

	"github.com/modhost/modhost/internal/chat"
	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/travel"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/schema"
)

// Online is the players and their clients, which last through reloads.
type Online struct {
	Roster *players.Roster
	// Desk takes in what clients do. A replay sets it aside, and applies the inputs that it has.
	Desk *players.Desk
	Sync *netsync.Replicator
	Chat *chat.Service
	// Travel is the players and events that come from and go to other worlds.
	Travel *travel.Office
	// OnContent is called between ticks when a load of the mods takes effect.
	OnContent func()

	version uint32
	// compiled holds the commands of the latest load, which may yet fail.
	compiled *command.Table
}

func (g *Game) makeOnline() (err error) {
	o := &Online{}
	g.Online = o
	if o.Sync, err = netsync.New(g.World, g.options.Logger); err != nil {
		return err
	}
	if o.Roster, err = players.New(g.World, g.Shelf, o.Sync, g.options.Logger); err != nil {
		return err
	}
	o.Desk = players.NewDesk(o.Roster)
	g.Living.PlayerOf = o.Roster.PlayerOf
	o.Chat, err = chat.New(g.World, o.Roster, o.Sync, g.Living.Settle, g.options.Logger)
	return err
}

// describeForClients runs off the tick, and reports the types that cannot be sent.
func (g *Game) describeForClients() {
	g.Online.version++
	definitions, err := g.Catalogs.Effects.ClientJSON()
	blocks, blocksErr := json.Marshal(g.Catalogs.Terrain.Types)
	if err = errors.Join(err, blocksErr); err == nil {
		g.content, err = netsync.NewContent(g.World, netsync.Description{
			Version: g.Online.version, Assets: g.Assets.Names(), Effects: definitions, Blocks: blocks, Texts: g.clientTexts(),
		})
	}
	g.reportByMod(err)
}

// serveClients runs between ticks, once the world has the mods that were described.
func (g *Game) serveClients() {
	g.serveChat()
	n := g.Config.Network
	g.Online.Sync.Serve(g.content, g.Living.Engine, g.Terrain, netsync.Limits{ViewRadius: g.Config.ViewRadius, Entities: n.EntitiesInView, BytesPerSecond: n.BytesPerSecond})
	if g.Online.Desk != nil {
		g.Online.Desk.SetRules(players.Rules{Players: n.Players, MessagesPerSecond: n.MessagesPerSecond, Catalog: g.Online.Sync.Catalog(), Exists: g.assetExists})
	}
	if g.Online.OnContent != nil {
		g.Online.OnContent()
	}
}

func playersPart() Part {
	return Part{
		Name: "players", Incremental: true,
		Capture: func(g *Game) save.Capture { return g.Online.Roster.Capture() },
		Load:    func(g *Game, r save.Reader) error { return g.Online.Roster.Load(r) },
		Count: func(r save.Reader) (map[string]int, error) {
			count := 0
			err := players.Each(r, func(players.Player) error { count++; return nil })
			return map[string]int{"Players": count}, err
		},
		Export: func(r save.Reader, _ func(schema.Asset) string, emit func(any) error) error {
			return players.Each(r, func(p players.Player) error { return emit(p) })
		},
	}
}
