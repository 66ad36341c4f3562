import { addScaled, Position, Read, system, Tick, Velocity, Write } from "modhost";

system("move", move);

function move(t: Tick, positions: Write<Position>, velocities: Read<Velocity>): void {
  addScaled(positions.floats, velocities.floats, t.delta);
}
