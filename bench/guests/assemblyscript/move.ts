import { Position, Read, system, Tick, Velocity, Write } from "modhost";

system("move", move);

function move(t: Tick, positions: Write<Position>, velocities: Read<Velocity>): void {
  const delta = t.delta;
  for (let i = 0, rows = t.rows; i < rows; i++) {
    const position = positions[i];
    const velocity = velocities[i];
    position.x += velocity.x * delta;
    position.y += velocity.y * delta;
    position.z += velocity.z * delta;
  }
}
