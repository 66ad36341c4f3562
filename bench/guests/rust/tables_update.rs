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

fn visit(_: &Tick, q: Query<&mut Customer>, accounts: TableMut<Accounts>, total: &mut Total) {
    for customer in q {
        customer.account = (customer.account + 7919) % customer.accounts;
        let mut account = accounts.get(customer.account).unwrap_or_default();
        total.x += account.coins as f64 + account.name.len() as f64;
        account.coins += 1;
        accounts.put(customer.account, account);
    }
}
