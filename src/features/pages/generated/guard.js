// Runs before anything of the page's, and closes the connections that a content policy does not
// govern. WebRTC is removed. No <link> can be made, since one can look up or connect to any host,
// and no frame, since a new window would have WebRTC again. Anchors lose their addresses.
//
// The page may later replace any built-in, so the checks use only what is captured here.
(() => {
  "use strict";
  const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { exec } = RegExp.prototype;
  const NAME = /(^|:)(link|i?frame)$/i;
  // In XML a tag may have a prefix, or be spelt by an entity. `write` joins a tag from pieces.
  // A shadow root that markup declares would hide its anchors.
  const MARKUP = /<([^\s<>:]*:)?(link|i?frame)([\s/>]|$)|<!entity|shadowrootmode/i;
  const PIECE = /<(link|i?frame)[\s/>]|<[^>]*$|shadowrootmode/i;

  for (const name of Object.getOwnPropertyNames(window)) {
    if (/^(webkit|moz)?RTC|^XSLTProcessor$/.test(name)) delete window[name];
  }

  function checked(value, forbidden) {
    if (value === null || value === undefined) return value;
    // Converted once, so that what is checked is what is used.
    const text = `${value}`;
    if (apply(exec, forbidden, [text]) !== null) throw new TypeError("A page cannot make links or frames.");
    return text;
  }

  /** Has `check` see, and perhaps replace, the arguments of a method or a setter. */
  function guard(owner, name, check) {
    const descriptor = owner && getOwnPropertyDescriptor(owner, name);
    if (!descriptor) return;
    const slot = descriptor.set ? "set" : "value";
    const original = descriptor[slot];
    descriptor[slot] = function (...given) {
      check(given);
      return apply(original, this, given);
    };
    defineProperty(owner, name, descriptor);
  }

  const argument = (index, forbidden) => (given) => {
    if (index < given.length) given[index] = checked(given[index], forbidden);
  };

  guard(Document.prototype, "createElement", argument(0, NAME));
  guard(Document.prototype, "createElementNS", argument(1, NAME));
  guard(DOMImplementation.prototype, "createDocument", argument(1, NAME));
  // With its options, a class could stand for a built-in element.
  guard(CustomElementRegistry.prototype, "define", (given) => (given.length = 2));

  for (const owner of [Element.prototype, ShadowRoot.prototype, Document, Document.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner)) {
      if (/^(innerHTML|outerHTML)$|^(set|parse)HTML/.test(name)) guard(owner, name, argument(0, MARKUP));
    }
  }
  guard(Element.prototype, "insertAdjacentHTML", argument(1, MARKUP));
  guard(Range.prototype, "createContextualFragment", argument(0, MARKUP));
  guard(DOMParser.prototype, "parseFromString", argument(0, MARKUP));
  guard(Document.prototype, "execCommand", argument(2, MARKUP));
  for (const name of ["write", "writeln"]) {
    guard(Document.prototype, name, (given) => {
      for (let index = 0; index < given.length; index++) given[index] = checked(`${given[index]}`, PIECE);
    });
  }

  // A browser connects to an anchor's host at a touch, before any handler can stop it.
  const HARMLESS = /^(#|javascript:|about:blank$)/i;
  const { getAttribute, setAttribute, attachShadow } = Element.prototype;
  const { observe } = MutationObserver.prototype;
  const length = getOwnPropertyDescriptor(NodeList.prototype, "length").get;
  const Observer = MutationObserver;
  const CHANGES = { __proto__: null, subtree: true, childList: true, attributes: true };

  function keepDisarmed(root, select) {
    const disarm = () => {
      const anchors = apply(select, root, ["a[href], area[href]"]);
      for (let index = 0; index < apply(length, anchors, []); index++) {
        const address = apply(getAttribute, anchors[index], ["href"]);
        if (apply(exec, HARMLESS, [address]) === null) apply(setAttribute, anchors[index], ["href", "about:blank"]);
      }
    };
    apply(observe, new Observer(disarm), [root, CHANGES]);
  }

  keepDisarmed(document, Document.prototype.querySelectorAll);
  const selectInShadow = DocumentFragment.prototype.querySelectorAll;
  Element.prototype.attachShadow = function (options) {
    // The copy of a clonable root would not be watched.
    const root = apply(attachShadow, this, [{ __proto__: null, mode: options.mode }]);
    keepDisarmed(root, selectInShadow);
    return root;
  };

  // Browsers keep adding ways to parse markup. Those that are not guarded above are removed.
  const GUARDED = /^(innerHTML|outerHTML|insertAdjacentHTML|getHTML)$|^(set|parse)HTML/;
  for (const { prototype } of [Element, ShadowRoot, Document, DocumentFragment, CharacterData, DocumentType]) {
    for (const name of Object.getOwnPropertyNames(prototype)) {
      if (name.includes("HTML") && !GUARDED.test(name)) delete prototype[name];
    }
  }
})();
