// What the checks of the static site share: a plain file server, below a path, for what `cargo site` has written.

import { spawn } from "node:child_process";
import { once } from "node:events";

export async function serveSite() {
  const arguments_ = ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", "target"];
  const child = spawn("python3", arguments_, { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const [line] = await once(child.stdout, "data");
  const stop = async () => {
    child.kill();
    await exited;
  };
  return { url: `http://127.0.0.1:${String(line).match(/port (\d+)/)[1]}/site/`, stop };
}
