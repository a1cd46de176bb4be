import diffSequences from "@jest/diff-sequences";
import type { ReactNode } from "react";
import { Visible } from "../ui/visible.js";

/** Comparing two lines takes time by the square of their length. */
const MOST_WORDS = 400;
const LONGEST_LINE = 4000;
/** An invisible character is judged by its neighbours, so an emoji, a joined word and a run of tags each stay whole. */
const WORDS = new RegExp(
  [
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]\p{M}*/u,
    /\p{Extended_Pictographic}(?:\u200D\p{Extended_Pictographic}|[\p{M}\p{Emoji_Modifier}\u{E0020}-\u{E007F}])*/u,
    /[\p{L}\p{N}\p{M}_][\p{L}\p{N}\p{M}_\p{Join_Control}]*/u,
    /[\u{E0000}-\u{E007F}]+|[ \t]+|.\p{M}*/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gsu",
);

/** `text`, with the words that `other` lacks marked. Lines with little in common are left plain. */
export function ChangedWords({ text, other, all }: { text: string; other: string; all: boolean }): ReactNode {
  const plain = <Visible text={text} all={all} />;
  if (Math.max(text.length, other.length) > LONGEST_LINE) return plain;
  const [words, otherWords] = [text.match(WORDS) ?? [], other.match(WORDS) ?? []];
  if (Math.max(words.length, otherWords.length) > MOST_WORDS) return plain;

  const pieces: ReactNode[] = [];
  let [done, shared] = [0, 0];
  const markUpTo = (end: number) => {
    if (done < end)
      pieces.push(
        <mark key={done}>
          <Visible text={words.slice(done, end).join("")} all={all} />
        </mark>,
      );
  };
  diffSequences(
    words.length,
    otherWords.length,
    (at, otherAt) => words[at] === otherWords[otherAt],
    (length, start) => {
      const common = words.slice(start, start + length).join("");
      if (common === " " && done < start && start + length < words.length) return;
      markUpTo(start);
      pieces.push(<Visible key={start} text={common} all={all} />);
      shared += common.length;
      done = start + length;
    },
  );
  markUpTo(words.length);
  return shared * 3 < Math.min(text.length, other.length) ? plain : pieces;
}
