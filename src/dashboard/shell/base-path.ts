/** The server's --base-path, such as "/skillwire", or "". The router adds it to its own links. */
export const basePath = document.querySelector<HTMLMetaElement>('meta[name="base-path"]')?.content ?? "";

/** The server as this browser reaches it, without a final slash. */
export const serverUrl = location.origin + basePath;

// Without a proxy in between, the server also gives this page at addresses that lack the base path.
if (!`${location.pathname}/`.startsWith(`${basePath}/`)) {
  history.replaceState(null, "", basePath + location.pathname + location.search + location.hash);
}
