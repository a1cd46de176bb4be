import { Activity, BookOpen, Bot, Braces, KeyRound, LogOut, type LucideIcon } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { Link, useLocation, useSearch } from "wouter";
import icon from "../icon.svg";
import { useHasRole, useSession } from "../live/session.js";
import { Badge } from "../ui/badge.js";
import { Button } from "../ui/button.js";
import { basePath } from "./base-path.js";
import { ErrorBoundary } from "./error-boundary.js";
import { ThemeSwitch } from "./theme-switch.js";

const STATES = { connecting: "Connecting", live: "Live", lost: "Reconnecting" };

export function Frame({ children }: { children: ReactNode }) {
  const { signals, viewer, signOut } = useSession();
  const state = useSyncExternalStore(signals.watchState, () => signals.state);
  const proxyFault = useSyncExternalStore(signals.watchState, () => signals.proxyFault);
  const address = `${useLocation()[0]}?${useSearch()}`;
  return (
    <div className="frame">
      <a className="skip" href="#content">
        Skip to content
      </a>
      <header className="sidebar">
        <div className="brand">
          <img src={icon} alt="" width={24} height={24} />
          <strong>Skillwire</strong>
          <span className="muted clip">{viewer.project}</span>
        </div>
        <nav aria-label="Sections">
          <Section href="/" also="/skills" icon={BookOpen} name="Skills" />
          <Section href="/agents" icon={Bot} name="Agents" />
          <Section href="/activity" icon={Activity} name="Activity" />
          {useHasRole("ADMIN") && <Section href="/tokens" icon={KeyRound} name="Tokens" />}
          <a href={`${basePath}/graphql`} target="_blank" rel="noreferrer" className="wide-only">
            <Braces /> GraphiQL
          </a>
        </nav>
        <div className="account">
          <output className="row muted" aria-label="Connection">
            <span className="dot" data-tone={state === "live" ? "good" : "warn"} /> {STATES[state]}
          </output>
          <div className="row">
            <span className="clip grow wide-only">
              {viewer.user} <Badge title="Your role">{viewer.role.toLowerCase()}</Badge>
            </span>
            <ThemeSwitch />
            <Button tone="quiet" icon={LogOut} aria-label="Sign out" onClick={signOut} />
          </div>
        </div>
      </header>
      <main id="content" tabIndex={-1}>
        {state === "lost" && (
          <p className="offline" role="alert">
            The connection is lost, so this may be out of date. {proxyFault ?? "It catches up when the server is back."}
          </p>
        )}
        <ErrorBoundary address={address}>{children}</ErrorBoundary>
      </main>
    </div>
  );
}

function Section({
  href,
  also = href,
  icon: Icon,
  name,
}: {
  href: string;
  also?: string;
  icon: LucideIcon;
  name: string;
}) {
  const [path] = useLocation();
  return (
    <Link href={href} aria-current={path === href || path.startsWith(also) ? "page" : undefined}>
      <Icon /> {name}
    </Link>
  );
}
