// A gRPC client for an address such as ARENA_ADDRESS.

import { existsSync, readFileSync } from "node:fs";
import { isIP } from "node:net";
import type { ConnectionOptions } from "node:tls";

import grpc from "@grpc/grpc-js";

const LOOPBACK = /^(localhost:|127\.|\[::1\]:|unix:)/i;
/** Node has roots of its own, which lack those that the machine's owner has added. */
const SYSTEM_ROOTS = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/cert.pem",
];

export const isTls = (address: string): boolean => /^https:\/\//i.test(address);

/** Passes bytes through in place of a codec, because messages are encoded and decoded elsewhere. */
export const asIs = (bytes: Buffer): Buffer => bytes;

export function connect(address: string): grpc.Client {
  const target = address.replace(/^https?:\/\/(.*?)\/?$/i, "$1");
  const credentials = isTls(address) ? tlsCredentials() : grpc.credentials.createInsecure();
  return new grpc.Client(target, credentials, {
    "grpc.enable_retries": 0,
    "grpc.enable_channelz": 0,
    "grpc.enable_http_proxy": LOOPBACK.test(target) ? 0 : 1,
    "grpc.service_config_disable_resolution": 1,
    // Each client tries the network afresh, whatever became of the last.
    "grpc.use_local_subchannel_pool": 1,
    "grpc.max_receive_message_length": -1,
    // The largest batch then comes without a pause.
    "grpc-node.flow_control_window": 4 * 1024 * 1024,
  });
}

/**
 * gRPC sends even an IP address as the server name, which TLS forbids and Node 26 refuses. Its public options can
 * only send another name, for which a proxy may have no certificate. With no name, Node checks the certificate
 * against the address.
 */
function tlsCredentials(): grpc.ChannelCredentials {
  const credentials = grpc.credentials.createSsl(roots());
  const createConnector = credentials._createSecureConnector.bind(credentials);
  credentials._createSecureConnector = (...args) => {
    const connector = createConnector(...args);
    const options = (connector as { connectionOptions?: ConnectionOptions }).connectionOptions;
    if (options?.host && isIP(options.host)) delete options.servername;
    return connector;
  };
  return credentials;
}

function roots(): Buffer | undefined {
  const named = process.env.ARENA_CA?.trim();
  if (!named) {
    const file = [process.env.SSL_CERT_FILE, ...SYSTEM_ROOTS].find((file) => file && existsSync(file));
    return file ? readFileSync(file) : undefined;
  }
  let pem;
  try {
    pem = readFileSync(named);
  } catch (cause) {
    throw new Error(`cannot read ${named} (ARENA_CA): ${(cause as Error).message}`, { cause });
  }
  if (pem.includes("-----BEGIN CERTIFICATE-----")) return pem;
  throw new Error(`${named} (ARENA_CA) holds no certificate; name the host's certificate, as a PEM file`);
}
