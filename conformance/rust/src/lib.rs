//! The mod that docs/sdk-conformance.md specifies, in Rust.

mod clients;
mod commands;
mod fold;
mod living;
mod lookups;
mod systems;
mod tables;

modhost::main!(declare);

fn declare(m: &mut modhost::Mod) {
    systems::fields(m);
    systems::views(m);
    systems::queries(m);
    systems::schedule(m);
    systems::random(m);
    commands::entities(m);
    commands::events(m);
    commands::flood(m);
    systems::serial(m);
    lookups::lookups(m);
    lookups::spatial(m);
    lookups::assets(m);
    living::effects(m);
    living::stats(m);
    living::conditions(m);
    living::builtins(m);
    commands::faults(m);
    clients::handling(m);
    clients::clients(m);
    tables::tables(m);
    lookups::terrain(m);
}
