package broker_test

import (
	"fmt"
	"log"
	"log/slog"
	"os"
	"strings"

	"github.com/modhost/modhost/host/cluster/broker"
)

// Port 0 takes a free one. Each host then gives the URL to cluster.Connect.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	b, err := broker.Start(broker.Options{Dir: dir, Address: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	fmt.Println(strings.TrimRight(b.URL(), "0123456789"))
	// Output: nats://127.0.0.1:
}
