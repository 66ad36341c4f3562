// Package client joins a modhost server as a player, and keeps a mirror of what it sees.
//
//		c, err := client.Dial(ctx, "ws://localhost:7777", client.Options{Name: "Ada", Secret: secret})
//		if err != nil { … }
//		defer c.Close()
//		for c.Next(ctx) == nil {
//			position, _ := client.Get[abi.Position](c.Self(), "Position")
//		}
//
//	  - [Dial] connects, [Client.Next] takes in the server's next tick, and [Client.Send] sends a message.
//	  - The [Mirror] holds the entities and terrain. Read them with [Get], [Entity.Stats] and [Entity.Effects].
//	  - [Handlers] hear of what comes and goes, and of events.
//	  - With [Options.Predict], [Mirror.Predictor] runs the player's own effects ahead of the server.
//
// A Mirror alone serves any other transport: give its frames to [Mirror.Apply].
package client
