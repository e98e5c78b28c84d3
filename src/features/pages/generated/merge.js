// Applies the change from `base` to `mine` onto `theirs`, which was saved elsewhere meanwhile. All
// three are JSON values. Where both sides changed the same value, mine wins.
function merge(base, mine, theirs) {
  if (same(mine, base)) return theirs;
  if (same(theirs, base)) return mine;
  if (isRecord(mine) && isRecord(theirs)) {
    const before = isRecord(base) ? base : {};
    const own = (record, key) => (Object.hasOwn(record, key) ? record[key] : undefined);
    const keys = [...new Set([...Object.keys(theirs), ...Object.keys(mine)])];
    return Object.fromEntries(keys.map((key) => [key, merge(own(before, key), own(mine, key), own(theirs, key))]));
  }
  if (Array.isArray(mine) && Array.isArray(theirs)) return mergeLists(Array.isArray(base) ? base : [], mine, theirs);
  // `localStorage` holds JSON inside strings.
  if (nested(mine) && nested(theirs)) return JSON.stringify(merge(nested(base), nested(mine), nested(theirs)));
  // A page's first save also holds its blanks, which the person did not choose.
  return base === undefined && !mine ? theirs : mine;
}

function mergeLists(base, mine, theirs) {
  const isFlags = [mine, theirs].every((list) => list.length && list.every((it) => typeof it === "boolean"));
  const isByPlace = base.length === mine.length && base.every((it, at) => same(it, mine[at]) || same(it, theirs[at]));
  if ((isFlags || isByPlace) && mine.length === theirs.length) return mine.map((it, at) => merge(base[at], it, theirs[at]));

  // Entries that only one side of a pair has, where two alike count as two.
  const lacking = (list, other) => {
    const counts = new Map();
    for (const it of other.map(text)) counts.set(it, (counts.get(it) ?? 0) + 1);
    return list.filter((it) => counts.set(text(it), (counts.get(text(it)) ?? 0) - 1).get(text(it)) < 0);
  };
  const [removed, added, theirNew] = [lacking(base, mine), lacking(mine, base), lacking(theirs, base)];
  const merged = [...theirs];
  for (const old of removed) {
    // A record with the same id, or else in the same place of a list as long, is the same one edited.
    const successor = (list, fresh) =>
      fresh.find((it) => {
        if (!isRecord(old) || !isRecord(it)) return false;
        return "id" in old ? it.id === old.id : list.length >= base.length && list.indexOf(it) === base.indexOf(old);
      });
    const edited = successor(mine, added);
    const at = merged.findIndex((it) => same(it, old));
    const place = at >= 0 ? at : merged.indexOf(successor(theirs, theirNew));
    if (place < 0) continue;
    if (edited) added.splice(added.indexOf(edited), 1);
    merged.splice(place, 1, ...(edited ? [merge(old, edited, merged[place])] : []));
  }
  // Two who tick the same name mean one tick, but two who log the same hours mean both. In a page's
  // first save, what both have is what the page began with.
  const isTwice = (it) => (typeof it === "string" || !base.length) && theirNew.some((other) => same(it, other));
  return [...merged, ...added.filter((it) => !isTwice(it))];
}

const text = (value) => JSON.stringify(value);
const same = (one, other) => text(one) === text(other);
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

function nested(value) {
  try {
    return typeof value === "string" && /^[[{]/.test(value) ? JSON.parse(value) : undefined;
  } catch {
    return undefined;
  }
}

