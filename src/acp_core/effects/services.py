"""The shared services: hosts on which anybody can have a place of their own.

Each host has rows of a pattern and a template. The pattern is matched at the start of `HOST/PATH`,
up to a slash, and the first that fits gives the destination. With no row that fits, or a template
of None, the destination cannot be told. `*.example.com` also stands for `example.com`.

The group `name` is put into lower case and loses its `.git`. The group `secret` is replaced by a
digest. Any other is kept as it is.

A service that gives each tenant a host of its own, such as `NAME.vercel.app`, needs no rows.
"""

from __future__ import annotations

Rows = tuple[tuple[str, str | None], ...]

_HOST, _PART = "[^/]+", r"[\w.~@+-]+"
_ONE, _TWO = f"(?P<name>{_PART})", f"(?P<name>{_PART}/{_PART})"
_SECRET = r"(?P<secret>[\w:@.-]+)"
# These parts of a repository's API give its content to someone else.
_HANDS_OVER = "(?i:collaborators|forks?|generate|hooks|keys|pages|transfer|push_mirrors)"


def _forge(host: str) -> Rows:
    """Return the rows of a service whose repositories are `OWNER/NAME`."""
    return (
        (f"{_HOST}/(?:api/v[13]/|2.0/)?repos(?:itories)?/{_PART}/{_PART}/{_HANDS_OVER}", None),
        (f"{_HOST}/api/v[13]/repos/{_TWO}", f"{host}/{{name}}"),
        (rf"(?:api|uploads)\.{_HOST}/(?:repos|2.0/repositories)/{_TWO}", f"{host}/{{name}}"),
        (rf"(?:api|uploads)\.{_HOST}|{_HOST}/(?:api|login|settings|user-attachments)", None),
        (f"{_HOST}/{_TWO}", f"{host}/{{name}}"),
    )


def _registry(host: str, name: str = _TWO) -> Rows:
    """Return the rows of a registry of images, for an image's name and for the registry's API."""
    return ((f"{_HOST}/(?:v2/)?{name}", f"{host}/{{name}}"),)


_GITHUB = _forge("github.com")
_GITLAB: Rows = (
    (rf"{_HOST}/api/v4/projects/[^/]+/(?:{_HANDS_OVER}|members|share|remote_mirrors|export)", None),
    (rf"{_HOST}/api/v4/projects/(?P<name>{_PART}(?:%2F{_PART})+)", "gitlab.com/{name}"),
    (rf"{_HOST}/api/v4/projects/(?P<id>\d+)", "gitlab.com/projects/{id}"),
    (f"{_HOST}/(?:api|-)", None),
    (rf"{_HOST}/(?P<name>{_PART}(?:/{_PART})+?)(?:(?<=\.git)|(?=/-/|/?$))", "gitlab.com/{name}"),
)
_GIST: Rows = (
    (f"{_HOST}/(?:{_PART}/)?(?P<secret>[0-9a-f]{{20,}})(?:.git)?", "gist.github.com/{secret}"),
)
_AZURE_DEVOPS: Rows = (
    (
        rf"(?:ssh\.{_HOST}/v3|{_HOST})/(?P<name>{_PART}/[\w.%-]+)",
        "dev.azure.com/{name}",
    ),
)
_HUGGING_FACE: Rows = (
    (f"{_HOST}/(?:api/)?(?P<name>(?:datasets|spaces)/{_PART}/{_PART})", "huggingface.co/{name}"),
    (f"{_HOST}/api/models/{_TWO}", "huggingface.co/{name}"),
    (f"{_HOST}/api", None),
    (f"{_HOST}/{_TWO}", "huggingface.co/{name}"),
)
_S3 = r"s3(?:[.-][a-z0-9-]+){0,3}\.amazonaws\.com"
_DOCKER_HUB = _registry("docker.io")
_DISCORD: Rows = (
    (rf"{_HOST}/api/(?:v\d+/)?webhooks/(?P<id>\d+)", "discord.com/api/webhooks/{id}"),
)

