// What features add to the console. A feature's `console.js` may export any of these:
//
//   screens               { name: [title, icon, screen] }, for the sidebar
//   firstCards(person)    cards at the top of a person's page
//   belongings            [title, API path, columns] of a small table there, shown if it has rows
//   personCards(person)   cards below those tables
//   spendingCards(query)  cards at the end of Spending

import features from "./features.js";

/** What each feature exports as `name`, in the order of the features. */
export const added = (name) => features.map((feature) => feature[name]).filter(Boolean);

export const drawn = (name, subject) => Promise.all(added(name).map((draw) => draw(subject)));
