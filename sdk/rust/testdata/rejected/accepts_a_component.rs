// want: `Purse: Event` is not satisfied

use modhost::*;

component! {
    struct Purse: FromClients;
}
