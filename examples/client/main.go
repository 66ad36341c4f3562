// Command client joins a server for a second, and says what it sees:
//
//	MODHOST_SECRET=something-long-and-random go run ./examples/client ws://127.0.0.1:7777 Ada
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/netsync/client"
)

const ticks = 30

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: client URL NAME")
	}
	if err := look(context.Background(), os.Stdout, os.Args[1], os.Args[2], os.Getenv("MODHOST_SECRET")); err != nil {
		log.Fatal(err)
	}
}

func look(ctx context.Context, out io.Writer, url, name, secret string) error {
	c, err := client.Dial(ctx, url, client.Options{Name: name, Secret: secret, Predict: true})
	if err != nil {
		return err
	}
	defer c.Close()
	for range ticks {
		if err := c.Next(ctx); err != nil {
			return err
		}
	}
	at, _ := client.Get[abi.Position](c.Self(), "Position")
	health, _ := c.Predictor().Engine().Stat(effects.Self, effects.Health)
	_, err = fmt.Fprintf(out, "%s is at %v with %g health, and sees %d entities\n", c.Welcome.Name, at, health.Value, len(c.Entities()))
	return err
}
