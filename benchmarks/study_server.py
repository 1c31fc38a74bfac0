"""Two hundred scripted participants at once, against `texturist study serve` on loopback."""

import asyncio
import json
import random
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from common import header, row

import texturist as tx
from texturist.studies.export import study_tables

PEOPLE, TRIALS = 200, 40
SCREEN = {"screen_width": 1920, "screen_height": 1080, "pixel_ratio": 1}


async def take_part(link, thinking, times):
    """As the page does: join, fetch each stimulus, answer. A bare client leaves the server room."""
    address, token = urlsplit(link), secrets.token_hex(16)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)

    async def send(path, document=None):
        body = b"" if document is None else json.dumps(document).encode()
        head = (
            f"{'POST' if body else 'GET'} {address.path}{path} HTTP/1.1\r\nHost: "
            f"{address.netloc}\r\n"
            f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        start = time.perf_counter()
        writer.write(head.encode() + body)
        reply = (await reader.readuntil(b"\r\n\r\n")).decode()
        assert reply[9] == "2", reply
        contents = await reader.readexactly(
            int((reply + "content-length: 0").split("content-length: ")[1].split()[0])
        )
        times.setdefault(path.partition("/")[0], []).append(time.perf_counter() - start)
        return contents

    await asyncio.sleep(random.uniform(0, 2))
    await send("participants", {"screen": SCREEN})
    for number, step in enumerate(json.loads(await send("state"))["steps"]):
        for name in step.get("show", []) if thinking else ():
            await send(f"stimuli/{name}")
        await asyncio.sleep(thinking * random.uniform(0.5, 1.5))
        ratings = {"ratings": [number % 2]} if "show" in step else {}
        await send("responses", {"step": number, "milliseconds": 1, **ratings})
    writer.close()


async def everyone(link, thinking):
    times = {}
    await asyncio.gather(*(take_part(link, thinking, times) for _ in range(PEOPLE)))
    return times


def main():
    header("pace", "request", "count", "a second", "median ms", "p95 ms", "most ms", "lost")
    for thinking, repeats in ((0.5, 1), (0, 10)):
        with tempfile.TemporaryDirectory(dir=".") as folder:
            for n in range(TRIALS):
                tx.write(f"{folder}/in/{n}.png", np.roll(tx.read(tx.sample("gravel")), n, 0))
            toml = f'title = "t"\nconsent = "c"\n[[task]]\nkind = "texture"\nrepeats = {repeats}\n'
            Path(folder, "t.toml").write_text(toml)
            tx.new_study(f"{folder}/in", study := f"{folder}/study", f"{folder}/t.toml")
            command = [sys.executable, "-m", "texturist", "study", "serve", study, "--port=0"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                try:
                    link, start = server.stdout.readline().split()[-1], time.perf_counter()
                    times = asyncio.run(everyone(link, thinking))
                finally:
                    server.kill()
                seconds = time.perf_counter() - start
            kept = sum(r["rating"] == r["trial"] % 2 for r in study_tables(study)["ratings"])
        for name, own in times.items():
            marks = (1000 * np.percentile(own, [50, 95, 100])).tolist()
            lost = PEOPLE * TRIALS * repeats - kept if name == "responses" else ""
            row(f"{thinking} s a trial", name, len(own), len(own) / seconds, *marks, lost)


if __name__ == "__main__":
    main()
