import { Died, Events, system } from "modhost";

system("mourn", (_deaths: Events<Died>): void => {});
