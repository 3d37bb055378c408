import subprocess
from contextlib import suppress
from ssl import SSLCertVerificationError

import pytest
import redis
from kombu import Connection
from kombu.exceptions import OperationalError

from essaygrader.network import verifying
from essaygrader.privacy import causes
from tests.programs import require_program
from tests.services import Redis

pytestmark = pytest.mark.processes


class RedisOverTls(Redis):
    """With a certificate for `localhost` that it signed itself."""

    def __init__(self):
        openssl = require_program("openssl")
        super().__init__()
        request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=localhost"
        subprocess.run([openssl, *request.split()], cwd=self.folder, check=True, capture_output=True)
        tls = f"--port 0 --tls-port {self.port} --tls-cert-file certificate --tls-key-file key --tls-auth-clients no"
        self.command += tls.split()

    def answers(self):
        with suppress(redis.ConnectionError):
            return redis.Redis("127.0.0.1", self.port, ssl=True, ssl_cert_reqs="none").ping()


def test_the_broker_must_show_a_trusted_certificate_of_its_own():
    def connect(host, query=""):
        with Connection(verifying(f"rediss://{host}:{server.port}/0{query}")) as broker:
            return broker.ensure_connection(max_retries=0).connected

    with RedisOverTls() as server:
        trusted = f"?ssl_ca_certs={server.folder}/certificate"
        assert connect("localhost", trusted)
        for address in (["localhost"], ["127.0.0.1", trusted]):
            with pytest.raises(OperationalError) as refusal:
                connect(*address)
            assert any(isinstance(each, SSLCertVerificationError) for each in causes(refusal.value))
