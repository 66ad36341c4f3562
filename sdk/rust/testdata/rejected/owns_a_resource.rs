// want: only a component or an event has an owner

use modhost::*;

resource! {
    struct Weather: ToOwner;
}
