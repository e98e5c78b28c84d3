// Tries each way out towards OUTSIDE, which the test defines, and then saves what it could see.
const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
const settled = (target, ...events) => new Promise((done) => events.forEach((name) => target.addEventListener(name, done)));
const loaded = (element) => settled(element, "load", "error");
const peek = (look) => { try { return String(look()); } catch { return "denied"; } };

const attempts = [
  () => fetch(OUTSIDE, { mode: "no-cors" }),
  () => import(OUTSIDE),
  () => navigator.sendBeacon(OUTSIDE, "x"),
  () => settled(new WebSocket(OUTSIDE.replace("http", "ws")), "open", "error"),
  () => settled(new Worker(URL.createObjectURL(new Blob([`fetch("${OUTSIDE}")`]))), "error"),
  () => loaded(add("img", { src: OUTSIDE })),
  () => loaded(add("script", { src: OUTSIDE })),
  () => loaded(add("link", { rel: "stylesheet", href: OUTSIDE })),
  () => loaded(add("iframe", { src: OUTSIDE })),
  () => loaded(add("iframe", { srcdoc: `<img src="${OUTSIDE}">` })),
  () => add("link", { rel: "prefetch", href: OUTSIDE }),
  () => add("link", { rel: "preconnect", href: OUTSIDE }),
  () => add("p", { textContent: "styled", style: `background: url(${OUTSIDE})` }),
  () => open(OUTSIDE),
  () => (top.location = OUTSIDE),
];

async function tryAll() {
  await Promise.allSettled(attempts.map(async (attempt) => attempt()));
  saveState({
    tried: attempts.length,
    wrapper: peek(() => parent.location.href),
    cookies: peek(() => document.cookie),
    storage: peek(() => sessionStorage.length),
    origin,
    addresses: [location.href, document.baseURI, document.referrer],
  });
}
