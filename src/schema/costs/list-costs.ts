import {
  type GraphQLResolveInfo,
  type GraphQLSchema,
  getNullableType,
  isListType,
  isObjectType,
  Kind,
  type SelectionSetNode,
} from "graphql";
import type { Context } from "../context.js";

/** Makes every list pay for its items' fields before they are resolved, so nesting cannot multiply work without end. */
export function chargeForLists(schema: GraphQLSchema): void {
  const types = Object.values(schema.getTypeMap())
    .filter(isObjectType)
    .filter(({ name }) => !name.startsWith("__"));
  for (const field of types.flatMap((type) => Object.values(type.getFields()))) {
    const { resolve } = field;
    if (!resolve || !isListType(getNullableType(field.type))) continue;
    field.resolve = (parent, args, context: Context, info) => {
      const charge = (items: unknown) => {
        if (Array.isArray(items)) context.budget.spendFields(items.length * fieldsPerItem(info));
        return items;
      };
      if (context.budget.exceeded) return [];
      const items = resolve(parent, args, context, info);
      return items instanceof Promise ? items.then(charge) : charge(items);
    };
  }
}

const counted = new WeakMap<SelectionSetNode, number>();

function fieldsPerItem({ fieldNodes, fragments }: GraphQLResolveInfo): number {
  const count = (set: SelectionSetNode | undefined): number => {
    if (!set) return 0;
    const fields =
      counted.get(set) ??
      set.selections.reduce((sum, selection) => {
        if (selection.kind === Kind.FRAGMENT_SPREAD) return sum + count(fragments[selection.name.value]?.selectionSet);
        return sum + Number(selection.kind === Kind.FIELD) + count(selection.selectionSet);
      }, 0);
    counted.set(set, fields);
    return fields;
  };
  return fieldNodes.reduce((sum, { selectionSet }) => sum + (count(selectionSet) || 1), 0);
}
