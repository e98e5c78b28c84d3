// A person's facts.

import { api } from "../api.js";
import { removal, words } from "../sections.js";

export const belongings = ["Memory", "memory", [
  ["Fact", (fact) => words(fact.text, fact), "wide"],
  ["", (fact) => removal("Forget", fact.text, () => api.delete(`memory/${fact.id}`)), "number"],
]];
