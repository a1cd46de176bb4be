import { useEffect, useRef } from "react";
import { useLiveQuery } from "../live/use-live-query.js";
import { Meter } from "../ui/meter.js";
import { ErrorNotice, Notice } from "../ui/notice.js";
import { Visible } from "../ui/visible.js";
import { type BlockStateFragment, BlockTextDocument } from "./operations.generated.js";

const NEARLY_FULL = 0.9;

/** Subscribing to the memory itself would make the agent count as online. So the text is read when its digest moves. */
export function MemoryBlock({ agentId, block }: { agentId: string; block: BlockStateFragment }) {
  const { label, digest, characters, limit, overLimit } = block;
  const { data, error, refresh } = useLiveQuery(BlockTextDocument, { id: agentId, label });
  const readFor = useRef(digest);
  useEffect(() => {
    if (readFor.current !== digest) refresh();
    readFor.current = digest;
  });

  const text = data?.agent?.memoryBlock?.value;
  const tone = overLimit ? "bad" : characters >= limit * NEARLY_FULL ? "warn" : undefined;
  return (
    <div className="card stack memory-block">
      <div className="row wrap">
        <h3 className="grow">{label}</h3>
        <span className="muted">
          {characters.toLocaleString("en")} of {limit.toLocaleString("en")} characters
        </span>
      </div>
      <Meter value={characters} max={limit} label={`How full ${label} is`} tone={tone} />
      {overLimit && <Notice tone="warn">This block is past its limit. The model still gets all of it.</Notice>}
      <p className="muted">{block.description}</p>
      <ErrorNotice error={error} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <section aria-label={`The ${label} block`} tabIndex={0}>
        {text === "" ? (
          <span className="muted">Empty</span>
        ) : (
          <pre>
            <Visible text={text ?? ""} />
          </pre>
        )}
      </section>
    </div>
  );
}
