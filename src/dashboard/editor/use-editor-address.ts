import { useEffect, useEffectEvent } from "react";
import { SKILL_MD } from "../../format/files/paths.js";
import { useAddressQuery } from "../shell/use-address-query.js";
import type { ChangeDraft } from "./draft.js";

/** The URL names the open file. Its `upstream` parameter is moved into the draft, to be dropped along with it. */
export function useEditorAddress(change: ChangeDraft): { path: string; open(path: string): void } {
  const [search, setSearch] = useAddressQuery();
  const revise = (edit: (next: URLSearchParams) => void) => {
    const next = new URLSearchParams(search);
    edit(next);
    setSearch(next, { replace: true });
  };
  const takeUpstream = useEffectEvent((upstream: number) => {
    change({ upstream });
    revise((next) => next.delete("upstream"));
  });
  const upstream = search.get("upstream") ?? "";
  useEffect(() => {
    if (/^[1-9]\d{0,8}$/.test(upstream)) takeUpstream(Number(upstream));
  }, [upstream]);
  return { path: search.get("file") || SKILL_MD, open: (path) => revise((next) => next.set("file", path)) };
}
