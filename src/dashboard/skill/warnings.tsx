import { TriangleAlert } from "lucide-react";
import { Link } from "wouter";
import { Visible } from "../ui/visible.js";
import { FileName } from "./files/file-name.js";
import { fileAddress, type Shown } from "./shown.js";

const MOST_OPEN = 3;

export function Warnings({ shown }: { shown: Shown }) {
  const { warnings } = shown.version;
  if (warnings.length === 0) return null;
  return (
    <details className="notice warnings" data-tone="warn" open={warnings.length <= MOST_OPEN}>
      <summary>
        <TriangleAlert /> {warnings.length} {warnings.length === 1 ? "warning" : "warnings"}
      </summary>
      <ul>
        {warnings.map(({ message, path, line }) => (
          <li key={`${path}:${line}:${message}`}>
            <Visible text={message} />{" "}
            {path && (
              <Link href={fileAddress(shown, path)}>
                <FileName path={path} />
                {line && `:${line}`}
              </Link>
            )}
          </li>
        ))}
      </ul>
    </details>
  );
}
