// Written by `wakeline agents install`, which replaces it.
import { execFile } from "node:child_process";

const [program, ...words] = ["wakeline"];
const PATIENCE_MILLISECONDS = 5000;

// Resolves to the context, or to "" whatever goes wrong.
function load(event) {
  return new Promise((resolve) => {
    const child = execFile(program, words, { timeout: PATIENCE_MILLISECONDS }, (error, printed) =>
      resolve(error ? "" : printed),
    );
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(event));
  }).catch(() => "");
}

export const Wakeline = async ({ directory }) => {
  // OpenCode builds the system prompt anew for each request, so each session's context is kept.
  const sessions = new Map();

  function given(session_id) {
    if (!sessions.has(session_id)) {
      const start = load({ hook_event_name: "SessionStart", session_id, cwd: directory });
      sessions.set(session_id, [start]);
    }
    return sessions.get(session_id);
  }

  return {
    "chat.message": async ({ sessionID: session_id }, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      const event = { hook_event_name: "UserPromptSubmit", session_id, cwd: directory, prompt };
      const loads = given(session_id);
      loads.push(loads.at(-1).then(() => load(event)));
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (sessionID) system.push(...(await Promise.all(given(sessionID))).filter(Boolean));
    },
  };
};
