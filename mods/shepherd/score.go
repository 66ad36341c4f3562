package main

import "github.com/modhost/modhost/sdk/go/mod"

// Contest is the operator's settings.
type Contest struct {
	// Goal is the points that win a round.
	Goal uint32
}

// Score is a player's points in this round, and the rounds that they have won.
type Score struct{ Points, Wins uint32 }

// Won tells everyone who has won a round.
type Won struct{ Winner mod.Text[[32]byte] }

var crown = mod.Effect("Crown")

func init() {
	mod.Settings[Contest]("Contest", mod.Default(Contest{Goal: 200}), mod.ToViewers())
	mod.Component[Score]("Score", mod.ToViewers())
	mod.Event[Won]("Won", mod.ToViewers())

	mod.Handle("reward", reward, mod.Serial(), mod.Reads[Score]())
	mod.System("judge", judge, mod.Changed[Score](), mod.Reads[Contest]())
	mod.Handle("start over", startOver, mod.Reads[Score]())
}

// reward is serial, so that two kills in one tick both count.
func reward(t *mod.Tick, deaths []mod.Died, q mod.Query1[mod.Read[Menace]]) {
	for i, menace := range q.Columns() {
		if score, plays := mod.Get[Score](t, deaths[i].Killer); plays {
			score.Points += menace.Bounty
			mod.Put(t, deaths[i].Killer, score)
		}
	}
}

func judge(t *mod.Tick, q mod.Query2[mod.Write[Score], mod.Read[mod.Account]]) {
	score, account := q.Columns()
	goal := max(mod.ReadResource[Contest](t).Goal, 1)
	for i, e := range q.Entities() {
		if score[i].Points >= goal {
			score[i].Wins++
			mod.ApplyEffect{Target: e, Effect: crown}.Do(t)
			mod.Send(t, mod.Nobody, Won{Winner: account[i].Name})
		}
	}
}

var contestants = mod.Has[Score]()

func startOver(t *mod.Tick, _ []Won, _ mod.Query0) {
	for _, e := range mod.Select(t, contestants) {
		score, _ := mod.Get[Score](t, e)
		mod.Put(t, e, Score{Wins: score.Wins})
	}
}
