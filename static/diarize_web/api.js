const PATIENCE_MS = 60_000;
const RETRY_MS = 2000;
const NO_ANSWER = [0, 502, 504];
const SIGNED_OUT = "You are no longer signed in. Sign in again in another tab, then try once more here.";

/** A refusal by the server, or with status 0, no answer at all. */
export class ApiError extends Error {
  constructor(status, message, body = {}) {
    super(status === 401 ? SIGNED_OUT : (message ?? `The server answered with error ${status}.`));
    Object.assign(this, { status, body });
  }

  /** Whether the server may have done what was asked all the same. */
  get isUnanswered() {
    return NO_ANSWER.includes(this.status) || this.body.code === "under_way";
  }
}

function unreachable() {
  throw new ApiError(0, "The server can't be reached.");
}

// The cookie is read each time, since signing in again in another tab changes the token.
export const csrfToken = () => document.cookie.match(/(?:^|; )[\w-]*csrftoken=([^;]+)/)?.[1] ?? "";

export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-"); // randomUUID needs HTTPS

/** The JSON of a reply, or its refusal thrown as an `ApiError`. */
export async function answerOf(response) {
  if (response.status === 204) return {};
  // A success that can't be read was cut off, or came from a proxy.
  const answer = await response.json().catch(response.ok ? unreachable : () => ({}));
  if (response.ok) return answer;
  throw new ApiError(response.status, answer.message, answer);
}

// A call keeps its key until it is answered, so that after a double click or a lost reply the server knows it again.
const keys = new Map();

/** Call the REST API as the signed-in user. `body` is FormData, or anything that JSON can hold. */
export async function api(method, path, body) {
  const isForm = body instanceof FormData;
  const sent = isForm ? body : JSON.stringify(body);
  const call = isForm ? body : `${method} ${path} ${sent}`;
  const headers = { "X-CSRFToken": csrfToken(), "X-Page-User": document.body.dataset.user ?? "" };
  if (sent && !isForm) headers["Content-Type"] = "application/json";
  if (method === "POST" && !body?.key) { // a save brings a key of its own
    if (!keys.has(call)) keys.set(call, randomKey());
    headers["Idempotency-Key"] = keys.get(call);
  }
  const signal = isForm ? undefined : AbortSignal.timeout(PATIENCE_MS); // files take their time
  try {
    const answer = await fetch(`/api/v1${path}`, { method, headers, body: sent, signal }).then(answerOf, unreachable);
    keys.delete(call);
    return answer;
  } catch (error) {
    if (!error.isUnanswered) keys.delete(call);
    throw error;
  }
}

/** As `api`, but asks again until there is an answer, calling `onWaiting` meanwhile. */
export async function insist(method, path, body, { signal, onWaiting }) {
  for (;;) {
    try {
      return await api(method, path, body);
    } catch (error) {
      if (!error.isUnanswered || signal.aborted) throw error;
      onWaiting();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
