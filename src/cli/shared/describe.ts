export interface Label {
  name: string;
  version: { number: number };
}

/** To the second, in the local zone. */
export function describeTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

export function describeActor({ user, via }: { user: string; via: string | null }): string {
  return via ? `${user} (${via})` : user;
}

export function describeLabels(labels: readonly Label[]): string {
  return labels.map(({ name, version }) => `${name}=${version.number}`).join(",");
}
