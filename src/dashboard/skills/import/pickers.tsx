import { FileArchive, Folder, FolderDown } from "lucide-react";
import { type ChangeEvent, useRef } from "react";
import { Button } from "../../ui/button.js";
import { Empty } from "../../ui/empty.js";

export function Pickers({ busy, onPick }: { busy: boolean; onPick(files: File[]): void }) {
  const folder = useRef<HTMLInputElement>(null);
  const zip = useRef<HTMLInputElement>(null);
  const onChange = ({ target }: ChangeEvent<HTMLInputElement>) => {
    onPick([...(target.files ?? [])]);
    // So that choosing the same thing again counts as a change.
    target.value = "";
  };
  return (
    <div className="drop-zone">
      <Empty icon={FolderDown} title={busy ? "Looking for skills…" : "Drop a folder or a zip"}>
        <p>One skill, or a tree of them. .env, .git and what its .gitignore files exclude stay on your machine.</p>
        <div className="row">
          <Button icon={Folder} busy={busy} onClick={() => folder.current?.click()}>
            Choose a folder
          </Button>
          <Button icon={FileArchive} busy={busy} onClick={() => zip.current?.click()}>
            Choose a zip
          </Button>
        </div>
      </Empty>
      <input ref={folder} type="file" hidden onChange={onChange} {...{ webkitdirectory: "" }} />
      <input ref={zip} type="file" hidden onChange={onChange} accept=".zip,.skill" multiple />
    </div>
  );
}
