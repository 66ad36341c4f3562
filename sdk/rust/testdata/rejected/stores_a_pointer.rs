// want: cannot be stored by the host

use modhost::*;

component! {
    struct Named { name: &'static str }
}
