"""An identity server for tests: real HTTPS on loopback, under an authority of its own."""

import json
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from workseal.client import Key
from workseal.identity.locations import document_url

PURPOSES = ("authentication", "assertionMethod")


def did_document(did, *keys, purposes=PURPOSES):
    methods = [{"id": k.key_id, "controller": did, "publicKeyJwk": k.public_jwk()} for k in keys]
    listed = dict.fromkeys(purposes, tuple(key.key_id for key in keys))
    return {"id": did, "verificationMethod": methods, **listed}


class Site:
    """One URL. It gives `answer`: JSON, bytes, a status, or a function of the handler."""

    def __init__(self, url):
        self.url, self.answer, self.fetches = url, 404, 0


class DidSite(Site):
    def __init__(self, did):
        super().__init__(document_url(did))
        self.did = did
        self.key = self.new_key("first")
        self.publish(self.key)

    def new_key(self, name, curve="Ed25519"):
        return Key.generate(curve).published_as(f"{self.did}#{name}")

    def publish(self, *keys, **options):
        self.answer = did_document(self.did, *keys, **options)


class KeyHost(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"https://localhost:{self.server_port}"
        self.did = f"did:web:localhost%3A{self.server_port}"
        self.ca_file, self._tls = _certify(folder)
        self.sites, self.connections, self._numbers = {}, 0, count()
        self.closing = threading.Event()

    def site(self, path="keys.json"):
        return self._add(Site(f"{self.origin}/{next(self._numbers)}/{path}"))

    def did_site(self, path="agents"):
        return self._add(DidSite(f"{self.did}:{path}:{next(self._numbers)}"))

    def _add(self, site):
        self.sites[site.url] = site
        return site

    def finish_request(self, request, address):
        self.connections += 1
        with suppress(OSError), self._tls.wrap_socket(request, server_side=True) as secured:
            super().finish_request(secured, address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.sites.get(f"https://{self.headers['Host']}{self.path}", Site(None))
        site.fetches += 1
        self.give(site.answer)

    def give(self, answer, status=200, **headers):
        if callable(answer):
            return answer(self)
        if isinstance(answer, int):
            answer, status = b"", answer
        body = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Held:
    """An answer that is kept back until it is released."""

    def __init__(self, answer):
        self.answer, self.asked, self.released = answer, threading.Event(), threading.Event()

    def __call__(self, handler):
        self.asked.set()
        self.released.wait(30)
        handler.give(self.answer)


@contextmanager
def hosting_keys(folder):
    with KeyHost(folder) as host:
        threading.Thread(target=host.serve_forever, args=[0.05]).start()
        try:
            yield host
        finally:
            host.closing.set()
            host.shutdown()


def _certify(folder):
    """A certificate for localhost that is its own authority."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=localhost"), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, ca_file, key_file = serialization.Encoding.PEM, folder / "ca.pem", folder / "key.pem"
    ca_file.write_bytes(certificate.public_bytes(pem))
    key_file.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(ca_file, key_file)
    return ca_file, context
