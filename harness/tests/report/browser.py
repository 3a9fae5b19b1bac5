"""Headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile

# Its sandbox cannot start as root, or without user namespaces. It opens only our own pages, offline.
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-breakpad --remote-debugging-pipe
    --no-sandbox""".split()
PATIENCE = 240  # seconds


class Browser:
    """One tab with no network. `problems` has each console message and each request since open()."""

    def __init__(self):
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        if not program:
            raise RuntimeError("this test needs chromium on PATH")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}"]
        self.log = tempfile.TemporaryFile()
        self.channel, theirs = socket.socketpair()
        self.channel.settimeout(PATIENCE)
        with theirs:
            # It reads commands from descriptor 3 and answers on 4.
            self.process = subprocess.Popen(
                ["sh", "-c", 'exec "$@" 3<&0 4>&0 </dev/null', "sh", program, *flags],
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=self.log,
                start_new_session=True,
            )
        self.unread, self.session, self.calls = b"", None, 0
        self.url, self.loaded, self.problems = None, False, []
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call(
            "Network.emulateNetworkConditions",
            offline=True,
            latency=0,
            downloadThroughput=-1,
            uploadThroughput=-1,
        )

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.channel.close()
        self.log.close()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            try:
                more = self.channel.recv(1 << 20)
            except ConnectionResetError:
                more = b""
            if not more:
                self.log.seek(0)
                raise RuntimeError("chromium ended: " + self.log.read().decode(errors="replace"))
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        event = message.get("method")
        if event == "Page.loadEventFired":
            self.loaded = True
        elif event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(message)
        elif event == "Network.requestWillBeSent":
            url = message["params"]["request"]["url"]
            if url != self.url and not url.startswith("data:"):
                self.problems.append(url)
        return message

    def call(self, method, **parameters):
        self.calls += 1
        command = {"id": self.calls, "method": method, "params": parameters}
        if self.session:
            command["sessionId"] = self.session
        self.channel.sendall(json.dumps(command).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def open(self, path, width=1280, scheme="light"):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=900,
            deviceScaleFactor=1,
            mobile=width < 600,
        )
        self.call(
            "Emulation.setEmulatedMedia",
            features=[{"name": "prefers-color-scheme", "value": scheme}],
        )
        self.url, self.loaded, self.problems = path.as_uri(), False, []
        self.call("Page.navigate", url=self.url)
        while not self.loaded:
            self.receive()

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["exceptionDetails"])
        return answer["result"].get("value")

    def texts(self, selector):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"Array.from({found}, (element) => element.textContent)")

    def click(self, selector):
        """With the mouse, so it fails if something covers the element."""
        x, y = self.evaluate(
            f"""{{
              const element = document.querySelector({json.dumps(selector)});
              element.scrollIntoView({{ block: "center", inline: "center" }});
              const box = element.getBoundingClientRect();
              [box.x + box.width / 2, box.y + box.height / 2];
            }}"""
        )
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
