#include "deps.h"
#include "modhost.h"

MH_BUNDLE(empty);

MH_SYSTEM(use, MH_STARTUP, MH_READ_RESOURCE(core_Tuning, tuning)) {
    type_Bag bag = mh_default(type_Bag);
    bag.slots[1].count = 5;
    bag.home.y += bag.grid[1][0];
    bag.type = tuning->step;
    core_Loot chest;
    mh_read_asset(t, bag.loot, &chest);
    bag.self = chest.gold;
    MhEntity e = mh_spawn(t, empty);
    mh_add(t, e, bag);
    mh_add_default(t, e, evil_core_Marker);
    mh_send(t, e, (core_Offer){.price = 1});
}

MH_SYSTEM(refuse, MH_HANDLE(core_Offer, offers)) {
    mh_cancel(t, 0);
    if (t->number == 99) {
        mh_tell(t, MH_NOBODY, MH_NOBODY, offers[0]);
    }
}

MH_SYSTEM(open_shop, MH_WRITES_TABLE(core_Shops)) {
    core_ShopsRow shop = mh_default(core_ShopsRow);
    shop.town = "Ely";
    mh_append(t, &shop.stock, (core_ShopsStockElement){.count = 2});
    mh_put_row(t, core_Shops, (core_ShopsKey){3, "Bath"}, shop);
}
