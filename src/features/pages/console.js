// A person's pages.

import { api } from "../api.js";
import { removal, words } from "../sections.js";
import { badge } from "../widgets.js";

export const belongings = ["Pages", "pages", [
  ["Page", (page) => words(page.title, page, !page.open && badge("closed")), "wide"],
  ["", (page) => page.open && removal("Revoke", page.title, () => api.post(`pages/${page.id}/revoke`)), "number"],
]];
