"""Debian's `cgit`, `gitweb`, `mercurial` and `fossil`. Each commit adds one article, as a file."""

import sys
from pathlib import Path

from benchmarks.software.content import ARTICLES, PDFS
from benchmarks.software.site import Site
from tests.support.process import find_program

_GATEWAY = Path(__file__).with_name("gateway.py")


class Repository(Site):
    def commits(self):
        """Writes each commit's files into `root`, and then yields its message and its time."""
        for number, one in enumerate(ARTICLES):
            (self.root / f"{one.name.lower()}.md").write_text(
                "\n\n".join([f"# {one.title}", *one.paragraphs]) + "\n"
            )
            if one.pdf:
                (self.root / one.pdf).write_bytes(PDFS[one.pdf])
            yield f"Add the notes on {one.name}", f"2025-03-{number + 1:02}T10:00:00"


class Cgit(Repository):
    def install(self):
        git = "git", "-C", self.root, "-c", "user.name=Teacher", "-c", "user.email=t@example.com"
        self.run("git", "init", "-b", "master", self.root)
        for message, time in self.commits():
            self.run(*git, "add", ".")
            self.run(*git, "commit", "-m", message, GIT_AUTHOR_DATE=time, GIT_COMMITTER_DATE=time)
        (self.folder / "cgitrc").write_text(
            "virtual-root=/\nmimetype.pdf=application/pdf\n"
            f"repo.url=course\nrepo.path={self.root}/.git\nrepo.desc=Course notes\n"
        )

    def command(self):
        program = sys.executable, _GATEWAY, str(self.port), "/usr/lib/cgit/cgit.cgi"
        return ["env", f"CGIT_CONFIG={self.folder}/cgitrc", *program]


class Gitweb(Cgit):
    def command(self):
        settings = self.folder / "gitweb.conf"
        settings.write_text(f'$projectroot = "{self.root}"; $my_uri = $base_url = "/";\n')
        program = sys.executable, _GATEWAY, str(self.port), "/usr/share/gitweb/gitweb.cgi"
        return ["env", f"GITWEB_CONFIG={settings}", *program]


class Hgweb(Repository):
    manual = "/help"

    def install(self):
        self.run("hg", "init", self.root)
        for message, time in self.commits():
            commit = "commit", "--addremove", "-u", "Teacher", "-d", time.replace("T", " ")
            self.run("hg", "-R", self.root, *commit, "-m", message)

    def command(self):
        return ["hg", "-R", self.root, "serve", "-a", "127.0.0.1", "-p", str(self.port)]


class Fossil(Repository):
    manual = "/help"

    def install(self):
        repository = self.folder / "course.fossil"
        self.root.mkdir()
        self._fossil("init", "--date-override", "2025-02-01", "--project-name=Course", repository)
        self._fossil("open", repository)
        for message, time in self.commits():
            self._fossil("add", ".")
            self._fossil("commit", "-m", message, "--no-warnings", "--date-override", time)
        # As on a public project, a visitor gets links and may read everything.
        self._fossil("user", "capabilities", "nobody", "ghjorz")
        (self.folder / "fossil.cgi").write_text(f"repository: {repository}\n")

    def command(self):
        program = sys.executable, _GATEWAY, str(self.port), find_program("fossil"), "fossil.cgi"
        return ["env", f"FOSSIL_HOME={self.folder}", *program]

    def _fossil(self, *words):
        home = str(self.folder)
        self.run(find_program("fossil"), *words, cwd=self.root, FOSSIL_HOME=home, USER="teacher")
