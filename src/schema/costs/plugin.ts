import { setImmediate } from "node:timers/promises";
import SchemaBuilder, {
  BasePlugin,
  type FieldNullability,
  type InputFieldMap,
  type InputShapeFromFields,
  type PothosOutputFieldConfig,
  type SchemaTypes,
  type TypeParam,
} from "@pothos/core";
import {
  defaultFieldResolver,
  type GraphQLFieldResolver,
  type GraphQLResolveInfo,
  Kind,
  type SelectionSetNode,
} from "graphql";
import { limits } from "../../format/limits.js";
import type { Context } from "../context.js";

interface CostOptions<Parent = unknown, Args = object> {
  /** For a field that can do much work for a small answer: spends from the budget before the field is resolved. */
  cost?: (parent: Parent, args: Args, context: Context) => void;
  /** For a field that returns a stored file: its size. A large one, or any in a large reply, waits for its turn. */
  fileSize?: (parent: Parent) => number;
}

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      costs: CostsPlugin<Types>;
    }
    interface FieldOptions<
      Types extends SchemaTypes,
      ParentShape,
      Type extends TypeParam<Types>,
      Nullable extends FieldNullability<Type>,
      Args extends InputFieldMap,
      ResolveShape,
      ResolveReturnShape,
    > extends CostOptions<ParentShape, InputShapeFromFields<Args>> {}
  }
}

/** In fields. Making and reporting an error costs far more than returning a value. */
const ERROR_COST = 250;
/** Inside a list, an argument is read again for every item. */
const ARGUMENT_CHARACTERS_PER_FIELD = 200;

type Resolver = GraphQLFieldResolver<unknown, Context, object>;

/** Makes fields pay from their reply's budget, and stops the work once that is spent. */
class CostsPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(resolver: Resolver, { kind, type, args, pothosOptions }: PothosOutputFieldConfig<Types>) {
    const { cost, fileSize } = pothosOptions as CostOptions;
    let resolve = resolver;
    // A field that only exposes a property stays bare, which lets graphql-jit read it without a call.
    if (resolve !== defaultFieldResolver || cost) {
      if (kind === "Mutation") resolve = yieldBetweenMutations(resolve);
      if (cost || (kind !== "Mutation" && kind !== "Subscription" && (type.nullable || Object.keys(args).length > 0)))
        resolve = meter(resolve, type.nullable, cost);
      if (fileSize) resolve = waitIfLarge(resolve, fileSize);
      if (type.kind === "List") resolve = chargeForItems(resolve);
    }
    return resolve as ReturnType<BasePlugin<Types>["wrapResolve"]>;
  }
}

export const costsPlugin = "costs";
SchemaBuilder.registerPlugin(costsPlugin, CostsPlugin);

function meter(resolve: Resolver, nullable: boolean, cost: CostOptions["cost"]): Resolver {
  return (parent, args, context, info) => {
    // The whole reply will be refused, and a null is cheaper than one more error.
    if (nullable && context.budget.exceeded) return null;
    try {
      for (const value of Object.values(args)) {
        if (typeof value === "string")
          context.budget.spendFields(Math.floor(value.length / ARGUMENT_CHARACTERS_PER_FIELD));
      }
      cost?.(parent, args, context);
      return resolve(parent, args, context, info);
    } catch (error) {
      context.budget.spendFields(ERROR_COST);
      throw error;
    }
  };
}

/** Stored files never change, so reading one later gives the same answer. */
function waitIfLarge(resolve: Resolver, fileSize: (parent: unknown) => number): Resolver {
  return (parent, args, context, info) => {
    const { budget } = context;
    const read = () => (budget.exceeded ? "" : resolve(parent, args, context, info));
    return budget.isLarge || fileSize(parent) > limits.skillMdBytes ? budget.turn().then(read) : read();
  };
}

/** A dry run or a refusal may do no I/O, so a request full of them would otherwise keep other clients waiting. */
function yieldBetweenMutations(resolve: Resolver): Resolver {
  return async (parent, args, context, info) => {
    if (context.budget.mutations > 0) await setImmediate();
    context.budget.startMutation();
    return resolve(parent, args, context, info);
  };
}

/** A list pays for its items' fields before they are resolved, so nesting cannot multiply work without end. */
function chargeForItems(resolve: Resolver): Resolver {
  return (parent, args, context, info) => {
    const charge = (items: unknown) => {
      if (Array.isArray(items)) context.budget.spendFields(items.length * fieldsPerItem(info));
      return items;
    };
    if (context.budget.exceeded) return [];
    const items = resolve(parent, args, context, info);
    return items instanceof Promise ? items.then(charge) : charge(items);
  };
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
