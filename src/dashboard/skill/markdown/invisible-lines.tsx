import { TriangleAlert } from "lucide-react";
import { memo } from "react";
import { hasInvisible } from "../../../format/reveal.js";
import { PlainText } from "../files/plain-text.js";

/** Rendering drops some of a file, such as a link's title or an unused definition, so these come from its source. */
export const InvisibleLines = memo(function InvisibleLines({ text }: { text: string }) {
  const lines = text
    .replace(/^\uFEFF/, "")
    .split(/\r?\n/)
    .flatMap((line, index) => (hasInvisible(line) ? `${index + 1}: ${line}` : []));
  if (lines.length === 0) return null;
  return (
    <details className="notice warnings" data-tone="warn">
      <summary>
        <TriangleAlert /> {lines.length === 1 ? "1 line has" : `${lines.length} lines have`} invisible characters, which
        agents read
      </summary>
      <PlainText text={lines.join("\n")} />
    </details>
  );
});
