package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/modhost/modhost/netsync/wire"
)

// abuse is a small crowd, beside ten clients each that stop reading, that flood, and that send
// malformed frames. Each comes back when it is dropped. Every good client must keep getting its updates.
var abuse = workload{name: "abuse", size: 10_000, unit: unit{name: "ms/tick"}, maxRounds: 1, subjects: []subject{
	{name: "calm", role: yardstick, start: startCrowd(seenEach, 0, func(r crowdRun) float64 { return median(r.times) })},
	{name: "abused", against: "calm", start: startCrowd(seenEach, 10, func(r crowdRun) float64 { return median(r.times) })},
	{name: "abused-heap", unit: "bytes/tick", start: startCrowd(seenEach, 10, func(r crowdRun) float64 { return r.heapGrowth })},
}}

// misbehave starts so many clients of each bad kind.
func misbehave(ctx context.Context, url string, each int, running *sync.WaitGroup) {
	// Version 0 of the schemas never existed, so this is well formed, and dropped.
	harmless := []byte{byte(wire.IDMessage), 0, 3}
	kinds := []func(*websocket.Conn){
		func(*websocket.Conn) {
			select {
			case <-ctx.Done():
			case <-time.After(15 * time.Second):
			}
		},
		func(socket *websocket.Conn) {
			for socket.Write(ctx, websocket.MessageBinary, harmless) == nil {
			}
		},
		func(socket *websocket.Conn) { _ = socket.Write(ctx, websocket.MessageBinary, []byte("nonsense")) }, // it is dropped either way
	}
	for i := range each * len(kinds) {
		running.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(time.Second) {
				if socket, err := dial(ctx, url, fmt.Sprint("pest", i), wire.Raw); err == nil {
					kinds[i%len(kinds)](socket)
					socket.CloseNow()
				}
			}
		})
	}
}
