// A person's connected accounts.

import { words } from "../sections.js";
import { badge } from "../widgets.js";

export const belongings = ["Accounts", "accounts", [
  ["Account", (account) => words(account.address, account, account.needs_reconnect && badge("reconnect", "Needs reconnecting")), "wide"],
  ["For", (account) => [account.reads_mail && "mail", account.has_calendar && "calendar", account.kind === "mcp" && "tools"].filter(Boolean).join(", "), "number.muted"],
]];
