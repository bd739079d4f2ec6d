"""Gets a built gcplot to its users: installs it, and makes the tarball and the Debian package."""
import gzip
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Mapping, Optional, Sequence, Union

from SCons.Errors import UserError  # type: ignore[import]

Nodes = Sequence[Any]
Settings = Mapping[str, str]

CONTROL = """\
Package: gcplot
Version: {version}
Architecture: {architecture}
Maintainer: {maintainer}
Installed-Size: {size_kib}
Depends: {depends}
Section: devel
Priority: optional
Description: garbage collector statistics in the terminal
 Reads what the runtimes of programming languages say about their
 collectors, and shows it as tables, charts and findings. It also records
 programs, compares runs and holds them to budgets in CI.
"""


def output_of(*command: Union[str, Path], cwd: Optional[str] = None) -> str:
    try:
        return subprocess.run(command, cwd=cwd, check=True, text=True,
                              capture_output=True).stdout.strip()
    except FileNotFoundError:
        raise UserError(f"this target needs {command[0]}, which is not installed") from None
    except subprocess.CalledProcessError as failure:
        raise UserError(f"{' '.join(map(str, command))}: {failure.stderr.strip()}") from None


def places(program: str, zsh_folder: str = "site-functions") -> Mapping[str, str]:
    """Maps each path below the prefix to the file that goes there."""
    return {
        "bin/gcplot": program,
        "share/man/man1/gcplot.1": "man/gcplot.1",
        "share/man/man5/gcplot-formats.5": "man/gcplot-formats.5",
        "share/bash-completion/completions/gcplot": "src/cli/completions/gcplot.bash",
        f"share/zsh/{zsh_folder}/_gcplot": "src/cli/completions/gcplot.zsh",
    }


def copy_below(prefix: Path, files: Mapping[str, str]) -> None:
    """Everyone can read the copies, whatever the umask."""
    umask = os.umask(0o022)
    try:
        for place, source in files.items():
            path = prefix / place
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)  # a running program cannot be written to
            shutil.copyfile(source, path)
            path.chmod(0o755 if place.startswith("bin/") else 0o644)
    finally:
        os.umask(umask)


def install_prefix(env: Settings) -> Path:
    # Shells leave the tilde of PREFIX=~/.local alone unless they are bash.
    prefix, stage = os.path.expanduser(env["PREFIX"]), os.path.expanduser(env["DESTDIR"])
    return Path(stage, prefix.lstrip("/")) if stage else Path(prefix or "/")


def install(target: Nodes, source: Nodes, env: Settings) -> None:
    try:
        copy_below(install_prefix(env), places(source[0].path))
    except PermissionError as failure:
        raise UserError(f"cannot write {failure.filename}: use sudo, or PREFIX=~/.local") from None


def uninstall(target: Nodes, source: Nodes, env: Settings) -> None:
    for place in places(""):
        (install_prefix(env) / place).unlink(missing_ok=True)


def make_tarball(target: Nodes, source: Nodes, env: Settings) -> None:
    """Of the last commit, so that nothing private or half done is shipped."""
    output_of("git", "archive", f"--prefix=gcplot-{env['VERSION']}/", "-o", target[0].path, "HEAD")


def maintainer(env: Settings) -> str:
    if env["MAINTAINER"]:
        return env["MAINTAINER"]
    if not os.path.exists(".git"):
        raise UserError("outside a git checkout, give MAINTAINER='Name <address>'")
    return output_of("git", "log", "-1", "--format=%cn <%ce>")


def library_packages(program: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        # dpkg-shlibdeps insists on a source tree.
        Path(folder, "debian").mkdir()
        Path(folder, "debian/control").touch()
        return output_of("dpkg-shlibdeps", "-O", program, cwd=folder).split("=", 1)[1]


def debian_architecture() -> str:
    return output_of("dpkg", "--print-architecture")


def make_deb(target: Nodes, source: Nodes, env: Settings) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        copy_below(root / "usr", places(source[0].path, zsh_folder="vendor-completions"))
        output_of("strip", root / "usr/bin/gcplot")
        for page in list(root.glob("usr/share/man/*/*")):
            page.write_bytes(gzip.compress(page.read_bytes(), mtime=0))
            page.rename(f"{page}.gz")
        (root / "DEBIAN").mkdir()
        (root / "DEBIAN").chmod(0o755)
        (root / "DEBIAN/control").write_text(CONTROL.format(
            version=env["VERSION"], architecture=debian_architecture(), maintainer=maintainer(env),
            size_kib=sum(path.stat().st_size for path in root.rglob("*")) // 1024,
            depends=library_packages(root / "usr/bin/gcplot")))
        output_of("dpkg-deb", "--root-owner-group", "--build", root, target[0].path)
