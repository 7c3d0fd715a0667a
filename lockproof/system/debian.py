"""Downloads from another Debian release without root, and without touching apt's own state."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from lockproof.core.errors import ToolError
from lockproof.system.process import Shell

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


@dataclass(frozen=True)
class PrivateApt:
    shell: Shell

    @staticmethod
    def open(folder: Path, kind: str, suite: str) -> "PrivateApt":
        """`kind` is deb or deb-src. Downloads land in the folder."""
        if not shutil.which("apt-get") or not KEYRING.is_file():
            raise ToolError("that takes Debian's apt.")
        apt = PrivateApt(Shell(folder, 900))
        for name in ("lists/partial", "cache/archives/partial", "empty"):
            (folder / name).mkdir(parents=True)
        (folder / "status").touch()
        (folder / "apt.conf").write_text(
            "#clear APT::Update::Pre-Invoke;\n"
            "#clear APT::Update::Post-Invoke;\n"
            "#clear APT::Update::Post-Invoke-Success;\n"
        )
        line = f"{kind} [signed-by={KEYRING}] {apt._mirror()} {suite} main\n"
        (folder / "sources.list").write_text(line)
        apt.get("update", "--error-on=any")
        return apt

    def _mirror(self) -> str:
        """The Debian mirror that this machine is set up to use."""
        query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
        for address in self.shell.must_run(query).split():
            if address.rstrip("/").endswith(("/debian", "/debian.list")):
                return address
        raise ToolError("apt is not set up with a Debian mirror.")

    def get(self, *arguments: str) -> None:
        folder = self.shell.folder
        settings = {
            "Dir::Etc::SourceList": folder / "sources.list",
            "Dir::Etc::SourceParts": folder / "empty",
            "Dir::Etc::PreferencesParts": folder / "empty",
            "Dir::State::Lists": folder / "lists",
            "Dir::State::status": folder / "status",
            "Dir::Cache": folder / "cache",
            "Acquire::Languages": "none",
            "Acquire::Retries": "2",
        }
        options = [f"--option={name}={value}" for name, value in settings.items()]
        self.shell.must_run(["apt-get", "-q", "-c", folder / "apt.conf", *options, *arguments])
