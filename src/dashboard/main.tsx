import "./styles/font.css";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { App } from "./shell/app.js";
import { basePath } from "./shell/base-path.js";

createRoot(document.getElementById("app") as HTMLElement).render(
  <Router base={basePath}>
    <App />
  </Router>,
);
