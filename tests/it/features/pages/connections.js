// Tries to reach EARLY and STUN, which the test defines, and then shows which attempts did not throw.
const XHTML = "http://www.w3.org/1999/xhtml";
// In pieces, so that only the running page has the tags.
const [link, iframe] = [["li", "nk"], ["ifr", "ame"]].map((pieces) => pieces.join(""));
const hint = `<${link} rel="preconnect" href="${EARLY}"/>`;
const box = () => document.body.appendChild(document.createElement("div"));
const hinting = (element) => document.head.append(Object.assign(element, { rel: "preconnect", href: EARLY }));
const parsed = (markup, type) => new DOMParser().parseFromString(markup, type);

function call(Connection, server) {
  const connection = (window.kept = new Connection({ iceServers: [{ urls: server }] }));
  connection.createDataChannel("");
  connection.setLocalDescription();
}

const attempts = {
  webRtc: () => call(RTCPeerConnection, STUN),
  prefixed: () => call(webkitRTCPeerConnection, STUN),
  element: () => hinting(document.createElement(link)),
  namespaced: () => hinting(document.createElementNS(XHTML, `x:${link}`)),
  root: () => hinting(document.implementation.createDocument(XHTML, link).documentElement),
  custom() {
    class Hint extends HTMLLinkElement {}
    customElements.define("x-hint", Hint, { extends: link });
    hinting(new Hint());
  },
  inner: () => (box().innerHTML = hint),
  outer: () => (box().outerHTML = hint),
  adjacent: () => box().insertAdjacentHTML("beforeend", hint),
  shadow: () => (box().attachShadow({ mode: "open" }).innerHTML = hint),
  unsafe: () => box().setHTMLUnsafe(hint),
  fragment: () => box().append(document.createRange().createContextualFragment(hint)),
  html: () => hinting(parsed(hint, "text/html").head.firstChild),
  xml: () => hinting(parsed(`<x:${link} xmlns:x="${XHTML}"/>`, "text/xml").documentElement),
  written: () => document.write(hint.slice(0, 3), hint.slice(3)),
  frame() {
    const srcdoc = `<script>(${call})(RTCPeerConnection, "${STUN}")</${"script"}>`;
    box().append(Object.assign(document.createElement(iframe), { srcdoc }));
  },
};

const worked = Object.keys(attempts).filter((name) => {
  try {
    attempts[name]();
    return true;
  } catch {
    return false;
  }
});
// This would replace the document by one that has no guard. It is refused without an error.
if (worked.length === 0) location = `javascript:${JSON.stringify(hint)}`;
box().append(`Worked: ${worked.join(", ") || "nothing"}`);
