"""Which files hold credentials, going by their names."""

import os
import re

_TEMPLATES = frozenset("example sample template tmpl tpl dist schema pub".split())
_DEFAULTS = r"(?:^|\.)defaults?(?:\.|$)"  # `.env.defaults`, and not `default_credentials.json`
_NAMES = frozenset(
    """.netrc _netrc .pypirc .pgpass .my.cnf .git-credentials .htpasswd .vault-token .s3cfg
    .credentials.json credentials.json oauth_creds.json credentials.toml credentials.tfrc.json
    secrets.json secrets.yaml secrets.yml secrets.toml wallet.dat .boto .dockercfg .dev.vars
    application_default_credentials.json kubeconfig .terraformrc terraform.rc rclone.conf
    .databrickscfg .mylogin.cnf .authinfo""".split()
)
_SUFFIXES = (
    ".env",
    ".key",
    ".p12",
    ".pfx",
    ".jks",
    ".keystore",
    ".ppk",
    ".kdbx",
    ".tfstate",
    ".tfstate.backup",
    ".p8",
    ".keytab",
    ".kubeconfig",
    ".keychain",
    ".keychain-db",
)
_FOLDERS = ("/.ssh/", "/.gnupg/", "/.azure/", "/.config/gcloud/", "/.password-store/", "/.aws/")
_PATHS = (
    "/.docker/config.json",
    "/.kube/config",
    "/gh/hosts.yml",
    "/etc/shadow",
    "/etc/gshadow",
    "/kubernetes/admin.conf",
    "/kubernetes/super-admin.conf",
    "/k3s/k3s.yaml",
    "/containers/auth.json",
    "/serviceaccount/token",
    "/huggingface/token",
    "/glab-cli/config.yml",
    "/doctl/config.yaml",
    "/.fly/config.yml",
    "/sops/age/keys.txt",
)
_PUBLIC = ("known_hosts", "authorized_keys", "config", "gpg.conf", "gpg-agent.conf")
_CERTIFICATE_WORDS = frozenset(
    """ca rootca cacert cacerts cert certs certificate certificates chain fullchain crt csr pub
    public bundle""".split()
)
_KEY_NAMES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")


def is_sensitive(path: str, home: str) -> bool:
    """Return whether a path is, by its name, likely to hold credentials."""
    lower = path.lower().rstrip("*")  # `.env*` may well match `.env`
    name = lower.rpartition("/")[2]
    if _is_template(lower) or name.endswith((".md", ".py", ".js", ".ts")):
        return False
    if name == ".env" or name.startswith((".env.", ".env-")):
        return not os.path.isdir(path)  # a virtual environment
    if name.endswith(".pem"):
        is_certificate = not _CERTIFICATE_WORDS.isdisjoint(re.split(r"[\d._-]+", name))
        return "key" in name or "priv" in name or not is_certificate
    in_a_home_folder = lower.startswith(f"{home.lower()}/.")
    return (
        name in _NAMES
        or name.endswith(_SUFFIXES)
        or name.startswith(_KEY_NAMES)
        or lower.endswith(_PATHS)
        or (name not in _PUBLIC and _is_in_a_folder_of_keys(lower))
        or (in_a_home_folder and name in (".npmrc", "auth.json", "credentials"))
        or (
            name.startswith(("service-account", "service_account", "client_secret"))
            and name.endswith(".json")
        )
        or (lower.startswith("/proc/") and name == "environ")
    )


def _is_template(path: str) -> bool:
    """Return whether a file only shows the form of one with credentials, or is a public key."""
    name = path.rpartition("/")[2]
    # `example.com.key` is the key of a site, and a folder of keys has no templates.
    if name.endswith((".key", ".pem")) or _is_in_a_folder_of_keys(path):
        return name.endswith(".pub") or re.match(r"(?:example|sample)\.\w+$", name) is not None
    words = re.split("[._-]", name)
    return not _TEMPLATES.isdisjoint(words) or re.search(_DEFAULTS, name) is not None


def _is_in_a_folder_of_keys(path: str) -> bool:
    return any(folder in f"{path}/" for folder in _FOLDERS)
