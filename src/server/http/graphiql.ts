import type { GraphiQLOptions } from "graphql-yoga";

export const graphiqlOptions: GraphiQLOptions = {
  title: "Skillwire",
  credentials: "omit",
  // A pasted token would otherwise stay in the browser after signing out.
  shouldPersistHeaders: false,
  defaultEditorToolsVisibility: "headers",
  defaultQuery: `# Sign in to the dashboard, and
# reload this page. Or put this in Headers,
# below, and press Re-fetch, on the left:
# {"Authorization": "Bearer YOUR_TOKEN"}
{
  skills {
    nodes {
      id
      description
    }
  }
}
`,
};

/** Sends the dashboard's token, to this server only, unless the Headers pane gives another. */
const SHARE_SIGN_IN = `<script>
  const plainFetch = fetch;
  globalThis.fetch = (resource, options) => {
    const request = new Request(resource, options);
    const token = localStorage.getItem("skillwire.token" + location.pathname.slice(0, -"/graphql".length));
    if (token && new URL(request.url).origin === location.origin && !request.headers.has("authorization")) {
      request.headers.set("authorization", "Bearer " + token);
    }
    return plainFetch(request);
  };
</script>`;

/** The page carries all its own scripts. It is megabytes long, so it is loaded only if someone opens it. */
export async function renderGraphiQL(options?: GraphiQLOptions): Promise<string> {
  const page = (await import("@graphql-yoga/render-graphiql")).renderGraphiQL(options);
  return page.replace("<head>", `<head>${SHARE_SIGN_IN}`);
}
