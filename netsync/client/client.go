package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/coder/websocket"

	"github.com/modhost/modhost/netsync/wire"
)

// Options say who joins, and how.
type Options struct {
	Name string
	// Secret is what makes the player the same one next time. Make it with [NewSecret], keep it, and
	// use another for each server. If it is empty, a new one is used, and the name cannot be used again.
	Secret string
	// Locale defaults to en-US.
	Locale string
	// Predict keeps [Mirror.Predictor] up to date.
	Predict bool
	// SkipTerrain throws chunks away unread, which saves memory.
	SkipTerrain bool
	Handlers    Handlers
	// Moved hears that the player has been sent on to a world, and has joined it. All that was known of the last one is void.
	Moved func(world string)
	// Stay makes a [wire.Goodbye] that sends the player on an error like any other.
	Stay bool
	// Compression lists the codecs to accept. The default is zstd; use an empty list for none.
	Compression []wire.Codec
	// HTTPClient and Header are for TLS settings, proxies and a server's own authentication.
	HTTPClient *http.Client
	Header     http.Header
}

// NewSecret returns a random secret.
func NewSecret() string { return rand.Text() }

// Client is one player's connection, and its mirror. It is not safe for concurrent use, except for Close.
type Client struct {
	Mirror
	// Bytes counts the frames that have come.
	Bytes int64

	// World names the world that the player was last sent on to, or is "".
	World string

	options Options
	// home is the URL that was dialled, and url that of the connection.
	home, url *url.URL
	// lock guards changes of socket and closed.
	lock   sync.Mutex
	socket *websocket.Conn
	closed bool
}

// Dial joins the server at a ws:// or wss:// URL, or the world that it sends the player on to, and returns once the
// player's own entity has come. If the server refuses the player, the error wraps a [wire.Goodbye] that says why.
func Dial(ctx context.Context, address string, options Options) (*Client, error) {
	home, err := parseURL(address)
	c := &Client{options: options, home: home, Mirror: Mirror{Handlers: options.Handlers, SkipTerrain: options.SkipTerrain}}
	if err == nil {
		hello := wire.Hello{Name: options.Name, Secret: cmp.Or(options.Secret, NewSecret())}
		err = c.follow(ctx, c.connect(ctx, home, options.Header, hello))
	}
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("cannot join %s: %w", address, err)
	}
	return c, nil
}

// connect replaces the connection and the mirror.
func (c *Client) connect(ctx context.Context, to *url.URL, header http.Header, hello wire.Hello) error {
	socket, response, err := websocket.Dial(ctx, to.String(), &websocket.DialOptions{
		Subprotocols: []string{wire.Protocol}, HTTPClient: c.options.HTTPClient, HTTPHeader: header,
	})
	if err != nil && response != nil && response.Body != nil {
		reason, _ := io.ReadAll(response.Body) // the library has kept only its start
		return fmt.Errorf("%s: %q", response.Status, strings.TrimSpace(string(reason)))
	} else if err != nil {
		return err
	}
	socket.SetReadLimit(wire.HeaderSize + wire.MaxServerPayload)
	c.lock.Lock()
	if c.socket != nil {
		_ = c.socket.CloseNow() // its server has said Goodbye
	}
	if c.socket = socket; c.closed {
		_ = socket.CloseNow() // so the Hello fails
	}
	c.lock.Unlock()
	c.url, c.Mirror = to, Mirror{Handlers: c.Handlers, SkipTerrain: c.SkipTerrain}
	return c.join(ctx, hello)
}

func (c *Client) join(ctx context.Context, hello wire.Hello) error {
	options := c.options
	hello.Locale, hello.Predicts = options.Locale, options.Predict
	if options.Compression == nil {
		options.Compression = []wire.Codec{wire.Zstd}
	}
	for _, codec := range options.Compression {
		hello.Compression = append(hello.Compression, codec.String())
	}
	payload, err := json.Marshal(hello)
	if err == nil {
		err = c.socket.Write(ctx, websocket.MessageBinary, wire.AppendFrame(nil, wire.IDHello, payload, wire.Raw))
	}
	for err == nil && c.Self() == nil {
		err = c.next(ctx)
	}
	return err
}

// Next takes in frames up to and including the next update of entities, which comes once a tick.
// Call it steadily: a server drops a client that stops reading. If ctx ends, so does the connection.
// If the player is moved to another world, Next follows, and the mirror starts afresh.
func (c *Client) Next(ctx context.Context) error {
	if err := c.next(ctx); err != nil {
		return c.follow(ctx, err)
	}
	return nil
}

func (c *Client) next(ctx context.Context) error {
	for {
		_, frame, err := c.socket.Read(ctx)
		if err != nil {
			return err
		}
		c.Bytes += int64(len(frame))
		if err := c.Apply(frame); err != nil || wire.ID(frame[0]) == wire.IDEntityUpdates {
			return err
		}
	}
}

// Send sends a message, as [Mirror.Message] describes, and returns its sequence number.
func (c *Client) Send(ctx context.Context, name string, value any) (sequence uint64, err error) {
	frame, sequence, err := c.Message(name, value)
	if err != nil {
		return 0, err
	}
	return sequence, c.socket.Write(ctx, websocket.MessageBinary, frame)
}

// Close leaves the server, once what has been sent has reached it.
func (c *Client) Close() {
	c.lock.Lock()
	socket := c.socket
	c.closed = true
	c.lock.Unlock()
	if socket != nil {
		_ = socket.Close(websocket.StatusNormalClosure, "") // the connection is closed whatever the server answers
	}
}
