import { builder, enumOf } from "../builder.js";

const EncodingType = enumOf("Encoding", "How a file's content is written.", {
  UTF8: "As text.",
  BASE64: "As base64, for any bytes.",
});

export const FileInputType = builder.inputType("FileInput", {
  description: "A whole file.",
  fields: (t) => ({
    path: t.string({ description: "Relative to the skill's folder." }),
    content: t.string({ description: "All of the file." }),
    encoding: t.field({ description: "How content is written.", type: EncodingType, defaultValue: "UTF8" }),
    executable: t.boolean({ description: "Omitted: unchanged, or false for a new file.", required: false }),
  }),
});

const EditInputType = builder.inputType("EditInput", {
  description: "An exact find and replace. In a file whose lines all end in CRLF, a bare LF stands for CRLF.",
  fields: (t) => ({
    find: t.string({ description: "Literal text. Lengthen it until it is unique, or set count." }),
    replace: t.string({ description: "Literal text." }),
    count: t.int({ description: "How many times find must occur. All are replaced.", defaultValue: 1 }),
  }),
});

export const FileEditsInputType = builder.inputType("FileEditsInput", {
  description: "Edits to one existing text file.",
  fields: (t) => ({
    path: t.string({ description: "Relative to the skill's folder." }),
    edits: t.field({ description: "Applied in order, each to the result of the one before.", type: [EditInputType] }),
  }),
});
