package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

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

	socket *websocket.Conn
}

// Dial joins the server at a ws:// or wss:// URL, and returns once the player's own entity has come.
// If the server refuses the player, the error wraps a [wire.Goodbye] that says why.
func Dial(ctx context.Context, url string, options Options) (*Client, error) {
	socket, response, err := websocket.Dial(ctx, url, &websocket.DialOptions{
		Subprotocols: []string{wire.Protocol}, HTTPClient: options.HTTPClient, HTTPHeader: options.Header,
	})
	if err != nil && response != nil && response.Body != nil {
		reason, _ := io.ReadAll(response.Body) // the library has kept only its start
		return nil, fmt.Errorf("cannot join %s: %s: %q", url, response.Status, strings.TrimSpace(string(reason)))
	} else if err != nil {
		return nil, fmt.Errorf("cannot join %s: %w", url, err)
	}
	socket.SetReadLimit(wire.HeaderSize + wire.MaxServerPayload)
	c := &Client{socket: socket, Mirror: Mirror{Handlers: options.Handlers, SkipTerrain: options.SkipTerrain}}
	if err := c.join(ctx, options); err != nil {
		c.Close()
		return nil, fmt.Errorf("cannot join %s: %w", url, err)
	}
	return c, nil
}

func (c *Client) join(ctx context.Context, options Options) error {
	hello := wire.Hello{Name: options.Name, Secret: cmp.Or(options.Secret, NewSecret()), Locale: options.Locale, Predicts: options.Predict}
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
		err = c.Next(ctx)
	}
	return err
}

// Next takes in frames up to and including the next update of entities, which comes once a tick.
// Call it steadily: a server drops a client that stops reading. If ctx ends, so does the connection.
func (c *Client) Next(ctx context.Context) error {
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
	_ = c.socket.Close(websocket.StatusNormalClosure, "") // the connection is closed whatever the server answers
}
