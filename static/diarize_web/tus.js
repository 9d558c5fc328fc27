// Resumable uploads: the browser's side of tus 1.0.0.
import { ApiError, csrfToken } from "./api.js";

const ENDPOINT = "/api/v1/uploads";
const STALL_MS = 30_000; // a connection that goes quiet gives no error of its own
const LONGEST_WAIT_MS = 10_000;
const WORTH_RETRYING = [0, 408, 409, 429, 502, 503, 504];

/**
 * Send a file, and resolve to the id that `POST /recordings` takes as `upload`.
 *
 * It waits out a lost connection, calling `onWaiting`. After a reload, the same file carries on where it stopped.
 * Aborting `signal` also removes what has arrived.
 */
export async function uploadFile(file, options = {}) {
  const { onProgress = () => {}, onWaiting = () => {}, signal, pieceBytes = 8 << 20 } = options;
  const key = `upload:${JSON.stringify([file.name, file.size, file.lastModified, await sample(file)])}`;
  let url = localStorage.getItem(key);
  for (let failures = 0; ; failures++) {
    try {
      let offset = url ? await received(url, signal) : null;
      if (offset === null) {
        [url, offset] = [await begin(file, signal), 0];
        localStorage.setItem(key, url);
      }
      onProgress(offset, file.size);
      while (offset < file.size) {
        const piece = file.slice(offset, offset + pieceBytes);
        offset = await sendPiece(url, piece, offset, (sent) => onProgress(sent, file.size), signal);
        failures = 0;
      }
      localStorage.removeItem(key);
      return url.split("/").pop();
    } catch (error) {
      if (signal?.aborted && url) send("DELETE", url).catch(() => {});
      signal?.throwIfAborted();
      if (!WORTH_RETRYING.includes(error.status)) throw error;
      onWaiting();
      await pause(Math.min(500 * 2 ** failures, LONGEST_WAIT_MS), signal);
    }
  }
}

/** A few of the file's bytes: a recorder without a clock gives different files one name, size and date. */
async function sample(file) {
  const middle = Math.floor(file.size / 2);
  return new Uint8Array(await file.slice(middle, middle + 64).arrayBuffer()).join();
}

async function begin(file, signal) {
  const name = btoa(String.fromCharCode(...new TextEncoder().encode(file.name)));
  const headers = { "Upload-Length": file.size, "Upload-Metadata": `filename ${name}` };
  return (await send("POST", ENDPOINT, { headers, signal })).getResponseHeader("Location");
}

/** How many bytes the server has, or null if it no longer knows the upload. */
async function received(url, signal) {
  try {
    return offsetIn(await send("HEAD", url, { signal }));
  } catch (error) {
    if (error.status === 404) return null;
    throw error;
  }
}

async function sendPiece(url, piece, offset, onSent, signal) {
  // Read first, so that a file that has gone is not mistaken for a lost connection.
  const body = await piece.arrayBuffer();
  const headers = { "Upload-Offset": offset, "Content-Type": "application/offset+octet-stream" };
  return offsetIn(await send("PATCH", url, { headers, body, signal, onSent: (sent) => onSent(offset + sent) }));
}

const offsetIn = (reply) => Number(reply.getResponseHeader("Upload-Offset"));

/** XMLHttpRequest, because fetch reports no progress of a body. */
function send(method, url, { headers = {}, body, signal, onSent = () => {} } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    let stall = setTimeout(abort, STALL_MS);
    signal?.addEventListener("abort", abort);
    request.upload.onprogress = (event) => {
      clearTimeout(stall);
      stall = setTimeout(abort, STALL_MS);
      onSent(event.loaded);
    };
    request.onloadend = () => {
      clearTimeout(stall);
      signal?.removeEventListener("abort", abort);
      const { status, response } = request;
      if (status >= 200 && status < 300) resolve(request);
      else reject(new ApiError(status, response?.message));
    };
    request.open(method, url);
    request.responseType = "json";
    for (const header of Object.entries({ ...headers, "Tus-Resumable": "1.0.0", "X-CSRFToken": csrfToken() })) {
      request.setRequestHeader(...header);
    }
    request.send(body);
  });
}

/** Ends early when the browser is back online, or the upload is cancelled. */
function pause(ms, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    addEventListener("online", resolve, { once: true });
    signal?.addEventListener("abort", resolve, { once: true });
  });
}
