import { Visible } from "../../ui/visible.js";

/** A name can neither reorder what is around it nor pass for another. */
export function FileName({ path }: { path: string }) {
  return (
    <bdi>
      <Visible text={path} />
    </bdi>
  );
}
