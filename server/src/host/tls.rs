//! Loads the host's certificate.

use std::{fmt::Display, path::Path, sync::Arc};

use felt_arena_text::{InputError, printable_path};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use tokio_rustls::rustls::{ServerConfig, crypto::ring};

use crate::settings_file::Tls;

/// Reads the certificate chain and its key, and returns what does the TLS handshake with them.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but the other provider needs CMake")]
pub(super) fn acceptor(Tls { certificate, key }: &Tls) -> Result<TlsAcceptor, InputError> {
    let chain = CertificateDer::pem_file_iter(certificate).and_then(Iterator::collect);
    let chain = chain.map_err(|error| pem_error(certificate, error))?;
    // The library's error is left out, since it may quote the key.
    let key = PrivateKeyDer::from_pem_file(key)
        .map_err(|_| pem_error(key, "no private key can be read from it"))?;
    let mut config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()))
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|error| pem_error(certificate, error))?;
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}

fn pem_error(file: &Path, cause: impl Display) -> InputError {
    InputError(format!("{}: {cause}; give the chain and its private key as PEM files", printable_path(file)))
}
