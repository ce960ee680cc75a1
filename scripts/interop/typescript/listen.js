import { once } from "node:events";
import { createServer } from "node:http";

/** Serves on a free loopback port, and announces it on standard error. */
export async function listen(handle) {
  const server = createServer((request, response) => {
    handle(request, response, new URL(request.url, origin)).catch((error) => {
      console.error(error);
      response.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  console.error(`Listening on ${origin}`);
}
