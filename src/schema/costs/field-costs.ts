import { setImmediate } from "node:timers/promises";
import { sumBy } from "es-toolkit/math";
import { type GraphQLField, type GraphQLSchema, isNonNullType, isObjectType } from "graphql";
import { followedBy } from "../../agents/following.js";
import type { FileEntry } from "../../format/files/files.js";
import { limits } from "../../format/limits.js";
import { skillMdOf } from "../../skills/versions.js";
import type { Agent, Version } from "../../store/records.js";
import type { Context } from "../context.js";

/** In fields. Making and reporting an error costs far more than returning a value. */
const ERROR_COST = 250;
const DIFF_COST = 500;
const PARSE_COST = 250;
/** Inside a list, an argument is read again for every item. */
const ARGUMENT_CHARACTERS_PER_FIELD = 200;

type Field = GraphQLField<unknown, Context>;
type Charge = (parent: never, args: Record<string, unknown>, context: Context) => void;

/** Fields that can do much work for a small answer. */
const charges: Record<string, Charge> = {
  "SkillVersion.file": ({ files }: Version, _, { budget }) => budget.spendWalking(files.length),
  "SkillVersion.diff": ({ files }: Version, _, { budget }) => {
    budget.spendFields(DIFF_COST);
    budget.spendWalking(files.length);
  },
  "SkillVersion.frontmatter": chargeForParsing,
  "SkillVersion.warnings": chargeForParsing,
  "Agent.memoryBlocks": (agent: Agent, _, context) => chargeForLoaded(agent, context),
  "Agent.memoryBlock": (agent: Agent, { label }, context) =>
    label === "loaded_skills" && chargeForLoaded(agent, context),
};

/** These read what never changes, so they lose nothing by waiting. */
const LONG_TEXTS = new Set(["SkillFile.text", "SkillFile.base64", "SkillVersion.content"]);

function chargeForParsing({ files }: Version, _: unknown, { budget }: Context): void {
  budget.spendFields(PARSE_COST);
  budget.spendWalking(files.length);
}

function chargeForLoaded(agent: Agent, { project, budget }: Context): void {
  const followed = followedBy(agent, project.view.skills);
  budget.spendFields(followed.length);
  budget.spendReading(sumBy(followed, ({ version, skill }) => skillMdOf(version ?? skill.latest)?.size ?? 0));
}

/** Makes expensive and failing fields pay, and stops the work once a reply is past its budget. */
export function chargeForFields(schema: GraphQLSchema): void {
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    if (type.name.startsWith("__") || type === schema.getSubscriptionType()) continue;
    for (const field of Object.values(type.getFields())) {
      const name = `${type.name}.${field.name}`;
      const charge = charges[name];
      if (type === schema.getMutationType()) runApart(field);
      else if (charge || field.args.length > 0 || !isNonNullType(field.type)) meter(field, charge);
      if (LONG_TEXTS.has(name)) waitIfLarge(field);
    }
  }
}

function meter(field: Field, charge: Charge | undefined): void {
  const { resolve } = field;
  if (!resolve) return;
  const nullable = !isNonNullType(field.type);
  field.resolve = (parent, args, context, info) => {
    // The reply is lost already, and a null is cheaper than one more error.
    if (nullable && context.budget.exceeded) return null;
    try {
      for (const value of Object.values(args)) {
        if (typeof value === "string")
          context.budget.spendFields(Math.floor(value.length / ARGUMENT_CHARACTERS_PER_FIELD));
      }
      charge?.(parent as never, args, context);
      return resolve(parent, args, context, info);
    } catch (error) {
      context.budget.spendFields(ERROR_COST);
      throw error;
    }
  };
}

function waitIfLarge(field: Field): void {
  const { resolve } = field;
  field.resolve = (parent, args, context, info) => {
    const { budget } = context;
    const read = () => (budget.exceeded ? "" : resolve?.(parent, args, context, info));
    const size = (parent as { file?: FileEntry }).file?.size ?? 0;
    return budget.isLarge || size > limits.skillMdBytes ? budget.turn().then(read) : read();
  };
}

/** A dry run or a refusal may never wait for anything, so a request full of them would shut other clients out. */
function runApart(field: Field): void {
  const { resolve } = field;
  field.resolve = async (parent, args, context, info) => {
    if (context.budget.mutations > 0) await setImmediate();
    context.budget.startMutation();
    return resolve?.(parent, args, context, info);
  };
}
