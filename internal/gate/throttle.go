package gate

import (
	"bufio"
	"context"
	"net"
	"net/http"

	"golang.org/x/time/rate"
)

const (
	// readRate bounds the bytes a second that are read from a client, pings and empty frames included.
	readRate  = 128 << 10
	readBurst = 2 * readRate
	// sendBuffer keeps the system from hiding seconds of backlog from the client's queue.
	sendBuffer = 128 << 10
)

// hijacker throttles the connection that the WebSocket takes over.
type hijacker struct {
	http.ResponseWriter
	conn net.Conn
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	if tcp, ok := innermost(conn).(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(sendBuffer) // the default is only slower to show a backlog
	}
	h.conn = &throttled{conn, rate.NewLimiter(readRate, readBurst)}
	return h.conn, buffers, nil
}

func innermost(conn net.Conn) net.Conn {
	if outer, wraps := conn.(interface{ NetConn() net.Conn }); wraps {
		return innermost(outer.NetConn())
	}
	return conn
}

type throttled struct {
	net.Conn
	limiter *rate.Limiter
}

func (t *throttled) Read(into []byte) (int, error) {
	// Charging each read a minimum bounds the cost of a client that sends a byte at a time.
	const least, most = 128, 8 << 10
	n, err := t.Conn.Read(into[:min(len(into), most)])
	_ = t.limiter.WaitN(context.Background(), max(n, least)) // it is within the burst, and never cancelled
	return n, err
}
