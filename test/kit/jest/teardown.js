export default async function tearDown() {
  while (globalThis.teardowns?.length > 0) await globalThis.teardowns.pop()();
}
