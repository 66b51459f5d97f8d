import type { RequestListener } from 'node:http';
import sirv from 'sirv';

/** Serves the built page. It needs no token, so no request may make it throw. */
export function pageServer(folder: string): RequestListener {
  // `dev` looks each file up when it is asked for, so a rebuild under a running engine is served whole.
  const files = sirv(folder, { dev: true, etag: true });
  return (request, response) => {
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      return void response.writeHead(405, { Allow: 'GET, HEAD' }).end();
    }
    // The page needs no ranges, and sirv throws on one that ends before it starts.
    delete request.headers.range;
    try {
      files(request, response);
    } catch (error) {
      console.error(error);
      response.destroy();
    }
  };
}
