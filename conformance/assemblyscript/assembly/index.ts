// The mod that docs/sdk-conformance.md specifies.
import "./types";
import "./systems";
import "./commands";
import "./lookups";
import "./living";
import "./handlers";
import "./clients";
import "./tables";
