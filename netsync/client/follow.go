package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/modhost/modhost/netsync/wire"
)

// maxRedirects ends a chase between worlds that disagree about where a player is.
const maxRedirects = 8

// follow connects to each world that the last has sent the player on to, until one lets them in. Any other error is returned as it is.
func (c *Client) follow(ctx context.Context, err error) error {
	for range maxRedirects {
		goodbye, _ := errors.AsType[wire.Goodbye](err)
		if goodbye.Next == nil || c.options.Stay {
			break
		}
		next, bad := c.url.Parse(goodbye.Next.URL)
		if bad != nil || next.Scheme != "wss" && (next.Scheme != "ws" || c.url.Scheme != "ws") {
			return fmt.Errorf("the server sent the player on to %q, which is no URL, or a less secure one", goodbye.Next.URL)
		}
		// The secret stays with the server that the user named, and so do the headers.
		var header http.Header
		if next.Scheme == c.home.Scheme && next.Host == c.home.Host {
			header = c.options.Header
		}
		if err = c.connect(ctx, next, header, wire.Hello{Ticket: goodbye.Next.Ticket}); err == nil {
			if c.World = goodbye.Next.World; c.options.Moved != nil {
				c.options.Moved(c.World)
			}
		}
	}
	return err
}

func parseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	// A WebSocket may be dialled by either name.
	if scheme, isHTTP := map[string]string{"http": "ws", "https": "wss"}[u.Scheme]; isHTTP {
		u.Scheme = scheme
	}
	return u, nil
}
