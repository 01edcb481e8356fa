"""A stand-in for Colab, built from what is public about it: a kernel, and a downloaded file."""

import base64
import copy
import io
import json
import lzma
import os
import re
import zipfile
from contextlib import contextmanager
from datetime import datetime

import nbformat
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from autograder.kit.contents import kit_files

_BE_COLAB = "__import__('sys').modules['google.colab'] = __import__('types').ModuleType('colab')"
_OUTPUTS = ("stream", "display_data", "execute_result", "error")


def copies(folder, *units):
    """Return the notebooks in a kit's colab/, by their paths there."""
    files = kit_files(folder, list(units), stand_in=True, now=datetime(2026, 1, 5))
    inside = {
        name.partition("/colab/")[2]: text for name, text in files.items() if "/colab/" in name
    }
    return {name: nbformat.reads(text.decode(), 4) for name, text in inside.items()}


def carried(notebook):
    """Return the files in the first cell, unpacked without running it."""
    text = "".join(re.findall(r"(?m)^~course~(.*)", notebook.cells[0].source))
    parts = (lzma.decompress(base64.b64decode(part)) for part in text.split("&"))
    zips = [zipfile.ZipFile(io.BytesIO(part)) for part in parts]
    return {name: each.read(name) for each in zips for name in each.namelist()}


def downloaded(notebook, *, labels=True, outputs=True):
    """Return the file as Colab may save it: with its own metadata, and perhaps without ours."""
    notebook = json.loads(json.dumps(notebook))
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook["metadata"] = {"colab": {"provenance": []}, "kernelspec": kernel}
    for number, cell in enumerate(notebook["cells"]):
        if not labels:
            cell["metadata"] = {}
            cell.pop("id", None)
        cell["metadata"].setdefault("id", f"Xq{number:010}")
        cell["source"] = cell["source"].replace("#@", "# @").splitlines(keepends=True)
        if cell["cell_type"] == "code":
            cell["metadata"] |= {"colab": {"base_uri": "https://localhost:8080/"}, "outputId": "1"}
            cell |= {} if outputs else {"outputs": [], "execution_count": None}
    return json.dumps(notebook).encode()


def shown(cell):
    forms = (
        each.get("text") or each.get("data", {}).get("text/plain", "") for each in cell.outputs
    )
    return "".join([*forms, *(each.get("evalue", "") for each in cell.outputs)])


def errors(notebook):
    outputs = (each for cell in notebook.cells for each in cell.get("outputs", ()))
    return [f"{each.ename}: {each.evalue}" for each in outputs if each.output_type == "error"]


def environment(cache):
    """Nothing in it leads to this checkout or to its data."""
    cache.mkdir(exist_ok=True)
    kept = {n: v for n, v in os.environ.items() if not n.startswith(("REGCOURSE", "PYTHONPATH"))}
    return kept | {"XDG_CACHE_HOME": str(cache), "IPYTHONDIR": str(cache / "ipython")}


class Session:
    def __init__(self, client):
        self._client = client

    def run(self, code, name="scratch"):
        """Run code as a cell, whose id reaches the kernel as Colab sends it."""
        cell, client = nbformat.v4.new_code_cell(code), self._client
        content = {"code": code, "silent": False, "store_history": True, "stop_on_error": False}
        request = client.session.msg("execute_request", content)
        request["metadata"] = {"colab": {"cell_id": name}}
        client.shell_channel.send(request)
        while True:
            message = client.get_iopub_msg(timeout=300)
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            if message["msg_type"] in _OUTPUTS:
                cell.outputs.append(nbformat.v4.output_from_msg(message))
            elif message["msg_type"] == "execute_input":
                cell.execution_count = message["content"]["execution_count"]
            elif message["content"].get("execution_state") == "idle":
                return cell

    def run_all(self, notebook):
        notebook = copy.deepcopy(notebook)
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            done = self.run(cell.source, cell.id)
            cell.outputs, cell.execution_count = done.outputs, done.execution_count
        return notebook


@contextmanager
def session(python, folder, env, *, is_colab=True):
    start = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager = KernelManager()
    manager._kernel_spec = KernelSpec(
        argv=start + [f"--IPKernelApp.code_to_run={_BE_COLAB}"] * is_colab
    )
    manager.start_kernel(cwd=str(folder), env=env)
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        yield Session(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
