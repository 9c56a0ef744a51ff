"""Where a published course is installed from, and the links that open it on a host."""

import re
from urllib.parse import quote, urlencode

from .plan import Plan

GITHUB = re.compile(r"https://github\.com/([\w.-]+/([\w.-]+?))(?:\.git)?(?:/tree/([^/]+))?/?")


def pip_source(plan: Plan) -> str:
    if found := GITHUB.fullmatch(plan.address):
        return f"https://github.com/{found[1]}/archive/{found[3] or 'main'}.zip"
    return (
        plan.address if plan.address.endswith(".zip") or not plan.address else f"git+{plan.address}"
    )


def launch_links(plan: Plan, notebook: str) -> dict[str, str]:
    """By host. They all need a git repository, and Colab one on GitHub."""
    if not plan.address or plan.address.endswith(".zip"):
        return {}
    links, opened = {}, urlencode({"labpath": notebook})
    if found := GITHUB.fullmatch(plan.address):
        name, folder, branch = found[1], found[2], found[3] or "main"
        pull = {"repo": f"https://github.com/{name}", "branch": branch}
        colab = "https://colab.research.google.com/github"
        links["Colab"] = f"{colab}/{name}/blob/{branch}/{quote(notebook)}"
        links["Binder"] = f"https://mybinder.org/v2/gh/{name}/{branch}?{opened}"
    else:
        pull = {"repo": plan.address.rstrip("/")}
        folder = pull["repo"].rpartition("/")[2].removesuffix(".git")
        links["Binder"] = f"https://mybinder.org/v2/git/{quote(pull['repo'], '')}/HEAD?{opened}"
    if plan.hub:
        query = urlencode(pull | {"urlpath": f"lab/tree/{folder}/{notebook}"})
        links["JupyterHub"] = f"{plan.hub.rstrip('/')}/hub/user-redirect/git-pull?{query}"
    return links
