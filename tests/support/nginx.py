"""nginx with TLS on loopback, in front of the port for other devices."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.tls import make_certificate

_MANUAL = Path(__file__).parents[2] / "docs/phone.md"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def behind_nginx(roost, previews=0, name="roost.test"):
    """Yields the public address. `/` is proxied as the manual says, and `/bare/` with no header set.

    `previews` is how many more ports it has for those.
    """
    folder, upstream, port = roost.scratch / "nginx", free_port(), free_port()
    others = [free_port() for _ in range(previews)]
    folder.mkdir()
    certificate, key = make_certificate(folder)
    location = re.search(r"```nginx\n(.*?)```", _MANUAL.read_text(), re.S)[1].replace("7879", str(upstream))
    scratch = "".join(
        f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {folder}/pid; error_log stderr info; events {{}}
        http {{
            access_log {folder}/access.log; {scratch}
            server {{
                listen 127.0.0.1:{port} ssl; ssl_certificate {certificate}; ssl_certificate_key {key};
                {"".join(f"listen 127.0.0.1:{other} ssl;" for other in others)}
                {location}
                location /bare/ {{ proxy_pass http://127.0.0.1:{upstream}/; }}
            }}
        }}""")
    site = f"https://{name}:{port}"
    roost.configure(f'server.listen = "127.0.0.1:{upstream}"\nserver.public_url = "{site}"')
    if others:
        addresses = " ".join(f"https://roost.test:{other}" for other in others)
        roost.configure(f'previews.public_urls = "{addresses}"')
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    argv = [program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]
    with subprocess.Popen(argv, stderr=subprocess.PIPE, text=True, env={}) as nginx:
        try:
            said = nginx.stderr.readline()  # its first notice comes once it listens
            assert "[notice]" in said, said
            yield site
        finally:
            nginx.kill()
