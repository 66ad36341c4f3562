package main

import "github.com/modhost/modhost/sdk/go/mod"

func declareHandling() {
	type Post struct {
		Number uint8
		Lean   float32
	}
	type Banner struct {
		Height float32  `wire:"precision=0.25"`
		Gold   uint32   `wire:"owner"`
		Plan   uint32   `wire:"server"`
		Home   mod.Vec3 `wire:"precision=0.5,owner"`
		Posts  [2]Post  `wire:"precision=0.125"`
	}
	type Transform struct{ Into uint32 }
	type Wave struct{ Times uint32 }
	type Weather struct{ Rain uint32 }
	mod.Component[Banner]("Banner", mod.ToViewers(), mod.Unsaved(), mod.Discard("Colour"), mod.Discard("Pole"))
	mod.Component[Transform]("Transform", mod.ToOwner())
	mod.Event[Wave]("Wave", mod.FromClients())
	mod.Resource[Weather]("Weather", mod.ToViewers(), mod.Unsaved())
}

func (s *sum) player(info mod.PlayerInfo, found bool) {
	if s.present(found) {
		s.fold(uint64(info.Player), uint64(info.Entity))
		s.text([]byte(info.Name.String()))
	}
}

func declareClients() {
	type Item struct{ Price uint32 }
	type Whisper struct {
		Number uint32
		Who    mod.PlayerID
	}
	type Guests struct{ Read, Seen, Found sum }
	mod.AssetKind[Item]("Item", "Server/Wares")
	mod.Event[Whisper]("Whisper", mod.ToOwner())
	mod.Resource[Guests]("Guests")

	mod.System("greet", func(t *mod.Tick, q mod.Query2[mod.Write[mod.Nameplate], mod.Read[mod.OwnedBy]]) {
		into := mod.WriteResource[Guests](t)
		plates, owners := q.Columns()
		for i, e := range q.Entities() {
			info, found := mod.ReadPlayer(t, owners[i].Player)
			into.Read.player(info, found)
			numbers(&into.Seen, mod.SeenBy(t, e))
			if !found {
				continue
			}
			plates[i].Text.Set(info.Name.String())
			switch player := info.Entity; t.Number {
			case 1:
				mod.Tell(t, player, mod.Nobody, Whisper{7, info.Player})
				mod.Put(t, e, mod.ItemComponent{Item: mod.ItemID(mod.AssetOf("Torch")), Count: 2})
				mod.Tell(t, player, e, Whisper{Number: 8})
			case 2:
				mod.Show(t, player, e, mod.Nameplate{Text: mod.TextOf[[64]byte]("Stranger")})
				mod.Hide[mod.Nameplate](t, player, e)
				mod.ShowTruth[mod.Nameplate](t, player, e)
			case 3:
				mod.ShowBlock{Player: player, Block: mod.BlockID(mod.AssetOf("Glass")), At: mod.BlockPos{X: -1, Y: 2, Z: -3}, Rotation: 4}.Do(t)
			}
		}
	}, mod.Writes[Guests]())

	mod.Task("seek", func(t *mod.Tick) {
		into := mod.WriteResource[Guests](t)
		into.Found.player(mod.FindPlayer(t, "Ann"))
		infos, found := mod.FindPlayerEach(t, []mod.PlayerName{{Name: mod.TextOf[[32]byte]("Zed")}, {Name: mod.TextOf[[32]byte]("Ann")}})
		for i, info := range infos {
			into.Found.player(info, found[i])
		}
		into.Found.fold(uint64(mod.WallClock(t)))
	}, mod.Writes[Guests]())
}
