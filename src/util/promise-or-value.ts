/** A value that is usually ready. A push visits every agent, and a promise for each would cost more than sending does. */
export type PromiseOrValue<T> = T | Promise<T>;

export function whenReady<T, U>(value: PromiseOrValue<T>, use: (value: T) => PromiseOrValue<U>): PromiseOrValue<U> {
  return value instanceof Promise ? value.then(use) : use(value);
}

export function allReady<T>(values: PromiseOrValue<T>[]): PromiseOrValue<T[]> {
  return values.some((value) => value instanceof Promise) ? Promise.all(values) : (values as T[]);
}
