package game

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/chat"
	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/travel"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// Network is the part of the configuration that is about clients.
type Network struct {
	NetworkLimits
	Hosts   []string `doc:"Names by which clients reach the server, besides localhost and IP addresses, such as play.example.com or *.example.com."`
	Origins []string `doc:"Other sites whose pages may connect, such as example.com."`
}

// NetworkLimits bound the clients.
type NetworkLimits struct {
	Players           int     `doc:"Players who may be online at once."`
	PerAddress        int     `doc:"Connections from one address. Loopback has no limit."`
	BytesPerSecond    int     `doc:"What one client is sent. Past it, far entities and terrain wait."`
	MessagesPerSecond float64 `doc:"What one client may send. Past it, the client is disconnected."`
	EntitiesInView    int     `doc:"Entities that one player sees. In a larger crowd, they see less far."`
	TimeoutSeconds    float64 `doc:"How long a client may take to say hello, or to answer a ping."`
}

var (
	defaultNetwork  = NetworkLimits{Players: 1000, PerAddress: 32, BytesPerSecond: 1 << 20, MessagesPerSecond: 120, EntitiesInView: 4096, TimeoutSeconds: 15}
	networkFloors   = NetworkLimits{BytesPerSecond: 999, EntitiesInView: 1}
	networkCeilings = NetworkLimits{Players: 20_000, PerAddress: 20_000, BytesPerSecond: 8 << 20, MessagesPerSecond: 10_000, EntitiesInView: 65536, TimeoutSeconds: 600}
)

// Timeout is TimeoutSeconds as a duration.
func (n NetworkLimits) Timeout() time.Duration {
	return time.Duration(n.TimeoutSeconds * float64(time.Second))
}

func (n *Network) check(tree *jsonc.Node, problems *problem.List) {
	if !checkBounds("Network", n.NetworkLimits, networkFloors, networkCeilings, tree, problems) {
		n.NetworkLimits = defaultNetwork
	}
	for _, name := range n.Hosts {
		if _, err := path.Match(name, ""); err != nil || strings.ContainsAny(name, ":/") {
			problems.Errorf(tree.Nearest("Network", "Hosts").Place, "%q is no host name; write one such as play.example.com, with no scheme or port", name)
		}
	}
	for _, origin := range n.Origins {
		if _, err := path.Match(origin, ""); err != nil || strings.HasSuffix(origin, "/") {
			problems.Errorf(tree.Nearest("Network", "Origins").Place, "%q is no origin; write one such as example.com or https://example.com:8443", origin)
		}
	}
}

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
	clock    clock
	inputs   inputs
}

func (g *Game) makeOnline() (err error) {
	g.Online = &Online{}
	if g.Online.Roster, g.Online.Sync, err = players.New(g.World, g.Shelf, g.options.Logger); err == nil {
		g.Online.Desk = players.NewDesk(g.Online.Roster)
		g.Living.PlayerOf = g.Online.Roster.PlayerOf
		err = g.makeChat()
	}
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
	g.Online.Roster.Serve(g.Runtime, func(block schema.Asset) bool { return g.assetExists(pack.KindBlock, block) })
}

// clientTexts gives the messages that name effects and deaths, and those of any file called client.lang.
func (g *Game) clientTexts() func(locale string) wire.Texts {
	languages, named := g.Assets.Languages, map[string]bool{}
	for _, effect := range g.Catalogs.Effects.Definitions().Effects {
		named[strings.ToLower(effect.Name)], named[strings.ToLower(effect.DeathMessageKey)] = true, true
	}
	keys := slices.DeleteFunc(languages.Keys(), func(key string) bool {
		return !named[key] && !strings.HasPrefix(key, "client.") && key != "server.general.killedby" && !strings.HasPrefix(key, "server.general.damagecauses.")
	})
	return func(locale string) wire.Texts {
		texts := wire.Texts{}
		for _, key := range keys {
			if text, ok := languages.Lookup(locale, key); ok {
				texts[key] = text
			}
		}
		return texts
	}
}

func (g *Game) assetExists(kind string, asset schema.Asset) bool {
	if kind == pack.KindPlayer {
		_, known := g.Online.Roster.Player(abi.PlayerID(asset))
		return known
	}
	k := g.Assets.Kind(kind)
	if k == nil && kind == pack.KindPhrase {
		return g.Assets.Languages.Key(asset, g.Name(asset)) != ""
	}
	return k == nil || kind == pack.KindModel || k.Get(g.Assets.Name(asset)) != nil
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
