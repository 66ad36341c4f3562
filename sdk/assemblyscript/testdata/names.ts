// Gives the transform names that cannot stand raw in a string literal.
import { system, Tick } from "modhost";

@component
@named('Now\u00e9\u2028\u2029\u{1f600}"\\')
@renamedFrom('Was\u00e9\u2028\u2029\u{1f600}"\\')
class Odd {
  @renamedFrom('was\u00e9\u2028\u2029\u{1f600}"\\') level: u8 = 0;
}

system("idle", (_t: Tick): void => {
  assert(new Odd().level === 0);
});
