// want: has a precision, but holds no float

use modhost::*;

component! {
    struct Purse: ToViewers { gold: u32 => precision(0.5) }
}
