import SchemaBuilder from "@pothos/core";
import type { JsonObject } from "../store/records.js";
import type { Context } from "./context.js";
import { costsPlugin } from "./costs/plugin.js";

interface Types {
  Context: Context;
  DefaultFieldNullability: false;
  DefaultInputFieldRequiredness: true;
  Scalars: {
    ID: { Input: string; Output: string };
    DateTime: { Input: Date; Output: Date };
    JSONObject: { Input: JsonObject; Output: JsonObject };
    Cursor: { Input: string; Output: string };
  };
}

export type SchemaTypes = PothosSchemaTypes.ExtendDefaultTypes<Types>;

export const builder = new SchemaBuilder<Types>({
  plugins: [costsPlugin],
  defaultFieldNullability: false,
  defaultInputFieldRequiredness: true,
});

builder.queryType({ description: "Reads. Each sees every write that was acknowledged before it began." });
builder.mutationType({
  description: "Writes. Each is synced to disk before it is answered; what a caller can fix comes back in userErrors.",
});
builder.subscriptionType({ description: "Live changes, over WebSocket (graphql-transport-ws) or server-sent events." });

/** A GraphQL enum of one of the domain's string unions. Leaving a value undescribed is a type error. */
export function enumOf<Value extends string>(name: string, description: string, descriptions: Record<Value, string>) {
  const values = Object.entries<string>(descriptions).map(([value, description]) => [value, { value, description }]);
  return builder.enumType(name, { description, values: Object.fromEntries(values) as Record<Value, { value: Value }> });
}
