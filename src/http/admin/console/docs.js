// Swagger UI on the console's session, so that "Try it out" needs no token.

import { CONSOLE_HEADER, ROOT, api } from "./api.js";

function show(spec) {
  SwaggerUIBundle({
    spec: { ...spec, servers: [{ url: new URL("../..", ROOT).href }] },
    dom_id: "#docs",
    validatorUrl: null,
    tagsSorter: "alpha",
    defaultModelsExpandDepth: 0,
    requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, ...CONSOLE_HEADER } }),
  });
}

const leave = () => location.replace("../admin#/docs");
addEventListener("signed-out", leave);
api.get("openapi.json").then(show, leave);
