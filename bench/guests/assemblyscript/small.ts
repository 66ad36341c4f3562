import { Read, system, Tick, Write } from "modhost";

@component
class Place {
  x: f32 = 0;
  y: f32 = 0;
  z: f32 = 0;
}

@component
class Speed {
  x: f32 = 0;
  y: f32 = 0;
  z: f32 = 0;
}

@component
class Team0 {}
@component
class Team1 {}
@component
class Team2 {}
@component
class Team3 {}

system("move0", advance).with<Team0>();
system("move1", advance).with<Team1>();
system("move2", advance).with<Team2>();
system("move3", advance).with<Team3>();

function advance(t: Tick, places: Write<Place>, speeds: Read<Speed>): void {
  const delta = t.delta;
  for (let i = 0; i < places.length; i++) {
    const place = places[i];
    const speed = speeds[i];
    place.x += speed.x * delta;
    place.y += speed.y * delta;
    place.z += speed.z * delta;
  }
}
