#![forbid(unsafe_code)]

use modhost::*;

row! {
    struct Account { coins: i64, name: String }
}

table! {
    struct Accounts(u32 => Account) as "host/Accounts";
}

component! {
    struct Customer as "host/Customer" { account: u32, accounts: u32 }
}

resource! {
    struct Total as "host/Total" { x: f64 }
}

modhost::main!(|m| {
    m.system("visit", visit);
});

fn visit(_: &Tick, q: Query<&mut Customer>, accounts: Table<Accounts>, total: &mut Total) {
    let ids = q.into_iter().map(|customer| {
        customer.account = (customer.account + 7919) % customer.accounts;
        customer.account
    });
    for account in accounts.get_each(ids).flatten() {
        total.x += account.coins as f64 + account.name.len() as f64;
    }
}
