// Package gate lets clients into a world over WebSocket. It checks where a request comes from and
// who the player is, and bounds what a connection can cost before the tick ever hears of it.
package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/netsync/wire"
)

// Rules say who may connect. A reload may change them.
type Rules struct {
	// Hosts are the names by which the server may be addressed, besides localhost and IP addresses.
	Hosts []string
	// Origins are the other sites whose pages may connect. Both may hold patterns such as "*.example.com".
	Origins []string
	// Connections bounds all of them, and PerAddress those from one address that is not loopback.
	Connections, PerAddress int
	// Patience is how long a client may take over its Hello, a ping or a frame that it is sent.
	Patience time.Duration
}

// Credentials are what a client says of itself.
type Credentials struct{ Name, Secret, Locale string }

// Authenticator says who a client is. Its error refuses them, and is shown to them.
type Authenticator func(ctx context.Context, r *http.Request, c Credentials) (players.Identity, error)

// BySecret takes whoever knows a secret for the same player.
func BySecret(_ context.Context, _ *http.Request, c Credentials) (players.Identity, error) {
	id, err := players.IDOfSecret(c.Secret)
	return players.Identity{ID: id, Name: c.Name, Locale: c.Locale}, err
}

// Usher knows which world each player is in.
type Usher interface {
	// Redeem says whose ticket this is.
	Redeem(ticket string) (players.Identity, error)
	// Admit makes sure that a player is this world's. A [wire.Goodbye] sends them on.
	Admit(ctx context.Context, who players.Identity) error
}

// Gate serves the WebSocket requests of one world.
type Gate struct {
	// OwnName, which is set before the gate serves, is the one by which other worlds send clients here.
	OwnName string

	usher        Usher
	desk         *players.Desk
	authenticate Authenticator
	rules        atomic.Pointer[Rules]
	census       census

	closing     context.Context
	close       context.CancelFunc
	connections sync.WaitGroup
}

// New returns a gate, which needs [Gate.SetRules] before it serves.
func New(desk *players.Desk, authenticate Authenticator) *Gate {
	g := &Gate{desk: desk, authenticate: authenticate}
	g.closing, g.close = context.WithCancel(context.Background())
	return g
}

// SetUsher is for a world that is one of several, before it ticks or serves.
func (g *Gate) SetUsher(usher Usher) {
	g.usher, g.desk.Recheck = usher, func(who players.Identity) error { return usher.Admit(g.closing, who) }
}

// SetRules may be called at any time.
func (g *Gate) SetRules(rules Rules) { g.rules.Store(&rules) }

// Close says goodbye to every client, and waits until all have gone.
func (g *Gate) Close() {
	g.census.lock.Lock()
	g.close()
	g.census.lock.Unlock()
	g.connections.Wait()
}

// ServeHTTP takes one client from its handshake to its end.
func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	rules := g.rules.Load()
	leave, status, err := g.enter(r.RemoteAddr, rules)
	if err != nil {
		http.Error(w, err.Error(), status)
		return
	}
	defer leave()
	hijacker := &hijacker{ResponseWriter: w}
	// Unlike a cookie or an address, a ticket is nothing that another site's page has by being in the player's browser.
	socket, err := websocket.Accept(hijacker, r, &websocket.AcceptOptions{
		Subprotocols: []string{wire.Protocol}, OriginPatterns: rules.Origins, InsecureSkipVerify: g.wantsTicket(r),
	})
	if err != nil {
		return // Accept has answered
	}
	defer socket.CloseNow()
	socket.SetReadLimit(wire.HeaderSize + wire.MaxClientPayload)
	c := &connection{socket: socket, raw: hijacker.conn, patience: rules.Patience}
	// A client that does not read must not hold up a shutdown.
	defer context.AfterFunc(g.closing, c.hurry)()
	session, err := g.greet(c, r)
	if err != nil {
		c.refuse(err)
		return
	}
	defer context.AfterFunc(g.closing, func() { session.Outbox.Close("the server is stopping") })()
	c.serve(session)
}

func (g *Gate) greet(c *connection, r *http.Request) (*players.Session, error) {
	if c.socket.Subprotocol() != wire.Protocol {
		return nil, fmt.Errorf("this server speaks the subprotocol %s; upgrade whichever of client and server is older", wire.Protocol)
	}
	ctx, cancel := context.WithTimeout(g.closing, c.patience)
	defer cancel()
	_, frame, err := c.socket.Read(ctx)
	if err != nil {
		return nil, err
	}
	payload, err := wire.ReadClientFrame(frame, wire.IDHello)
	if err != nil {
		return nil, err
	}
	var hello wire.Hello
	if json.Unmarshal(payload, &hello) != nil {
		return nil, errors.New("your Hello must be a JSON object with a Name and a Secret")
	}
	who, err := g.identify(ctx, r, hello)
	if err != nil {
		return nil, err
	}
	who.Address = cmp.Or(who.Address, r.RemoteAddr)
	return g.Connect(ctx, who, wire.ChooseCodec(hello.Compression), hello.Predicts), nil
}

func (g *Gate) wantsTicket(r *http.Request) bool {
	return g.usher != nil && r.URL.Query().Has(wire.TicketQuery)
}

func (g *Gate) identify(ctx context.Context, r *http.Request, hello wire.Hello) (players.Identity, error) {
	if g.wantsTicket(r) || g.usher != nil && hello.Ticket != "" {
		return g.usher.Redeem(hello.Ticket)
	}
	return g.authenticate(ctx, r, Credentials{hello.Name, hello.Secret, hello.Locale})
}

// Connect brings a player whose identity is known to the desk, unless the usher refuses them.
func (g *Gate) Connect(ctx context.Context, who players.Identity, codec wire.Codec, predicts bool) *players.Session {
	if g.usher != nil {
		if err := g.usher.Admit(ctx, who); err != nil {
			return g.desk.Refuse(err)
		}
	}
	return g.desk.Connect(who, codec, predicts)
}
