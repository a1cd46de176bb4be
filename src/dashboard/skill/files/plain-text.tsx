import { useMemo, useState } from "react";
import { Button } from "../../ui/button.js";
import { Visible } from "../../ui/visible.js";

/** Up to 1,000 lines of up to 100 characters each; a longer line counts as several. */
const PART = /(?:[^\n]{0,100}\n|[^\n]{1,100}){1,1000}/guy;

/** Laying text out is what stalls a page, so a long one comes a part at a time. */
export function PlainText({ text }: { text: string }) {
  const [count, setCount] = useState(1);
  const end = useMemo(() => {
    let [parts, length] = [0, 0];
    for (const [part] of text.matchAll(PART)) {
      length += part.length;
      if (++parts === count) break;
    }
    return length;
  }, [text, count]);
  return (
    <>
      <pre className="plain-text">
        <Visible text={text.slice(0, end)} />
      </pre>
      {end < text.length && (
        <div className="row">
          <Button onClick={() => setCount(count + 1)}>Show more</Button>
          <span className="muted">{Math.ceil((100 * end) / text.length)}% shown</span>
        </div>
      )}
    </>
  );
}