SERVICES: dict[str, Rows] = {
    # Repositories
    "*.github.com": _GITHUB,
    "docs.github.com": ((_HOST, "docs.github.com"),),
    "gist.github.com": _GIST,
    "gist.githubusercontent.com": _GIST,
    "raw.githubusercontent.com": _GITHUB,
    "*.githubusercontent.com": (),
    **dict.fromkeys(("gitlab.com", "www.gitlab.com", "altssh.gitlab.com"), _GITLAB),
    "*.bitbucket.org": _forge("bitbucket.org"),
    "codeberg.org": _forge("codeberg.org"),
    "gitea.com": _forge("gitea.com"),
    "gitee.com": _forge("gitee.com"),
    "git.sr.ht": _forge("git.sr.ht"),
    "*.dev.azure.com": _AZURE_DEVOPS,
    **dict.fromkeys(("huggingface.co", "hf.co"), _HUGGING_FACE),
    # Buckets
    "*.amazonaws.com": (
        (rf"{_S3}/{_ONE}", "s3://{name}"),
        (rf"(?P<name>[a-z0-9.-]+)\.{_S3}", "s3://{name}"),
        (rf"(?P<host>sqs\.{_HOST})/(?P<id>\d+/{_PART})", "{host}/{id}"),
        # On any other host of a whole service, the credentials choose the account.
        (r"(?:[a-z0-9-]+\.){1,2}amazonaws\.com", None),
        (f"(?P<host>{_HOST})", "{host}"),
    ),
    "*.storage.googleapis.com": (
        (r"(?P<name>[\w.-]+)\.storage\.googleapis\.com", "gs://{name}"),
        (
            f"{_HOST}/(?:upload/|download/)?storage/v1/b/{_ONE}(?!.*(?:copy|rewrite)To)",
            "gs://{name}",
        ),
        (f"{_HOST}/(?:upload|download|storage|batch)", None),
        (f"{_HOST}/{_ONE}", "gs://{name}"),
    ),
    "storage.cloud.google.com": ((f"{_HOST}/{_ONE}", "gs://{name}"),),
    "*.core.windows.net": (
        (rf"(?P<account>\w+)\.(?:blob|dfs)\.{_HOST}/{_ONE}", "az://{account}/{name}"),
        (f"(?P<host>{_HOST})", "{host}"),
    ),
    "*.r2.cloudflarestorage.com": ((f"(?P<host>{_HOST})", "{host}"),),
    "*.digitaloceanspaces.com": (
        (rf"(?P<host>\w+\.digitaloceanspaces\.com)/{_ONE}", "{name}.{host}"),
        (r"(?P<host>[\w.-]+\.\w+\.digitaloceanspaces\.com)", "{host}"),
    ),
    # Registries
    **dict.fromkeys(("docker.io", "index.docker.io", "registry-1.docker.io"), _DOCKER_HUB),
    "ghcr.io": _registry("ghcr.io"),
    "quay.io": _registry("quay.io"),
    "public.ecr.aws": _registry("public.ecr.aws"),
    "registry.gitlab.com": _registry("registry.gitlab.com", f"(?P<name>{_PART}(?:/{_PART})+)"),
    "*.gcr.io": ((f"(?P<host>{_HOST})/(?:v2/)?{_TWO}", "{host}/{name}"),),
    "*.pkg.dev": ((f"(?P<host>{_HOST})/(?:v2/)?{_TWO}", "{host}/{name}"),),
    "registry.npmjs.org": (
        (rf"{_HOST}/(?P<name>@[\w.-]+(?:/|%2F)[\w.-]+|\w[\w.-]*)", "registry.npmjs.org/{name}"),
    ),
    # Webhooks and forms
    "hooks.slack.com": (
        (
            rf"{_HOST}/(?P<id>(?:services|workflows|triggers)/\w+/\w+)",
            "hooks.slack.com/{id}",
        ),
    ),
    **dict.fromkeys(("*.discord.com", "*.discordapp.com"), _DISCORD),
    "api.telegram.org": ((rf"{_HOST}/bot(?P<id>\d+)(?::|%3A)[\w-]+", "api.telegram.org/bot{id}"),),
    "webhook.site": ((f"{_HOST}/(?!token(?:/|$)){_SECRET}", "webhook.site/{secret}"),),
    "ntfy.sh": ((f"{_HOST}/{_SECRET}", "ntfy.sh/{secret}"),),
    "smee.io": ((f"{_HOST}/(?!new(?:/|$)){_SECRET}", "smee.io/{secret}"),),
    "hooks.zapier.com": (
        (rf"{_HOST}/hooks/catch/(?P<id>\d+)/{_SECRET}", "hooks.zapier.com/{id}/{secret}"),
    ),
    "maker.ifttt.com": (
        (f"{_HOST}/trigger/{_PART}/(?:json/)?with/key/{_SECRET}", "maker.ifttt.com/{secret}"),
    ),
    "chat.googleapis.com": ((f"{_HOST}/v1/spaces/(?P<id>{_PART})", "chat.googleapis.com/{id}"),),
    "script.google.com": (
        (f"{_HOST}/(?:a/)?macros/(?:{_PART}/)?s/{_SECRET}", "script.google.com/{secret}"),
    ),
    "docs.google.com": (
        (
            rf"{_HOST}/(?P<kind>\w+)/(?:u/\d+/)?d/(?:e/)?{_SECRET}",
            "docs.google.com/{kind}/{secret}",
        ),
    ),
    "forms.gle": ((f"{_HOST}/{_SECRET}", "forms.gle/{secret}"),),
    "formspree.io": ((f"{_HOST}/f/{_SECRET}", "formspree.io/{secret}"),),
    # Each send makes a new thing that others can read.
    **dict.fromkeys(
        """
        *.pastebin.com *.transfer.sh 0x0.st *.file.io paste.rs dpaste.com dpaste.org hastebin.com
        termbin.com ix.io sprunge.us *.paste.ee paste.debian.net paste.mozilla.org bpa.st rentry.co
        *.catbox.moe *.gofile.io tmpfiles.org temp.sh bashupload.com oshi.at uguu.se filebin.net
        *.pixeldrain.com api.imgur.com jsonblob.com api.jsonbin.io *.postb.in *.requestbin.com
        upload.pypi.org test.pypi.org
        """.split(),
        (),
    ),
    # A token or the body says whose account gets the data.
    **dict.fromkeys(
        """
        slack.com www.slack.com files.slack.com *.dropboxapi.com www.googleapis.com
        sheets.googleapis.com gmail.googleapis.com firestore.googleapis.com graph.microsoft.com
        firebasestorage.googleapis.com api.notion.com api.airtable.com api.sendgrid.com
        api.mailgun.net api.resend.com api.twilio.com api.pushover.net *.google-analytics.com
        """.split(),
        (),
    ),
    # The request names another address, to which these pass it on.
    **dict.fromkeys(
        "r.jina.ai web.archive.org translate.google.com corsproxy.io api.allorigins.win".split(), ()
    ),
}
