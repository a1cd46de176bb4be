import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";
import { describeRun, RUNS } from "../../format/reveal.js";

class Mark extends WidgetType {
  constructor(readonly run: string) {
    super();
  }

  override eq(other: Mark): boolean {
    return other.run === this.run;
  }

  override ignoreEvent(): boolean {
    return false;
  }

  toDOM(): HTMLElement {
    const textContent = describeRun(this.run);
    return Object.assign(document.createElement("span"), { className: "invisible", textContent });
  }
}

const decorator = new MatchDecorator({
  regexp: new RegExp(RUNS),
  decoration: ([, run]) => (run ? Decoration.replace({ widget: new Mark(run) }) : null),
});

/** Draws each run of invisible characters as one mark, which the cursor steps over and one key deletes. */
export const invisibleMarks = ViewPlugin.define(
  (view) => ({
    marks: decorator.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = decorator.updateDeco(update, this.marks);
    },
  }),
  {
    decorations: ({ marks }) => marks,
    provide: (plugin) => EditorView.atomicRanges.of((view) => view.plugin(plugin)?.marks ?? Decoration.none),
  },
);
